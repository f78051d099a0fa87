"""Writes one line of spans as GitHub Markdown."""

import re
import unicodedata
from itertools import groupby

from onrecord.core.lazy_regex import lazy_regex
from onrecord.markup.github_defusing import LIVE
from onrecord.markup.literal import ENTITY, code_span, entity, escape_inline, guard_line, needs_escaping
from onrecord.markup.spans import LinkSpan, Span, text_of
from onrecord.markup.urls import link_target

# The mark of a URL that is written as it is.
VERBATIM = "verbatim"

_DELIMITERS = {"strong": "**", "em": "*", "s": "~~"}
_SIMPLE_URL = lazy_regex(r"https?://[a-z0-9-]+(?:\.[a-z0-9-]+)+(?::\d+)?(?:/[\w./?=&%+#-]*)?(?<![_.?])", re.A)
_CLEAR_OF_URL = lazy_regex(r"[.,:!?)]{0,3}[ \n]")


def write_line(spans: list[Span], *, in_table: bool = False) -> str:
    if in_table:
        # A table is split at its pipes before code is looked for.
        spans = [span.saying(span.text.replace("|", "\\|")) if span.is_code else span for span in spans]
    return guard_line(_write(_with_bare_urls(spans), 0).strip(" \t"))


def can_stand_bare(url: str, before: str, after: str) -> bool:
    """Whether GitHub would link exactly this URL, and the text would be harmless even if it did not."""
    is_apart = before[-1:] in ("", " ", "(") and _CLEAR_OF_URL.match(after)
    return bool(is_apart and _SIMPLE_URL.fullmatch(url) and not needs_escaping(url) and not LIVE.search(url))


def _with_bare_urls(spans: list[Span]) -> list[Span]:
    if not any(span.marks for span in spans):
        return spans
    padded = [Span(" "), *spans, Span(" ")]
    written = []
    for index, span in enumerate(spans):
        before, after = padded[index], padded[index + 2]
        is_address = span.marks == (LinkSpan(span.text),) and not span.is_code
        is_amid_text = is_address and not (before.marks or before.is_code or after.marks or after.is_code)
        ending = "\n" if index + 2 == len(spans) else ""
        is_bare = is_amid_text and can_stand_bare(span.text, before.text, after.text + ending)
        written.append(Span(span.text, (VERBATIM,)) if is_bare else span)
    return written


def _write(spans: list[Span], depth: int) -> str:
    parts: list[tuple[str, bool]] = []
    for marks, group in groupby(spans, key=lambda span: span.marks[depth : depth + 1]):
        run = list(group)
        if not marks:
            parts += [(_write_text(span), False) for span in run]
        elif marks[0] == VERBATIM:
            parts.append((text_of(run), False))
        elif isinstance(marks[0], LinkSpan):
            parts.append((_write_link(marks[0], run, depth), False))
        else:
            parts += _styled(_write(run, depth + 1), _DELIMITERS[marks[0]])
    return _joined([part for part in parts if part[0]])


def _write_text(span: Span) -> str:
    return code_span(span.text) if span.is_code else escape_inline(span.text)


def _write_link(link: LinkSpan, label: list[Span], depth: int) -> str:
    url = link_target(link.url)
    if label == [Span(url, label[0].marks[: depth + 1])] and not ENTITY.search(url):
        return f"<{url}>"
    destination = ENTITY.sub(lambda found: "&amp;" + found[0][1:], url)
    destination = destination.replace("(", "\\(").replace(")", "\\)")
    return f"[{_write(label, depth + 1)}]({destination})"


def _styled(inner: str, delimiter: str) -> list[tuple[str, bool]]:
    """Spaces go outside the delimiters. The flag marks the part that is styled."""
    if not (core := inner.strip()):
        return [(inner, False)]
    before, _, after = inner.partition(core)
    return [(before, False), (delimiter + core + delimiter, True), (after, False)]


def _joined(parts: list[tuple[str, bool]]) -> str:
    """Join neighbours without letting one change the meaning of the next."""
    texts = [text for text, _ in parts]
    for index in range(1, len(parts)):
        left, right = texts[index - 1], texts[index]
        if left.endswith("!") and right.startswith("["):
            texts[index - 1] = left[:-1] + "\\!"
        # A delimiter between a letter and punctuation is not one; an entity counts as punctuation.
        elif parts[index][1] and _is_wordlike(left[-1]) and not right.lstrip(right[0])[:1].isalnum():
            texts[index - 1] = left[:-1] + entity(left[-1])
        elif parts[index - 1][1] and _is_wordlike(right[0]) and not left.rstrip(left[-1])[-1:].isalnum():
            texts[index] = entity(right[0]) + right[1:]
    return "".join(texts)


def _is_wordlike(character: str) -> bool:
    if character.isascii():
        return character.isalnum()
    return unicodedata.category(character)[0] not in "PZ"
