"""The threads that work through the inbox."""

import threading
import time
from collections.abc import Callable, Collection
from functools import partial
from typing import Self

from bridge.background import repeat
from bridge.deliveries import delivery_for
from bridge.deliveries.base import Delivery
from bridge.dispatch.queues import TriggerQueue
from bridge.dispatch.steps import Steps
from bridge.inbox import Inbox
from bridge.inbox.trigger import UNFINISHED, State
from bridge.slack_ui.notifier import Notifier, live_publisher
from bridge.thread_cache import ThreadCache
from onrecord.network.retry import RetryPolicy
from onrecord.services import Services
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource
from safe_outputs.publisher import Publisher

_PRUNE_EVERY_SECONDS = 3600


class Worker:
    def __init__(
        self,
        settings: Settings,
        inbox: Inbox,
        slack: Callable[[], SlackSource],
        delivery: Delivery,
        publisher: Callable[[], Publisher],
    ) -> None:
        self._inbox = inbox
        self._steps = Steps(settings, inbox, slack, delivery, Notifier(settings, inbox, publisher))
        self._queues = self._missing_queues(known=())
        self._threads: list[threading.Thread] = []
        self._stopping = threading.Event()
        self._stopped = threading.Event()

    @classmethod
    def live(cls, settings: Settings, inbox: Inbox) -> Self:
        return cls(
            settings, inbox, _slack(settings), delivery_for(settings), partial(live_publisher, settings)
        )

    def apply(self, settings: Settings) -> None:
        """Each next step has these settings. Those in progress go on, and keep their leases."""
        before = self._steps
        notifier = before.notifier.renewed(settings)
        self._steps = Steps(
            settings, self._inbox, _slack(settings), before.delivery.renewed(settings), notifier
        )
        for queue in self._queues:
            queue.steps = self._steps
        added = self._missing_queues(known={queue.repository for queue in self._queues})
        self._queues = self._queues + added
        self._start_threads(added)

    def drain(self) -> None:
        """Run all that is due on the caller's thread, instead of calling `start`."""
        busy = True
        while busy:
            busy = False
            for queue in self._queues:
                busy |= queue.has_due() and not queue.seconds_paused() and queue.advance()
                self._steps.notifier.best_effort.drain()

    def start(self) -> None:
        self._inbox.on_due = self._wake
        self._steps.delivery.start()
        self._start_threads(self._queues)
        self._repeat(self._prune, until=self._stopping)
        self._repeat(self._renew_leases, until=self._stopped)
        self._steps.notifier.best_effort.start()

    def stop(self) -> None:
        """Finish the steps in progress. The rest is stored, and waits for the next start."""
        deadline = time.monotonic() + self._settings.drain_seconds
        self._stopping.set()
        for queue in self._queues:
            queue.wakeup.set()
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))
        self._steps.notifier.best_effort.finish(max(0, deadline - time.monotonic()))
        self._steps.delivery.stop()
        self._stopped.set()

    @property
    def _settings(self) -> Settings:
        return self._steps.settings

    def _missing_queues(self, known: Collection[str]) -> list[TriggerQueue]:
        settings, steps = self._settings, self._steps
        # Stored triggers may name a repository that the settings no longer do.
        repositories = {
            *map(settings.repository_for, settings.slack_allowed_channel_ids),
            *settings.repositories,
            *self._inbox.repositories(),
        }.difference(known)
        return [
            *(TriggerQueue(state, name, steps) for state in UNFINISHED for name in repositories),
            *(TriggerQueue(State.NEW, name, steps, for_replies=True) for name in repositories),
        ]

    def _start_threads(self, queues: list[TriggerQueue]) -> None:
        for queue in queues:
            for _ in range(queue.steps.delivery.threads if queue.state == State.WAITING else 1):
                self._threads.append(self._repeat(partial(self._work, queue), until=self._stopping))

    def _wake(self, state: State, repository: str) -> None:
        for queue in self._queues:
            if (queue.state, queue.repository) == (state, repository):
                queue.wakeup.set()

    def _work(self, queue: TriggerQueue) -> None:
        self._inbox.yield_to_a_burst()
        queue.wakeup.clear()
        has_due = queue.has_due()
        if has_due and (paused := queue.seconds_paused()):
            self._stopping.wait(min(paused, self._settings.poll_seconds))
        elif not (has_due and queue.advance()) and not self._stopping.is_set():
            queue.wakeup.wait(self._settings.poll_seconds)

    def _renew_leases(self) -> None:
        if in_hand := [trigger for queue in self._queues for trigger in queue.in_hand.copy().values()]:
            self._inbox.renew(in_hand, self._settings.lease_seconds)
        self._stopped.wait(self._settings.lease_seconds / 4)

    def _prune(self) -> None:
        self._inbox.prune()
        self._stopping.wait(_PRUNE_EVERY_SECONDS)

    def _repeat(self, work: Callable[[], None], *, until: threading.Event) -> threading.Thread:
        return repeat(work, until=until, pause_after_error=self._settings.poll_seconds)


def _slack(settings: Settings) -> Callable[[], SlackSource]:
    return ThreadCache(lambda: Services(settings, RetryPolicy()).slack)
