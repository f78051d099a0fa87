"""Writes inline spans as Markdown.

Slack can style any run of characters. Markdown's marks work only in some places, so a style
gives way at its edges until they do: a little emphasis may be lost, but no stray mark is shown.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from string import punctuation

from onrecord.core.lazy_regex import lazy_regex
from onrecord.markup.from_slack.tree import BOLD, ITALIC, STRIKE, SlackSpan
from onrecord.markup.literal import code_span, escape_inline, guard_line
from onrecord.markup.urls import link_target

_MARKS = ((STRIKE, "~~"), (BOLD, "**"), (ITALIC, "*"))
_PIECES = lazy_regex(r"[^\W_]+|\s+|.")
# With no style to give way, only the spaces at its edges need to be apart.
_UNSTYLED_PIECES = lazy_regex(r"\s+|.*\S")
_BARE_URL = lazy_regex(
    r"https?://[a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z]{2,}(?:[/?][\w/.?=&%#+:-]*[A-Za-z0-9/])?", re.ASCII
)
_UNSAFE_IN_URL = lazy_regex(r"[\x00-\x1f()\x7f]")
_ENTITY_START = lazy_regex(r"&(?=#?\w+;)")


def write_inline(spans: Sequence[SlackSpan]) -> str:
    """Lines of Markdown, since no style may run past the end of one."""
    lines: list[list[SlackSpan]] = [[]]
    for span in spans:
        first, *others = span.text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        lines[-1].append(SlackSpan(first, span.style, span.url, span.is_code))
        lines += [[SlackSpan(text, span.style, span.url, span.is_code)] for text in others]
    return "\n".join(_line(line) for line in lines).strip("\n")


def _line(spans: list[SlackSpan]) -> str:
    pieces = [piece for span in _merged(spans) for piece in _pieces(span)]
    while pieces and pieces[-1].text.isspace():
        pieces.pop()
    indent = pieces.pop(0).text if pieces and pieces[0].text.isspace() else ""
    if any(piece.style for piece in pieces):
        _fit_styles(pieces)
    fitted = _merged(pieces)
    written: list[str] = []
    for index, span in enumerate(fitted):
        before = fitted[index - 1] if index else SlackSpan(" ")
        after = fitted[index + 1] if index + 1 < len(fitted) else SlackSpan(" ")
        marks = "".join(mark for flag, mark in _MARKS if span.style & flag)
        written += [
            marks * (before.style != span.style),
            _written(span, before, after),
            marks[::-1] * (after.style != span.style),
        ]
    # Markdown would drop an indent, or read it as code. One space is what follows a code block.
    margin = "" if indent == " " else "\N{NO-BREAK SPACE}" * len(indent.expandtabs(4))
    return guard_line(margin + "".join(written))


def _merged(spans: Iterable[SlackSpan]) -> list[SlackSpan]:
    merged: list[SlackSpan] = []
    shown = (span for span in spans if span.text)
    for (is_code, url), same_kind in groupby(shown, lambda span: (span.is_code, span.url)):
        # Two code spans that touch would read as one with backticks inside.
        for _, same in groupby(same_kind, lambda span: span.is_code or span.style):
            run = list(same)
            merged.append(SlackSpan("".join(span.text for span in run), run[0].style, url, is_code))
    return merged


def _pieces(span: SlackSpan) -> list[SlackSpan]:
    if (span.url or span.is_code) and not span.text.isspace():
        return [span]
    pieces = _PIECES if span.style else _UNSTYLED_PIECES
    return [SlackSpan(text, span.style) for text in pieces.findall(span.text)]


def _fit_styles(pieces: list[SlackSpan]) -> None:
    padded = [SlackSpan(" "), *pieces, SlackSpan(" ")]
    end = 0
    for style, length in [(style, len(list(run))) for style, run in groupby(padded, lambda span: span.style)]:
        first, last = end, end + length - 1
        end += length
        if not style:
            continue
        while first <= last and (
            padded[first - 1].style or not _can_mark(padded[first], padded[first - 1], -1)
        ):
            padded[first].style = 0
            first += 1
        while first <= last and not _can_mark(padded[last], padded[last + 1], 0):
            padded[last].style = 0
            last -= 1


def _can_mark(inside: SlackSpan, outside: SlackSpan, edge: int) -> bool:
    """Whether CommonMark lets a mark stand between these two."""
    if inside.text.isspace():
        return False
    is_opaque = bool(outside.url or outside.is_code)
    if not is_opaque and (outside.text[edge] in " \t" or outside.text[edge] in punctuation):
        return True
    is_word = inside.text.isalnum() and not inside.url and not inside.is_code
    return is_word and (inside.style == STRIKE or not inside.style & STRIKE)


def _written(span: SlackSpan, before: SlackSpan, after: SlackSpan) -> str:
    # In a link's label, "]:" could make the line a definition, which is never shown.
    if span.is_code and not (span.url and "]:" in span.text):
        text = code_span(span.text)
    elif span.text == span.url and _stands_alone(span, before, after):
        return span.url
    else:
        text = escape_inline(span.text)
    if span.url:
        target = _UNSAFE_IN_URL.sub(lambda found: f"%{ord(found[0]):02X}", link_target(span.url))
        target = _ENTITY_START.sub("&amp;", target)
        return f"[{text}]({target})"
    # An exclamation mark would turn the link after it into an image.
    return text[:-1] + "\\!" if after.url and text.endswith("!") else text


def _stands_alone(span: SlackSpan, before: SlackSpan, after: SlackSpan) -> bool:
    """Whether GitHub will link exactly this address without being told where it ends."""
    if span.style or before.url or before.is_code or after.url or after.is_code:
        return False
    return before.text[-1] == " " and after.text[0] == " " and bool(_BARE_URL.fullmatch(span.url))
