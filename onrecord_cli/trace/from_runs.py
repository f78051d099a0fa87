"""Finds the Actions runs for the message, by the key in their names, and reads their logs."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import islice
from typing import Annotated, Any, Literal

from pydantic import BaseModel, StringConstraints, ValidationError

from onrecord.core.errors import OnrecordError, tolerating
from onrecord.github.downloads import download_log
from onrecord.github.failures import remedies
from onrecord.github.reader import CLOCK_SKEW, GitHubReader
from onrecord.github.run_endings import NEVER_RAN
from onrecord.github.workflows import jobs_of, run_name, runs_of
from onrecord.hub import runs_in
from onrecord.records.github import api_time
from onrecord.records.slack import time_of
from onrecord.services import Services
from onrecord.settings import Settings
from onrecord_cli.trace.request import TracedRequest, TraceOutcome, TraceStep
from onrecord_cli.trace.story import Story

_MOST_RUNS = 500
_NEEDS_NO_REASON = (TraceOutcome.FILED, TraceOutcome.HELD, TraceOutcome.ANSWERED, TraceOutcome.NEEDS_AN_ISSUE)
_MOST_BYTES = 8 * 2**20
_EXPIRED = "GitHub no longer keeps it."


def read(story: Story, services: Services) -> None:
    hosts = dict.fromkeys(runs_in(each, services) for each in story.repositories(services.settings))
    for github in map(services.github, hosts):
        github.repository()  # Otherwise an unreadable repository would look like one with no workflows.
        runs = sorted(_runs_since(story, github, services.settings), key=lambda run: run["id"])
        for request in story.candidates.values():
            names = set(map(run_name, request.keys))
            if own := [run for run in runs if run["display_title"] in names]:
                request.steps += (_step(run, is_last=run is own[-1]) for run in own)
                with story.looking_at("logs"):
                    request.steps += _reasons(own[-1], request, github, services.settings)


def _runs_since(story: Story, github: GitHubReader, settings: Settings) -> Iterator[Any]:
    created = f">={api_time(time_of(story.address.ts) - CLOCK_SKEW)}"
    for workflow in _workflows(story.address.channel_id, settings):
        with tolerating(404):  # A team may do without it.
            runs = list(islice(runs_of(github, workflow, created=created), _MOST_RUNS))
            if len(runs) == _MOST_RUNS:
                story.gaps.append(("runs", f"Only the newest {_MOST_RUNS} runs of {workflow} were read."))
            yield from runs


def _workflows(channel_id: str, settings: Settings) -> list[str]:
    reminders = [settings.reminder_workflow] if settings.reminders else []
    replies = (
        [settings.postback_workflow] if settings.syncs(channel_id) or settings.posts_in(channel_id) else []
    )
    return [settings.reaction_workflow, settings.mention_workflow, *reminders, *replies]


def _step(run: Any, *, is_last: bool) -> TraceStep:
    code = None
    if run["status"] != "completed":
        detail, outcome = f"Its status is {run['status']}.", TraceOutcome.UNDER_WAY
    else:
        has_failed = is_last and run["conclusion"] not in ("success", "cancelled")
        detail = f"Its conclusion is {run['conclusion']}."
        outcome = TraceOutcome.FAILED if has_failed else TraceOutcome.DELIVERED
        if is_last and run["conclusion"] in NEVER_RAN:
            code, detail = NEVER_RAN[run["conclusion"]]
    started = datetime.fromisoformat(run["created_at"])
    return TraceStep("run", "runs", detail, outcome, code, at=started, url=run["html_url"])


class _Reported(BaseModel):
    """The line that a job logs for an outcome. It holds no Slack text."""

    status: Literal["skipped", "refused", "failed"]
    code: Annotated[str, StringConstraints(pattern=r"^[\w-]+$")]
    # No control character reaches the terminal.
    detail: Annotated[str, StringConstraints(pattern=r"^\P{Cc}*$")] = ""
    # A failure of the whole job has none.
    key: str | None = None

    def as_step(self) -> TraceStep:
        if self.status == "skipped":
            return TraceStep("skipped", "logs", self.detail, TraceOutcome.SKIPPED, self.code)
        return TraceStep("failed", "logs", self.detail, TraceOutcome.FAILED, self.code)


def _reasons(run: Any, request: TracedRequest, github: GitHubReader, settings: Settings) -> list[TraceStep]:
    """Why a job skipped the request or failed. Only its log can tell: its settings may differ from ours."""
    went_well = run["conclusion"] == "success" and request.outcome in _NEEDS_NO_REASON
    if run["status"] != "completed" or went_well:
        return []
    jobs = jobs_of(github, run["id"])
    logs = (_log_of(job["id"], github, settings) for job in jobs if job["conclusion"] != "skipped")
    reported = (line for log in logs for line in _reported_in(log))
    steps = dict.fromkeys(each.as_step() for each in reported if not each.key or request.covers(each.key))
    # After a failure, the skips are only what followed from it.
    return [step for step in steps if step.stage == "failed"] or list(steps)


def _log_of(job_id: int, github: GitHubReader, settings: Settings) -> bytes:
    with remedies({404: _EXPIRED, 410: _EXPIRED}):
        log = download_log(job_id, github, settings, _MOST_BYTES)
    if log is None:
        raise OnrecordError("A job's log is over 8 MiB. Read it on the run's page.")
    return log


def _reported_in(log: bytes) -> Iterator[_Reported]:
    for line in log.splitlines():
        with suppress(ValidationError):
            yield _Reported.model_validate_json(line.partition(b" ")[2])  # The runner puts the time first.
