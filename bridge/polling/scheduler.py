"""Stores a trigger for each scheduled job when it is due, since GitHub's own schedules run hours late."""

import threading
import time
from datetime import UTC, datetime, timedelta

from bridge.background import repeat
from bridge.inbox import Inbox
from bridge.inbox.trigger import UNFINISHED, Trigger
from bridge.polling.nudges import Nudges
from bridge.polling.schedules import Schedule, schedules_of
from bridge.triggers import jobs
from onrecord.core.errors import OnrecordError, RateLimited, Unavailable
from onrecord.core.logs import log
from onrecord.keys.triggers import scheduled_key
from onrecord.network.retry import RetryPolicy
from onrecord.services import Services
from onrecord.settings import Settings

_LONGEST_TICK_SECONDS = 30
# How long a repository's schedules are cached. Most have none, so those are read less often.
_KEPT, _KEPT_IF_NONE, _AFTER_AN_OUTAGE = timedelta(hours=1), timedelta(days=1), timedelta(minutes=5)
# The job that each waits for when both are due: reports quote the reconciler, and the watch checks reports.
_FOLLOWS = {jobs.ReportsJob.name: jobs.ReconcileJob.name, jobs.ReportWatchJob.name: jobs.ReportsJob.name}
_LONGEST_WAIT_SECONDS = 2 * 3600


class Scheduler:
    def __init__(self, settings: Settings, inbox: Inbox) -> None:
        self._settings, self._inbox = settings, inbox
        self._installed_at = inbox.installed_at()
        self._stopping = threading.Event()
        self._nudges = Nudges(settings, inbox)
        self._known: dict[str, tuple[datetime, list[Schedule]]] = {}
        self._stored: dict[tuple[str, str], datetime] = {}

    def start(self) -> None:
        if self._settings.has_github_credentials:
            repeat(self._wait_and_tick, until=self._stopping, pause_after_error=0)

    def stop(self) -> None:
        self._stopping.set()

    def tick(self, now: datetime) -> None:
        """Queues each job that is due, once, however many of its times were missed.

        A trigger is stamped with its due time, so the inbox drops a repeat from a replica or a restart.
        """
        for repository in self._settings.repositories:
            waiting: set[str] = set()
            for schedule in self._schedules(repository, now):
                job, due = schedule.kind.name, schedule.last_due(now)
                if due is None or due <= self._stored.get((repository, job), self._installed_at):
                    continue
                trigger = schedule.kind.trigger(scheduled_key(job), repository, due.timestamp())
                if _FOLLOWS.get(job) in waiting or self._has_to_wait(trigger):
                    waiting.add(job)
                else:
                    self._inbox.add(trigger)
                    self._stored[repository, job] = due
        self._nudges.tick(now)

    def _wait_and_tick(self) -> None:
        if not self._stopping.wait(min(self._settings.repository_poll_seconds, _LONGEST_TICK_SECONDS)):
            self.tick(datetime.now(UTC))

    def _schedules(self, repository: str, now: datetime) -> list[Schedule]:
        until, schedules = self._known.get(repository, (now, []))
        if now >= until:
            try:
                schedules = schedules_of(repository, Services(self._settings, RetryPolicy()))
                kept = _KEPT if schedules or self._settings.is_hub(repository) else _KEPT_IF_NONE
            except OnrecordError as error:
                log.warning(
                    "schedules cannot be read", extra={"repository": repository, "detail": str(error)}
                )
                kept = _AFTER_AN_OUTAGE if isinstance(error, RateLimited | Unavailable) else _KEPT
            self._known[repository] = now + kept, schedules
        return schedules

    def _has_to_wait(self, trigger: Trigger) -> bool:
        earlier = _FOLLOWS.get(trigger.kind)
        return earlier is not None and any(
            each.state in UNFINISHED and each.received_at > time.time() - _LONGEST_WAIT_SECONDS
            for each in self._inbox.asked_by(trigger.user_id, earlier, most=1)
        )
