"""Cutting finished mrkdwn to a length without breaking what it holds."""

import re

from onrecord.markup.shortening import ELLIPSIS, cut_point

FENCE = "```"
# Part of a URL, or even of a bare domain, is another address.
_INDIVISIBLE = re.compile(r"<[^>]*>|(?:https?://|www\.)[^\s<]*|&\w+;|`+|[\w-]++(?:\.[\w-]++)*+", re.I | re.A)


def cut_mrkdwn(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    for ending in (ELLIPSIS, f"{ELLIPSIS}\n{FENCE}"):
        kept = _start_of(text, limit - len(ending))
        if kept.count(FENCE) % 2 == 0:
            return (kept + ELLIPSIS)[: max(limit, 0)]
    return kept + ending


def _start_of(text: str, room: int) -> str:
    end = cut_point(text, room) if room > 0 else 0
    for found in _INDIVISIBLE.finditer(text):
        if found.end() > end:
            is_plain_word = found[0][0] not in "<&`" and not re.search(r"[.:]", found[0])
            end = end if is_plain_word else min(end, found.start())
            break
    return text[:end].rstrip()
