"""The channels, people, groups and app that the files describe or mention."""

import re
from typing import Any

from onrecord.fixture_files.fields import OddRecord, Raw, first, inner, link, slack_id, words
from onrecord.records.slack import Channel, Identity, Scheduled, User

_PRIVATE_TYPES = ("im", "mpim", "group")
# Slack gives these letters to direct messages and private channels only.
_PRIVATE_ID = re.compile(r"[DG](?=[A-Z]*[0-9])[A-Z0-9]+")


def _required_id(raw: Raw, what: str, alias: str) -> str:
    if found := slack_id(first(raw, "id", alias), what):
        return found
    raise OddRecord(f"a {what} with no id")


class FixtureDirectory:
    def __init__(self) -> None:
        self.channel_names: dict[str, str | None] = {}
        self.users: dict[str, User] = {}
        self.author_names: dict[str, str] = {}
        self.group_names: dict[str, str] = {}
        self.group_members: dict[str, frozenset[str]] = {}
        self.requests: list[Scheduled] = []
        self.identity: Identity | None = None
        # The app as Slack's event bodies name it.
        self.authorized: Identity | None = None
        self._private: set[str] = set()
        self._shared: set[str] = set()
        self._code_channels: dict[str, Channel] = {}

    def channel(self, channel_id: str) -> Channel:
        code_channel = self._code_channels.get(channel_id)
        return Channel(
            id=channel_id,
            name=self.channel_names.get(channel_id),
            is_private=channel_id in self._private or bool(_PRIVATE_ID.fullmatch(channel_id)),
            is_ext_shared=channel_id in self._shared,
            created=code_channel.created if code_channel else 0,
            origin=code_channel.origin if code_channel else None,
        )

    def add_request(self, raw: Raw) -> None:
        place, channel_id = f"requests[{len(self.requests)}]", _required_id(raw, "request", "channel_id")
        self.requests.append(Scheduled(id=place, channel_id=channel_id, request=raw))

    def add_channel(self, raw: Raw, *, private: bool = False) -> str:
        channel_id = _required_id(raw, "channel", "channel_id")
        channel = Channel.from_api({**raw, "id": channel_id, "name": first(raw, "name", "channel_name")})
        if channel.origin:
            self._code_channels[channel_id] = channel
        self.see_channel(
            channel_id,
            {
                "channel_name": channel.name,
                "is_private": private or channel.is_private,
                "is_ext_shared_channel": channel.is_ext_shared,
            },
        )
        return channel_id

    def see_channel(self, channel_id: str, record: Raw) -> None:
        """Take what a message or an event says of its channel. Private anywhere is private."""
        if not self.channel_names.get(channel_id):
            name = (words(record.get("channel_name")) or "").removeprefix("#")
            self.channel_names[channel_id] = name if name and name != channel_id else None
        if record.get("is_private") or record.get("channel_type") in _PRIVATE_TYPES:
            self._private.add(channel_id)
        if record.get("is_ext_shared_channel"):
            self._shared.add(channel_id)

    def add_user(self, raw: Raw) -> None:
        user_id = _required_id(raw, "user", "user_id")
        nested = {name: inner(raw, name) for name in ("profile", "enterprise_user")}
        self.users[user_id] = User.from_api({**raw, **nested, "id": user_id})

    def add_group(self, raw: Raw) -> None:
        group_id = _required_id(raw, "user group", "usergroup_id")
        members: Any = raw.get("users") or []
        if not isinstance(members, list):
            raise OddRecord("a user group whose `users` is not a list")
        self.group_members[group_id] = frozenset(filter(None, (slack_id(one, "user") for one in members)))
        if name := words(first(raw, "handle", "name")):
            self.group_names[group_id] = name

    def add_identity(self, raw: Raw) -> None:
        self.identity = _identity_in(raw)

    def add_authorization(self, raw: Raw) -> None:
        if raw.get("is_bot") and not self.authorized:
            self.authorized = _identity_in(raw)


def _identity_in(raw: Raw) -> Identity:
    names = ("user_id", "bot_id", "team_id", "enterprise_id")
    fields = {name: slack_id(raw.get(name), name.removesuffix("_id")) for name in names}
    if url := link(f"{words(raw.get('url')) or ''}".rstrip("/") + "/"):
        fields["url"] = url
    return Identity.model_validate(fields)
