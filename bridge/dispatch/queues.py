"""A queue is the triggers of one repository in one state. A failure in one blocks no other."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from threading import Event

from bridge.background import log_crash
from bridge.deliveries.outcomes import backoff, postponed
from bridge.dispatch.steps import Steps
from bridge.inbox.trigger import State, Trigger
from bridge.metrics import STEPS
from onrecord.core.errors import InputError, OnrecordError, RateLimited, ServiceError, Unavailable
from onrecord.core.logs import log, working_on

_MOST_REPLIES = 500


@dataclass
class TriggerQueue:
    state: State
    repository: str
    steps: Steps
    # Replies that do not address the app have a queue of their own, so that no request waits behind them.
    for_replies: bool = False
    # Set when something may have fallen due.
    wakeup: Event = field(default_factory=Event)
    # What its threads are working on, by row. The worker renews these leases.
    in_hand: dict[int | None, Trigger] = field(default_factory=dict)

    def has_due(self) -> bool:
        return self.steps.inbox.has_due(self.state, self.repository)

    def seconds_paused(self) -> float:
        paused = self.steps.inbox.limits.seconds_until_free(self._pause_name, most=1)
        if self.state == State.WAITING:
            return max(paused, self.steps.deliverer.seconds_until_allowed(self.repository))
        return paused

    def advance(self) -> bool:
        """Take one step, if one is due."""
        if not (leased := self._lease()):
            return False
        with self._holding(leased), working_on(leased[0].key):
            settled = self._attempt(leased)
            self.steps.inbox.settle(settled)
        for trigger in settled:
            self._report(trigger)
            if trigger.state in (State.DONE, State.FAILED):
                self.steps.notifier.clear_status(trigger)
        return True

    def _lease(self) -> list[Trigger]:
        inbox, seconds = self.steps.inbox, self.steps.settings.lease_seconds
        most = self.steps.delivery.batch_size if self.state == State.WAITING else 1
        lease = partial(inbox.lease, self.state, self.repository, most=most, seconds=seconds)
        if self.for_replies:
            first = lease(thread_reply=True)
            return first and first + inbox.lease_with(first[0], most=_MOST_REPLIES, seconds=seconds)
        if self.state not in (State.NEW, State.WAITING):
            return lease()
        if self.state == State.NEW:
            return lease(thread_reply=False)
        deliverer = self.steps.deliverer
        if requests := lease(thread_reply=False, from_slack=True):
            return requests
        if deliverer.has_room_for_jobs(self.repository) and (job := lease(from_slack=False, most=1)):
            return job
        return lease(thread_reply=True) if deliverer.has_room_for_replies(self.repository) else []

    @contextmanager
    def _holding(self, leased: list[Trigger]) -> Iterator[None]:
        self.in_hand.update({trigger.id: trigger for trigger in leased})
        try:
            yield
        finally:
            for trigger in leased:
                if self.in_hand.get(trigger.id) is trigger:  # Armed again, it may be another thread's by now.
                    del self.in_hand[trigger.id]

    def _attempt(self, leased: list[Trigger]) -> list[Trigger]:
        try:
            return self.steps.take(self.state, leased)
        except RateLimited as limit:
            return self._postpone(leased, limit.code, str(limit), limit.retry_after)
        except Unavailable as error:
            return self._postpone(leased, error.code, str(error).removesuffix(" Run this again."))
        except ServiceError as error:
            return [self.steps.after_lasting_error(trigger, error) for trigger in leased]
        except OnrecordError as error:
            code = "bad-settings" if isinstance(error, InputError) else "store-unavailable"
            return self._postpone(leased, code, str(error))
        except Exception as error:
            log_crash(error)
            return self._postpone(
                leased, "internal-error", f"{type(error).__name__}. The log has the traceback."
            )

    def _postpone(self, leased: list[Trigger], code: str, detail: str, at_least: float = 0) -> list[Trigger]:
        settings = self.steps.settings
        # The whole queue pauses too, or a long one would hammer a service that is down.
        self.steps.inbox.limits.hold(self._pause_name, max(at_least, backoff(0, settings)))
        pause = max(at_least, backoff(leased[0].setbacks, settings))
        return [postponed(trigger, code, detail, pause) for trigger in leased]

    def _report(self, trigger: Trigger) -> None:
        if trigger.state == self.state and trigger.code in (None, "paced"):
            return
        STEPS.labels(trigger.state, trigger.code or "").inc()
        facts = {name: getattr(trigger, name) for name in ("key", "repository", "run_id", "code", "detail")}
        say = log.error if trigger.state == State.FAILED else log.warning if trigger.setbacks else log.info
        message = "postponed" if trigger.setbacks else str(trigger.state)
        say(message, extra={name: value for name, value in facts.items() if value})

    @property
    def _pause_name(self) -> str:
        return f"pause:{'replies' if self.for_replies else self.state}:{self.repository}"
