"""Ends a run that GitHub's late schedule started, if the bridge has already run that job on time."""

from datetime import UTC, datetime
from itertools import islice

from actions.runtime.event import Event
from actions.runtime.session import LiveSession
from onrecord.core.cron import Cron
from onrecord.core.skips import Skip
from onrecord.github.workflows import read_run, run_name, runs_of
from onrecord.keys.triggers import scheduled_key

_ONE_PAGE = 100
_DONE = Skip(code="already-run", detail="The bridge started this job on time, and that run succeeded.")


def was_run_on_time(job: str, event: Event, session: LiveSession) -> bool:
    """For the jobs that scan Slack. The others look before they write, in a few calls."""
    line, run_id = event.payload.get("schedule"), session.settings.github_run_id
    if not (line and run_id and (due := Cron.parse(line).last_due(datetime.now(UTC)))):
        return False
    github = session.services.github()
    successes = runs_of(github, read_run(github, run_id)["workflow_id"], status="success")
    for run in islice(successes, _ONE_PAGE):
        if datetime.fromisoformat(run["created_at"]) >= due and run["display_title"] == run_name(
            scheduled_key(job)
        ):
            session.report.skip(_DONE)
            return True
    return False
