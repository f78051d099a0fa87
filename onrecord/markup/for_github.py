"""Converts untrusted text to GitHub Markdown that looks the same and triggers nothing.

All but plain words is parsed and written afresh, so only what is written here can reach GitHub.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from types import MappingProxyType

from onrecord.markup.cleaning import clean
from onrecord.markup.github_defusing import LIVE, defused, in_code, without_live_text
from onrecord.markup.github_spans import VERBATIM, can_stand_bare, write_line
from onrecord.markup.literal import fenced, prefixed
from onrecord.markup.parsing import Block, parse
from onrecord.markup.redaction import redact, redact_contact_details, redact_source
from onrecord.markup.references import Reference, with_references
from onrecord.markup.shortening import shorten
from onrecord.markup.spans import Span, lines_of, merged, on_one_line, spans_of, without_secrets
from onrecord.markup.urls import bare_urls

# GitHub draws or applies these instead of showing their text.
_ACTIVE_LANGUAGES = frozenset({"geojson", "math", "mermaid", "stl", "suggestion", "topojson"})
_ALIGNMENTS = {"text-align:left": ":--", "text-align:center": ":-:", "text-align:right": "--:"}
_MAY_FOLLOW_A_LINE = re.compile(r"[-+*] \S|1[.)] \S|```+[^`\n]*\n|>")
# Words with a sentence's punctuation between them, as most of a chat is.
_ONLY_WORDS = re.compile(r"(?!.*www)[a-z][a-z0-9']*+(?>(?:[,.:?!]? [a-z0-9']++)*)[.?!]?", re.I | re.A)
# Each quote has one, and no two are the same.
_TIME = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d UTC", re.A)
_TITLE_CODE = re.compile(r"(?<![`\\])`([^`]+)`(?!`)")
_BACKSLASHES_AT_END = re.compile(r"(?<!\\)\\++\Z")


def github_markdown(
    markdown: str,
    *,
    references: Mapping[str, Reference] = MappingProxyType({}),
    secrets: Iterable[str] = (),
    server_url: str = "https://github.com",
) -> str:
    """Self-contained Markdown with no mention, cross-reference, HTML, image, hidden text or secret."""
    writer = MarkdownWriter(references, tuple(secrets), server_url)
    if _needs_no_change(markdown, writer.secrets):
        return markdown
    return writer.blocks(parse(redact_source(markdown, writer.secrets)))


def rewritten(blocks: list[Block], server_url: str) -> str:
    """For blocks that were parsed from `github_markdown`, and then rearranged."""
    return MarkdownWriter({}, (), server_url).blocks(blocks)


def github_inline(text: str, *, secrets: Iterable[str] = ()) -> str:
    """Plain text as one line of Markdown, fit for a table cell, a link label or bold."""
    return _inline(text, tuple(secrets))


@lru_cache(maxsize=1024)  # Names, dates and labels come again and again.
def _inline(text: str, secrets: tuple[str, ...]) -> str:
    if _needs_no_change(text, secrets):
        return text
    return write_line(without_live_text(merged(_around_urls(_one_line(text, secrets)))))


def github_title(text: str, limit: int = 256, *, secrets: Iterable[str] = ()) -> str:
    """Plain text as a title, where GitHub renders code spans and no other Markdown.

    It holds no email address or phone number, since lists and notifications show it far from its issue.
    """
    line, room = redact_contact_details(_one_line(text, secrets)), limit
    while len(title := _defused_title(shorten(line, room))) > max(limit, 0):
        room = min(room - 1, room * limit // len(title))
    return title


def without_our_backticks(text: str) -> str:
    """A title that is read back has `#4` in code. Quoted as plain text, it would show the backticks."""
    if "`" not in text:
        return text
    return _TITLE_CODE.sub(lambda code: code[1] if LIVE.fullmatch(code[1]) else code[0], text)


def _needs_no_change(text: str, secrets: tuple[str, ...]) -> bool:
    return bool(_ONLY_WORDS.fullmatch(text) or _TIME.fullmatch(text)) and redact(text, secrets) == text


def _one_line(text: str, secrets: Iterable[str]) -> str:
    known = tuple(secrets)
    return redact(" ".join(clean(text, known).split()), known)


def _around_urls(line: str) -> Iterator[Span]:
    """A link cannot stand in a label, so a URL that cannot stay bare becomes code."""
    done = 0
    for start, end in bare_urls(line):
        url = line[start:end]
        is_bare = can_stand_bare(url, line[max(start - 1, 0) : start], line[end : end + 4] + "\n")
        yield Span(line[done:start])
        yield Span(url, (VERBATIM,)) if is_bare else Span(url, is_code=True)
        done = end
    yield Span(line[done:])


def _defused_title(line: str) -> str:
    if not LIVE.search(line):
        return line
    # A stray backtick, or a backslash before one of ours, would turn code and text inside out.
    pieces = enumerate(_TITLE_CODE.split(line))
    spans = merged(Span(piece.replace("`", "'"), is_code=bool(index % 2)) for index, piece in pieces)
    for pattern in (LIVE, _BACKSLASHES_AT_END):
        spans = merged(part for span in spans for part in in_code(span, pattern))
    return "".join(f"`{span.text}`" if span.is_code else span.text for span in spans)


class MarkdownWriter:
    def __init__(
        self, references: Mapping[str, Reference], secrets: tuple[str, ...], server_url: str
    ) -> None:
        self.references = references
        self.secrets = secrets
        self.server_url = server_url

    def blocks(self, blocks: list[Block], *, is_tight: bool = False) -> str:
        parts: list[str] = []
        previous = ""
        for block in blocks:
            if text := self._block(block):
                is_closed = previous in ("fence", "heading") and block.kind != "table"
                may_touch = is_closed or (previous == "paragraph" and _MAY_FOLLOW_A_LINE.match(text))
                parts += ["\n" if is_tight and may_touch else "\n\n", text]
                previous = block.kind
        return "".join(parts[1:])

    def _block(self, block: Block) -> str:
        match block.kind:
            case "paragraph":
                return "\n".join(filter(None, map(write_line, lines_of(self.spans(block)))))
            case "heading":
                return f"{'#' * int(block.token.tag[1])} {self._line(block)}".rstrip()
            case "blockquote":
                alert = f"[!{block.flag.upper()}]\n" if block.flag else ""
                return prefixed(alert + self.blocks(block.children), "> ", "> ")
            case "bullet_list" | "ordered_list":
                is_tight = block.is_tight
                return ("\n" if is_tight else "\n\n").join(self._item(i, is_tight) for i in block.children)
            case "table":
                return self._table(block.rows)
            case "hr":
                # After a bullet, dashes would make the bullet part of the rule.
                return "___" if block.token.level else "---"
            case _:
                language, code = block.code
                is_inert = language.lower() not in _ACTIVE_LANGUAGES and redact(language) == language
                return fenced(redact(code, self.secrets), language if is_inert else "text")

    def _item(self, item: Block, is_tight: bool) -> str:
        marker = f"{item.token.info}{item.token.markup} "
        text = self.blocks(item.children, is_tight=is_tight)
        has_box = item.flag and self._block(item.children[0])
        return prefixed(f"[{item.flag}] {text}" if has_box else text, marker, " " * len(marker))

    def _table(self, rows: list[list[Block]]) -> str:
        lines = [[self._line(cell, in_table=True) if cell.inline else "" for cell in row] for row in rows]
        lines.insert(1, [_ALIGNMENTS.get(str(cell.token.attrs.get("style")), "---") for cell in rows[0]])
        return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)

    def _line(self, block: Block, *, in_table: bool = False) -> str:
        return write_line(on_one_line(self.spans(block)), in_table=in_table)

    def spans(self, block: Block) -> list[Span]:
        spans = with_references(spans_of(block.inline), self.references)
        return defused(without_secrets(spans, self.secrets), self.server_url)
