"""Finds earlier writes under a batch's key at an item's destination, and compares them with the item."""

import re
from collections.abc import Callable, Iterable
from datetime import datetime
from enum import IntEnum
from typing import NamedTuple, TypeVar

from onrecord.github.source import GitHubSource, trusted_marker
from onrecord.keys.markers import own_messages
from onrecord.markup.words import is_same_title, stems_of
from onrecord.records.github import Comment, Issue
from onrecord.records.slack import Identity, Message, time_of
from safe_outputs.made import Made

_HIDDEN = re.compile(r"<!-- onrecord:.*?-->")
_LONGEST_POSITION = 3
_Written = TypeVar("_Written", bound=Issue | Comment)


class Likeness(IntEnum):
    OTHER = 0
    # But for case, endings and small words. Where there is a title only that counts, in any order.
    SAME_WORDS = 1
    SAME = 2


class EarlierWrite(NamedTuple):
    key: str
    made: Made
    likeness: Likeness
    at: datetime | None = None


def is_under(prefix: str, key: str) -> bool:
    """A key ends in a digest, or in a position if an older release wrote it."""
    return key.startswith(prefix) and bool(re.fullmatch(r"[0-9a-f]+", key[len(prefix) :]))


def is_by_position(key: str) -> bool:
    return len(key.rpartition(":")[2]) <= _LONGEST_POSITION


def likeness(planned: str, written: str, titles: tuple[str, str] | None = None) -> Likeness:
    first, second = _HIDDEN.sub("", planned), _HIDDEN.sub("", written)
    if first.split() == second.split() and (titles is None or titles[0] == titles[1]):
        return Likeness.SAME
    is_alike = is_same_title(*titles) if titles else (stems := stems_of(first)) and stems == stems_of(second)
    return Likeness.SAME_WORDS if is_alike else Likeness.OTHER


def on_github(
    candidates: Iterable[_Written],
    github: GitHubSource,
    prefix: str,
    made: Callable[[_Written], Made],
    body: str,
    title: str | None = None,
) -> list[EarlierWrite]:
    found = []
    for each in candidates:
        if (marker := trusted_marker(each, github)) and is_under(prefix, marker.key):
            titles = (title, each.title) if title and isinstance(each, Issue) else None
            found.append(
                EarlierWrite(marker.key, made(each), likeness(body, each.body, titles), each.created_at)
            )
    return found


def in_slack(
    messages: Iterable[Message], identity: Identity, prefix: str, made: Callable[[str], Made], text: str
) -> list[EarlierWrite]:
    return [
        EarlierWrite(key, made(message.ts), likeness(text, message.text), time_of(message.ts))
        for message in messages
        for key in own_messages([message], identity)
        if is_under(prefix, key)
    ]
