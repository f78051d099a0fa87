"""Models of Slack's objects, whether they came from the API or from a file."""

from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any, Self

from pydantic import AliasChoices, AliasPath, BaseModel, ConfigDict, Field, field_validator

# Fixtures use ids such as C-sample-triage, so this is wider than what Slack issues.
SLACK_ID = r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}"
TIMESTAMP = r"[0-9]{1,11}\.[0-9]{1,6}"
SLACKBOT = "USLACKBOT"
# Our own subtype, for a message whose words `/forget` hides.
FORGOTTEN = "forgotten"
# An issue may copy what the author of its message went on to say in the channel, for this long.
CONTINUED_WITHIN = timedelta(minutes=5)


@lru_cache(maxsize=64)  # A scan asks several times about each message.
def time_of(ts: str) -> datetime:
    return datetime.fromtimestamp(int(ts.partition(".")[0]), UTC)


def ts_order(ts: str) -> tuple[int, str]:
    """Sort key for a ts, which has more digits than a float keeps."""
    seconds, _, fraction = ts.partition(".")
    return int(seconds), fraction.ljust(6, "0")


def is_direct(channel_id: str) -> bool:
    """Whether it is one person's private conversation with the app."""
    return channel_id.startswith("D")


def emoji_name(written: str) -> str:
    """`:Raised_Hand::skin-tone-4:` is `raised_hand`."""
    return written.strip().strip(":").partition("::")[0].lower()


class SlackModel(BaseModel):
    model_config = ConfigDict(frozen=True, populate_by_name=True)


class MessageReaction(SlackModel):
    name: str
    # Slack may list fewer people than `count`, and saved files may list none.
    users: tuple[str, ...] = ()
    count: int = 1


class Metadata(SlackModel):
    event_type: str = ""
    event_payload: dict[str, Any] = {}


class Message(SlackModel):
    channel_id: str
    ts: str
    thread_ts: str | None = None
    user_id: str | None = Field(None, validation_alias=AliasChoices("user_id", "user"))
    bot_id: str | None = None
    app_id: str | None = None
    app_name: str | None = Field(
        None, validation_alias=AliasChoices("app_name", AliasPath("bot_profile", "name"))
    )
    # Set on what Workflow Builder posts.
    workflow_id: str | None = None
    # A name that came with the message, as on bot posts and in saved files.
    author_name: str | None = None
    subtype: str | None = None
    text: str = ""
    blocks: tuple[dict[str, Any], ...] = ()
    attachments: tuple[dict[str, Any], ...] = ()
    files: tuple[dict[str, Any], ...] = ()
    reactions: tuple[MessageReaction, ...] = ()
    metadata: Metadata | None = None
    permalink: str | None = None
    reply_count: int = 0
    latest_reply: str | None = None
    # Up to five.
    reply_users: tuple[str, ...] = ()
    edited_ts: str | None = Field(None, validation_alias=AliasChoices("edited_ts", AliasPath("edited", "ts")))

    @field_validator("metadata", mode="before")
    @classmethod
    def _usable_metadata(cls, value: object) -> object:
        """Any app may attach some, and what is wrong with it is no reason to lose the message."""
        match value:
            case {"event_type": str(kind), "event_payload": dict()} if kind:
                return value
        return value if isinstance(value, Metadata) else None

    @classmethod
    def from_api(cls, channel_id: str, raw: dict[str, Any]) -> Self:
        present = {name: value for name, value in raw.items() if value is not None}
        author_name = present.get("username") or present.get("bot_profile", {}).get("name")
        return cls.model_validate({**present, "channel_id": channel_id, "author_name": author_name})

    @property
    def root_ts(self) -> str:
        return self.thread_ts or self.ts

    @property
    def is_from_bot(self) -> bool:
        return self.bot_id is not None or self.subtype == "bot_message"

    @property
    def is_deleted(self) -> bool:
        """Slack keeps a placeholder for a deleted message that has replies."""
        return self.subtype == "tombstone"

    @property
    def is_forgotten(self) -> bool:
        return self.subtype == FORGOTTEN


_SHARING_FLAGS = ("is_ext_shared", "is_pending_ext_shared", "pending_shared", "pending_connected_team_ids")


class Channel(SlackModel):
    id: str
    name: str | None = None
    # True for direct and group messages too.
    is_private: bool = False
    # True as soon as another organisation is invited.
    is_ext_shared: bool = False
    created: int = 0
    # For a code channel, the channel and the ts of the message that it was started from.
    origin: tuple[str, str] | None = None

    @classmethod
    def from_api(cls, raw: dict[str, Any]) -> Self:
        return cls(
            id=raw["id"],
            name=raw.get("name"),
            is_private=any(raw.get(flag) for flag in ("is_private", "is_group", "is_im", "is_mpim")),
            is_ext_shared=any(raw.get(flag) for flag in _SHARING_FLAGS),
            created=created if isinstance(created := raw.get("created"), int) else 0,
            origin=_origin_in(raw.get("properties")),
        )

    @property
    def public_name(self) -> str | None:
        """A private channel's name is never copied, even where its text is."""
        return None if self.is_private else self.name


def _origin_in(properties: Any) -> tuple[str, str] | None:
    match properties:
        case {
            "record_channel": {"record_type": "agent_channel"},
            "agent_session": {"origin_link": {"channel_id": str(channel_id), "ts": str(ts)}},
        }:
            return channel_id, ts
    return None


class User(SlackModel):
    id: str
    name: str | None = None
    team_id: str | None = None
    enterprise_id: str | None = None
    is_bot: bool = False
    is_guest: bool = False
    is_stranger: bool = False
    is_deleted: bool = False
    time_zone: str | None = None

    @classmethod
    def from_api(cls, raw: dict[str, Any]) -> Self:
        profile = raw.get("profile") or {}
        full_name = profile.get("real_name") or raw.get("real_name")
        return cls(
            id=raw["id"],
            name=full_name or profile.get("display_name") or raw.get("name") or None,
            team_id=raw.get("team_id") or None,
            enterprise_id=(raw.get("enterprise_user") or {}).get("enterprise_id") or None,
            is_bot=bool(raw.get("is_bot")) or raw["id"] == SLACKBOT,
            is_guest=bool(raw.get("is_restricted") or raw.get("is_ultra_restricted")),
            is_stranger=bool(raw.get("is_stranger")),
            is_deleted=bool(raw.get("deleted")),
            time_zone=raw.get("tz") or None,
        )


class Identity(SlackModel):
    """The app itself, as `auth.test` reports it."""

    user_id: str | None = None
    bot_id: str | None = None
    team_id: str | None = None
    enterprise_id: str | None = None
    url: str = "https://slack.com/"

    def wrote(self, message: Message) -> bool:
        return self.bot_id is not None and message.bot_id == self.bot_id


def is_outsider(user: User, identity: Identity) -> bool:
    if user.is_stranger:
        return True
    if identity.enterprise_id and identity.enterprise_id in (user.enterprise_id, user.team_id):
        return False
    # Saved files often name no workspace.
    return identity.team_id is not None and user.team_id != identity.team_id


def is_of_the_team(user: User | None, identity: Identity) -> bool:
    """Neither a guest nor an outsider. Someone whom Slack will not describe could be either."""
    return user is not None and (user.is_bot or not (user.is_guest or is_outsider(user, identity)))


class Scheduled(BaseModel):
    """A message that the app has scheduled. Slack lists no others."""

    model_config = ConfigDict(defer_build=True)

    id: str
    channel_id: str
    post_at: int = 0
    date_created: int = 0
    text: str = Field("", repr=False)
    # A fixture gives a click or a form unsealed, in place of the text.
    request: dict[str, Any] | None = Field(None, repr=False)
