"""Neutralises what GitHub acts on: mentions, references, closing keywords and math.

GitHub looks for these in the rendered text, so a backslash does not stop it. Code does.
"""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from onrecord.core.lazy_regex import lazy_regex
from onrecord.markup.redaction import REDACTED
from onrecord.markup.spans import LinkSpan, Span, merged, relinked, rewrite_links, spelled_out, text_of
from onrecord.markup.urls import bare_urls, host_of, is_linkable, link_target

# Each match takes in the rest of its word: a remainder would start a text node, where @name is live.
LIVE = lazy_regex(
    r"""(?: (?<![a-z0-9]) (?: (?-i:@[A-Z][a-zß-ž]+\ [A-ZÀ-Þ][a-zß-ž]+) | @[a-z0-9] | gh-\d | xmpp:(?=\S) )
          | (?<![\w.+-]) [\w.+-]++ @ (?: [\w.+-]*+@ | [0-9a-f]{7,40}\b )
          | (?: (?<![\w.-]) [\w.-]++/[\w.-]++ )? \#\d
          | (?<![\w./:-]) [\w./:-]*? /(?:issues|pull|discussions)/\d
        ) (?: [\w@\#/.:+À-ÖØ-öø-ɏ-]*[a-z0-9@\#À-ÖØ-öø-ɏ] )?""",
    re.I | re.X | re.A,
)
_NAME = lazy_regex(r"@[A-Za-z0-9][\w.'’-]*(?: [\w.'’()|-]+){1,4}")
# A whole formula, or any dollar sign that could end one. "$5 or $10" is neither.
_MATH = lazy_regex(r"\$\$+|\$[^\s$|][^$|\n]*+(?<!\s)\$(?![A-Za-z0-9$])|(?<!\s)\$(?![A-Za-z0-9])")
# Without one of these characters, nothing here can match.
_WORTH_A_LOOK = lazy_regex(r"[@#$:/.`-]")
_SIGIL_AT_END = lazy_regex(r"(?:[@#]|\bgh-)\Z", re.I)
_ISSUE_PATH = lazy_regex(r"/(?:issues|pulls?|discussions)/[/.]*\d", re.I)
_ISSUE_NUMBER = lazy_regex(r"(?:[\w.-]+/[\w.-]+)?#\d+")
_CLOSING_KEYWORD = lazy_regex(r"(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?) ?:? ?\Z", re.I)
_AUTHORITY = lazy_regex(r"https?://[^/?#]*", re.I)


def defused(spans: list[Span], server_url: str) -> list[Span]:
    """Spans that read the same, and that neither notify anyone nor leave a trace on another issue."""
    if not any(span.marks or _WORTH_A_LOOK.search(span.text) for span in spans):
        return spans
    server = host_of(server_url)
    spans = merged(part for span in spans for part in _with_bare_links(span))
    spans = rewrite_links(spans, lambda link, label: _without_backlink(link, label, server))
    spans = [_writable(span) for span in spans]
    if any(span.link and span.link.is_deliberate for span in spans):
        spans = list(_without_closing_keywords(spans))
    return without_live_text(merged(spans))


def without_live_text(spans: list[Span]) -> list[Span]:
    if text_of(spans).count("$") > 1:
        spans = merged(part for span in spans for part in in_code(span, _MATH))
    spans = merged(part for span in map(_with_whole_name, spans) for part in in_code(span, LIVE))
    return merged(_without_split_sigils(spans))


def _with_whole_name(span: Span) -> Span:
    """A mention from Slack comes in bold, which shows where a name of several words ends."""
    is_name = "strong" in span.marks and span.is_prose and _NAME.fullmatch(span.text)
    return span._replace(is_code=True) if is_name else span


def in_code(span: Span, pattern: re.Pattern[str]) -> Iterator[Span]:
    """The span with every match of the pattern made code."""
    is_exempt = span.is_code or (span.link and _is_plain_label(span.text, span.link))
    done = 0
    for found in () if is_exempt else pattern.finditer(span.text):
        yield span.saying(span.text[done : found.start()])
        yield Span(found[0], span.marks, is_code=True)
        done = found.end()
    yield span.saying(span.text[done:])


def _is_plain_label(text: str, link: LinkSpan) -> bool:
    """GitHub does not look inside links, and these labels would only be harder to read as code."""
    return text == link.url or (link.is_deliberate and bool(_ISSUE_NUMBER.fullmatch(text)))


def _with_bare_links(span: Span) -> Iterator[Span]:
    done = 0
    for start, end in bare_urls(span.text) if span.is_prose else ():
        written = span.text[start:end]
        url = f"http://{written}" if written[0] in "wW" else written
        yield span.saying(span.text[done:start])
        if is_linkable(url) and REDACTED not in url:
            yield Span(written, (*span.marks, LinkSpan(url)))
        else:
            yield Span(written, span.marks, is_code=True)
        done = end
    yield span.saying(span.text[done:])


def _without_backlink(link: LinkSpan, label: list[Span], server: str | None) -> list[Span]:
    url = link_target(link.url)
    if link.is_deliberate or not _ISSUE_PATH.search(unquote(url)):
        return label
    host = (host_of(url) or "").removeprefix("www.")
    if host == "github.com":
        quiet = LinkSpan(_AUTHORITY.sub("https://redirect.github.com", url, count=1))
        is_bare = link.url.removeprefix("http://") == text_of(label).removeprefix("http://")
        return [Span(quiet.url, (*label[0].styles, quiet))] if is_bare else relinked(label, quiet)
    # Other GitHub servers have no redirecting host.
    return spelled_out(label, link.url, as_code=True) if host == server else label


def _writable(span: Span) -> Span:
    """Give up on code that GitHub would not read as code, so that it is defused as text."""
    needs_too_many_backticks = "`" * 64 in span.text
    could_be_definition = "]:" in span.text and span.link
    return span._replace(is_code=False) if needs_too_many_backticks or could_be_definition else span


def _without_closing_keywords(spans: Iterable[Span]) -> Iterator[Span]:
    """A keyword closes only what follows it directly, so an arrow goes between the two."""
    recent, previous = "", None
    for span in spans:
        link = span.link
        if link and link.is_deliberate and link != previous and _CLOSING_KEYWORD.search(recent):
            yield Span("→ " if recent.endswith(" ") else " → ", span.styles)
        recent, previous = re.sub(r"\s+", " ", recent + span.text)[-20:], link
        yield span


def _without_split_sigils(spans: list[Span]) -> Iterator[Span]:
    """`@**sam**` reads as a mention, though no single span holds one."""
    for span, following in zip(spans, [*spans[1:], Span("")], strict=False):
        is_split = following.text[:1].isalnum() and not following.is_code
        yield from in_code(span, _SIGIL_AT_END) if is_split else (span,)
