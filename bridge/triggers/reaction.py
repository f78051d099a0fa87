"""The trigger for one of the configured emoji being added to a message."""

from dataclasses import replace
from typing import Self

from pydantic import BaseModel, model_validator

from bridge.inbox.trigger import Trigger, micros
from bridge.triggers.base import MESSAGE_GONE, Kind
from bridge.triggers.envelopes import Envelope
from onrecord.access.allowlists import reaction_denial
from onrecord.core.skips import Skip
from onrecord.keys.triggers import DispatchInputs, ReactionKey, SlackId, Timestamp
from onrecord.reactions.needs_issue import NEED_AN_ISSUE, NO_ISSUE, may_have_an_issue
from onrecord.reactions.requests import key_for, subject_denial
from onrecord.records.slack import emoji_name, is_direct
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource
from safe_outputs.batch import Batch
from safe_outputs.outputs.slack_add_reaction import SlackAddReaction


class _Item(BaseModel):
    type: str
    channel: SlackId = ""
    ts: Timestamp = ""

    @model_validator(mode="after")
    def _a_message_has_an_address(self) -> Self:
        if self.type == "message" and not (self.channel and self.ts):
            raise ValueError("a message needs a channel and a ts")
        return self


class _ReactionAdded(BaseModel):
    user: SlackId
    reaction: str
    item: _Item
    event_ts: Timestamp | None = None


class InReactionWorkflow:
    """For the kinds whose runs file issues."""

    dispatch_type = "slack_reaction_added"

    def workflow(self, settings: Settings) -> str:
        return settings.reaction_workflow

    def inputs(self, trigger: Trigger) -> dict[str, str]:
        return DispatchInputs(
            key=trigger.key, channel_id=trigger.channel_id, thread_ts=trigger.thread.ts
        ).model_dump()


class ReactionKind(InReactionWorkflow, Kind):
    name = "reaction"
    slack_events = ("reaction_added",)
    event_file_type = "reaction_added"

    def read(self, envelope: Envelope, settings: Settings) -> Trigger | Skip:
        event = _ReactionAdded.model_validate(envelope.event)
        item = event.item
        if item.type != "message":
            return Skip(code="not-a-message", detail="The reaction is on a file.")
        key = key_for(event.reaction, item.channel, item.ts, settings)
        if key is None:
            return Skip(code="other-reaction", detail="The emoji has no meaning here.")
        if (denial := reaction_denial(key, settings)) and not _can_explain(key, settings):
            return denial
        event_ts = event.event_ts or (f"{envelope.event_time}.000000" if envelope.event_time else item.ts)
        return reaction_trigger(
            key, event.user, emoji_name(event.reaction), event_ts, settings, **envelope.id_field
        )

    def locate(self, trigger: Trigger, settings: Settings, slack: SlackSource) -> Trigger | Skip:
        message = slack.message(trigger.channel_id, trigger.message_ts)
        if message is None:
            return MESSAGE_GONE
        if denial := subject_denial(message, slack):
            return denial
        key = ReactionKey.parse(trigger.key)
        if key and key.meaning in NEED_AN_ISSUE:
            is_alone = message.ts == message.root_ts and not message.reply_count
            thread = [message] if is_alone else slack.thread(trigger.channel_id, message.root_ts) or [message]
            if not may_have_an_issue(thread, settings, slack):
                return NO_ISSUE
        return replace(trigger, thread_ts=message.root_ts)

    def acknowledgement(self, trigger: Trigger, settings: Settings) -> Batch | None:
        if (emoji := settings.receipt_emoji) == "none":
            return None
        item = SlackAddReaction(channel_id=trigger.channel_id, message_ts=trigger.message_ts, emoji=emoji)
        return Batch(f"{trigger.key}:receipt", [item], by_rules=True, repository=trigger.repository)


def reaction_trigger(
    key: ReactionKey, user_id: str, emoji: str, event_ts: str, settings: Settings, **ids: str
) -> Trigger:
    return Trigger(
        key=str(key),
        user_id=user_id,
        kind=ReactionKind.name,
        channel_id=key.channel_id,
        message_ts=key.ts,
        event_micros=micros(event_ts),
        payload={"reaction": emoji, **ids},
        repository=_queue_for(key, settings),
    )


def _can_explain(key: ReactionKey, settings: Settings) -> bool:
    """A reaction in a channel that is not allowed is stored only so that the person can be told."""
    is_unlisted = key.channel_id not in settings.slack_allowed_channel_ids and not is_direct(key.channel_id)
    return (
        is_unlisted
        and settings.slack_postback_enabled
        and key.meaning in settings.reactions_in(key.channel_id)
    )


def _queue_for(key: ReactionKey, settings: Settings) -> str:
    """A channel that is not allowed may have no repository."""
    if key.channel_id in settings.slack_allowed_channel_ids:
        return settings.repository_for(key.channel_id, key.route)
    return settings.repositories[0]
