"""The trigger for a new, edited or deleted reply that may be copied to an issue."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from pydantic import BaseModel

from bridge.inbox.trigger import THREAD_REPLY, Trigger, micros
from bridge.triggers.base import Kind
from bridge.triggers.envelopes import Envelope
from onrecord.access.allowlists import channel_denial
from onrecord.core.skips import Skip
from onrecord.keys.triggers import PostbackInputs, SlackId, SlackThread, Timestamp, reply_key
from onrecord.postbacks.replies import HUMAN_SUBTYPES, deleted_reply, issues_for
from onrecord.records.slack import Identity, Message
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource

_NOT_SYNCED = Skip(code="not-synced", detail="The message is no reply that is copied to an issue.")
# Payload fields: which of the thread's issues the trigger is for, and how many others there are.
_NTH, _OTHERS = "nth_issue", "other_issues"


class _Reply(BaseModel):
    channel: SlackId
    ts: Timestamp
    thread_ts: Timestamp
    user: SlackId
    # Of the edit or the deletion, if it is one.
    changed_at: Timestamp | None = None


class AppReplied(NamedTuple):
    """It may have asked a question, so what was known of the thread no longer holds."""

    thread: SlackThread


class ReplyKind(Kind):
    name = "reply"
    slack_events = ("message",)
    event_file_type = "message"
    dispatch_type = "slack_thread_reply"
    unwanted = _NOT_SYNCED

    def read(self, envelope: Envelope, settings: Settings) -> Trigger | Skip:
        raw = _message_in(envelope.event or {})
        by_person = raw.get("user") and not raw.get("bot_id") and raw.get("subtype") in HUMAN_SUBTYPES
        if not (by_person and raw.get("thread_ts") not in (None, raw.get("ts"))):
            return _NOT_SYNCED
        reply = _Reply.model_validate(raw)
        if denial := channel_denial(reply.channel, settings):
            return denial
        if not (settings.syncs(reply.channel) or settings.posts_in(reply.channel)):
            return _NOT_SYNCED
        return Trigger(
            key=reply_key(reply.channel, reply.ts),
            user_id=reply.user,
            kind=self.name,
            channel_id=reply.channel,
            message_ts=reply.ts,
            event_micros=micros(reply.changed_at or reply.ts),
            payload={THREAD_REPLY: reply.thread_ts, **envelope.id_field},
            repository=settings.repository_for(reply.channel),
        )

    def is_thread_reply(self, thread: Sequence[Message], identity: Identity) -> bool:
        """Only the app's own message can link a thread to an issue."""
        return any(map(identity.wrote, thread))

    def is_a_request(self, trigger: Trigger) -> bool:
        return False

    def locate(self, trigger: Trigger, settings: Settings, slack: SlackSource) -> Trigger | Skip:
        root_ts = trigger.payload[THREAD_REPLY]
        thread = slack.thread(trigger.channel_id, root_ts)
        message = next((message for message in thread if message.ts == trigger.message_ts), None)
        message = message or deleted_reply(trigger.channel_id, trigger.message_ts, root_ts, trigger.user_id)
        issues = issues_for(message, thread, settings, slack)
        if not (wanted := issues[int(trigger.payload.get(_NTH, 0)) :]):
            return _NOT_SYNCED
        repository, number = wanted[0]
        payload = {**trigger.payload, "issue": str(number), _OTHERS: str(len(issues) - 1)}
        return replace(trigger, thread_ts=message.root_ts, repository=repository, payload=payload)

    def companions(self, trigger: Trigger) -> list[Trigger]:
        """Each of the thread's issues has a concurrency group of its own, and so needs a run of its own."""
        others = 0 if _NTH in trigger.payload else int(trigger.payload[_OTHERS])
        return [
            replace(
                trigger,
                key=reply_key(trigger.channel_id, trigger.message_ts, nth),
                payload={**trigger.payload, _NTH: str(nth)},
            )
            for nth in range(1, others + 1)
        ]

    def workflow(self, settings: Settings) -> str:
        return settings.postback_workflow

    def inputs(self, trigger: Trigger) -> dict[str, str]:
        return PostbackInputs(
            key=trigger.key, issue=f"{trigger.repository}#{trigger.payload['issue']}"
        ).model_dump()


def app_replied(envelope: Envelope, settings: Settings) -> AppReplied | None:
    if envelope.event_type != "message":
        return None
    raw, app = envelope.event or {}, envelope.app_user_id
    if not (app and raw.get("user") == app and raw.get("thread_ts")):
        return None
    reply = _Reply.model_validate(raw)
    thread = SlackThread(channel_id=reply.channel, ts=reply.thread_ts)
    return None if channel_denial(reply.channel, settings) else AppReplied(thread)


def _message_in(event: dict[str, Any]) -> dict[str, Any]:
    if event.get("subtype") not in ("message_changed", "message_deleted"):
        return event
    before, after = event.get("previous_message"), event.get("message")
    # Slack also calls it a change when it adds a link's preview.
    if not isinstance(before, dict) or (
        isinstance(after, dict) and after.get("edited") == before.get("edited")
    ):
        return {}
    return {**before, "channel": event.get("channel"), "changed_at": event.get("event_ts") or event.get("ts")}
