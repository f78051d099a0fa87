"""Decides which run an event file asks for. Anyone who can push can write one, so Slack is checked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from actions.runtime.dispatch import Inputs
from onrecord.access.allowlists import channel_denial, conversation_denial
from onrecord.conversation.keys import MentionInputs, mention_key
from onrecord.core.skips import Skip
from onrecord.github.source import GitHubSource
from onrecord.keys.triggers import DispatchInputs, PostbackInputs, ReactionKey, reply_key
from onrecord.postbacks.replies import deleted_reply, issues_for
from onrecord.reactions import every_message
from onrecord.reactions.requests import key_for
from onrecord.records.slack import Message, time_of
from onrecord.reminders.triggers import ReminderInputs, is_reminder_command
from onrecord.scanning.missed_events import MissedEvents
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource

if TYPE_CHECKING:
    from onrecord.fixture_files import FixtureEvent


@dataclass(frozen=True)
class EventRuns:
    settings: Settings
    slack: SlackSource
    github: Callable[[str], GitHubSource]
    # The inputs that name an issue, from its repository and its number.
    inputs_for: Callable[[str, int], PostbackInputs]
    # A replay leaves out the reactions that are on the record.
    is_replay: bool

    def runs_for(self, event: "FixtureEvent") -> Sequence[Inputs | Skip]:
        verdict = self._verdict(event)
        return verdict if isinstance(verdict, list) else [verdict]

    def _verdict(self, event: "FixtureEvent") -> Inputs | Skip | list[Inputs]:
        if not (event.channel_id and event.message_ts):
            return event.not_handled
        emoji = event.reaction if event.type == "reaction_added" else None
        key = key_for(emoji, event.channel_id, event.message_ts, self.settings) if emoji else None
        if not (key or event.type in ("message", "app_mention")):
            return event.not_handled
        is_mention = event.type == "app_mention"
        if denial := (conversation_denial if is_mention else channel_denial)(event.channel_id, self.settings):
            return denial
        message = self.slack.message(event.channel_id, event.message_ts)
        if message is None and event.type == "message" and event.thread_ts:
            message = deleted_reply(event.channel_id, event.message_ts, event.thread_ts, event.user_id)
        if message is None:
            return Skip(
                code="message-not-found", detail=f"{event.channel_id} has no message {event.message_ts}."
            )
        if key:
            return self._for_reaction(key, message)
        if not is_mention and every_message.is_filed_automatically(
            message, self.settings, self.slack.identity()
        ):
            return every_message.inputs_for(message)
        return self._for_mention(message) if is_mention else self._for_reply(message)

    def _for_reaction(self, key: ReactionKey, message: Message) -> Inputs | Skip:
        github = self.github(self.settings.repository_for(key.channel_id, key.route))
        missed = MissedEvents(self.settings, self.slack, github, time_of(message.ts))
        if self.is_replay and missed.is_handled(key, self.slack.thread(key.channel_id, message.root_ts)):
            return Skip(code="already-written", detail="This reaction is on the record.", key=str(key))
        return DispatchInputs(key=str(key), channel_id=message.channel_id, thread_ts=message.root_ts)

    def _for_mention(self, message: Message) -> Inputs:
        if is_reminder_command(message, self.slack.identity()):
            return ReminderInputs.for_command(message)
        key = mention_key(message.channel_id, message.ts)
        return MentionInputs(key=key, channel_id=message.channel_id, thread_ts=message.root_ts)

    def _for_reply(self, message: Message) -> list[Inputs] | Skip:
        thread = self.slack.thread(message.channel_id, message.root_ts)
        runs: list[Inputs] = [
            PostbackInputs(
                key=reply_key(message.channel_id, message.ts, nth), issue=self.inputs_for(*issue).issue
            )
            for nth, issue in enumerate(issues_for(message, thread, self.settings, self.slack))
        ]
        return runs or Skip(code="not-synced", detail="The message's thread is not synced with an issue.")
