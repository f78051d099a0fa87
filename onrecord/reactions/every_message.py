"""Which messages `file_every_message` takes, and how their runs are named. Nothing here uses the network."""

import re
import zlib

from onrecord.keys.triggers import DispatchInputs, ReactionKey
from onrecord.markup.from_slack import Names, form_fields
from onrecord.meanings import Meaning
from onrecord.reactions.requests import keys_on
from onrecord.records.slack import SLACK_ID, SLACKBOT, TIMESTAMP, Identity, Message
from onrecord.settings import Settings

_KEY = re.compile(rf"slack-message:({SLACK_ID}):({TIMESTAMP})")
# Not joins, topics, huddles and the like, nor a reply that was also sent to the channel.
_SUBTYPES = (None, "file_share", "me_message", "bot_message")


def is_filed_automatically(message: Message, settings: Settings, identity: Identity) -> bool:
    wanted = settings.channel(message.channel_id).file_every_message
    if not wanted or message.channel_id not in settings.slack_allowed_channel_ids:
        return False
    is_ours = identity.wrote(message) or (message.user_id and message.user_id == identity.user_id)
    is_new = message.root_ts == message.ts and not settings.predates_installation(message.ts)
    if is_ours or not is_new or message.subtype not in _SUBTYPES:
        return False
    names = {name.casefold() for name in _app_names(message) if name}
    if wanted is not True:
        return not names.isdisjoint(name.casefold().removeprefix("@") for name in wanted)
    # GitHub's app announces new issues, and each would make another. Slackbot's files are emails.
    return "github" not in names and (message.user_id != SLACKBOT or bool(message.files))


def is_asked_for(key: ReactionKey, message: Message, settings: Settings, identity: Identity) -> bool:
    """Whether a reaction with this meaning is still there, or the channel files the message anyway."""
    is_marked = any(each.meaning == key.meaning for each in keys_on(message, settings))
    return is_marked or (
        key.meaning == Meaning.INTAKE and is_filed_automatically(message, settings, identity)
    )


def _app_names(message: Message) -> tuple[str | None, ...]:
    names = (message.author_name, message.app_name, message.app_id, message.bot_id, message.user_id)
    return names if message.is_from_bot else ()


def is_a_form(message: Message) -> bool:
    """An app posts it, but a person wrote it. An alert has fields too, but asks no questions."""
    labels = [field.label for field in form_fields(message, Names())]
    is_submitted = "submission from" in message.text or any(label.endswith("?") for label in labels)
    return bool(message.workflow_id or (labels and is_submitted))


def is_from_an_app(message: Message) -> bool:
    return message.is_from_bot and not is_a_form(message)


def intake_key(message: Message) -> ReactionKey:
    """What it is filed under, so that a reaction on it is the same work."""
    return ReactionKey(Meaning.INTAKE, message.channel_id, message.ts)


def group_of(message: Message) -> str:
    """The concurrency group, shaped like a thread's ts. It is per author, so repeated alerts cannot race."""
    return f"{zlib.crc32((message.user_id or message.bot_id or '').encode())}.0"


def message_key(channel_id: str, ts: str) -> str:
    return f"slack-message:{channel_id}:{ts}"


def inputs_for(message: Message) -> DispatchInputs:
    """The run takes this message, and all of its author's later ones."""
    key = message_key(message.channel_id, message.ts)
    return DispatchInputs(key=key, channel_id=message.channel_id, thread_ts=group_of(message))


def message_named(text: str) -> tuple[str, str] | None:
    """The channel and the ts in a run's key, or in its name."""
    found = _KEY.search(text)
    return (found[1], found[2]) if found else None
