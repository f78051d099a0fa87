"""What the deliveries to GitHub Actions share: finding a trigger's run, and reading how it ended."""

import time
from datetime import UTC, datetime
from itertools import islice

from bridge.deliveries.base import Delivery, Run
from bridge.inbox.trigger import RAN_IN, Trigger
from bridge.thread_cache import ThreadCache
from bridge.triggers import KINDS
from onrecord.core.errors import tolerating
from onrecord.github.reader import GitHubReader
from onrecord.github.run_endings import ending_of, has_only_the_model_left
from onrecord.github.workflows import ListedRun, all_runs, cancel_run, read_run, run_name
from onrecord.hub import postback_inputs, runs_in
from onrecord.network.retry import RetryPolicy
from onrecord.network.service_time import time_at
from onrecord.records.github import api_time
from onrecord.services import Services
from onrecord.settings import Settings

# A run can be older than the answer to its dispatch. More would let an old run of the key pass for a new one.
_MARGIN_SECONDS = 30
_MOST_RUNS_SEARCHED = 500


class OnActions(Delivery):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._services = ThreadCache(lambda: Services(settings, RetryPolicy()))

    def github(self, trigger: Trigger) -> GitHubReader:
        """Where its run starts, which need not be where that run writes."""
        services = self._services()
        return services.github(runs_in(trigger.repository, services))

    def inputs(self, trigger: Trigger) -> dict[str, str]:
        """Names an issue as its concurrency group does, so that its runs cannot overlap."""
        inputs = KINDS[trigger.kind].inputs(trigger)
        repository, _, number = inputs.get("issue", "").rpartition("#")
        if repository:
            inputs["issue"] = postback_inputs(repository, int(number), self._services()).issue
        return inputs

    def just_sent(self, github: GitHubReader, run_id: int | None = None, **clues: str) -> Run:
        """Runs are listed by GitHub's clock, which ours need not agree with."""
        sent_at = f"{time_at(self.settings.github_api_url):.0f}"
        return Run(id=run_id, clues={"sent_at": sent_at, RAN_IN: github.full_name, **clues})

    def follow(self, trigger: Trigger) -> Run:
        github = self.github(trigger)
        run = _by_id(github, trigger.run_id) if trigger.run_id else _by_name(github, trigger)
        if run is None:
            return Run("unstarted", trigger.run_id)
        # A run is `queued` again while the model's job waits for a runner.
        is_late = time.time() - (trigger.delivered_at or 0) >= self.settings.run_start_seconds / 2
        if run["status"] == "queued" and is_late and has_only_the_model_left(github, run):
            return Run("succeeded", run["id"])
        return run_from(github, run, may_leave_more=KINDS[trigger.kind].may_leave_more)

    def cancel(self, trigger: Trigger) -> None:
        run_id = trigger.run_id or (self.follow(trigger).id if trigger.delivered_at else None)
        if run_id:
            cancel_run(self.github(trigger), run_id)


def _by_id(github: GitHubReader, run_id: int) -> ListedRun | None:
    with tolerating(404):
        return read_run(github, run_id)
    return None


def _by_name(github: GitHubReader, trigger: Trigger) -> ListedRun | None:
    sent_at = float(trigger.payload.get("sent_at") or trigger.delivered_at or 0)
    since = datetime.fromtimestamp(sent_at - _MARGIN_SECONDS, UTC)
    newest_first = all_runs(github, created=f">={api_time(since)}")
    for run in islice(newest_first, _MOST_RUNS_SEARCHED):
        if run["display_title"] == run_name(trigger.key):
            return None if run["id"] <= (trigger.earlier_run_id or 0) else run
    return None


def run_from(github: GitHubReader, run: ListedRun, *, may_leave_more: bool = False) -> Run:
    if run["status"] != "completed":
        # `waiting` is for a reviewer, and `pending` for the run before it in its thread, which may be a long
        # task. Another delivery would hasten neither.
        is_going = run["status"] in ("in_progress", "waiting", "pending")
        return Run("going" if is_going else "unstarted", run["id"])
    ending = ending_of(github, run, may_leave_more=may_leave_more)
    return Run(ending.result, run["id"], ending.retry_after)
