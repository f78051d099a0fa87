"""A paragraph as a flat list of spans: the form in which text is checked and rewritten."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter, eq
from typing import TYPE_CHECKING, NamedTuple

from onrecord.core.invisible import strip_invisible
from onrecord.markup.redaction import REDACTED, redact, secret_ranges

if TYPE_CHECKING:
    from markdown_it.token import Token


class LinkSpan(NamedTuple):
    url: str
    # Made from a temporary id, so meant to be a live reference.
    is_deliberate: bool = False


# A link, or markdown-it's tag for a style: "strong", "em" or "s".
Mark = LinkSpan | str
_LOOK = attrgetter("marks", "is_code")


class Span(NamedTuple):
    text: str
    # Outermost first, each at most once.
    marks: tuple[Mark, ...] = ()
    is_code: bool = False

    @property
    def link(self) -> LinkSpan | None:
        for mark in self.marks:
            if isinstance(mark, LinkSpan):
                return mark
        return None

    @property
    def styles(self) -> tuple[Mark, ...]:
        return tuple(mark for mark in self.marks if not isinstance(mark, LinkSpan))

    @property
    def is_prose(self) -> bool:
        return not self.is_code and self.link is None

    def saying(self, text: str) -> "Span":
        return self if text == self.text else Span(text, self.marks, self.is_code)


def spans_of(tokens: Sequence["Token"]) -> list[Span]:
    """Images become links, and a link that has nothing to click on gets its address as its label."""
    spans = [span.saying(strip_invisible(span.text)) for span in merged(_read(tokens, ()))]
    return rewrite_links(spans, _with_visible_label)


def text_of(spans: Iterable[Span]) -> str:
    return "".join([span.text for span in spans])


def merged(spans: Iterable[Span]) -> list[Span]:
    kept = [span for span in spans if span.text]
    if len(kept) < 2 or not any(map(eq, map(_LOOK, kept), map(_LOOK, kept[1:]))):
        return kept
    runs = [list(run) for _, run in groupby(kept, key=_LOOK)]
    return [run[0] if len(run) == 1 else run[0].saying(text_of(run)) for run in runs]


def lines_of(spans: Iterable[Span]) -> list[list[Span]]:
    lines: list[list[Span]] = [[]]
    for span in spans:
        first, *others = span.text.split("\n")
        lines[-1].append(span.saying(first))
        lines += [[span.saying(text)] for text in others]
    return [merged(line) for line in lines]


def on_one_line(spans: Iterable[Span]) -> list[Span]:
    return [span.saying(span.text.replace("\n", " ")) for span in spans]


def rewrite_links(spans: list[Span], rewrite: Callable[[LinkSpan, list[Span]], Iterable[Span]]) -> list[Span]:
    """Replace each link's label with what `rewrite` makes of it."""
    if not any(span.marks and span.link for span in spans):
        return merged(spans)
    rewritten: list[Span] = []
    for link, run in groupby(spans, key=lambda span: span.link):
        label = list(run)
        rewritten += rewrite(link, label) if link else label
    return merged(rewritten)


def relinked(label: list[Span], link: LinkSpan | None) -> list[Span]:
    if link is None:
        return [span._replace(marks=span.styles) for span in label]
    return [
        span._replace(marks=tuple(link if isinstance(mark, LinkSpan) else mark for mark in span.marks))
        for span in label
    ]


def spelled_out(label: list[Span], url: str, *, as_code: bool = False) -> list[Span]:
    """`label (url)`, in place of a link."""
    address = Span(url, is_code=as_code)
    if text_of(label) == url:
        return [address._replace(marks=label[0].styles)]
    return [*relinked(label, None), Span(" ("), address, Span(")")]


def without_secrets(spans: list[Span], known: Sequence[str]) -> list[Span]:
    """Redact the text as it reads, so that a secret is found across styles and after `**password:**`."""

    def check(link: LinkSpan, label: list[Span]) -> list[Span]:
        return label if redact(link.url, known) == link.url else spelled_out(label, link.url)

    spans = rewrite_links(spans, check)
    ranges = secret_ranges(text_of(spans), known)
    return merged(_blanked(spans, ranges)) if ranges else spans


def _blanked(spans: list[Span], ranges: list[tuple[int, int]]) -> Iterator[Span]:
    characters = list(text_of(spans))
    for start, end in ranges:
        characters[start:end] = [REDACTED, *[""] * (end - start - 1)]
    start = 0
    for span in spans:
        yield span.saying("".join(characters[start : start + len(span.text)]))
        start += len(span.text)


def _read(tokens: Sequence["Token"], marks: tuple[Mark, ...]) -> Iterator[Span]:
    outer: list[tuple[Mark, ...]] = []
    for token in tokens:
        if token.nesting > 0:
            outer.append(marks)
            marks = _with_mark(marks, LinkSpan(str(token.attrs["href"])) if token.tag == "a" else token.tag)
            if token.tag == "a":
                yield _placeholder(marks)
        elif token.nesting < 0:
            marks = outer.pop()
        elif token.type == "image":
            inner = _with_mark(marks, LinkSpan(str(token.attrs["src"])))
            yield _placeholder(inner)
            yield from _read(token.children or (), inner)
        else:
            yield Span("\n" if token.tag == "br" else token.content, marks, token.type == "code_inline")


def _placeholder(marks: tuple[Mark, ...]) -> Span:
    """Keeps a link with an empty label in the list. It goes with the other invisible characters."""
    return Span("\u200b", marks)


def _with_mark(marks: tuple[Mark, ...], mark: Mark) -> tuple[Mark, ...]:
    is_inner_link = isinstance(mark, LinkSpan) and any(isinstance(other, LinkSpan) for other in marks)
    return marks if is_inner_link or mark in marks else (*marks, mark)


def _with_visible_label(link: LinkSpan, label: list[Span]) -> list[Span]:
    text = text_of(label)
    if text == link.url and "|" in text:
        # Slack's <url|label>, which Markdown would take for one address.
        return [Span(f"<{text}>", label[0].styles)]
    if any(unicodedata.category(character)[0] in "LNPS" for character in text.replace("\u2800", "")):
        return on_one_line(label)
    return [Span(link.url, label[0].marks)]
