"""Runs the agent's reminder commands, before the turn's last write marks its messages answered."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from actions.mentions.turn.brief import Turn
from actions.mentions.turn.proposal import Proposal
from actions.reminders.commands import ReminderRequest, target_in
from actions.reminders.declined import Declined
from actions.reminders.phrases import whole_phrase
from actions.reminders.proposed import ProposedCommand, proposed_commands
from actions.reminders.rules import CommandOrigin
from actions.reminders.run_command import run_request
from actions.reminders.sync_job import carry_out, start_sync
from actions.reminders.words import quoted_from
from actions.runtime.session import LiveSession, Session
from actions.shared.repositories import acting_for
from onrecord.keys.triggers import digest
from onrecord.records.slack import Message, time_of, ts_order
from onrecord.reminders.source import TextSource
from onrecord.reminders.store import ReminderStore
from onrecord.reminders.triggers import reminder_key
from safe_outputs.refusals import Refusal

if TYPE_CHECKING:
    from onrecord.fixture_files import FixtureData


def run_commands(turn: Turn, proposal: Proposal, session: LiveSession) -> bool:
    """False where the turn must stay open, as trying again could help."""
    if not (requests := _requests(turn, proposal, session)):
        return True
    repository = acting_for(session.settings.repository_for(turn.thread.channel_id), session.services)
    store = ReminderStore.live(session.services, repository)
    _run_all(requests, turn, store, session)
    if store.seals:
        start_sync(session)
    return not any(outcome.may_pass for outcome in session.report.having("failed"))


def plan_commands(turn: Turn, proposal: Proposal, saved: "FixtureData", session: Session) -> None:
    if requests := _requests(turn, proposal, session):
        store = ReminderStore.saved(saved, session.settings)
        _run_all(requests, turn, store, session)
        carry_out((), store, session)


def _requests(turn: Turn, proposal: Proposal, session: Session) -> list[ProposedCommand]:
    try:
        requests = proposed_commands(proposal.items, len(turn.requesters), session.settings)
    except Refusal:  # The turn's own batch is refused for the same reason, and the thread is told.
        return []
    return [] if proposal.problem else requests


def _run_all(requests: Sequence[ProposedCommand], turn: Turn, store: ReminderStore, session: Session) -> None:
    user_id, last = turn.requesters[0].id, turn.consumes[-1]
    thread = store.thread(turn.thread) or ()
    own = [each for each in thread if each.user_id == user_id and ts_order(each.ts) <= ts_order(last)]
    for request in requests if own else ():
        key = reminder_key(turn.thread.channel_id, turn.consumes[0], digest(request.model_dump_json()))
        run_request(
            partial(_request, request, own),
            CommandOrigin(key, user_id, turn.thread, time_of(last)),
            store,
            session,
        )


def _request(proposed: ProposedCommand, own: Sequence[Message]) -> ReminderRequest:
    if proposed.action == "set" and proposed.watch:
        return ReminderRequest("set", target=target_in(proposed.watch), text=TextSource.of(own[-1]))
    if proposed.action not in ("set", "change"):
        return ReminderRequest(proposed.action, which=proposed.which)
    is_new = proposed.action == "set"
    text = quoted_from(own, proposed.quote) if proposed.quote else None
    if text is None and (is_new or proposed.quote):
        raise Declined("A reminder quotes your own words, and I could not tell which. Say what it is about.")
    when = whole_phrase(proposed.when or "") if is_new or proposed.when else None
    return ReminderRequest(proposed.action, proposed.recipient, when, text, which=proposed.which)
