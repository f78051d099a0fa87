"""What the deliveries to GitHub Actions share: finding a trigger's run, and reading how it ended."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import islice
from typing import Any

from bridge.deliveries.base import Delivery, Run, Status
from bridge.expiring import Expiring
from bridge.trigger import Trigger
from onrecord.errors import RateLimited, ServiceError, Unavailable
from onrecord.github.failures import tolerating
from onrecord.github.reader import GitHubReader
from onrecord.patience import Patience
from onrecord.services import Services
from onrecord.settings import Settings

REFUSAL_STEP = "The gate refused an output"
# GitHub's clock may be behind ours. More slack would let an old run of the same key pass for a new one.
_CLOCK_SKEW_SECONDS = 30
_MOST_RUNS_SEARCHED = 500


class OnActions(Delivery):
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._services = Expiring(lambda: Services(settings, Patience()))

    def github(self, trigger: Trigger) -> GitHubReader:
        return self._services().github(trigger.repository)

    def follow(self, trigger: Trigger) -> Run:
        github = self.github(trigger)
        run = _by_id(github, trigger.run_id) if trigger.run_id else _by_name(github, trigger)
        return Run(_status(github, run), run["id"]) if run else Run("unstarted", trigger.run_id)


@contextmanager
def remedies(by_status: Mapping[int | None, str]) -> Iterator[None]:
    """Replace the general advice for these statuses with what applies to this call."""
    try:
        yield
    except (RateLimited, Unavailable):
        raise
    except ServiceError as error:
        if error.status not in by_status:
            raise
        cause = str(error).partition(". ")[0].rstrip(".")
        raise ServiceError(error.code, f"{cause}. {by_status[error.status]}", status=error.status) from None


def _by_id(github: GitHubReader, run_id: int) -> Any:
    with tolerating(404):
        return github.client.read(f"{github.path}/actions/runs/{run_id}")
    return None


def _by_name(github: GitHubReader, trigger: Trigger) -> Any:
    since = datetime.fromtimestamp((trigger.delivered_at or 0) - _CLOCK_SKEW_SECONDS, UTC)
    newest_first = github.client.read_pages(
        f"{github.path}/actions/runs", "workflow_runs", created=f">={since:%Y-%m-%dT%H:%M:%SZ}"
    )
    for run in islice(newest_first, _MOST_RUNS_SEARCHED):
        if run["display_title"] == f"onrecord {trigger.key}":
            return None if run["id"] == trigger.earlier_run_id else run
    return None


def _status(github: GitHubReader, run: Any) -> Status:
    if run["status"] != "completed":
        # `waiting` is for a reviewer's approval, which another delivery would not hasten.
        return "going" if run["status"] in ("in_progress", "waiting") else "unstarted"
    if run["conclusion"] == "success":
        return "succeeded"
    if run["conclusion"] == "cancelled":
        return "cancelled"
    jobs = github.client.read_pages(f"{github.path}/actions/runs/{run['id']}/jobs", "jobs")
    failed = (
        step["name"] for job in jobs for step in job.get("steps", ()) if step["conclusion"] == "failure"
    )
    return "refused" if REFUSAL_STEP in failed else "failed"
