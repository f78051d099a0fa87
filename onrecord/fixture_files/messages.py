"""A saved message, in a fixture's field names or in Slack's."""

import re
from typing import Any

from onrecord.fixture_files import fields
from onrecord.fixture_files.fields import OddRecord, Raw, first, inner, slack_id, timestamp
from onrecord.fixture_files.load_state import LoadState
from onrecord.fixture_files.timeline import MessageCopy, Origin
from onrecord.records.slack import Message, MessageReaction

CONTENT = ("text", "blocks", "attachments", "files")
_AS_THEY_ARE = {*CONTENT, "subtype", "metadata", "reply_count", "app_id", "bot_profile", "workflow_id"}
_REVISIONS = ("message_changed", "message_deleted", "message_replied")
_REPLIES = ("replies", "slackdump_thread_replies")
_EMOJI = re.compile(r"[^\s<>`]{1,120}")


def read_message(
    found: LoadState, origin: Origin, channel_id: str | None, raw: Raw, *, is_whole: bool = True
) -> None:
    """`channel_id` serves where the record names no channel."""
    channel_id = fields.channel_of(raw) or channel_id
    if not channel_id:
        raise OddRecord("a message with no channel id")
    found.directory.see_channel(channel_id, raw)
    if raw.get("subtype") in _REVISIONS:
        _read_revision(found, origin, channel_id, raw)
        return
    message = _message_in(found, origin, channel_id, raw)
    edited_at = fields.moment(inner(raw, "edited").get("ts")) if "edited" in raw else None
    found.timeline.add(MessageCopy(message, origin, edited_at or 0, is_whole))
    if message.user_id and message.author_name and not message.is_from_bot:
        found.directory.author_names[message.user_id] = message.author_name
    if "root" in raw or not raw.keys().isdisjoint(_REPLIES):
        _read_nested(found, origin, message, raw)


def subject_of(raw: Raw) -> str | None:
    """The ts of the message that a record is about. An edit or a deletion has a ts of its own."""
    if raw.get("subtype") not in _REVISIONS:
        return fields.ts_of(raw)
    nested = (inner(raw, name).get("ts") for name in ("message", "previous_message", "original"))
    return timestamp(first(raw, "deleted_ts", "original_ts") or next(filter(None, nested), None))


def reaction_name(value: Any) -> str | None:
    name = (fields.words(value) or "").strip(":").lower()
    return name if _EMOJI.fullmatch(name) else None


def _read_revision(found: LoadState, origin: Origin, channel_id: str, raw: Raw) -> None:
    if not (ts := subject_of(raw)):
        raise OddRecord("an edit or deletion that names no message")
    if raw["subtype"] == "message_deleted":
        found.timeline.deleted.add((channel_id, ts))
        return
    # Events nest the new content. Exports have it at the top, beside the original.
    content = inner(raw, "message") or {**raw, "subtype": None}
    message = _message_in(found, origin, channel_id, {**content, "message_ts": ts})
    edited_at = fields.moment(first(raw, "event_ts", "ts"))
    found.timeline.add(MessageCopy(message, origin, edited_at or float(ts), is_whole=False))


def _read_nested(found: LoadState, origin: Origin, message: Message, raw: Raw) -> None:
    """A broadcast carries its root, and people who write fixtures put replies inside theirs."""

    def read_reply(reply: Raw) -> None:
        # Exports list only who replied and when.
        if first(reply, *CONTENT):
            read_message(found, origin, message.channel_id, {"thread_ts": message.root_ts, **reply})

    def read_root(root: Raw) -> None:
        read_message(found, origin, message.channel_id, root, is_whole=False)

    for name in _REPLIES:
        if isinstance(replies := raw.get(name), list):
            found.read_each(replies, origin, f"{message.ts}.{name}", read_reply)
    if root := inner(raw, "root"):
        found.read_one(root, origin, f"{message.ts}.root", read_root)


def _message_in(found: LoadState, origin: Origin, channel_id: str, raw: Raw) -> Message:
    if not (ts := fields.ts_of(raw)):
        raise OddRecord("a message with no timestamp")
    known = {name: value for name, value in raw.items() if name in _AS_THEY_ARE and value}
    known["channel_id"], known["ts"] = channel_id, ts
    if value := raw.get("thread_ts"):
        known["thread_ts"] = timestamp(value)
    if value := raw.get("latest_reply"):
        known["latest_reply"] = timestamp(value)
    if value := first(raw, "author_id", "user_id", "user"):
        known["user_id"] = slack_id(value, "user")
    if value := raw.get("bot_id"):
        known["bot_id"] = slack_id(value, "bot")
    if (value := _author_name(raw)) and value not in (known.get("user_id"), known.get("bot_id")):
        known["author_name"] = value
    if "permalink" in raw and (value := fields.link(raw["permalink"])):
        known["permalink"] = value
    if value := raw.get("reactions"):
        known["reactions"] = _reactions_in(found, origin, ts, value)
    # Before 2018 a message had one file.
    if "file" in raw and (value := inner(raw, "file")):
        known.setdefault("files", [value])
    return Message.model_validate(known)


def _author_name(raw: Raw) -> str | None:
    name = first(raw, "author_name", "username", "user_name")
    if not name and "user_profile" in raw:
        name = first(inner(raw, "user_profile"), "real_name", "display_name", "name")
    if not name and "bot_profile" in raw:
        name = inner(raw, "bot_profile").get("name")
    return fields.words(name)


def _reactions_in(found: LoadState, origin: Origin, ts: str, listed: Any) -> list[MessageReaction]:
    reactions: list[MessageReaction] = []

    def read(raw: Raw) -> None:
        if not (name := reaction_name(raw.get("name"))):
            raise OddRecord("a reaction with no emoji name")
        reaction = MessageReaction(name=name, users=raw.get("users") or (), count=raw.get("count") or 1)
        users = tuple(filter(None, (slack_id(user, "user") for user in reaction.users)))
        if users or raw.get("count") != 0:
            reactions.append(MessageReaction(name=name, users=users, count=max(reaction.count, len(users))))

    # PowerShell writes a list of one as that one.
    entries = listed if isinstance(listed, list) else [listed]
    named = [{"name": entry} if isinstance(entry, str) else entry for entry in entries]
    found.read_each(named, origin, f"{ts}.reactions", read)
    return reactions
