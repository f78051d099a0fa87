"""Parses untrusted GitHub Markdown into blocks, at a bounded cost and without losing text.

Raw HTML is not recognised, so it comes out as the text that was typed.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any

from onrecord.core.invisible import strip_invisible
from onrecord.core.lazy_regex import lazy_regex
from onrecord.markup.urls import TRAILING_PUNCTUATION, URL_TAIL, is_linkable

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

TEMPORARY_ID = lazy_regex(r"#(aw_[A-Za-z0-9_]+)", re.I | re.A)

_DEEPEST_BLOCK = 20
_DEEPEST_BRACKET = 3
_WIDEST_TABLE = 64
_URL_AFTER_SCHEME = lazy_regex(f"://{URL_TAIL}")
_LANGUAGE = lazy_regex(r"[A-Za-z][\w+#-]{0,19}", re.A)
_TASK = lazy_regex(r"\[([ xX])\][ \t]+(?=\S)")
_ALERT = lazy_regex(r"\[!(NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]\n")
# One line, which starts as only a paragraph can: with a letter, with bold or with an issue's number.
_ONE_PARAGRAPH = lazy_regex(r"(?:[A-Za-z]|\*\*[@A-Za-z]|#[0-9])[^\n]*(?<!\s)")
_INLINE_MARK = lazy_regex(r"[\\`*_~\[\]<&]")


@dataclass(slots=True)
class Block:
    """`kind` is markdown-it's name without `_open`. Paragraphs, headings and cells have `inline` tokens."""

    kind: str
    token: "Token"
    children: list["Block"] = field(default_factory=list)
    inline: list["Token"] = field(default_factory=list)
    # A list item's checkbox (" " or "x"), or the kind of alert that a quote is.
    flag: str = ""

    @property
    def is_tight(self) -> bool:
        """Whether a list has no blank lines between its items."""
        blocks = (block for item in self.children for block in item.children)
        return all(block.token.hidden for block in blocks if block.kind == "paragraph")

    @property
    def code(self) -> tuple[str, str]:
        """A code block's language and text. Any other words after the fence would be hidden, so are text."""
        info = self.token.info.strip()
        if not info or _LANGUAGE.fullmatch(info):
            return info, self.token.content
        return "", f"{info}\n{self.token.content}"

    @property
    def rows(self) -> list[list["Block"]]:
        return [row.children for section in self.children for row in section.children]


def parse(markdown: str) -> list[Block]:
    source = strip_invisible(markdown)
    if _ONE_PARAGRAPH.fullmatch(source):  # As most messages are.
        return [_paragraph_of(source)]
    env: dict[str, Any] = {}
    blocks = _tree(_block_parser(definitions=True).parse(source, env), env)
    if env.get("references") and not _definitions_are_plain(blocks, env, budget=len(source) * 10):
        return _tree(_block_parser(definitions=False).parse(source), {})
    return blocks


def walk(blocks: list[Block]) -> Iterator[Block]:
    waiting = blocks[::-1]
    while waiting:
        yield (block := waiting.pop())
        waiting += block.children[::-1]


def _paragraph_of(text: str) -> Block:
    from markdown_it.token import Token

    opening = Token("paragraph_open", "p", 1, map=[0, 1], block=True)
    inline = _inline_tokens(text, {}) if _INLINE_MARK.search(text) else [Token("text", "", 0, content=text)]
    return Block("paragraph", opening, inline=inline)


def _inline_tokens(source: str, env: dict[str, Any]) -> list["Token"]:
    parser = _inline_parser()
    return parser.inline.parse(source, parser, env, []) if source else []


def _definitions_are_plain(blocks: list[Block], env: dict[str, Any], *, budget: int) -> bool:
    """An unused definition or a footnote would vanish, and a long one used often would swell the text."""
    defined = env["references"]
    used = [token.meta["label"] for block in walk(blocks) for token in block.inline if "label" in token.meta]
    return (
        set(used) == set(defined)
        and not env.get("duplicate_refs")
        and not any(label.startswith("^") for label in defined)
        and sum(len(defined[label]["href"]) for label in used) <= budget
    )


def _tree(tokens: list["Token"], env: dict[str, Any]) -> list[Block]:
    top: list[Block] = []
    path: list[Block] = []
    for token in tokens:
        if token.type == "inline":
            path[-1].inline = _inline_tokens(_take_flag(token.content, path), env)
        elif token.nesting < 0:
            path.pop()
        else:
            block = Block(token.type.removesuffix("_open"), token)
            (path[-1].children if path else top).append(block)
            if token.nesting:
                path.append(block)
    return top


def _take_flag(source: str, path: list[Block]) -> str:
    if len(path) < 2 or path[-1].kind != "paragraph" or len(path[-2].children) > 1:
        return source
    if not (found := (_TASK if path[-2].kind == "list_item" else _ALERT).match(source)):
        return source
    path[-2].flag = found[1].lower()
    return source[found.end() :]


def _new_parser(**options: Any) -> "MarkdownIt":
    # Imported late: many commands never parse Markdown.
    from markdown_it import MarkdownIt

    class Parser(MarkdownIt):
        def normalizeLink(self, url: str) -> str:
            return strip_invisible(url)

        def normalizeLinkText(self, link: str) -> str:
            return link

        def validateLink(self, url: str) -> bool:
            return is_linkable(url) or bool(TEMPORARY_ID.fullmatch(url))

    return Parser("commonmark", {"html": False, **options}).enable(["table", "strikethrough"])


@cache
def _block_parser(*, definitions: bool) -> "MarkdownIt":
    # The parser drops what lies past maxNesting, so our own rule steps in before it.
    parser = _new_parser(maxNesting=_DEEPEST_BLOCK + 3).disable(["inline", "text_join"])
    parser.block.ruler.before("table", "too_deep", _too_deep)
    parser.block.ruler.at("table", _table, {"alt": ["paragraph", "reference"]})
    return parser if definitions else parser.disable("reference")


@cache
def _inline_parser() -> "MarkdownIt":
    parser = _new_parser(maxNesting=_DEEPEST_BRACKET, store_labels=True, strikethrough_single_tilde=True)
    parser.inline.ruler.after("text", "bare_url", _bare_url)
    return parser


def _too_deep(state: "StateBlock", start: int, end: int, silent: bool) -> bool:
    from markdown_it.rules_block import paragraph

    return state.level >= _DEEPEST_BLOCK and paragraph(state, start, end, silent)


def _table(state: "StateBlock", start: int, end: int, silent: bool) -> bool:
    """Short rows are filled with empty cells, so a small text could otherwise make millions of them."""
    from markdown_it.rules_block import table

    is_affordable = len(state.tokens) < 2 * len(state.src) + 1000
    is_narrow = state.src.count("|", state.bMarks[start], state.eMarks[start]) <= _WIDEST_TABLE
    first = len(state.tokens)
    if not (is_affordable and is_narrow and table(state, start, end, silent)):
        return False
    _keep_extra_cells(state, state.tokens[first:])
    return True


def _keep_extra_cells(state: "StateBlock", tokens: list["Token"]) -> None:
    """The parser drops cells past the last column, as after a pipe in code. They join the last cell."""
    from markdown_it.rules_block.table import escapedSplit, getLine

    columns = sum(token.type == "th_open" for token in tokens)
    cells = [token for token in tokens if token.type == "inline"]
    for last in cells[columns - 1 :: columns] if cells else ():
        line = getLine(state, last.map[0]) if last.map else ""
        written = escapedSplit(line.strip().removeprefix("|"))
        if any(written[columns:]):
            last.content = "|".join(written[columns - 1 :]).removesuffix("|").strip()


def _bare_url(state: "StateInline", silent: bool) -> bool:
    """Keep a URL in one piece, as GitHub does: /__init__.py is not emphasis."""
    if silent or state.linkLevel or not state.src.endswith(("http", "https"), 0, state.pos):
        return False
    if not (found := _URL_AFTER_SCHEME.match(state.src, state.pos, state.posMax)):
        return False
    from markdown_it.common.utils import unescapeAll

    # The semicolon stays, since it may end an entity.
    written = found[0].rstrip(TRAILING_PUNCTUATION.replace(";", ""))
    state.push("text", "", 0).content = unescapeAll(written)
    state.pos += len(written)
    return True
