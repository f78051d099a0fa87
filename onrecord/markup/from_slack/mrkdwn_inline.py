"""Emphasis, code, links and mentions in Slack's mrkdwn."""

from onrecord.core.lazy_regex import lazy_regex
from onrecord.markup.from_slack.dates import date_text
from onrecord.markup.from_slack.emoji import SHORTCODES, emoji_for, with_emoji
from onrecord.markup.from_slack.names import NameLookup, mention
from onrecord.markup.from_slack.tree import BOLD, ITALIC, STRIKE, SlackSpan, link, text_of

MENTION = r"<(?:[@#][\w-]+|!(?:here|channel|everyone|group|(?:subteam|date)\^[^<>|\n]+))(?:\|[^<>\n]*)?>"
_REFERENCE = rf"{MENTION}|<(?:[A-Za-z][\w+.-]{{0,30}}://|mailto:|tel:)[^<>\s|]+(?:\|[^<>]*)?>"
_URL = r"https?://(?:(?!&[lg]t;)[^\s<>`\"|\u3000-\u303f\uff00-\uffef])+"
_CODE = r"`[^`\n]+`"

_REFERENCES = lazy_regex(f"({_REFERENCE})")
_URLS = lazy_regex(_URL)
# The look-ahead lets the search pass over ordinary letters quickly.
_TOKENS = lazy_regex(rf"(?=[<`:*_~\nh])(?:{_REFERENCE}|{_CODE}|{_URL}|{SHORTCODES}|\*+|_+|~+|\n)")
_STYLES = {"*": BOLD, "_": ITALIC, "~": STRIKE}


def unescaped(text: str) -> str:
    """Slack escapes these three and no others."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&") if "&" in text else text


def read_inline(text: str, directory: NameLookup) -> list[SlackSpan]:
    spans: list[SlackSpan] = []
    opened: dict[str, int] = {}
    position = 0
    while found := _TOKENS.search(text, position):
        start, token = found.start(), found[0]
        if start > position:
            spans.append(SlackSpan(unescaped(text[position:start])))
        if token[0] == "h":
            token = _without_trailing_punctuation(token)
        position = start + len(token)
        spans.append(_span_for(token, directory))
        if token == "\n":
            opened.clear()
        elif token in _STYLES:
            _pair_mark(
                token, text[start - 1 : start] or " ", text[position : position + 1] or " ", opened, spans
            )
    if position < len(text):
        spans.append(SlackSpan(unescaped(text[position:])))
    return spans


def read_verbatim(text: str, directory: NameLookup) -> list[SlackSpan]:
    """Text without emphasis, such as code. Slack marks up links and mentions even there."""
    spans: list[SlackSpan] = []
    for index, part in enumerate(_REFERENCES.split(text)):
        spans += [read_reference(part, directory)] if index % 2 else with_links(unescaped(part))
    return spans


def with_links(text: str, style: int = 0) -> list[SlackSpan]:
    """Literal text, in which an address is still a link."""
    if "://" not in text:
        return [SlackSpan(text, style)]
    spans = []
    position = 0
    for found in _URLS.finditer(text):
        url = _without_trailing_punctuation(found[0])
        spans += [SlackSpan(text[position : found.start()], style), link("", url, style)]
        position = found.start() + len(url)
    return [*spans, SlackSpan(text[position:], style)]


def read_reference(token: str, directory: NameLookup) -> SlackSpan:
    """Whatever Slack writes between angle brackets."""
    target, _, label = token[1:-1].partition("|")
    target, label = unescaped(target), unescaped(label)
    if target[0] == "@":
        return directory.user(target[1:], label)
    if target[0] == "#":
        return directory.channel(target[1:])
    if target[0] != "!":
        return link(with_emoji(label) or target.removeprefix("mailto:"), target)
    command, argument, template, url = [*target[1:].split("^", 3), "", "", ""][:4]
    if command == "subteam":
        return directory.group(argument, label)
    if command == "date":
        return link(date_text(argument, template, label), url)
    return mention(command)


def _span_for(token: str, directory: NameLookup) -> SlackSpan:
    match token[0]:
        case "<":
            span = read_reference(token, directory)
            return _with_styled_label(span, directory) if span.url and "|" in token else span
        case "`":
            parts = read_verbatim(token[1:-1], directory)
            shown = [part for part in parts if part.text]
            return SlackSpan("".join(part.text for part in shown), 0, shown[0].url * (len(shown) == 1), True)
        case "h":
            return link("", unescaped(token))
        case ":":
            return SlackSpan(emoji_for(token))
    return SlackSpan(token)


def _with_styled_label(span: SlackSpan, directory: NameLookup) -> SlackSpan:
    """The link stays in one piece, with the styles that all of its label has."""
    label = span.text.replace("&", "&amp;").replace("<", "&lt;")
    parts = [part for part in read_inline(label, directory) if part.text]
    style = sum(flag for flag in _STYLES.values() if all(part.style & flag for part in parts))
    return SlackSpan(text_of(parts), style, span.url, all(part.is_code for part in parts))


def _pair_mark(mark: str, before: str, after: str, opened: dict[str, int], spans: list[SlackSpan]) -> None:
    """A mark counts only at a word's edge, so snake_case, 2*3*4 and /var/*/log stay as typed."""
    if mark in opened and not before.isspace() and not after.isalnum():
        first = opened.pop(mark)
        spans[first].text = spans[-1].text = ""
        for span in spans[first:]:
            span.style |= _STYLES[mark]
        for inner in [each for each, index in opened.items() if index > first]:
            del opened[inner]
    elif not before.isalnum() and before not in "/\\=." and not after.isspace():
        opened[mark] = len(spans) - 1


def _without_trailing_punctuation(url: str) -> str:
    bare = url.rstrip(".,;:!?'*_~)]")
    # A bracket that the address itself opened belongs to it.
    if bare.count("(") > bare.count(")") and url[len(bare) :].startswith(")"):
        return bare + ")"
    return bare
