"""Converts untrusted Markdown to Slack mrkdwn that pings nobody and disguises no link.

Send it with `link_names` off, and in a block with `verbatim` on: otherwise Slack makes a ping of @here.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from types import MappingProxyType

from onrecord.core.lazy_regex import lazy_regex
from onrecord.markup.links import addresses_in
from onrecord.markup.parsing import Block, parse
from onrecord.markup.redaction import redact, redact_source
from onrecord.markup.references import Reference, with_references
from onrecord.markup.shortening import FENCE, shorten_mrkdwn
from onrecord.markup.spans import (
    LinkSpan,
    Span,
    lines_of,
    merged,
    on_one_line,
    rewrite_links,
    spans_of,
    spelled_out,
    text_of,
    without_secrets,
)
from onrecord.markup.urls import host_of, link_target

_DELIMITERS = {"strong": "*", "em": "_", "s": "~"}
_CHECKBOXES = {" ": "☐ ", "x": "☑ ", "": ""}
_LONGEST_REPEATED_HEADER = 200
# Thai, Chinese, Japanese and Korean, and their punctuation, where no space need come after a word.
_UNSPACED = lazy_regex(r"[\u0e00-\u0e7f\u3001-\u9fff\uac00-\ud7af\uff00-\uffef]")
_BOLD = lazy_regex(r"\*\*([^*\s](?:[^*\n]*[^*\s])?)\*\*")
_SCHEME = lazy_regex(r"\A(?:https?://|mailto:)?(?:www\.)?", re.I)
# An ending with a letter that is not ASCII, as in a look-alike of .com.
_FOREIGN_DOMAIN = lazy_regex(r"\w\.[A-Za-z]{0,20}[^\W\d_A-Za-z]")


def slack_text(
    markdown: str,
    *,
    limit: int,
    references: Mapping[str, Reference] = MappingProxyType({}),
    secrets: Iterable[str] = (),
    trusted_host: Callable[[str], bool],
) -> str:
    """At most `limit` characters of mrkdwn, counted after escaping."""
    writer = MrkdwnWriter(references, tuple(secrets), trusted_host)
    lines = writer.blocks(parse(redact_source(markdown, writer.secrets)), gap=True)
    return shorten_mrkdwn("\n".join(lines), limit)


def escape_mrkdwn(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


class MrkdwnWriter:
    """Yields lines. A code block counts as one, and takes no prefix, since Slack would show it as code."""

    def __init__(
        self,
        references: Mapping[str, Reference],
        secrets: tuple[str, ...],
        trusted_host: Callable[[str], bool],
    ) -> None:
        self.references = references
        self.secrets = secrets
        self.trusted_host = trusted_host

    def blocks(self, blocks: list[Block], *, gap: bool) -> list[str]:
        lines: list[str] = []
        for block in blocks:
            written = list(self._block(block))
            lines += ["", *written] if gap and lines and written else written
        return lines

    def _block(self, block: Block) -> Iterator[str]:
        match block.kind:
            case "paragraph":
                yield from map(_write_line, lines_of(self.spans(block)))
            case "heading":
                yield _write_line(_bold(on_one_line(self.spans(block))))
            case "blockquote":
                alert = [f"*{block.flag.title()}*"] if block.flag else []
                # Slack has one level of quotation.
                for line in alert + self.blocks(block.children, gap=True):
                    yield line if line.startswith((FENCE, ">")) else f"> {line}".rstrip()
            case "bullet_list" | "ordered_list":
                for number, item in enumerate(block.children, int(block.token.attrs.get("start", 1))):
                    yield from self._item(item, f"{number}. " if block.kind == "ordered_list" else "• ")
            case "table":
                yield from self._table(block.rows)
            case "hr":
                yield "———"
            case _:
                code = escape_mrkdwn(redact(block.code[1], self.secrets)).removesuffix("\n")
                yield f"{FENCE}\n{_without_fences(code)}\n{FENCE}"

    def _item(self, item: Block, bullet: str) -> Iterator[str]:
        lines = self.blocks(item.children, gap=False)
        first = lines.pop(0) if lines and not lines[0].startswith((FENCE, ">")) else ""
        yield f"{bullet}{_CHECKBOXES[item.flag]}{first}".rstrip()
        yield from (line if line.startswith((FENCE, ">")) else f"    {line}" for line in lines)

    def _table(self, rows: list[list[Block]]) -> Iterator[str]:
        """A bullet for each row, with each value after the name of its column."""
        names, *body = [[self._cell(cell) for cell in row] for row in rows]
        if not body or sum(map(len, names)) > _LONGEST_REPEATED_HEADER:
            body, names = [names, *body], [""] * len(names)
        for row in body:
            pairs = zip(names, row, strict=False)
            yield "• " + " · ".join(f"{name}: {value}" if name else value for name, value in pairs if value)

    def _cell(self, cell: Block) -> str:
        return _write_line(on_one_line(self.spans(cell))) if cell.inline else ""

    def spans(self, block: Block) -> list[Span]:
        spans = merged(part for span in spans_of(block.inline) for part in _with_unspaced_bold(span))
        spans = with_references(spans, self.references)
        return rewrite_links(without_secrets(spans, self.secrets), self._undisguised)

    def _undisguised(self, link: LinkSpan, label: list[Span]) -> list[Span]:
        url, text = link_target(link.url), text_of(label)
        host = host_of(url)
        is_trusted = link.is_deliberate or (host is not None and self.trusted_host(host))
        if url in (text, f"mailto:{text}") or (is_trusted and not _names_another_address(text, url)):
            # Slack shows no styles inside a label.
            shared = (style for style in label[0].styles if all(style in span.marks for span in label))
            return [Span(text, (*shared, link))]
        return spelled_out(label, url)


def _names_another_address(label: str, url: str) -> bool:
    label = unicodedata.normalize("NFKC", label)
    target = _SCHEME.sub("", url).lower() + "/"
    for address in addresses_in(label, eager=True):
        shown = _SCHEME.sub("", address).lower().rstrip("/")
        if not target.startswith((f"{shown}/", f"{shown}?", f"{shown}#")):
            return True
    return bool(_FOREIGN_DOMAIN.search(label))


def _bold(spans: list[Span]) -> list[Span]:
    return merged(
        span._replace(marks=("strong", *(mark for mark in span.marks if mark != "strong"))) for span in spans
    )


def _write_line(spans: list[Span]) -> str:
    return _without_fences(_write(spans, 0).strip(" \t"))


def _write(spans: list[Span], depth: int) -> str:
    # Each is some text, and the delimiter to put around it.
    parts: list[tuple[str, str]] = []
    for marks, run in groupby(spans, key=lambda span: span.marks[depth : depth + 1]):
        if not marks:
            parts += [
                (escape_mrkdwn(span.text), "`" * (span.is_code and "`" not in span.text)) for span in run
            ]
        elif isinstance(marks[0], LinkSpan):
            url, label = escape_mrkdwn(link_target(marks[0].url)), escape_mrkdwn(text_of(run))
            parts.append((f"<{url}>" if label == url else f"<{url}|{label}>", ""))
        else:
            parts.append((_write(list(run), depth + 1), _DELIMITERS[marks[0]]))
    written = [" "]
    for (text, delimiter), (following, _) in zip(parts, [*parts[1:], (" ", "")], strict=False):
        written.append(_wrapped(text, delimiter, written[-1][-1:], following[:1]))
    return "".join(written[1:])


def _wrapped(text: str, delimiter: str, before: str, after: str) -> str:
    """Slack shows a mark that touches a letter as it is. Inside a word, emphasis gives way."""
    if not delimiter or not (core := text.strip()):
        return text
    sides = (before * text.startswith(core), after * text.endswith(core))
    if delimiter in "*_" and any(side.isalnum() and not _has_unspaced(side) for side in sides):
        return text
    left, right = (" " * (_has_unspaced(side) or (side.isalnum() and delimiter == "~")) for side in sides)
    return text.replace(core, f"{left}{delimiter}{core}{delimiter}{right}", 1)


def _has_unspaced(text: str) -> bool:
    return not text.isascii() and bool(_UNSPACED.search(text))


def _with_unspaced_bold(span: Span) -> Iterator[Span]:
    """Markdown takes これは**「重要」**です for text, because of its brackets, but bold was meant."""
    is_meant = "**" in span.text and span.is_prose and "strong" not in span.marks and _has_unspaced(span.text)
    for index, text in enumerate(_BOLD.split(span.text) if is_meant else [span.text]):
        yield Span(text, (*span.marks, "strong")) if index % 2 else span.saying(text)


def _without_fences(text: str) -> str:
    """Slack has no escape for three backticks, so a zero-width space parts them."""
    return re.sub(r"``(?=`)", "``\u200b", text)
