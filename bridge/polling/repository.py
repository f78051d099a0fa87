"""Polls one repository once, and stores a trigger for each job that its changes call for."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from pydantic import BaseModel, ValidationError

from bridge.inbox import Inbox
from bridge.inbox.trigger import Trigger
from bridge.triggers import jobs
from onrecord.github.feeds import COMMENTS, ENDED_RUNS, EVENTS, OPENED, Feed, Position
from onrecord.github.workflows import list_workflows
from onrecord.hub import runs_in
from onrecord.hub.issue_jobs import issue_job
from onrecord.network.service_time import time_at
from onrecord.records.github import Comment, Issue, IssueEvent, Moment
from onrecord.reminders.triggers import REMINDERS
from onrecord.scanning.changes import JobName, cards_showing, jobs_for_comment, jobs_for_event
from onrecord.services import Services

_KINDS = {kind.name: kind for kind in (jobs.PostbacksJob, jobs.ForgetJob, jobs.DraftsJob)}


class _Positions(BaseModel):
    began_at: Moment
    feeds: dict[str, Position] = {}


class RepositoryPoll:
    def __init__(self, repository: str, services: Services, inbox: Inbox) -> None:
        self._repository, self._services, self._inbox = repository, services, inbox
        self._settings, self._github = services.settings, services.github(repository)
        self._bookmark = f"poll:{repository.lower()}"
        self._is_the_hub = self._settings.is_hub(repository)
        self._unchanged = 0

    @property
    def counted_calls(self) -> int:
        """The calls that counted against GitHub's rate limit."""
        return self._services.github_calls - self._unchanged

    def has_its_own_install(self) -> bool:
        """If so, GitHub starts its workflows, and polling would start them twice."""
        return not self._is_the_hub and runs_in(self._repository, self._services) == self._repository

    def run(self) -> None:
        """The triggers are stored before the position, so a crash between the two only repeats a run."""
        before = self._positions()
        after, found = before.model_copy(deep=True), list[Trigger]()
        try:
            for feed, triggers_for in self._feeds():
                position = before.feeds.get(feed.path) or Position(until=before.began_at)
                new, moved = feed.read(self._github, position, self._now())
                self._unchanged += moved is position
                found += list(triggers_for(new)) if new else []
                after.feeds[feed.path] = moved
        finally:
            if found:
                self._inbox.add(*{each.key: each for each in found}.values())
            if after != before:
                self._inbox.bookmarks.write(self._bookmark, after.model_dump_json())

    def _positions(self) -> _Positions:
        with suppress(ValidationError):
            return _Positions.model_validate_json(self._inbox.bookmarks.read(self._bookmark) or "")
        first = _Positions(began_at=self._now())
        self._inbox.bookmarks.write(self._bookmark, first.model_dump_json())  # In case GitHub is down now.
        return first

    def _feeds(self) -> Iterator[tuple[Feed, Callable[[list[Any]], Iterable[Trigger]]]]:
        settings = self._settings
        if settings.delivery == "local" or not self._is_the_hub:
            yield EVENTS, self._for_events
            yield COMMENTS, self._for_comments
        if not settings.slack_postback_enabled:
            return
        yield OPENED, self._for_pulls
        if settings.delivery == "local" and self._is_the_hub and settings.slack_artifact_channel_map:
            yield ENDED_RUNS, self._for_runs

    def _for_events(self, events: list[Any]) -> Iterator[Trigger]:
        for raw in (raw for raw in events if raw.get("issue")):
            event, issue = IssueEvent.model_validate(raw), Issue.model_validate(raw["issue"])
            yield from self._triggers(
                jobs_for_event(event, issue, self._github, self._settings), issue.number
            )
            yield from self._for_pulls([raw["issue"]])

    def _for_pulls(self, pulls: list[Any]) -> Iterator[Trigger]:
        for pull in map(Issue.model_validate, pulls):
            for number in cards_showing(pull, self._github, self._settings):
                yield from self._triggers({"postbacks"}, number)

    def _for_comments(self, comments: list[Any]) -> Iterator[Trigger]:
        for comment in map(Comment.model_validate, comments):
            wanted = jobs_for_comment(comment, self._github, self._settings)
            yield from self._triggers(wanted, comment.issue_number)

    def _for_runs(self, runs: list[Any]) -> Iterator[Trigger]:
        channels = self._settings.slack_artifact_channel_map
        mapped = {each.id for each in list_workflows(self._github) if channels.get(each.name)}
        for run in (run for run in runs if run["workflow_id"] in mapped):
            key, inputs = f"slack-report-back:{run['id']}", {"run-id": str(run["id"])}
            yield jobs.ReportBackJob.trigger(key, self._repository, time.time(), **inputs)

    def _triggers(self, wanted: set[JobName], number: int) -> Iterator[Trigger]:
        if not wanted or self.has_its_own_install():
            return
        for job in wanted:
            if job == "reminders":
                yield jobs.RemindersJob.trigger(REMINDERS, self._repository, time.time())
            else:
                run = issue_job(job, self._repository, number, self._services)
                yield _KINDS[run.job].trigger(run.key, self._repository, time.time(), issue=run.issue)

    def _now(self) -> datetime:
        return datetime.fromtimestamp(time_at(self._settings.github_api_url), UTC)
