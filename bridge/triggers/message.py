"""The trigger for a new message in a channel that has `file_every_message`."""

from dataclasses import replace

from pydantic import BaseModel

from bridge.inbox.trigger import AUTHOR_GROUP, FROM_AN_APP, Trigger, micros
from bridge.triggers.base import Kind
from bridge.triggers.envelopes import Envelope
from bridge.triggers.reaction import InReactionWorkflow
from onrecord.core.skips import Skip
from onrecord.keys.triggers import DispatchInputs, SlackId, Timestamp
from onrecord.reactions.every_message import inputs_for, is_filed_automatically, is_from_an_app
from onrecord.records.slack import Identity, Message
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource

_NOT_TAKEN = Skip(code="not-a-request", detail="The channel's `file_every_message` does not take it.")


class _Address(BaseModel):
    channel: SlackId
    ts: Timestamp
    user: SlackId | None = None
    bot_id: SlackId | None = None


class MessageKind(InReactionWorkflow, Kind):
    name = "message"
    slack_events = ("message",)
    event_file_type = "message"

    def read(self, envelope: Envelope, settings: Settings) -> Trigger | Skip:
        raw = envelope.event or {}
        if not settings.channel(str(raw.get("channel"))).file_every_message:
            return _NOT_TAKEN
        message = Message.from_api(_Address.model_validate(raw).channel, raw)
        if not is_filed_automatically(message, settings, Identity(user_id=envelope.app_user_id)):
            return _NOT_TAKEN
        return message_trigger(message, settings, **envelope.id_field)

    def is_a_request(self, trigger: Trigger) -> bool:
        """The channel's settings ask for it, so the author need not be on the allowlist."""
        return False

    def locate(self, trigger: Trigger, settings: Settings, slack: SlackSource) -> Trigger | Skip:
        """It makes no call, so that a flood delays no other request."""
        return replace(trigger, thread_ts=trigger.message_ts)

    def inputs(self, trigger: Trigger) -> dict[str, str]:
        group = trigger.payload[AUTHOR_GROUP]
        return DispatchInputs(key=trigger.key, channel_id=trigger.channel_id, thread_ts=group).model_dump()


def message_trigger(message: Message, settings: Settings, **ids: str) -> Trigger:
    inputs, source = inputs_for(message), {FROM_AN_APP: "true"} if is_from_an_app(message) else {}
    return Trigger(
        key=inputs.key,
        user_id=message.user_id or message.bot_id or "",
        kind=MessageKind.name,
        channel_id=message.channel_id,
        message_ts=message.ts,
        event_micros=micros(message.ts),
        payload={AUTHOR_GROUP: inputs.thread_ts, **source, **ids},
        repository=settings.repository_for(message.channel_id),
    )
