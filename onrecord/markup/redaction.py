"""Removes secrets from text before it reaches a model or is written."""

import html
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from urllib.parse import unquote

from onrecord.core.invisible import INVISIBLE
from onrecord.markup import secret_shapes
from onrecord.markup.card_numbers import card_numbers
from onrecord.markup.contact_details import contact_details
from onrecord.markup.random_words import random_words
from onrecord.markup.secret_cues import cued_values, values_below_their_cue
from onrecord.markup.secret_shapes import Range

REDACTED = "[redacted]"

_INVISIBLE = re.compile(INVISIBLE)
_DISGUISE = re.compile(rf"\\[!-/:-@\[-`{{-~]|&#?\w{{1,32}};|%[2-7][0-9A-Fa-f]|{INVISIBLE}")
_SHORTEST_SHAPE = len("://a:b@")
# Taking out one secret can bare the edge of its neighbour.
_MOST_PASSES = 4


def redact(text: str, known: Iterable[str] = ()) -> str:
    """Replace whatever looks like a secret, and each `known` value, with `[redacted]`."""
    return _redact(text, tuple(known))


@lru_cache(maxsize=256)  # One text is often checked at several stages.
def _redact(text: str, known: tuple[str, ...]) -> str:
    for _ in range(_MOST_PASSES):
        before, text = text, _replace(text, secret_ranges(text, known))
        if text == before:
            break
    return text


def redact_contact_details(text: str) -> str:
    """Replace email addresses and phone numbers with `[redacted]`."""
    return _replace(text, _merged(contact_details(text)))


def redact_source(markdown: str, known: Iterable[str]) -> str:
    """Take out what parsing would break up: key blocks, values below their cue, known ones like markup."""
    below = _also_in_disguise(values_below_their_cue, markdown)
    return _replace(
        markdown, _merged([*secret_shapes.private_keys(markdown), *below, *_exact(markdown, known)])
    )


def secret_ranges(text: str, known: Iterable[str] = ()) -> list[Range]:
    """Where the secrets are, in order and without overlaps."""
    known = tuple(known)
    return _merged(_also_in_disguise(lambda each: (*_by_their_look(each), *_exact(each, known)), text))


def _also_in_disguise(find: Callable[[str], Iterable[Range]], text: str) -> list[Range]:
    ranges = list(find(text))
    if _DISGUISE.search(text):
        plain, origins = _undisguised(text)
        ranges += [(origins[start], origins[end]) for start, end in find(plain)]
    return ranges


@lru_cache(maxsize=256)  # Those stages do not all know the same secrets.
def _by_their_look(text: str) -> tuple[Range, ...]:
    if len(text) < _SHORTEST_SHAPE:
        return ()
    return (
        *secret_shapes.tokens(text),
        *secret_shapes.assigned_values(text),
        *secret_shapes.private_keys(text),
        *cued_values(text),
        *random_words(text),
        *card_numbers(text),
    )


def _exact(text: str, known: Iterable[str]) -> Iterator[Range]:
    for value in filter(None, map(str.strip, known)):
        if value not in text:
            continue
        # A value such as "act" must not be found again in what replaced it.
        pattern = re.escape(value) + (f"|{re.escape(REDACTED)}" if value in REDACTED else "")
        yield from (found.span() for found in re.finditer(pattern, text))


def _undisguised(text: str) -> tuple[str, list[int]]:
    """The text with escapes decoded and invisible characters gone, and where each character came from."""
    parts: list[str] = []
    origins: list[int] = []
    done = 0
    for found in _DISGUISE.finditer(text):
        decoded = found[0][1] if found[0][0] == "\\" else unquote(html.unescape(found[0]))
        if decoded == found[0] and len(decoded) > 1:
            continue
        decoded = _INVISIBLE.sub("", decoded)
        parts += [text[done : found.start()], decoded]
        origins += [*range(done, found.start()), *[found.start()] * len(decoded)]
        done = found.end()
    return "".join(parts) + text[done:], [*origins, *range(done, len(text) + 1)]


def _merged(ranges: Iterable[Range]) -> list[Range]:
    merged: list[Range] = []
    for start, end in sorted(ranges):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        elif start < end:
            merged.append((start, end))
    return merged


def _replace(text: str, ranges: list[Range]) -> str:
    if not ranges:
        return text
    kept, done = [], 0
    for start, end in ranges:
        kept.append(text[done:start])
        done = end
    return REDACTED.join([*kept, text[done:]])
