"""The trigger for a click, a slash command, the stop button or an archived channel.

Slack cannot be asked about these later.
"""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import AliasChoices, BaseModel, Field, StringConstraints

from bridge.inbox.trigger import SEALED, Trigger, micros
from bridge.triggers.base import MESSAGE_GONE, NO_TOKEN, Kind
from bridge.triggers.envelopes import Envelope
from bridge.triggers.mention import InConversation
from onrecord.access.allowlists import conversation_denial
from onrecord.conversation.keys import mention_key
from onrecord.conversation.location import find_location, may_be_a_code_channel
from onrecord.core.skips import Skip
from onrecord.keys.triggers import SlackId, Timestamp
from onrecord.sealing import seal_text
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource

_NO_TASKS = Skip(code="tasks-off", detail="ONRECORD_CODE_USER_IDS is not set.")
_NO_CODE_CHANNEL = Skip(code="not-a-request", detail="That counts only in a code channel.")
_INTERACTION_OF_EVENT = {
    "block_actions": "click",
    "slash_command": "slash",
    "agent_session_stopped": "stop",
    "channel_archive": "archive",
    "group_archive": "archive",
}


class _Event(BaseModel):
    channel: SlackId
    user: SlackId = Field("UNKNOWN", validation_alias=AliasChoices("user", "actor_id"))
    event_ts: Timestamp
    # Of the message that was clicked, or of the thread that was stopped.
    thread_ts: Timestamp | Literal[""] | None = None
    # The verdict of a click, or the name of a command.
    name: Annotated[str, StringConstraints(pattern=r"^[\w-]{0,31}$")] = ""
    text: str = Field("", repr=False)


class InteractionKind(InConversation, Kind):
    name = "act"
    slack_events = tuple(_INTERACTION_OF_EVENT)

    def read(self, envelope: Envelope, settings: Settings) -> Trigger | Skip:
        raw = {"event_ts": f"{envelope.event_time or 0}.000000", **(envelope.event or {})}
        event, interaction = _Event.model_validate(raw), _INTERACTION_OF_EVENT[raw["type"]]
        if interaction != "stop" and not settings.code_user_ids:
            return _NO_TASKS
        denial = conversation_denial(event.channel, settings)
        if denial and not may_be_a_code_channel(event.channel, settings):
            return denial
        if event.text and settings.slack_bot_token is None:
            return NO_TOKEN
        return Trigger(
            key=_key_of(interaction, event),
            user_id=event.user,
            kind=self.name,
            channel_id=event.channel,
            message_ts=event.thread_ts or event.event_ts,
            event_micros=micros(event.event_ts),
            payload={
                "act": interaction,
                "name": event.name,
                "at": event.event_ts,
                "has_text": "true" * bool(event.text),
                **({SEALED: seal_text(event.text, settings)} if event.text else {}),
            },
            repository=settings.repository_for(event.channel),
        )

    def is_a_request(self, trigger: Trigger) -> bool:
        """Whoever could archive the channel has ended its task."""
        return trigger.payload["act"] != "archive"

    def locate(self, trigger: Trigger, settings: Settings, slack: SlackSource) -> Trigger | Skip:
        location = find_location(trigger.channel_id, settings, slack)
        if isinstance(location, Skip):
            return location
        if location.code_channel:
            thread = location.thread_at(trigger.message_ts)
            repository = location.conversation(thread).task.repository or settings.repository_for(
                location.home_id
            )
            return replace(trigger, thread_ts=thread.ts, repository=repository)
        if trigger.payload["act"] in ("slash", "archive"):
            return _NO_CODE_CHANNEL
        message = slack.message(trigger.channel_id, trigger.message_ts)
        return replace(trigger, thread_ts=message.root_ts) if message else MESSAGE_GONE


def _key_of(interaction: str, event: _Event) -> str:
    """Each click has its own row, so the first one counts. Archiving starts a run, as a mention does."""
    if interaction == "archive":
        return mention_key(event.channel, event.event_ts)
    return f"slack-{interaction}:{event.channel}:{event.event_ts}"
