"""Cutting text where a reader would."""

import re
import unicodedata

ELLIPSIS = "…"
_LONGEST_WORD = 30
_JOINER = "\u200d"
_MODIFIER = re.compile(r"[\u200c\u200d\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]")
_FLAG_LETTERS = "".join(map(chr, range(0x1F1E6, 0x1F200)))


def shorten(text: str, limit: int) -> str:
    """At most `limit` characters, the last of them "…" if any were dropped."""
    if len(text) <= limit:
        return text
    return text[: cut_point(text, limit - 1)].rstrip() + ELLIPSIS if limit > 0 else ""


def cut_point(text: str, room: int) -> int:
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
