"""The replies to reminder commands. Rules write them, so they are accurate whatever an agent says."""

from datetime import timedelta

from actions.reminders.declined import Declined
from actions.reminders.rules import CommandOrigin
from actions.reminders.words import plain_text_of
from onrecord.markup.shortening import shorten
from onrecord.reminders.ledger import Entry, Watch
from onrecord.reminders.schedule import Weekly
from onrecord.reminders.store import ReminderStore
from onrecord.slack.queue import TOO_LATE_TO_WITHDRAW
from safe_outputs.templates.base import Link
from safe_outputs.templates.reminders import Listed, ReminderConfirmation, ReminderList

# So that a whole list fits in one message.
_LISTED_TEXT = 40
_MOST_LISTED = 30
# The run after this one does the withdrawing.
_NEXT_RUN_WITHIN = timedelta(minutes=4)


def confirmation(entry: Entry, origin: CommandOrigin, store: ReminderStore) -> ReminderConfirmation:
    when = entry.when
    first = None if isinstance(when, Watch) else next(when.after(store.now), None)
    details = {}
    if isinstance(when, Watch):
        details = {"expires": f"{when.expires.day} {when.expires:%B %Y}"}
    elif first:
        details = {
            "next": when.spell(first) if isinstance(when, Weekly) else "",
            "clock_change": when.clock_change_at(first) or "",
        }
    listed, may_still_come = _listed(entry, origin, store, 200), _too_near_to_stop(entry, store)
    return ReminderConfirmation(
        action=entry.action, reminder=listed, may_still_come=may_still_come, **details
    )


def _too_near_to_stop(entry: Entry, store: ReminderStore) -> str:
    """The time of a message that was scheduled before this request, and is too near to withdraw."""
    before = store.standing(entry.id) if entry.action in ("cancel", "pause", "change") else None
    if before is None or before.is_paused or isinstance(before.when, Watch):
        return ""
    due = next(before.when.after(store.now), None)
    is_near = due and due < store.now + _NEXT_RUN_WITHIN + TOO_LATE_TO_WITHDRAW
    return before.when.spell(due) if due and is_near else ""


def listing(origin: CommandOrigin, store: ReminderStore, *, everyones: bool) -> ReminderList:
    if everyones and origin.user_id not in store.settings.slack_operator_user_ids:
        raise Declined('Only an operator can list everyone\'s. "!reminders" lists yours.')
    whose = None if everyones else origin.user_id
    entries = [entry for each in store.with_others for entry in each.live_entries(whose)]
    listed, room = [], store.settings.slack_text_limit - 200
    for entry in entries[:_MOST_LISTED]:
        each = _listed(entry, origin, store, _LISTED_TEXT)
        room -= 30 + sum(len(str(value)) for _, value in each if value)
        if room < 0:
            break
        listed.append(each)
    return ReminderList(reminders=listed, more=[entry.id for entry in entries[len(listed) :]])


def _listed(entry: Entry, origin: CommandOrigin, store: ReminderStore, length: int) -> Listed:
    """Text is shown only in the channel where it was written. Elsewhere there is a link to it."""
    settings, channel_id = store.settings, origin.thread.channel_id
    message = None if isinstance(entry.when, Watch) else store.message(entry.source)
    may_quote = (
        entry.source.thread.channel_id == channel_id
        and settings.takes_free_text(channel_id)
        and settings.safe_mode_in(channel_id) == "off"
    )
    quoted = plain_text_of(entry.source, message, store.slack) if message and may_quote else None
    return Listed(
        id=entry.id,
        when=str(entry.when),
        is_watch=isinstance(entry.when, Watch),
        is_paused=entry.is_paused,
        recipient=None if entry.recipient == origin.user_id else store.name_of(entry.recipient),
        owner=None if entry.owner in (origin.user_id, entry.recipient) else store.name_of(entry.owner),
        text=shorten(quoted, length) if quoted is not None else None,
        link=Link("its text", store.slack.permalink(message)) if message and not may_quote else None,
    )
