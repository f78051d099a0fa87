"""Runs a reminder command: writes the ledger entry, then the reply that confirms it."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from actions.reminders.commands import ReminderRequest, request_in
from actions.reminders.declined import Declined, DeclinedForTheTeam
from actions.reminders.replies import confirmation, listing
from actions.reminders.rules import CommandOrigin, entry_for, store_for
from actions.runtime.session import Session
from onrecord.keys.triggers import SlackThread
from onrecord.records.slack import Message, time_of
from onrecord.reminders.ledger import LEDGER_KEY, LEDGER_LABEL, Entry
from onrecord.reminders.store import SEAL, ReminderStore
from onrecord.reminders.triggers import reminder_key
from safe_outputs import notices
from safe_outputs.batch import Batch, Step
from safe_outputs.outputs.add_comment import AddComment
from safe_outputs.outputs.create_issue import CreateIssue
from safe_outputs.outputs.slack_post_message import SlackPostMessage
from safe_outputs.report import Outcome
from safe_outputs.templates.base import SlackTemplate
from safe_outputs.templates.escaping import Footer
from safe_outputs.templates.reminders import ReminderDeclined, ReminderEntry, ReminderLedger

_NEW_LEDGER = "aw_reminder_ledger"
OFF = "Reminders are off here. A maintainer can turn them on with ONRECORD_REMINDERS."


def run_command(message: Message, store: ReminderStore, session: Session) -> list[Outcome]:
    thread = SlackThread(channel_id=message.channel_id, ts=message.root_ts)
    key = reminder_key(message.channel_id, message.ts)
    origin = CommandOrigin(key, message.user_id or "", thread, time_of(message.ts))
    return run_request(lambda: request_in(message), origin, store, session)


def run_request(
    read: Callable[[], ReminderRequest], origin: CommandOrigin, store: ReminderStore, session: Session
) -> list[Outcome]:
    store.ledger.set_aside(origin.key)
    entry: Entry | None = None
    wording: SlackTemplate
    try:
        if not store.settings.reminders:
            raise DeclinedForTheTeam(OFF)
        if (request := read()).action in ("list", "list-all"):
            wording = listing(origin, store, everyones=request.action == "list-all")
        else:
            store = store_for(request, origin, store)
            entry = entry_for(request, origin, store)
            wording = confirmation(entry, origin, store)
    except Declined as declined:
        is_for_the_team = isinstance(declined, DeclinedForTheTeam)
        entry, wording = None, ReminderDeclined(explanation=str(declined), is_for_the_team=is_for_the_team)
    reply = Step(
        SlackPostMessage.in_thread(origin.thread, wording),
        key=f"{origin.key}:reply",
        concludes=True,
        notes={SEAL: entry.seal} if entry else {},
    )
    steps = [*(_recording(entry, store) if entry else ()), reply]
    # With no `thread`, or the ledger would pass for the issue that was filed from it.
    batch = Batch(
        origin.key,
        steps,
        by_rules=True,
        since=origin.at,
        admitted=origin.thread.channel_id,
        requesters=(origin.user_id,),
        # A new request needs a ledger, even if the last one was deleted.
        ignores_the_log=entry is not None and store.ledger.number is None,
    )
    outcomes = publish(batch, origin.thread, store, session)
    if entry and not any(outcome.went_wrong for outcome in outcomes):
        store.seals.add(entry.seal)
        store.ledger.add(entry)
    return outcomes


def publish(
    batch: Batch, thread: SlackThread | None, store: ReminderStore, session: Session
) -> list[Outcome]:
    """A failure that a retry cannot fix is posted to the thread, once."""
    repository = store.ledger.repository
    outcomes = session.publisher.publish_quietly(replace(batch, repository=repository))
    lasting = [each for each in outcomes if each.went_wrong and not each.may_pass]
    if lasting and thread:
        run = notices.run_link(session.settings)
        notice = notices.failure_notice(batch.key, thread, lasting[0].code or "", run)
        session.publisher.publish_quietly(replace(notice, repository=repository, admitted=thread.channel_id))
    return outcomes


def _recording(entry: Entry, store: ReminderStore) -> Iterator[Step]:
    ledger = store.ledger
    if ledger.number is None and not ledger.histories:
        issue = CreateIssue(
            title="[Slack Reminders] Reminders and watches",
            wording=ReminderLedger(),
            labels=(LEDGER_LABEL,),
            temporary_id=_NEW_LEDGER,
        )
        yield Step(issue, key=LEDGER_KEY)
    wording = ReminderEntry(
        id=entry.id,
        action=entry.action,
        owner=entry.owner,
        recipient=entry.recipient,
        when=str(entry.when),
        data=Footer("reminder", entry.model_dump_json()),
    )
    yield Step(
        AddComment(item_number=ledger.number or _NEW_LEDGER, wording=wording), key=f"{entry.key}:{entry.seal}"
    )
