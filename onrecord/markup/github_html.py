"""Rewrites the HTML in a GitHub comment as Markdown, and removes what GitHub does not show.

A tag that GitHub has no use for, as in `List<String>`, stays as it was typed.
"""

import html
import re
from urllib.parse import quote

from onrecord.core.lazy_regex import lazy_regex

_MARKS = {
    "**": "b strong",
    "*": "i em",
    "~~": "s del strike",
    "`": "code kbd tt samp",
    "\n```\n": "pre",
    "\n\n": "p div details summary blockquote ul ol dl table hr h1 h2 h3 h4 h5 h6",
    "\n": "br dt dd",
    "": "a img video source picture span sub sup ins u mark small center thead tbody tr td th li g-emoji",
}
_MARK_OF = {tag: mark for mark, tags in _MARKS.items() for tag in tags.split()}
_NEED_AN_END = {"a", *(tag for tag, mark in _MARK_OF.items() if mark.strip())}
_PARTS = lazy_regex(
    rf"""(?P<code> ^[ >]*(?P<fence>`{{3,}}+(?!.*`)|~{{3,}}+) (?s:.*?) (?:^[ >]*(?P=fence)|\Z)
                | (?<!`)(?P<ticks>`{{1,3}})(?!`) .+? (?<!`)(?P=ticks)(?!`) )
      | (?P<hidden> <!--(?s:.*?)(?:-->|\Z) | ^\[[^\]\n]+\]:[ ]*(?:\#|<>)(?:[ ].*)?$ )
      | <(?P<end>/?) (?P<tag>{"|".join(_MARK_OF)}) (?P<attributes>(?:\s[^<>]*)?) /?>""",
    re.MULTILINE | re.VERBOSE | re.IGNORECASE,
)


def without_html(markdown: str) -> str:
    links: list[str] = []
    ended = set(re.findall(r"</(\w+)>", markdown.lower()))

    def rewrite(found: re.Match[str]) -> str:
        if not found["tag"]:
            return found["code"] or ""
        tag, attributes, is_end = found["tag"].lower(), found["attributes"], bool(found["end"])
        if not is_end and tag in _NEED_AN_END and tag not in ended:
            return found[0]
        if tag in ("img", "video", "source") and (url := _address(attributes, "src")):
            label = re.sub(r"[\[\]\s]+", " ", _attribute(attributes, "alt")).strip()
            label = label or ("Image" if tag == "img" else "Video")
            return label if links else f"[{label}]({url})"
        if tag == "a" and is_end:
            return f"]({links.pop()})" if links else ""
        if tag == "a" and (url := _address(attributes, "href")):
            links.append(url)
            return "["
        if tag == "br" and markdown.startswith("|", markdown.rfind("\n", 0, found.start()) + 1):
            return " "  # A new line would end the table's row.
        if tag in ("li", "tr", "td", "th") and not is_end:
            return "\n- " if tag in ("li", "tr") else " "
        is_in_pre = markdown.endswith("<pre>", 0, found.start()) or markdown.startswith("</pre>", found.end())
        return "" if is_in_pre else _MARK_OF[tag]

    return _PARTS.sub(rewrite, markdown)


def _attribute(attributes: str, name: str) -> str:
    found = re.search(rf"""\s{name} ?= ?(?:"([^"]*)"|'([^']*)'|(\S+))""", attributes, re.IGNORECASE)
    return html.unescape(found[found.lastindex or 0]) if found else ""


def _address(attributes: str, name: str) -> str:
    return quote(_attribute(attributes, name).strip(), safe="%/:?#[]@!$&'*+,;=")
