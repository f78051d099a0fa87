"""Starts runs within the repository's rate limit, and follows them until they end."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bridge.deliveries.base import Delivery, Run
from bridge.deliveries.outcomes import after_run, backoff, delivered, overtaken, pause_asked_by
from bridge.inbox import Inbox
from bridge.inbox.trigger import AUTHOR_GROUP, FROM_AN_APP, Trigger
from onrecord.settings import Settings

_HOUR, _DAY = 3600, 86_400
# How many runs, in how many seconds, for one author in a channel that files every message.
_FOR_AN_APP, _FOR_A_PERSON = (3, 360), (10, 300)
_SAME_THREAD = ("repository", "kind", "channel_id", "thread_ts")


@dataclass(frozen=True)
class Deliverer:
    settings: Settings
    inbox: Inbox
    delivery: Delivery

    def seconds_until_allowed(self, repository: str) -> float:
        limits = self.inbox.limits
        paced = limits.seconds_until_free(_pace(repository), most=self.settings.dispatch_per_hour)
        return max(paced, limits.seconds_until_free(_pause(repository), most=1))

    def has_room_for_replies(self, repository: str) -> bool:
        return not self.inbox.limits.seconds_until_free(_pace(repository), most=self._most_for_replies)

    def has_room_for_jobs(self, repository: str) -> bool:
        """Polled and scheduled runs have their own limit, so that a bulk edit delays no request."""
        name, most = _pace(repository, from_slack=False), self.settings.dispatch_per_hour
        return not self.inbox.limits.seconds_until_free(name, most=most)

    def deliver(self, triggers: Sequence[Trigger]) -> list[Trigger]:
        """Each run takes a rate-limit slot. The triggers that get none stay as they are."""
        needless = [trigger for trigger in triggers if self.inbox.is_overtaken(trigger, *_same_work(trigger))]
        paced = {each.id: later for each in triggers if each not in needless and (later := self._paced(each))}
        needed = [trigger for trigger in triggers if trigger not in needless and trigger.id not in paced]
        slots = list(filter(None, map(self._take_slot, needed)))
        try:
            started = self._start(needed[: len(slots)], slots) if slots else []
        except Exception:
            for slot in slots:
                self.inbox.limits.give_back(slot)  # Otherwise an outage would use up the hour.
            raise
        return [*map(overtaken, needless), *paced.values(), *started, *needed[len(slots) :]]

    def follow(self, trigger: Trigger) -> Trigger:
        run = self.delivery.follow(trigger)
        if run.status == "cancelled" and trigger.is_from_slack and self._was_displaced(trigger):
            return overtaken(trigger)
        return self._after(trigger, run)

    def _after(self, trigger: Trigger, run: Run) -> Trigger:
        if run.status == "postponed":  # The repository's other jobs would meet the same.
            pause = max(pause_asked_by(run), backoff(0, self.settings))
            self.inbox.limits.hold(_pause(trigger.repository), pause)
        return after_run(trigger, run, self.settings)

    @property
    def _most_for_replies(self) -> int:
        """The second half of the hour's runs is kept for people's requests."""
        return (self.settings.dispatch_per_hour + 1) // 2

    def _paced(self, trigger: Trigger) -> Trigger | None:
        """Returns the trigger postponed, if its author is over the limit. Those that wait share one run."""
        if AUTHOR_GROUP not in trigger.payload:
            return None
        limits, name = self.inbox.limits, f"author:{trigger.channel_id}:{trigger.user_id}"
        most, seconds = _FOR_AN_APP if FROM_AN_APP in trigger.payload else _FOR_A_PERSON
        pause = limits.seconds_until_free(_pace(trigger.repository), most=self._most_for_replies)
        if pause and FROM_AN_APP not in trigger.payload:  # The runs that are left are for people.
            most, pause = 1, 0
        if not pause and limits.take(name, most=most, seconds=seconds):
            return None
        pause = max(pause, limits.seconds_until_free(name, most=most))
        # Each is due at the same moment, and the oldest goes first.
        due_at = math.ceil(time.time() + pause) + float(trigger.message_ts) % _DAY / _DAY
        return replace(trigger, code="paced", detail="Its author has just had several runs.", due_at=due_at)

    def _take_slot(self, trigger: Trigger) -> int | None:
        most = self._most_for_replies if trigger.reply_thread else self.settings.dispatch_per_hour
        return self.inbox.limits.take(
            _pace(trigger.repository, from_slack=trigger.is_from_slack), most=most, seconds=_HOUR
        )

    def _start(self, triggers: Sequence[Trigger], slots: Sequence[int]) -> list[Trigger]:
        now = time.time()
        sent = [delivered(trigger, now, self.inbox.latest_run(trigger.key)) for trigger in triggers]
        runs = self.delivery.deliver(triggers)
        for slot, run in zip(slots, runs, strict=True):
            if run.status in ("postponed", "no-access"):  # A local job, which cost GitHub nothing.
                self.inbox.limits.give_back(slot)
        return [self._after(trigger, run) for trigger, run in zip(sent, runs, strict=True)]

    def _was_displaced(self, trigger: Trigger) -> bool:
        """GitHub cancels a waiting run when another of its thread arrives, which does the work of both.

        But a message from before the installation is left to a run of its own.
        """
        if AUTHOR_GROUP in trigger.payload:  # The later run also files a cancelled run's message.
            others = self.inbox.alike(trigger, *_same_work(trigger))
            return any((each.delivered_at or 0) > (trigger.delivered_at or 0) for each in others)
        is_too_old = self.settings.predates_installation(trigger.message_ts)
        return not is_too_old and self.inbox.is_overtaken(trigger, *_SAME_THREAD)


def _same_work(trigger: Trigger) -> tuple[str, ...]:
    return ("kind", "channel_id", "user_id") if AUTHOR_GROUP in trigger.payload else ("key", "repository")


def _pace(repository: str, *, from_slack: bool = True) -> str:
    return f"{'delivery' if from_slack else 'jobs'}:{repository.lower()}"


def _pause(repository: str) -> str:
    return f"job-pause:{repository.lower()}"
