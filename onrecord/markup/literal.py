"""Escapes plain text so that Markdown shows it literally."""

import re
from itertools import count

from onrecord.markup.urls import bare_urls, is_linkable, link_target

ENTITY = re.compile(r"&#?\w{1,32};")
# The first line only lets the search pass over words quickly.
_SPECIAL = re.compile(
    r"""(?![A-Za-z0-9 ])
    (?: (?P<harmless> \[redacted\](?![(:]) | (?<=[^\W_])_++(?=[^\W_]) | (?<=\S[ ])[*_~](?=[ ]) | <(?==?[ ]) )
      | [`*_~\[\]|<\r] | \\(?![^\W_]) | &(?=\#?\w{1,32};) | \A\^ )""",
    re.X,
)
_BLOCK_START = re.compile(r"\d{1,9}(?=[.)](?:\s|$))|(?=>|#{1,6}(?:\s|$)|[-+](?:\s|$)|=+\s*$|:?-[-:\s]*$)")
_HEADING_END = re.compile(r"(?<=[ \t])#+$")
_AUTOLINK_TRIGGER = re.compile(r":(?=//)|\.(?<=www\.)", re.I)
_WORD = re.compile(r"[^ \t\n]+")
_BACKTICKS = re.compile(r"`+")
# GitHub's parser counts a fence only up to 255, so a longer run inside would close any fence.
_UNFENCEABLE = re.compile(r"`{254}(?=`)")


def escape_markdown(text: str) -> str:
    """Markdown that reads as exactly this text at the start of a line, in a table cell or in a link label."""
    return "\n".join(guard_line(_escape_around_urls(line)) for line in text.split("\n"))


def escape_inline(text: str) -> str:
    """Escape the middle of a line. Nothing in it becomes a link, not even a URL."""
    return _AUTOLINK_TRIGGER.sub(_backslashed, _escape_specials(text))


def guard_line(line: str) -> str:
    """Keep a finished line from starting a block or losing the spaces at its ends."""
    if line[:1].isspace():
        line = entity(line[0]) + line[1:]
    elif start := _BLOCK_START.match(line):
        line = f"{start[0]}\\{line[start.end() :]}"
    if line[-1:].isspace():
        line = line[:-1] + entity(line[-1])
    return _HEADING_END.sub(_backslashed, line) if line.endswith("#") else line


def entity(character: str) -> str:
    # Hexadecimal, since &#32; looks like a reference to an issue.
    return f"&#x{ord(character):X};"


def needs_escaping(text: str) -> bool:
    return _escape_specials(text) != text


def code_span(text: str) -> str:
    """Inline code, on one line. In a table cell its `|` still needs a backslash."""
    text = re.sub(r"\r\n?|\n", " ", text)
    if not text:
        return ""
    taken = {len(run) for run in _BACKTICKS.findall(text)}
    ticks = "`" * next(length for length in count(1) if length not in taken)
    would_be_trimmed = text[0] == text[-1] == " " and text.strip(" ")
    padding = " " if would_be_trimmed or "`" in (text[0], text[-1]) else ""
    return f"{ticks}{padding}{text}{padding}{ticks}"


def fenced(text: str, info: str = "") -> str:
    """A code block that nothing in the text can close."""
    text = _UNFENCEABLE.sub(r"\g<0> ", text)
    fence = "`" * max([3, *(len(run) + 1 for run in _BACKTICKS.findall(text))])
    ending = "\n" if text and not text.endswith("\n") else ""
    return f"{fence}{' '.join(info.replace('`', '').split())}\n{text}{ending}{fence}"


def prefixed(text: str, first: str, rest: str) -> str:
    """As a quote or a list item: `first` goes before the first line, and `rest` before the others."""
    prefixes = ((rest if index else first, line) for index, line in enumerate(text.split("\n")))
    return "\n".join(prefix + line if line else prefix.rstrip() for prefix, line in prefixes)


def _escape_specials(text: str) -> str:
    return _SPECIAL.sub(_escaped, text)


def _backslashed(found: re.Match[str]) -> str:
    return "\\" + found[0]


def _escaped(found: re.Match[str]) -> str:
    # After a backslash, <!-- and </details> would still be there for a plain search to find.
    return found["harmless"] or {"<": "&lt;", "\r": entity("\r")}.get(found[0], "\\" + found[0])


def _escape_around_urls(line: str) -> str:
    """GitHub takes a bare URL as typed up to the next space, backslashes included."""
    parts, done = [], 0
    for word in _WORD.finditer(line):
        ends_in_entity = word.end() >= len(line) - 1 and line[-1].isspace()
        if _AUTOLINK_TRIGGER.search(word[0]) and (ends_in_entity or needs_escaping(word[0])):
            parts += [_escape_specials(line[done : word.start()]), _escape_url_word(word[0])]
            done = word.end()
    return "".join(parts) + _escape_specials(line[done:])


def _escape_url_word(word: str) -> str:
    start, end = next(bare_urls(word), (0, 0))
    url = word[start:end]
    if is_linkable(url) and link_target(url) == url and url.isprintable() and not ENTITY.search(url):
        return f"{escape_inline(word[:start])}<{url}>{escape_inline(word[end:])}"
    return escape_inline(word)
