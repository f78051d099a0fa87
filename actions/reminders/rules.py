"""Turns a reminder command into a ledger entry, or declines it."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from actions.reminders.commands import WATCH_USAGE, LinearTarget, ReminderRequest, WatchTarget
from actions.reminders.declined import Declined, DeclinedForTheTeam
from actions.reminders.linear_watches import linear_watch
from actions.reminders.when import schedule_of
from actions.reminders.words import plain_text_of
from onrecord.github.source import issue_number_in
from onrecord.keys.markers import own_messages
from onrecord.keys.triggers import SlackThread, digest
from onrecord.markup.urls import host_of
from onrecord.records.slack import User, is_of_the_team, is_outsider
from onrecord.reminders.ledger import WATCH_LASTS, Entry, GitHubWatch, Watch
from onrecord.reminders.schedule import Once, Schedule
from onrecord.reminders.store import ReminderStore

_LONGEST_TEXT = 1000
_SEE_THE_LIST = '"!reminders" lists them with their ids.'


@dataclass(frozen=True)
class CommandOrigin:
    """Who made a request, where and when, as Slack says."""

    key: str
    user_id: str
    thread: SlackThread
    at: datetime


def may_receive(user: User | None, store: ReminderStore) -> bool:
    return not (user is None or user.is_bot or user.is_deleted or is_outsider(user, store.slack.identity()))


def store_for(request: ReminderRequest, origin: CommandOrigin, store: ReminderStore) -> ReminderStore:
    """The channel's own for a new reminder, and otherwise the one that has the reminder that is meant."""
    if request.action == "set" or request.which.casefold() in store.ledger.histories:
        return store
    for each in store.with_others:
        each.ledger.set_aside(origin.key)
    found = [(each, entry) for each in store.with_others for entry in _fitting(request, origin, each)]
    _only([entry for _, entry in found])
    return found[0][0]


def entry_for(request: ReminderRequest, origin: CommandOrigin, store: ReminderStore) -> Entry:
    given = {"action": request.action, "key": origin.key, "thread": origin.thread, "at": origin.at}
    fields = _new(request, origin, store) if request.action == "set" else _amended(request, origin, store)
    entry = Entry.model_validate(fields | given)
    if request.action not in ("pause", "cancel"):
        _check(entry, store)
    return entry


def _new(request: ReminderRequest, origin: CommandOrigin, store: ReminderStore) -> dict[str, Any]:
    recipient = request.recipient or origin.user_id
    if not may_receive(store.slack.user(recipient), store):
        raise Declined("I can remind only active people of this organisation.")
    when = (
        _watch(request.target, origin, store)
        if request.target
        else _schedule(request, recipient, origin, store)
    )
    own = [entry for entry in store.live_entries(origin.user_id) if entry.owner == origin.user_id]
    for entry in own:
        is_same = isinstance(when, Watch) or (entry.recipient, entry.source) == (recipient, request.text)
        if is_same and str(entry.when) == str(when):
            raise Declined(f"You have that already, as {entry.id}.")
    if len(own) >= (most := store.settings.reminders_per_person):
        raise Declined(f"You have reached the limit of {most}. Cancel one first: {_SEE_THE_LIST}")
    ids = (digest(origin.key, str(attempt))[:6] for attempt in range(len(store.ledger.histories) + 9))
    id = next(id for id in ids if id not in store.ledger.histories)
    return {"id": id, "owner": origin.user_id, "recipient": recipient, "source": request.text, "when": when}


def _amended(request: ReminderRequest, origin: CommandOrigin, store: ReminderStore) -> dict[str, Any]:
    entry = _meant(request, origin, store)
    is_paused = request.action == "pause" or (entry.is_paused and request.action != "resume")
    when = entry.when
    if request.action == "change" and isinstance(when, Watch):
        raise Declined("A watch has no time or text to change. Cancel it, and set another.")
    if request.when:
        when = _schedule(request, entry.recipient, origin, store)
    if request.action == "resume" and isinstance(when, Once) and when.at <= origin.at:
        raise Declined("Its time has passed. Change it to a later one, and then resume it.")
    return {**dict(entry), "when": when, "source": request.text or entry.source, "is_paused": is_paused}


def _fitting(request: ReminderRequest, origin: CommandOrigin, store: ReminderStore) -> list[Entry]:
    wanted = request.which.casefold()
    if wanted in store.ledger.histories:
        return [entry for entry in [store.standing(wanted)] if entry and store.is_live(entry)]
    # Whole words, or "cancel all" would cancel "call Bo". A target is known by its number too.
    words = re.compile(rf"(?:(?<!\w)|(?=#)){re.escape(wanted)}(?!\w)")
    own = store.live_entries(origin.user_id) if wanted else ()
    return [entry for entry in own if words.search(_description(entry, store))]


def _only(found: list[Entry]) -> Entry:
    if len(found) != 1:
        ids = ", ".join(entry.id for entry in found)
        cause = f"That could be any of {ids}." if found else "I have no such reminder or watch."
        raise Declined(f"{cause} {_SEE_THE_LIST}")
    return found[0]


def _meant(request: ReminderRequest, origin: CommandOrigin, store: ReminderStore) -> Entry:
    entry, user_id = _only(_fitting(request, origin, store)), origin.user_id
    # Nobody has to put up with a reminder that a colleague set for them.
    is_refusing = request.action == "cancel" and user_id == entry.recipient
    if not (is_refusing or user_id == entry.owner or user_id in store.settings.slack_operator_user_ids):
        raise Declined(f"That one is someone else's. Only they or an operator can {request.action} it.")
    return entry


def _description(entry: Entry, store: ReminderStore) -> str:
    message = store.message(entry.source)
    return f"{entry.when} {plain_text_of(entry.source, message, store.slack) if message else ''}".casefold()


def _schedule(
    request: ReminderRequest, recipient: str, origin: CommandOrigin, store: ReminderStore
) -> Schedule:
    user = store.slack.user(recipient)
    return schedule_of(request.when or {}, origin.at, user.time_zone if user else None)


def _watch(target: WatchTarget | LinearTarget, origin: CommandOrigin, store: ReminderStore) -> Watch:
    if not is_of_the_team(store.slack.user(origin.user_id), store.slack.identity()):
        raise Declined("Sorry, only members of the team can set a watch.")
    expires = origin.at + WATCH_LASTS
    if isinstance(target, LinearTarget):
        return linear_watch(target, origin.thread.channel_id, expires, store)
    name, number = _in_full(target, origin, store)
    repository = store.approved(name)
    is_elsewhere = target.host and host_of(f"https://{target.host}") != host_of(
        store.settings.github_server_url
    )
    if repository is None or is_elsewhere:
        raise DeclinedForTheTeam(
            "I may not watch that repository. A maintainer can add it to ONRECORD_WATCH_REPOSITORIES."
        )
    if store.is_secret(repository):
        raise DeclinedForTheTeam(
            f"This channel's watches are listed in public, in {store.ledger.repository}, and "
            f"{repository} is private. Ask in a channel that files into a private repository."
        )
    watch = GitHubWatch(repository=repository, number=number, until=target.until, expires=expires)
    issue = store.look_up(repository, number)
    if issue is None:
        is_here = repository == store.ledger.repository
        hint = "" if is_here else " If its repository is private, a maintainer must set ONRECORD_WATCH_TOKEN."
        raise DeclinedForTheTeam(f"I cannot find {watch.target}.{hint}")
    if target.until == "merged" and issue.pull_request is None:
        raise DeclinedForTheTeam(
            f'{watch.target} is an issue, which is never merged. Watch for "closed" instead.'
        )
    if not issue.is_open:
        state = "merged" if issue.is_merged else "closed without merging" if issue.pull_request else "closed"
        raise DeclinedForTheTeam(f"{watch.target} is already {state}, so I have set no watch.")
    return watch


def _in_full(target: WatchTarget, origin: CommandOrigin, store: ReminderStore) -> tuple[str, int]:
    """What the command leaves out is taken from the issues that the app has linked the thread to."""
    if target.repository and target.number:
        return target.repository, target.number
    settings, ours = store.settings, own_messages(store.thread(origin.thread) or (), store.slack.identity())
    linked = {
        (name, number)
        for url in {each.github_url or "" for each in ours.values()}
        for name in settings.repositories
        if (number := issue_number_in(url, server_url=settings.github_server_url, repository=name))
    }
    if target.number is None:
        if len(linked) != 1:
            raise Declined(WATCH_USAGE)
        return linked.pop()
    names = {name for name, number in linked if number == target.number} or {name for name, _ in linked}
    if len(names) > 1:
        raise Declined(f'Say in which repository, as in "!watch owner/name#{target.number}".')
    return names.pop() if names else store.ledger.repository, target.number


def _check(entry: Entry, store: ReminderStore) -> None:
    if store.is_held_by_safe_mode(entry):
        raise Declined("Safe mode is on here, and a private message cannot wait for review.")
    message = store.message(entry.source)
    if message and not isinstance(entry.when, Watch):
        length = len(plain_text_of(entry.source, message, store.slack))
        if not 0 < length <= _LONGEST_TEXT:
            raise Declined(f"A reminder needs some text, of at most {_LONGEST_TEXT:,} characters.")
