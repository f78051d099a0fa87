"""Temporary ids, by which one output of a batch points at another: `#aw_bug1`."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from onrecord.core.invisible import strip_invisible
from onrecord.markup.parsing import TEMPORARY_ID, parse, walk
from onrecord.markup.spans import (
    LinkSpan,
    Span,
    merged,
    relinked,
    rewrite_links,
    spans_of,
    spelled_out,
    text_of,
)
from onrecord.markup.urls import bare_urls, is_linkable


class Reference(NamedTuple):
    """Something made earlier in the batch. Without a URL, as in a dry run, only its label is shown."""

    label: str
    url: str


def find_references(markdown: str) -> set[str]:
    """The temporary ids used outside code, in lower case."""
    found: set[str] = set()
    if "_" not in markdown and "&" not in markdown:  # Every id has an underscore, if only as an entity.
        return found
    for block in walk(parse(markdown)):
        for span in spans_of(block.inline):
            if span.link and (whole := TEMPORARY_ID.fullmatch(span.link.url)):
                found.add(whole[1].lower())
            elif span.is_prose:
                found.update(name for _, _, name in _uses(span.text))
    return found


def with_references(spans: list[Span], references: Mapping[str, Reference]) -> list[Span]:
    """Turn known temporary ids into links. Unknown ones stay as text."""
    if not any(span.link or (references and "#" in span.text) for span in spans):
        return spans
    known = {name.lower(): reference for name, reference in references.items()}

    def resolve(link: LinkSpan, label: list[Span]) -> list[Span]:
        if is_linkable(link.url):
            return label
        if not (reference := known.get(link.url[1:].lower())):
            return spelled_out(label, link.url) if link.url else relinked(label, None)
        if text_of(label) == link.url:
            return [_span_for(reference, label[0])]
        return relinked(label, _link_to(reference))

    return merged(part for span in rewrite_links(spans, resolve) for part in _expanded(span, known))


def _uses(text: str) -> Iterator[tuple[int, int, str]]:
    """Each id in a text, unless it is the fragment of a URL."""
    done = 0
    for start, end in [*bare_urls(text), (len(text), len(text))]:
        for found in TEMPORARY_ID.finditer(text, done, start):
            yield found.start(), found.end(), found[1].lower()
        done = end


def _expanded(span: Span, known: Mapping[str, Reference]) -> Iterator[Span]:
    done = 0
    for start, end, name in _uses(span.text) if known and span.is_prose else ():
        if name in known:
            yield span.saying(span.text[done:start])
            yield _span_for(known[name], span)
            done = end
    yield span.saying(span.text[done:])


def _span_for(reference: Reference, replaced: Span) -> Span:
    link = _link_to(reference)
    label = " ".join(strip_invisible(reference.label).split()) or reference.url
    return Span(label, (*replaced.styles, link) if link else replaced.styles)


def _link_to(reference: Reference) -> LinkSpan | None:
    return LinkSpan(reference.url, is_deliberate=True) if is_linkable(reference.url) else None
