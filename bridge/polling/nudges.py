"""Queues a post-back run for each issue that is due a nudge. No event marks that, so this polls."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from bridge.inbox import Inbox
from bridge.triggers import jobs
from onrecord.core.errors import OnrecordError
from onrecord.core.logs import log
from onrecord.hub.issue_jobs import issue_job
from onrecord.network.retry import RetryPolicy
from onrecord.records.slack import Message
from onrecord.scanning.overdue import is_answered, overdue_in
from onrecord.services import Services
from onrecord.settings import Settings

_EVERY = timedelta(minutes=5)


class Nudges:
    def __init__(self, settings: Settings, inbox: Inbox) -> None:
        self._settings, self._inbox = settings, inbox
        self._looked_at: datetime | None = None
        # The addresses of the overdue issues that have been dealt with, by repository.
        self._seen: dict[str, set[str]] = {}

    def tick(self, now: datetime) -> None:
        settings = self._settings
        if self._looked_at and now < self._looked_at + _EVERY:
            return
        self._looked_at = now
        channel_ids = filter(settings.nudge_after, settings.slack_allowed_channel_ids)
        for repository in {name for each in channel_ids for name in settings.repositories_for(each)}:
            try:
                self._look(repository, now)
            except OnrecordError as error:
                log.warning(
                    "nudges cannot be looked for", extra={"repository": repository, "detail": str(error)}
                )

    def _look(self, repository: str, now: datetime) -> None:
        settings, services = self._settings, Services(self._settings, RetryPolicy())
        overdue = list(overdue_in(services.github(repository), now, settings))
        still_overdue = {issue.html_url for issue, _, _ in overdue}
        seen = self._seen[repository] = self._seen.get(repository, set()) & still_overdue
        for issue, thread, due in overdue:
            if issue.html_url in seen:
                continue
            messages: Sequence[Message] = ()
            with suppress(OnrecordError):  # The run reads the thread again, and reports any error.
                messages = services.slack.thread(thread.channel_id, thread.ts)
            if not (messages and is_answered(issue, messages, settings, services.slack)):
                run = issue_job("postbacks", repository, issue.number, services)
                # Stamped with its due time, so the inbox drops a repeat from a replica or a restart.
                self._inbox.add(
                    jobs.PostbacksJob.trigger(run.key, repository, due.timestamp(), issue=run.issue)
                )
            seen.add(issue.html_url)
