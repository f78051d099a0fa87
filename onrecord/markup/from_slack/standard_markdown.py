"""The markdown block, in which apps send standard Markdown."""

from functools import cache
from typing import TYPE_CHECKING

from onrecord.core.lazy_regex import lazy_regex
from onrecord.markup.from_slack.emoji import with_emoji
from onrecord.markup.from_slack.mrkdwn_inline import MENTION, read_reference, with_links
from onrecord.markup.from_slack.names import NameLookup
from onrecord.markup.from_slack.tree import (
    BOLD,
    ITALIC,
    STRIKE,
    Block,
    Code,
    Heading,
    Item,
    QuoteBlock,
    Rule,
    SlackSpan,
    Table,
    link,
    paragraph,
)

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

_MENTION = lazy_regex(MENTION)
_STYLES = {"strong": BOLD, "em": ITALIC, "s": STRIKE}


@cache
def _parser() -> "MarkdownIt":
    # Few messages have this block, so the others do not pay for the import.
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


def read_markdown(text: str, directory: NameLookup) -> list[Block]:
    from markdown_it.tree import SyntaxTreeNode

    named = _MENTION.sub(lambda found: read_reference(found[0], directory).text, text)
    tokens = _parser().parse(named)
    # Emphasis can nest without limit, so it is read from the flat tokens and kept out of the tree.
    for token in tokens:
        token.meta["inline"], token.children = token.children or [], None
    return _blocks(SyntaxTreeNode(tokens))


def _blocks(parent: "SyntaxTreeNode") -> list[Block]:
    return [block for node in parent.children for block in _block(node)]


def _block(node: "SyntaxTreeNode") -> list[Block]:
    match node.type:
        case "heading":
            return [Heading(_spans(node))]
        case "fence" | "code_block":
            return [Code(with_links(node.content), node.info.strip())]
        case "blockquote":
            return [QuoteBlock(_blocks(node))]
        case "bullet_list":
            return [Item(_blocks(item)) for item in node.children]
        case "ordered_list":
            first = int(node.attrs.get("start", 1))
            return [Item(_blocks(item), number=number) for number, item in enumerate(node.children, first)]
        case "table":
            return [
                Table(
                    [
                        [_spans(cell) for cell in row.children]
                        for part in node.children
                        for row in part.children
                    ]
                )
            ]
        case "hr":
            return [Rule()]
    return paragraph(_spans(node))


def _spans(node: "SyntaxTreeNode") -> list[SlackSpan]:
    spans: list[SlackSpan] = []
    styles = [0]
    url = ""
    for token in (token for inline in node.children for token in inline.meta["inline"]):
        kind = token.type.removesuffix("_open").removesuffix("_close")
        if kind in _STYLES and token.nesting > 0:
            styles.append(styles[-1] | _STYLES[kind])
        elif kind in _STYLES:
            styles.pop()
        elif kind == "link":
            url = str(token.attrs.get("href", ""))
        elif kind == "image":
            spans.append(link(token.content, url or str(token.attrs["src"]), styles[-1]))
        elif kind == "code_inline":
            spans.append(SlackSpan(token.content, styles[-1], link("", url).url, is_code=True))
        elif kind.endswith("break"):
            spans.append(SlackSpan("\n"))
        elif url and token.content.strip():
            spans.append(link(token.content, url, styles[-1]))
        else:
            spans += with_links(with_emoji(token.content), styles[-1])
    return spans
