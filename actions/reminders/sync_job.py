"""Syncs Slack's scheduled messages with the ledger. Only one run at a time does this."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import partial
from itertools import takewhile
from time import sleep

from filelock import FileLock

from actions.reminders.run_command import publish
from actions.reminders.sync_plan import AHEAD, SyncPlan, sync_plan_of
from actions.runtime.dispatch import dispatch
from actions.runtime.session import LiveSession, Session
from actions.shared.repositories import going_on_without
from onrecord.core.errors import ServiceError
from onrecord.core.locks import state_folder
from onrecord.github.workflows import added_at_if_there
from onrecord.hub import served_channels
from onrecord.keys.triggers import digest
from onrecord.records import labels
from onrecord.reminders.ledger import Entry, Watch
from onrecord.reminders.schedule import Once
from onrecord.reminders.store import ReminderStore
from onrecord.reminders.triggers import REMINDERS, ReminderInputs, reminder_key
from onrecord.scanning.bookmark import Mark, Marks, keep_only, short_digest
from onrecord.scanning.budget import Budget, BudgetLimits
from onrecord.services import Services
from onrecord.slack.queue import Queued, queued_reminders
from safe_outputs.batch import Batch
from safe_outputs.outputs.delete_reminder_entry import DeleteReminderEntry
from safe_outputs.outputs.remove_label import RemoveLabel
from safe_outputs.outputs.slack_reminder import SlackReminder
from safe_outputs.report import Outcome, Status

# The workflow's timeout is 60 minutes.
LIMITS = BudgetLimits(slack_calls=2200, github_calls=280, minutes=45)
# So many always fit in one run.
FEW = 100
# The daily run tops up. The sweep steps in only when that has been missed for days.
_RUNNING_LOW = timedelta(days=2)

# From the ids of all reminders, those to look at.
Choice = Callable[[list[str]], Iterable[str]]
_RECENT = timedelta(days=1)


def with_ledgers(services: Services) -> list[str]:
    """A channel's reminders are kept in its own repository."""
    settings = services.settings
    channel_ids = served_channels(services) if settings.github_run_id else settings.slack_allowed_channel_ids
    names = (settings.repository, *map(settings.repository_for, channel_ids))
    return list({name.lower(): name for name in names}.values())


def start_sync(session: LiveSession) -> None:
    """Starts the sync job, from a run in another concurrency group."""
    if session.settings.github_run_id:
        dispatch(ReminderInputs(), session)
    else:
        keep_all(session)


def keep_all(session: LiveSession) -> None:
    for repository in with_ledgers(session.services):
        with going_on_without(repository, session):
            _keep(repository, session)


def _keep(repository: str, session: LiveSession) -> None:
    # A file of its own, since the caller may hold a thread's lock, and groups share theirs.
    with FileLock(state_folder() / "locks" / "reminders.lock"):
        budget = session.budget(LIMITS)
        queue, store = _read(repository, session)
        choose = partial(_within, budget, queue, store, session)
        if undecided := carry_out(queue, store, session, choose):
            sleep((max(undecided.values()) - store.now).total_seconds())
            carry_out(*_read(repository, session), session, lambda ids: filter(undecided.__contains__, ids))


def _read(repository: str, session: LiveSession) -> tuple[list[Queued], ReminderStore]:
    session.services.forget()
    store = ReminderStore.live(session.services, repository)
    return list(queued_reminders(session.services.slack)), store


def _within(
    budget: Budget, queue: list[Queued], store: ReminderStore, session: LiveSession, ids: list[str]
) -> Iterator[str]:
    wrong, others = in_turn(ids, queue, store) if len(ids) > FEW else (ids, [])
    if sum(isinstance(history[-1].when, Watch) for history in store.ledger.histories.values()) > FEW:
        session.services.github(store.ledger.repository).remember_open(labels.WATCHED)
    for done, id in enumerate([*wrong, *others]):
        if budget.is_spent:
            detail = f"The run has done its share. The next goes on with {len(ids) - done} more."
            status: Status = "failed" if done < len(wrong) else "skipped"
            session.report.add(Outcome(status, REMINDERS, code="more-to-do", detail=detail))
            return
        yield id


def carry_out(
    queue: Iterable[Queued], store: ReminderStore, session: Session, choose: Choice = iter
) -> dict[str, datetime]:
    """Returns the reminders that cannot be decided yet, each with the time when it can."""
    undecided = {}
    for id, sync in _plans(queue, store, session, AHEAD, choose):
        entry, key = sync.entry, reminder_key(id)
        if sync.skip:
            session.report.skip(sync.skip.about(key))
        if sync.steps:
            since = store.ledger.histories[id][0].at if entry else None
            batch = Batch(key, sync.steps, by_rules=True, since=since)
            try:
                publish(batch, entry.thread if entry else None, store, session)
            except ServiceError as error:
                session.report.fail(error, key=key)
        if sync.undecided_until:
            undecided[id] = sync.undecided_until
    return undecided


def _needs_sync(session: LiveSession, marks: Marks, budget: Budget) -> bool:
    """Whether anything cannot wait for the daily run. This writes nothing."""
    queue = list(queued_reminders(session.services.slack))
    if not (queue or session.settings.reminders):
        return False
    stores = []
    for repository in with_ledgers(session.services):
        with going_on_without(repository, session):
            stores.append(ReminderStore.live(session.services, repository))
    ids = [*(id for store in stores for id in store.ledger.histories), *(each.tag.id for each in queue)]
    keep_only(marks, list(map(short_digest, ids)))
    choose = partial(_oldest_check_first, marks=marks, budget=budget)
    plans = (plan for store in stores for plan in _plans(queue, store, session, _RUNNING_LOW, choose))
    return any(_is_pressing(sync, session) for _, sync in plans)


def _is_pressing(sync: SyncPlan, session: LiveSession) -> bool:
    for step in sync.steps:
        if isinstance(step.item, SlackReminder) and step.item.due and sync.entry:
            # Nearly always Slack has sent it, and only its entry is left to clear away.
            if not session.publisher.find_written(Batch(step.key or "", [step], by_rules=True)):
                return True
        elif not isinstance(step.item, DeleteReminderEntry | RemoveLabel):
            return True
    return sync.undecided_until is not None


def _plans(
    queue: Iterable[Queued], store: ReminderStore, session: Session, ahead: timedelta, choose: Choice = iter
) -> Iterator[tuple[str, SyncPlan]]:
    """A reminder that cannot be looked up is left as it is, and blocks no other."""
    ledger, by_id = store.ledger, defaultdict(list)
    for queued in queue:
        # Several repositories can share the app, and a repository can be renamed.
        if queued.repository.lower() == ledger.repository.lower() or queued.tag.id in ledger.histories:
            by_id[queued.tag.id].append(queued)
    for id in choose(list(dict.fromkeys([*ledger.histories, *by_id]))):
        try:
            yield id, sync_plan_of(id, by_id[id], store, ahead)
        except ServiceError as error:
            session.report.fail(error, key=reminder_key(id))


def in_turn(ids: Sequence[str], queue: Iterable[Queued], store: ReminderStore) -> tuple[list[str], list[str]]:
    """The reminders that are scheduled wrongly, soonest first, and the others. This makes no call.

    Of the others, the lately changed come first. The rest are shuffled, so that each has its turn.
    """
    queued = defaultdict(set)
    for each in queue:
        queued[each.tag.id].add(each.at)
    histories, now = store.ledger.histories, store.now
    wrong = {id: min(times) for id in ids if (times := _wrong_times(histories.get(id, ()), queued[id], now))}

    def turn(id: str) -> tuple[bool, str]:
        return histories[id][-1].at < now - _RECENT, digest(id, now.isoformat())

    return sorted(wrong, key=wrong.__getitem__), sorted((id for id in ids if id not in wrong), key=turn)


def _wrong_times(history: Sequence[Entry], queued: set[datetime], now: datetime) -> set[datetime]:
    if not history or history[-1].is_paused or any(each.action == "cancel" for each in history):
        return queued
    when = history[-1].when
    if isinstance(when, Watch):
        return set()
    if isinstance(when, Once):
        return {when.at} - queued if when.at < now + AHEAD else set()
    return set(takewhile(lambda at: at < now + AHEAD, when.after(now))) - queued


def sync_due(session: LiveSession, marks: Marks, budget: Budget) -> Iterator[ReminderInputs]:
    """The sync run that the sweep must start, if any, as for a watch on another repository.

    Checked even with the feature off, since scheduled messages must then be withdrawn.
    """
    try:
        is_installed = added_at_if_there(session.services.github(), session.settings.reminder_workflow)
        if is_installed and _needs_sync(session, marks, budget):
            yield ReminderInputs()
    except ServiceError as error:
        session.report.fail(error, key=REMINDERS)


def _oldest_check_first(ids: list[str], marks: Marks, budget: Budget) -> Iterator[str]:
    """Each costs a call. One that needs the run ends the loop unmarked, and so is first the next time."""
    for id in sorted(ids, key=lambda id: marks.get(short_digest(id), Mark()).at):
        if budget.is_spent:
            return
        yield id
        marks[short_digest(id)] = Mark(time.time())
