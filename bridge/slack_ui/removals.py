"""Turns a reaction that is taken off within five minutes into a click on its card's Undo."""

import re
from collections.abc import Sequence

from bridge.deliveries.outcomes import moved, postponed, skipped
from bridge.inbox import Inbox
from bridge.inbox.trigger import UNFINISHED, State, Trigger, micros
from bridge.triggers.removal import ADDED, NO_UNDO
from bridge.triggers.request import request_trigger
from onrecord.cards.controls import CardRef, Control
from onrecord.cards.requests import Click
from onrecord.keys.markers import own_messages
from onrecord.keys.triggers import ReactionKey
from onrecord.reactions.every_message import is_asked_for
from onrecord.records.slack import Identity, Message
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource
from safe_outputs.cards import CardStamp

_MICROS = 10**6
_WINDOW = 300 * _MICROS
_ISSUE = re.compile(r"/([^/]+/[^/]+)/issues/([0-9]+)$")


def take_removal(trigger: Trigger, settings: Settings, slack: SlackSource, inbox: Inbox) -> Trigger:
    """Slack does not say when a reaction was added, so that comes from the inbox."""
    key, known = (
        ReactionKey.parse(trigger.payload[ADDED]),
        inbox.about(trigger.channel_id, trigger.message_ts),
    )
    added = next(
        (each for each in reversed(known) if (each.key, each.user_id) == (str(key), trigger.user_id)), None
    )
    if key is None or added is None or not 0 <= trigger.event_micros - added.event_micros <= _WINDOW:
        return skipped(trigger, NO_UNDO)
    thread = slack.thread(trigger.channel_id, added.thread.ts)
    message = next((each for each in thread if each.ts == key.ts), None)
    is_still_wanted = message and is_asked_for(key, message, settings, slack.identity())
    if is_still_wanted or key.meaning in settings.reviewed_in(key.channel_id):
        return skipped(trigger, NO_UNDO)
    if card := _filed_by(added, thread, slack.identity()):
        seconds, fraction = divmod(trigger.event_micros, _MICROS)
        where = {
            "channel_id": trigger.channel_id,
            "thread_ts": card.thread_ts,
            "at": f"{seconds}.{fraction:06}",
        }
        inbox.add(
            request_trigger(
                Click(user_id=trigger.user_id, control=Control.UNDO, card=card, by_reaction=True, **where),
                settings,
            )
        )
        return moved(trigger, State.DONE)
    if added.state in UNFINISHED:  # Its run may have read the reaction already.
        return postponed(
            trigger, "run-under-way", "It waits for the reaction's run.", settings.follow_seconds
        )
    return skipped(trigger, NO_UNDO)


def _filed_by(added: Trigger, thread: Sequence[Message], identity: Identity) -> CardRef | None:
    """The issue that the reaction filed, from the app's reply. In an outside channel that is no card."""
    first = {each.github_url: each for each in reversed(own_messages(thread, identity).values())}
    for url, reply in first.items():
        is_its_own = reply.key.startswith(f"{added.key}:slack_post_message:")
        if is_its_own and micros(reply.ts) >= added.event_micros and (issue := _ISSUE.search(url or "")):
            stamp = next(CardStamp.on(each) for each in thread if each.ts == reply.ts)
            return (
                stamp.ref if stamp else CardRef(issue[1], int(issue[2]), thread[0].ts, filed_by=added.user_id)
            )
    return None
