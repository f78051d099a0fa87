"""One scan of some channels. It may be stopped after any step, and its bookmark then says what is left."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import islice
from typing import Protocol

from onrecord.conversation.addressing import Addressing
from onrecord.core.errors import NOT_GRANTED, ServiceError
from onrecord.github.reader import CLOCK_SKEW
from onrecord.github.source import GitHubSource
from onrecord.reactions.every_message import is_filed_automatically
from onrecord.reactions.requests import keys_on
from onrecord.records.slack import Message
from onrecord.scanning.bookmark import Bookmark, ChannelMark, Mark, keep_only, short_digest
from onrecord.scanning.budget import Budget
from onrecord.scanning.found import ThreadRequests
from onrecord.scanning.listed import ListedThread, Need, Ranking, Urgency
from onrecord.scanning.missed_events import MissedEvents
from onrecord.settings import Settings
from onrecord.slack.activity import Thread
from onrecord.slack.reader import HISTORY_PAGE
from onrecord.slack.source import SlackSource

# Slack lists a channel by when its roots were sent, so news under an older one must be looked for.
OLDER_ROOTS = timedelta(days=7)
LONGEST_WINDOW = timedelta(days=31)
_MOST_FAILURES = 3


class Taker(Protocol):
    def take(self, found: ThreadRequests) -> bool:
        """Handles the thread. True where the next scan must see what came of that."""

    def fail(self, channel_id: str, error: Exception) -> None:
        """The scan goes on with the rest, unless this raises."""


@dataclass
class _ScannedChannel:
    id: str
    mark: ChannelMark
    since: datetime
    earliest: datetime
    threads: dict[str, ListedThread] = field(default_factory=dict)
    # Their roots.
    visited: set[str] = field(default_factory=set)
    is_listed: bool = False


@dataclass
class RequestScan:
    settings: Settings
    slack: SlackSource
    # By repository.
    github: Callable[[str], GitHubSource]
    bookmark: Bookmark
    taker: Taker
    now: datetime
    installed_at: datetime
    reread_before: datetime
    _channels: list[_ScannedChannel] = field(default_factory=list)
    _failures: Counter[str] = field(default_factory=Counter)
    _missed: dict[tuple[str, datetime], MissedEvents] = field(default_factory=dict)

    def list_channels(self, channel_ids: Collection[str], budget: Budget) -> None:
        """Reads a page of each channel in turn, so that a busy one blocks no other."""
        self._channels = sorted(map(self._opened, channel_ids), key=lambda each: each.mark.listed_at)
        turns = [(each, self._listing(each)) for each in self._channels]
        while turns and not budget.is_spent:
            channel, listing = turns.pop(0)
            with self.guarding(channel.id):
                self.slack.identity()  # All that follows needs it, and it is remembered.
                page = list(islice(listing, HISTORY_PAGE))
                threads = [each for shown in page if (each := self._noted(shown, channel))]
                channel.mark.listed_at, channel.is_listed = self.now.timestamp(), len(page) < HISTORY_PAGE
                turns += [] if channel.is_listed else [(channel, listing)]
                for thread in threads:
                    urgency = self._urgency(thread, channel)
                    if urgency and urgency.need == Need.PRESSING and not budget.is_spent:
                        self._visit(thread, channel)

    def read_threads(self, budget: Budget, *, down_to: Need = Need.QUIET) -> None:
        """Reads first the threads that are likeliest to hold a request."""
        due = [each for each in self._due() if each[0].need <= down_to]
        for _, thread, channel in sorted(due, key=lambda each: each[0].order):
            if budget.is_spent:
                return
            self._visit(thread, channel)

    @property
    def backlog(self) -> int:
        """The threads with new messages, and the channels, that the scan did not reach."""
        unlisted = [each for each in self._channels if not (each.is_listed or self._failures[each.id])]
        return len(unlisted) + sum(urgency.need <= Need.NEWS for urgency, _, _ in self._due())

    def finish(self) -> None:
        """Advances each channel's window as far as its oldest unread thread."""
        for channel in (each for each in self._channels if each.is_listed):
            left = [each.active_at for each in channel.threads.values() if self._has_news(each, channel)]
            channel.mark.read_until = max(channel.since, min([self.now, *left]) - CLOCK_SKEW)
            keep_only(channel.mark.threads, [each.name for each in channel.threads.values()])

    def found(self, thread: Thread, earliest: datetime, since: datetime) -> ThreadRequests:
        # By the day, so that channels whose windows differ a little share their listings on GitHub.
        day = max(earliest, since - OLDER_ROOTS).replace(hour=0, minute=0, second=0, microsecond=0)

        def missed_on(route: str) -> MissedEvents:
            home = self.settings.repository_for(thread[0].channel_id, route)
            if (home, day) not in self._missed:
                self._missed[home, day] = MissedEvents(
                    self.settings, self.slack, self.github(home), day, self.now
                )
            return self._missed[home, day]

        mark = self.bookmark.channels.get(short_digest(thread[0].channel_id))
        return ThreadRequests(thread, missed_on, earliest, mark.files_since if mark else None)

    @contextmanager
    def guarding(self, channel_id: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            # The channel's other threads may go to repositories that the App does reach.
            if not (isinstance(error, ServiceError) and error.code in NOT_GRANTED):
                self._failures[channel_id] += 1
            self.taker.fail(channel_id, error)

    def _opened(self, channel_id: str) -> _ScannedChannel:
        mark, usual = self.bookmark.channel(channel_id), self.now - timedelta(hours=self.settings.sweep_hours)
        since = max(min(usual, mark.read_until), self.now - LONGEST_WINDOW)
        # Nobody knows since when the first scan's channels have been allowed.
        allowed_at = mark.allowed_at or min(usual, self.bookmark.began_at) - OLDER_ROOTS
        return _ScannedChannel(channel_id, mark, since, max(self.installed_at, allowed_at))

    def _listing(self, channel: _ScannedChannel) -> Iterator[Message]:
        yield from self.slack.history(channel.id, channel.since - OLDER_ROOTS)

    def _noted(self, shown: Message, channel: _ScannedChannel) -> ListedThread | None:
        """Yields the thread once the listing has nothing more to show about it."""
        thread = channel.threads.get(shown.root_ts) or ListedThread(channel.id, shown.root_ts)
        thread.shown.append(shown)
        if thread.is_alone and not self._may_ask(shown):
            return None
        if shown.ts == shown.root_ts and thread.active_at < channel.earliest.replace(microsecond=0):
            channel.threads.pop(shown.root_ts, None)
            return None
        channel.threads[shown.root_ts] = thread
        return thread if shown.ts == shown.root_ts else None

    def _may_ask(self, message: Message) -> bool:
        addressing = Addressing(message.text, self.slack.identity().user_id)
        is_filed = is_filed_automatically(message, self.settings, self.slack.identity())
        return is_filed or bool(keys_on(message, self.settings)) or addressing.mentions_the_app

    def _urgency(self, thread: ListedThread, channel: _ScannedChannel) -> Urgency | None:
        ranking = Ranking(self.settings, self.slack.identity(), self.now, self.reread_before)
        return ranking.urgency(thread, channel.mark.threads.get(thread.name), channel.since)

    def _has_news(self, thread: ListedThread, channel: _ScannedChannel) -> bool:
        urgency = self._urgency(thread, channel)
        return urgency is not None and urgency.need <= Need.NEWS

    def _due(self) -> Iterator[tuple[Urgency, ListedThread, _ScannedChannel]]:
        for channel in (each for each in self._channels if self._failures[each.id] < _MOST_FAILURES):
            for thread in channel.threads.values():
                if thread.root_ts not in channel.visited and (urgency := self._urgency(thread, channel)):
                    yield urgency, thread, channel

    def _visit(self, thread: ListedThread, channel: _ScannedChannel) -> None:
        if self._failures[channel.id] >= _MOST_FAILURES:
            return
        channel.visited.add(thread.root_ts)
        with self.guarding(channel.id):
            messages = thread.shown if thread.is_alone else self.slack.thread(channel.id, thread.root_ts)
            is_waiting = messages and self.taker.take(self.found(messages, channel.earliest, channel.since))
            state = thread.state(self.settings, is_waiting=bool(is_waiting))
            channel.mark.threads[thread.name] = Mark(self.now.timestamp(), state)
