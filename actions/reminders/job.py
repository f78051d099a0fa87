"""Entry point: answer a thread's reminder commands or, with no thread, sync Slack's scheduled messages."""

from typing import TYPE_CHECKING

from actions.reminders.run_command import run_command
from actions.reminders.sync_job import carry_out, keep_all, start_sync
from actions.runtime.event import Event
from actions.runtime.session import LiveSession, Session
from actions.shared.repositories import acting_for
from onrecord.access.allowlists import conversation_denial
from onrecord.conversation.requests import FOLLOW_UPS_FOR
from onrecord.core.errors import InputError
from onrecord.core.locks import group_lock
from onrecord.core.logs import log
from onrecord.core.skips import Skip
from onrecord.keys.triggers import SlackThread
from onrecord.records.slack import ts_order
from onrecord.reminders.commands import commands_in, unanswered
from onrecord.reminders.store import ReminderStore
from onrecord.reminders.triggers import ReminderInputs, reminder_key

if TYPE_CHECKING:
    from onrecord.fixture_files import FixtureData

_NOTHING_DUE = Skip(code="nothing-to-answer", detail="No allowed person's command is waiting in the thread.")


def run(event: Event, session: LiveSession) -> None:
    inputs, settings = event.inputs_as(ReminderInputs), session.settings
    # Even with no allowlist, so that emptying one withdraws what is queued.
    if settings.slack_bot_token is None and not session.can_read_slack():
        return
    if inputs.channel_id and inputs.thread_ts:
        _answer(inputs.key, SlackThread(channel_id=inputs.channel_id, ts=inputs.thread_ts), session)
        return
    keep_all(session)


def _answer(key: str, thread: SlackThread, session: LiveSession) -> None:
    settings = session.settings
    if denial := conversation_denial(thread.channel_id, settings):
        session.report.skip(denial.about(key))
        return
    repository = acting_for(settings.repository_for(thread.channel_id), session.services)
    with group_lock(f"reminders:{thread.channel_id}:{thread.ts}"):
        store = ReminderStore.live(session.services, repository)
        messages = store.thread(thread) or ()
        if messages and messages[0].root_ts != thread.ts:
            raise InputError(f"The input `thread_ts` is wrong: the thread starts at {messages[0].root_ts}.")
        github = session.services.github(repository)
        commands = list(unanswered(messages, store.now - FOLLOW_UPS_FOR, settings, store.slack, github))
        for command in commands:
            if any(outcome.may_pass for outcome in run_command(command, store, session)):
                break  # A later one may be about this one.
        if not commands:
            session.report.skip(_NOTHING_DUE.about(key))
    # With nothing to answer, this may be the rerun of a run that died just here.
    if store.seals or not commands:
        start_sync(session)


def dry_run(saved: "FixtureData", session: Session) -> None:
    settings, slack = session.settings, saved.slack
    if "reminders" not in settings.model_fields_set:
        log.warning("Not set: ONRECORD_REMINDERS. This dry run counts it as on. A real run would not.")
        settings = settings.model_copy(update={"reminders": True})
        session = Session.dry(settings, session.report, saved)
    store, commands = ReminderStore.saved(saved, settings), []
    for channel_id in slack.channel_ids():
        if denial := conversation_denial(channel_id, settings):
            session.report.skip(denial.about(reminder_key(channel_id)))
            continue
        for root_ts in dict.fromkeys(message.root_ts for message in slack.all_messages(channel_id)):
            commands += commands_in(slack.thread(channel_id, root_ts), settings, slack)
    for command in sorted(commands, key=lambda message: ts_order(message.ts)):
        run_command(command, store, session)
    carry_out((), store, session)
