"""Reads the active threads of many channels, within a budget, from where the last run stopped."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from datetime import datetime
from itertools import tee
from typing import NamedTuple

from actions.shared.channels import Reportable
from actions.shared.scan_positions import ScanPosition, ScanPositions, name_of
from onrecord.core.errors import ServiceError
from onrecord.core.logs import log
from onrecord.github.reader import CLOCK_SKEW
from onrecord.language.render import conversation
from onrecord.records.slack import Message, time_of, ts_order
from onrecord.scanning.budget import Budget
from onrecord.slack.activity import OLDER_ROOTS, Thread
from onrecord.slack.source import SlackSource

# With more in one run, the trouble is the channel's.
_MOST_BAD_THREADS = 3


class Active(NamedTuple):
    # Whole and oldest first, without the app's own messages and deleted ones.
    thread: Thread
    # What it said before this is only context.
    since: datetime


# None for a step that found nothing, so that the budget is asked between any two calls.
Steps = Iterator[Active | None]


class ThreadScan:
    """The channels take turns, so one that is busy or unreadable blocks no other.

    Each thread comes once. What is older than `since` is read only where `positions` says that it never was.
    """

    def __init__(
        self,
        slack: SlackSource,
        channels: Reportable,
        positions: ScanPositions,
        since: datetime,
        now: datetime,
        budget: Budget,
    ) -> None:
        self._budget, self._until = budget, now.replace(microsecond=0) - CLOCK_SKEW
        self._channels: dict[str, _Channel] = {}
        for channel_id in (*channels.channel_ids, *channels.errors):
            position = positions.behind.get(name_of(channel_id)) or ScanPosition(
                since=positions.until or since
            )
            channel = _Channel(slack, channel_id, position.model_copy(deep=True), since, self._until)
            channel.error = channels.errors.get(channel_id)
            channel.is_given_up = channel_id in channels.errors
            self._channels[channel_id] = channel
        self.was_cut_short = False

    def named(self, roots: Mapping[str, Iterable[str]]) -> Iterator[Active]:
        """Reads these threads, by channel, even if they have no new messages."""
        return self._in_turn({each: each.named(roots.get(each.id, ())) for each in self._channels.values()})

    def news(self) -> Iterator[Active]:
        """The threads that no run has read yet."""
        return self._in_turn({each: each.news() for each in self._channels.values()})

    def the_rest(self) -> Iterator[Active]:
        """The threads that an earlier run has read too. No position is saved for these."""
        return self._in_turn({each: each.the_rest() for each in self._channels.values()})

    def try_again(self, active: Active) -> None:
        """Leaves the thread for the next run, since its write failed."""
        first = active.thread[0]
        self._channels[first.channel_id].position.again[first.root_ts] = active.since

    def has_missed(self, channel_id: str, root_ts: str) -> bool:
        channel = self._channels.get(channel_id)
        return channel is not None and root_ts not in channel.read

    @property
    def errors(self) -> dict[str, ServiceError]:
        return {each.id: each.error for each in self._channels.values() if each.error}

    @property
    def unfinished(self) -> list[str]:
        """The channels with new messages that only need another run."""
        channels = self._channels.values()
        return [each.id for each in channels if not each.is_given_up and each.position.since < self._until]

    def positions(self) -> ScanPositions:
        """Save these only after every thread so far has been handled."""
        level = ScanPosition(since=self._until)
        behind = {
            name_of(each.id): each.position for each in self._channels.values() if each.position != level
        }
        return ScanPositions(until=self._until, behind=behind).model_copy(deep=True)

    def _in_turn(self, steps: Mapping["_Channel", Steps]) -> Iterator[Active]:
        # Whichever has waited longest goes first, for a budget that does not go round.
        turns = deque(sorted(steps, key=lambda each: each.position.then or each.position.since))
        while turns:
            channel = turns.popleft()
            if channel.is_given_up:
                continue
            if self._budget.is_spent:
                self.was_cut_short = True
                return
            try:
                active = next(steps[channel])
            except StopIteration:
                continue
            except ServiceError as error:
                channel.error, channel.is_given_up = error, True
                continue
            turns.append(channel)
            if active:
                yield active


class _Channel:
    def __init__(
        self, slack: SlackSource, id: str, position: ScanPosition, since: datetime, until: datetime
    ) -> None:
        self.id, self.position = id, position
        self.read: set[str] = set()
        self.error: ServiceError | None = None
        self.is_given_up = False
        self._slack, self._since, self._until = slack, min(since, position.since), until
        self._failed_before, self._failed = set(position.again), set[str]()
        # Each copy starts at the top, and no page is fetched twice.
        [self._listing] = tee(self._list(), 1)

    def named(self, roots: Iterable[str]) -> Steps:
        return (self._read(root_ts, even_if_quiet=True) for root_ts in roots)

    def news(self) -> Steps:
        if self.position.before:
            yield from self._go_on()
        yield from self._go_on()
        yield from self.named(sorted(self._failed_before))
        log.info("read a channel", extra={"channel_id": self.id, "threads": len(self.read)})

    def the_rest(self) -> Steps:
        return (self._read(shown.root_ts, shown) if shown else None for shown in copy(self._listing))

    def _go_on(self) -> Steps:
        position = self.position
        stopped_at, oldest = position.before, position.since - OLDER_ROOTS
        for shown in copy(self._listing):
            if shown is None or (stopped_at and ts_order(shown.ts) >= ts_order(stopped_at)):
                yield None
                continue
            if time_of(shown.ts) < oldest:
                break
            active = self._read(shown.root_ts, shown) if _last_word(shown) >= position.since else None
            position.before, position.then = shown.ts, position.then or self._until
            yield active
        position.since, position.before, position.then = position.then or self._until, None, None

    def _list(self) -> Iterator[Message | None]:
        for shown in self._slack.history(self.id, self._since - OLDER_ROOTS):
            yield shown if _last_word(shown) >= self._since else None

    def _read(
        self, root_ts: str, shown: Message | None = None, *, even_if_quiet: bool = False
    ) -> Active | None:
        if root_ts in self.read or root_ts in self._failed:
            return None
        since = min(self._since, self.position.again.get(root_ts, self._since))
        try:
            is_alone = shown and shown.ts == root_ts and not shown.reply_count
            whole = [shown] if shown and is_alone else self._slack.thread(self.id, root_ts)
        except ServiceError as error:
            self._failed.add(root_ts)
            self.error, self.position.again[root_ts] = error, since
            self.is_given_up = len(self._failed - self._failed_before) > _MOST_BAD_THREADS
            return None
        self.read.add(root_ts)
        self.position.again.pop(root_ts, None)
        thread = conversation(whole, self._slack)
        return (
            Active(thread, since) if thread and (even_if_quiet or time_of(thread[-1].ts) >= since) else None
        )


def _last_word(shown: Message) -> datetime:
    return time_of(shown.latest_reply or shown.ts)
