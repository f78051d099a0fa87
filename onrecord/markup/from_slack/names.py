"""Replaces the ids of people, channels and groups with their names."""

import re
from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from onrecord.markup.from_slack.tree import BOLD, SlackSpan
from onrecord.records.slack import Message

# The digit tells an id from a name in capitals, such as BOB or WILHELMINA.
_RAW_ID = re.compile(r"[UWBCGDS](?=[A-Z]*[0-9])[A-Z0-9]{6,}")
_LABELLED_CHANNEL = re.compile(r"(<#[^<>|]*+)\|[^<>]*+>")


class Names(NamedTuple):
    users: Mapping[str, str] = MappingProxyType({})
    channels: Mapping[str, str] = MappingProxyType({})
    groups: Mapping[str, str] = MappingProxyType({})


class MentionedIds(NamedTuple):
    users: set[str]
    channels: set[str]
    groups: set[str]


def readable(owner_id: str | None, *candidates: str | None) -> str:
    """The first candidate that is a name and not an id, on one line; else nothing."""
    for candidate in candidates:
        name = " ".join((candidate or "").split()).lstrip("@#")
        if name and name != owner_id and not _RAW_ID.fullmatch(name):
            return name
    return ""


def without_channel_names(mrkdwn: str) -> str:
    """For text that goes somewhere as Slack sent it."""
    return _LABELLED_CHANNEL.sub(lambda found: f"{found[1]}>", mrkdwn)


def author_of(message: Message, names: Names) -> str:
    author_id = message.user_id or message.bot_id
    known = names.users.get(author_id or "")
    if message.is_from_bot:
        # An app may post under another name each time, and Slack shows that one.
        return readable(author_id, message.author_name, known) or "Slack app"
    return readable(author_id, known, message.author_name) or "Slack participant"


class NameLookup:
    """Looks names up while a message is read, and remembers what was asked for."""

    __slots__ = ("asked", "names")

    def __init__(self, names: Names) -> None:
        self.names = names
        self.asked: list[tuple[str, str]] = []

    def user_name(self, user_id: str, label: str = "") -> str:
        self.asked.append(("users", user_id))
        return readable(user_id, self.names.users.get(user_id), label)

    def channel_name(self, channel_id: str) -> str:
        """Never the name that came with the message, which does not say whether the channel is private."""
        self.asked.append(("channels", channel_id))
        return readable(channel_id, self.names.channels.get(channel_id))

    def user(self, user_id: str, label: str = "") -> SlackSpan:
        return mention(self.user_name(user_id, label) or "someone")

    def channel(self, channel_id: str) -> SlackSpan:
        name = self.channel_name(channel_id)
        return SlackSpan(f"#{name}" if name else "a channel")

    def group(self, group_id: str, label: str = "") -> SlackSpan:
        self.asked.append(("groups", group_id))
        name = readable(group_id, self.names.groups.get(group_id), label)
        return mention(name) if name else SlackSpan("a group")

    def mentioned(self) -> MentionedIds:
        ids = MentionedIds(set(), set(), set())
        for kind, slack_id in self.asked:
            if slack_id:
                getattr(ids, kind).add(slack_id)
        return ids


def mention(name: str) -> SlackSpan:
    """Bold stands for Slack's highlight, and shows where a name of several words ends."""
    return SlackSpan(f"@{name}", BOLD)
