"""The hidden line that ends our text, with a short digest of each line. Users' repositories hold this format.

By the digests, a line that a person adds is known as theirs wherever they put it. Each has three parts: of
the line, of its first words and of its last. So a line that a person corrects is still known as ours.
The digests of lines that a person removed come first, so that no update brings those back.
"""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import NamedTuple

from onrecord.forget.kinds import is_draft, kind_of
from onrecord.keys.markers import Marker, marker_in

_END = re.compile(r"<!-- onrecord:end(?: ((?:[0-9a-f]{12})+))? -->")
_WHOLE, _OPENING, _ENDING = slice(0, 6), slice(6, 9), slice(9, 12)
_DIGEST = 12
# In place of the first part, for a line that a person corrected, so that it goes on differing.
_CORRECTED = "000000"
_WORDS_AT_AN_END = 3
_MOST_LINES = 1000
LONGEST_BODY = 65_536
_WORD = re.compile(r"\w+")
_MOSTLY = 0.6


@dataclass(frozen=True)
class BodyLine:
    text: str
    is_ours: bool = True
    # Ours, with a person's correction. It is still a copy of Slack's words, and no update may replace it.
    is_corrected: bool = False


class Divided(NamedTuple):
    """A body, split into our lines and other people's, without its end mark."""

    lines: Sequence[BodyLine]
    # If not, a person's line among ours counts as ours.
    is_exact: bool
    # The digest of each line of ours that a person removed or changed.
    removed: Sequence[str] = ()

    @property
    def ours(self) -> list[str]:
        return [line.text for line in self.lines if line.is_ours]

    @property
    def theirs(self) -> str:
        text = "\n".join(line.text for line in self.lines if not line.is_ours)
        return text.strip("\n") if text.strip() else ""


def end_marked(body: str) -> str:
    """Adds the end mark to a new body, all of which is ours."""
    marker = marker_in(body)
    return joined([BodyLine(text) for text in lines_of(body)]) if marker and takes_a_mark(marker) else body


def takes_a_mark(marker: Marker) -> bool:
    """A draft must end with its form, which serves as its end mark."""
    return kind_of(marker) is not None and not is_draft(marker)


def without_end_mark(body: str) -> str:
    return "\n".join(text for text in lines_of(body) if not _END.fullmatch(text.strip())).rstrip()


def joined(lines: Sequence[BodyLine], removed: Sequence[str] = ()) -> str:
    """The mark follows the last of our lines."""
    end = max(
        (index + 1 for index, line in enumerate(lines) if line.is_ours and line.text.strip()), default=0
    )
    above = "\n".join(line.text for line in lines[:end])
    below = "\n".join(line.text for line in lines[end:]).strip("\n")
    ours = (_noted(line) for line in lines[:end] if line.is_ours and line.text.strip())
    digests = "".join([*removed, *ours])
    marks = [f"<!-- onrecord:end {digests} -->"] if 0 < len(digests) <= _DIGEST * _MOST_LINES else []
    for mark in (*marks, "<!-- onrecord:end -->"):
        if len(body := "\n\n".join(filter(None, (above, mark, below)))) <= LONGEST_BODY:
            return body
    return "\n".join(line.text for line in lines)


def divided_by_mark(body: str) -> Divided | None:
    texts = lines_of(body)
    marks = [(index, found) for index, text in enumerate(texts) if (found := _END.fullmatch(text.strip()))]
    if not marks:
        return None
    end, found = marks[-1]
    above, below = texts[:end], [BodyLine(text, is_ours=False) for text in texts[end + 1 :]]
    if above and not above[-1].strip():
        above.pop()
    if found[1] is None:
        return Divided([*map(BodyLine, above), *below], is_exact=False)
    digests = [found[1][start : start + _DIGEST] for start in range(0, len(found[1]), _DIGEST)]
    by_digests = divided_by_digests(above, digests)
    return by_digests._replace(lines=[*by_digests.lines, *below])


def divided_by_digests(texts: Sequence[str], digests: Sequence[str]) -> Divided:
    """`digests` are of the lines that we wrote."""
    untouched, corrected = _ours_among(texts, digests)
    lines = with_blank_lines(texts, untouched | corrected)
    present = {line_digest(texts[index]) for index in untouched}
    removed = [each for each in digests if each not in present and each[_WHOLE] != _CORRECTED]
    return Divided(
        [replace(line, is_corrected=index in corrected) for index, line in enumerate(lines)],
        is_exact=True,
        removed=list(dict.fromkeys(removed)),
    )


def with_blank_lines(texts: Sequence[str], ours: Iterable[int]) -> list[BodyLine]:
    """A blank line goes with the line above it."""
    known, lines, is_ours = set(ours), [], True
    for index, text in enumerate(texts):
        is_ours = index in known if text.strip() else is_ours
        lines.append(BodyLine(text, is_ours))
    return lines


def lines_of(body: str) -> list[str]:
    """GitHub's editor saves a body with CRLF."""
    return body.replace("\r\n", "\n").split("\n")


def _ours_among(texts: Sequence[str], digests: Sequence[str]) -> tuple[set[int], set[int]]:
    """The lines that are as we wrote them, and those that a person corrected."""
    filled = [index for index, text in enumerate(texts) if text.strip()]
    present = [line_digest(texts[index]) for index in filled]
    same: set[int] = set()
    # Each with the digests of the lines that stood there.
    changed: dict[int, Sequence[str]] = {}
    gone: set[str] = set()
    for change, first, last, start, end in SequenceMatcher(None, digests, present, False).get_opcodes():
        if change == "equal":
            same.update(filled[start:end])
        else:
            gone.update(digests[first:last])
            changed |= dict.fromkeys(filled[start:end] if change == "replace" else (), digests[first:last])
    moved = {index for index, digest in zip(filled, present, strict=True) if digest in gone}
    words = {word for index in same | moved for word in _WORD.findall(texts[index].casefold())}
    copies = {at for at, before in changed.items() if _is_still_a_copy(texts[at], before, words)}
    return same | moved, copies - moved


def _is_still_a_copy(text: str, before: Sequence[str], our_words: set[str]) -> bool:
    """For a line that stands where one of ours stood. A corrected typo does not make it the editor's."""
    words, now = _WORD.findall(text.casefold()), line_digest(text)
    return (
        text.startswith(">")
        or any(now[end] == each[end] for each in before for end in (_OPENING, _ENDING))
        or sum(word in our_words for word in words) > _MOSTLY * len(words)
    )


def _noted(line: BodyLine) -> str:
    digest = line_digest(line.text)
    return _CORRECTED + digest[_WHOLE.stop :] if line.is_corrected else digest


def line_digest(text: str) -> str:
    """The same whether or not its box is ticked."""
    unticked = re.sub(r"^([-*]) \[[xX]\]", r"\1 [ ]", text.strip())
    words = _WORD.findall(unticked.casefold())
    opening, ending = " ".join(words[:_WORDS_AT_AN_END]), " ".join(words[-_WORDS_AT_AN_END:])
    return _hashed(unticked)[_WHOLE] + _hashed(opening)[_OPENING] + _hashed(ending)[_ENDING]


def _hashed(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
