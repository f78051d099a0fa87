"""Shortens text at a natural break."""

import re
import unicodedata
from typing import Literal

from onrecord.core.lazy_regex import lazy_regex
from onrecord.markup.words import GRAMMAR

ELLIPSIS = "…"
FENCE = "```"
_LONGEST_WORD = 30
_JOINER = "\u200d"
_MODIFIER = lazy_regex(r"[\u200c\u200d\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]")
_FLAG_LETTERS = "".join(map(chr, range(0x1F1E6, 0x1F200)))
_CLAUSE_END = lazy_regex(
    r"[,;] | [-–—] |—| \(|[、，；]| (?=(?:because|but|so|which|when(?:ever)?|since|except|rather|instead"
    r"|even|although|and (?:i|we|it|now|then|they))\b)"
)
_PAIRS = {"(": ")", "[": "]", "“": "”", "「": "」"}
# Part of a URL, or even of a bare domain, is another address.
_INDIVISIBLE = lazy_regex(r"<[^>]*>|(?:https?://|www\.)[^\s<]*|&\w+;|`+|[\w-]++(?:\.[\w-]++)*", re.I | re.A)


def shorten(text: str, limit: int, *, at: Literal["word", "clause", "line"] = "word") -> str:
    """At most `limit` characters. Where no clause or line ends late enough, it cuts at a word.

    It ends in "…" if any were dropped, unless what is left is a whole clause.
    """
    if len(text) <= limit:
        return text
    if limit <= 0:
        return ""
    kept = _at_clause(text, limit) if at == "clause" else _at_line(text, limit) if at == "line" else ""
    return kept or text[: _cut_point(text, limit - 1)].rstrip() + ELLIPSIS


def shorten_mrkdwn(text: str, limit: int) -> str:
    """As `shorten`, but it breaks no link, entity or code block of finished mrkdwn."""
    if len(text) <= limit:
        return text
    for ending in (ELLIPSIS, f"{ELLIPSIS}\n{FENCE}"):
        kept = _start_of(text, limit - len(ending))
        if kept.count(FENCE) % 2 == 0:
            return (kept + ELLIPSIS)[: max(limit, 0)]
    return kept + ending


def _start_of(text: str, room: int) -> str:
    end = _cut_point(text, room) if room > 0 else 0
    for found in _INDIVISIBLE.finditer(text):
        if found.end() > end:
            is_plain_word = found[0][0] not in "<&`" and not re.search(r"[.:]", found[0])
            end = end if is_plain_word else min(end, found.start())
            break
    return text[:end].rstrip()


def _at_line(text: str, limit: int) -> str:
    """So that no link or table row is left in halves."""
    ending = f"\n\n{ELLIPSIS}"
    lines = text[: max(limit - len(ending) + 1, 0)].rpartition("\n")[0].rstrip()
    return lines + ending if len(lines) > limit // 3 else ""


def _at_clause(text: str, limit: int) -> str:
    """Or else after a word that says something, and not after "the" or "of"."""
    clauses = [
        text[: found.start()].rstrip(",;: ")
        for found in _CLAUSE_END.finditer(text, limit * 2 // 5, limit + 12)
    ]
    if whole := [clause for clause in clauses if 0 < len(clause) <= limit and is_closed(clause)]:
        return whole[-1]
    words = text[:limit].split(" ")[:-1]
    while words and words[-1].lower() in GRAMMAR:
        words.pop()
    kept = " ".join(words).rstrip(",;:-–— ")
    return f"{kept}{ELLIPSIS}" if kept and len(kept) >= limit // 2 else ""


def is_closed(clause: str) -> bool:
    return clause.count('"') % 2 == 0 and all(
        clause.count(left) == clause.count(right) for left, right in _PAIRS.items()
    )


def _cut_point(text: str, room: int) -> int:
    """Where to end a text longer than `room`: after a word if one ends nearby, else after a whole symbol."""
    for end in range(room, max(room - _LONGEST_WORD, room // 3), -1):
        if text[end].isspace():
            return end
    end = room
    while end > 0 and _continues_symbol(text, end):
        end -= 1
    if text[end] in _FLAG_LETTERS:
        # A flag is a pair of these letters.
        end -= (end - len(text[:end].rstrip(_FLAG_LETTERS))) % 2
    return end


def _continues_symbol(text: str, index: int) -> bool:
    is_mark = unicodedata.category(text[index]).startswith("M")
    return is_mark or text[index - 1] == _JOINER or bool(_MODIFIER.match(text, index))
