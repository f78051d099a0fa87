"""Finds the unhandled requests in a thread that a scan has read."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from onrecord.access.allowlists import conversation_denial
from onrecord.conversation.requests import FOLLOW_UPS_FOR, Conversation, Request
from onrecord.keys.triggers import ReactionKey
from onrecord.reactions.every_message import group_of, intake_key, is_filed_automatically, is_from_an_app
from onrecord.reactions.requests import Ask, check_ask, keys_on
from onrecord.records.slack import Message, is_direct, time_of, ts_order
from onrecord.reminders.commands import unanswered
from onrecord.scanning.missed_events import MissedEvents, latest_news
from onrecord.slack.activity import Thread
from onrecord.write_log import names
from onrecord.write_log.answered import is_answered


@dataclass(frozen=True)
class ThreadRequests:
    thread: Thread
    # By a route's name, since each may have its own repository.
    missed_on: Callable[[str], MissedEvents]
    # Slack does not say when a reaction was added. One on a message from before this may be old.
    earliest: datetime
    # Since when the channel has filed every message.
    files_since: datetime | None = None

    @property
    def missed(self) -> MissedEvents:
        return self.missed_on("")

    @property
    def channel_id(self) -> str:
        return self.thread[0].channel_id

    @property
    def root_ts(self) -> str:
        return self.thread[0].root_ts

    @property
    def last_spoken_at(self) -> float:
        return float(latest_news(self.thread, self.missed.slack.identity()))

    def asks(self) -> Iterator[Ask]:
        settings, slack = self.missed.settings, self.missed.slack
        for message in () if is_direct(self.channel_id) else self.thread:
            is_new = float(message.ts) >= self.earliest.timestamp()
            keys = (key for key in keys_on(message, settings) if is_new or self._was_taken_up(key))
            unmet = (key for key in keys if not self.missed_on(key.route).is_handled(key, self.thread))
            asks = (check_ask(key, message, settings, slack) for key in unmet)
            yield from (ask for ask in asks if isinstance(ask, Ask))

    def unfiled(self) -> Message | None:
        """The first message, if `file_every_message` has yet to deal with it."""
        root, missed = self.thread[0], self.missed
        if not (self.files_since and is_filed_automatically(root, missed.settings, missed.slack.identity())):
            return None
        is_old = float(root.ts) < max(self.earliest, self.files_since).timestamp()
        if is_old or names.taken(root.channel_id, root.ts) in missed.log:
            return None
        routes = {"", *(key.route for key in keys_on(root, missed.settings))}
        here = (route for route in routes if self.missed_on(route) is missed)
        keys = (replace(intake_key(root), route=route) for route in here)
        return None if any(missed.is_handled(key, self.thread) for key in keys) else root

    def is_left_open(self, ask: Ask) -> bool:
        return self.missed_on(ask.key.route).is_left_open(ask.key, self.thread)

    def requests(self) -> Iterator[Request]:
        if self._may_hold_a_question:
            pending = Conversation(self.thread, self.missed.settings, self.missed.slack).pending
            recent = (each for each in pending if time_of(each.message.ts) >= self._answerable_since)
            yield from (each for each in recent if not is_answered(each.message, self.missed.github))

    def commands(self) -> list[Message]:
        """Only reminder commands. The others are useless when late, or need no answer to work."""
        settings, slack = self.missed.settings, self.missed.slack
        if not (settings.reminders and self._may_hold_a_question):
            return []
        return list(unanswered(self.thread, self._answerable_since, settings, slack, self.missed.github))

    def _was_taken_up(self, key: ReactionKey) -> bool:
        missed = self.missed_on(key.route)
        return (
            any(missed.replies_to(key, self.thread)) or names.found_no_issue(key) in missed.github.write_log()
        )

    @property
    def _may_hold_a_question(self) -> bool:
        is_recent = time_of(self.thread[-1].ts) >= self._answerable_since
        return is_recent and not conversation_denial(self.channel_id, self.missed.settings)

    @property
    def _answerable_since(self) -> datetime:
        """An answer that is over a day late would be of no use."""
        return max(self.earliest, self.missed.now - FOLLOW_UPS_FOR).replace(microsecond=0)


class Unfiled:
    """Keeps each author's oldest unfiled message, since its run takes all the later ones."""

    def __init__(self) -> None:
        self._oldest: dict[tuple[str, str], Message] = {}

    def note(self, found: ThreadRequests) -> bool:
        if message := found.unfiled():
            author = message.channel_id, group_of(message)
            both = (message, self._oldest.get(author, message))
            self._oldest[author] = min(both, key=lambda each: ts_order(each.ts))
        return message is not None

    def pop_all(self) -> list[Message]:
        """People's come before those of apps."""
        messages, self._oldest = list(self._oldest.values()), {}
        return sorted(messages, key=lambda each: (is_from_an_app(each), ts_order(each.ts)))
