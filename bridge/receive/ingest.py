"""Stores a verified request as a trigger. HTTP and Socket Mode both end here. It uses no network."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from bridge.inbox import Inbox, StoreError
from bridge.inbox.threads import READS
from bridge.inbox.trigger import Trigger
from bridge.metrics import events_with
from bridge.receive.interactions import SlashCommand, handling_of
from bridge.slack_ui.dialogs.dialog import Dialog
from bridge.slack_ui.dialogs.payloads import Interaction
from bridge.triggers import KINDS
from bridge.triggers.envelopes import Envelope
from bridge.triggers.reply import AppReplied, ReplyKind, app_replied
from onrecord.core.logs import log
from onrecord.core.skips import Skip
from onrecord.keys.triggers import SlackId
from onrecord.settings import Settings

_UNHANDLED = Skip(code="other-event", detail="onrecord does not use this type of event.")
_OTHER_WORKSPACE = Skip(code="other-workspace", detail="The event's workspace is not in SLACK_TEAM_ID.")
_OUR_OWN = Skip(code="from-bot", detail="It is the app's own doing.")
_RATE_LIMITED = Skip(
    code="app-rate-limited", detail="Slack is dropping events: there are over 30,000 an hour."
)
_HOME_OPENED = "app_home_opened"


class HomeOpened(BaseModel):
    """It starts no run, so it is not a trigger."""

    user: SlackId
    tab: str = "home"


Verdict = Trigger | HomeOpened | AppReplied | Skip


@dataclass
class Ingest:
    """Once a method returns, the request may be acked.

    Each raises ValidationError for a malformed one, and StoreError where Slack must send it again.
    """

    # Replaced when they are edited.
    settings: Settings
    inbox: Inbox
    # These three run before the ack, so none may block. This one is told who has opened the Home tab.
    on_home_opened: Callable[[str], None] = lambda user_id: None
    # Told that events may have been lost.
    on_gap: Callable[[], None] = lambda: None
    # Opens or redraws a dialog.
    on_dialog: Callable[[Dialog], None] = Dialog.show_soon

    def take_event(self, envelope: Envelope) -> None:
        verdicts = decide(envelope, self.settings)
        try:
            verdicts = self._store(verdicts)
        except StoreError as error:
            key = next((each.key for each in verdicts if isinstance(each, Trigger)), None)
            log.error("the inbox cannot store an event", extra={"key": key, "detail": str(error)})
            self.on_gap()
            raise
        for verdict in verdicts:
            if isinstance(verdict, Skip):
                _log_skip(verdict)
                if verdict is _RATE_LIMITED:
                    self.on_gap()
            elif isinstance(verdict, HomeOpened):
                self.on_home_opened(verdict.user)
        events_with(_outcome_of(verdicts)).inc()

    def take_interaction(self, payload: Any) -> dict[str, Any] | None:
        """Returns what is to go back with the ack."""
        given = Interaction.parse(payload)
        handling = handling_of(given, self.settings)
        kind = "event_callback" if handling.event else "other"
        envelope = Envelope.model_validate({"type": kind, "event": handling.event, **given.workspace})
        if handling.dialog and _is_ours(envelope, self.settings):
            self.on_dialog(handling.dialog)
            events_with("dialog").inc()
        else:
            self.take_event(envelope)
        return handling.answer

    def take_slash_command(self, fields: Any, sent_at: str | None = None) -> None:
        self.take_event(SlashCommand.model_validate(fields).as_event(sent_at))

    def _store(self, verdicts: list[Verdict]) -> list[Verdict]:
        """Returns the triggers as stored, given what the inbox knows of their thread."""
        verdicts = [self._filter_reply(each) if isinstance(each, Trigger) else each for each in verdicts]
        if triggers := [each for each in verdicts if isinstance(each, Trigger)]:
            self.inbox.add(*triggers)
        for verdict in verdicts:
            if isinstance(verdict, AppReplied):
                self.inbox.threads.note_wanted(verdict.thread, [ReplyKind.name])
                self.inbox.threads.skip_wait(READS, verdict.thread)
        return verdicts

    def _filter_reply(self, trigger: Trigger) -> Verdict:
        if (thread := trigger.reply_thread) is None:
            return trigger
        interest = self.inbox.threads.interest(thread, trigger.kind, trigger.user_id)
        if interest == "none":
            return KINDS[trigger.kind].unwanted
        return trigger.as_a_request() if interest == "asker" else trigger


def decide(envelope: Envelope, settings: Settings) -> list[Verdict]:
    """One message can be both a reply to sync and a follow-up to answer."""
    if envelope.type == "app_rate_limited":
        return [_RATE_LIMITED]
    event_type = envelope.event_type
    kinds = [kind for kind in KINDS.values() if event_type in kind.slack_events]
    if not (kinds or event_type == _HOME_OPENED):
        return [_UNHANDLED]
    if not _is_ours(envelope, settings):
        return [_OTHER_WORKSPACE]
    if not kinds:
        return [_read_home_opened(envelope, settings)]
    if replied := app_replied(envelope, settings):
        return [_OUR_OWN, replied]
    verdicts = (kind.read(envelope, settings) for kind in kinds)
    return [
        _OUR_OWN if isinstance(each, Trigger) and each.user_id == envelope.app_user_id else each
        for each in verdicts
    ]


def _is_ours(envelope: Envelope, settings: Settings) -> bool:
    return not (settings.slack_team_id and envelope.workspace_ids.isdisjoint(settings.slack_team_id))


def _outcome_of(verdicts: list[Verdict]) -> str:
    if any(isinstance(verdict, Trigger) for verdict in verdicts):
        return "stored"
    return verdicts[0].code if isinstance(verdicts[0], Skip) else "home-opened"


def _log_skip(skip: Skip) -> None:
    say = log.warning if skip.code in (_OTHER_WORKSPACE.code, _RATE_LIMITED.code) else log.debug
    say("ignored", extra={"code": skip.code, "detail": skip.detail})


def _read_home_opened(envelope: Envelope, settings: Settings) -> HomeOpened | Skip:
    opened = HomeOpened.model_validate(envelope.event)
    if opened.tab != "home":
        return Skip(code="other-event", detail="The person opened another tab than Home.")
    if not settings.slack_postback_enabled:  # The gate would skip the write. This saves the reads.
        return Skip(code="postback-off", detail="SLACK_POSTBACK_ENABLED is off, so no tab is drawn.")
    return opened
