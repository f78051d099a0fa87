"""Writes untrusted Markdown afresh for Slack's Markdown block, in which tables and code keep their form.

Links, images and secrets are treated as in mrkdwn. But this block has no `verbatim`, and Slack does not say
what it makes live there. So whatever it might is put in code, or parted by a zero-width space.
"""

import re
from collections.abc import Iterator

from onrecord.core.lazy_regex import lazy_regex
from onrecord.markup.for_github import MarkdownWriter
from onrecord.markup.for_slack import MrkdwnWriter
from onrecord.markup.github_defusing import in_code
from onrecord.markup.links import addresses_in
from onrecord.markup.parsing import Block, parse, walk
from onrecord.markup.redaction import redact_source
from onrecord.markup.spans import LinkSpan, Span, merged
from onrecord.markup.urls import bare_urls

_MOST_CHARACTERS = 12_000
# Slack makes a block of each heading, rule and table, and of the text between them.
_MOST_BLOCKS = 50
_OWN_BLOCK = ("heading", "hr", "table")
_PING = lazy_regex(
    r"""(?:<|&lt;) (?= [@\#][A-Z] | !(?:here|channel|everyone|group|subteam|date) | [a-z]++:[^\s<>|]*+\| )
      | @ (?= (?:here|channel|everyone)\b )""",
    re.X | re.I,
)
_HANDLE = lazy_regex(r"(?<!\w)@(?=\w)")
_MAY_BE_LINKED = lazy_regex(r"(?<![^\s(])[^\s(]*?\w\.[^\W\d_]{2}(?:\S*[\w/])?")


def block_markdown(markdown: str, checks: MrkdwnWriter) -> str | None:
    """None if it is too much for one message."""
    blocks = parse(redact_source(markdown, checks.secrets))
    text = _PING.sub("\\g<0>\u200b", _Writer(checks).blocks(blocks))
    count = 1 + 2 * sum(block.kind in _OWN_BLOCK for block in walk(blocks))
    return text if 0 < len(text) <= _MOST_CHARACTERS and count <= _MOST_BLOCKS else None


def has_table_or_code(markdown: str) -> bool:
    return any(block.kind in ("table", "fence") for block in walk(parse(markdown)))


class _Writer(MarkdownWriter):
    def __init__(self, checks: MrkdwnWriter) -> None:
        super().__init__({}, checks.secrets, "")
        self.checks = checks

    def spans(self, block: Block) -> list[Span]:
        linked = (part for span in self.checks.spans(block) for part in _with_urls_linked(span))
        return merged(part for span in linked for part in _inert(span))


def _with_urls_linked(span: Span) -> Iterator[Span]:
    """A bare URL shows where it goes, and the link policy has passed it."""
    done = 0
    for start, end in bare_urls(span.text) if span.is_prose else ():
        yield span.saying(span.text[done:start])
        yield Span(span.text[start:end], (*span.marks, LinkSpan(span.text[start:end])))
        done = end
    yield span.saying(span.text[done:])


def _inert(span: Span) -> Iterator[Span]:
    has_address = span.is_prose and any(addresses_in(span.text, eager=True))
    for part in in_code(span, _MAY_BE_LINKED) if has_address else [span]:
        is_address = part.link == LinkSpan(part.text)
        yield part if part.is_code or is_address else part.saying(_HANDLE.sub("@\u200b", part.text))
