"""Which workflows are failing, flaky, stuck or switched off."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from actions.reports.findings import Figure, Findings, Reading
from actions.reports.phrases import listing, sentence, so_many
from actions.reports.visible_activity import Covered
from actions.shared.phrases import count, day_name
from onrecord.github.activity import RUNS_READ
from onrecord.records.github import Workflow, WorkflowRun
from safe_outputs.templates.base import Link
from safe_outputs.templates.reports import Line

DAYS = "monday"
_TROUBLES = ("failing", "switched off", "stuck", "flaky")


@dataclass(frozen=True)
class _Health:
    state: str
    line: Line
    passed: int
    failed: int


def find(reading: Reading) -> Findings:
    healths = reading.activity.from_each(lambda each: _healths(each, reading))
    troubled = {state: [each.line for each in healths if each.state == state] for state in _TROUBLES}
    passed, failed = sum(each.passed for each in healths), sum(each.failed for each in healths)
    summary = listing(
        f"{so_many(len(lines), 'is', 'are')} {state}" for state, lines in troubled.items() if lines
    )
    rate = (
        {"passed": Figure("Runs that passed", f"{100 * passed // (passed + failed)}%")}
        if passed + failed
        else {}
    )
    return Findings(
        headline=f"Of {count(len(healths), 'workflow')}, {summary or 'none needs attention'}."
        if healths
        else "There are no workflows.",
        attention=[line for lines in troubled.values() for line in lines],
        news=sentence(
            f"{count(passed, 'run')} passed, and {failed or 'none'} failed" if rate else "nothing ran"
        ),
        sections={
            "Healthy": [each.line for each in healths if each.state == "healthy"],
            "Did not run": [each.line for each in healths if each.state == "idle"],
        },
        figures=rate | {"failing": Figure("Failing workflows", len(troubled["failing"]))},
        terms="Failing means that the latest run failed. Flaky means that it passed, but at least two "
        f"runs, and a fifth of all, failed. Each workflow's newest {RUNS_READ} runs on the default branch "
        "are counted.",
    )


def _healths(repository: Covered, reading: Reading) -> list[_Health]:
    in_use = (
        each for each in repository.activity.workflows() if each.state in ("active", "disabled_inactivity")
    )
    return [
        _health(each, repository, reading) for each in sorted(in_use, key=lambda each: each.name.casefold())
    ]


def _health(workflow: Workflow, repository: Covered, reading: Reading) -> _Health:
    # A fork's branch can have the default branch's name.
    runs = [run for run in repository.activity.runs(workflow) if run.event != "pull_request"]
    decided = [run for run in runs if run.has_failed or run.conclusion == "success"]
    recent = [run for run in decided if reading.is_recent(run.created_at)]
    failures = [run for run in recent if run.has_failed]
    tally = (
        f"{len(failures)} of {count(len(recent), 'run')} failed"
        if failures
        else f"{count(len(recent), 'run')} passed"
    )
    if trouble := _trouble(workflow, runs, decided, reading):
        state, note, run = trouble
    elif len(failures) >= max(2, len(recent) / 5):
        state, note, run = "flaky", f"flaky, {tally}", failures[0]
    else:
        state, note, run = ("healthy", tally, None) if recent else ("idle", "", None)
    file = workflow.path.rpartition("/")[2]
    page = f"/runs/{run.id}" if run else f"/workflows/{file}" if file else ""
    home = f"{reading.settings.github_server_url}/{repository.name}"
    line = Line(link=Link(workflow.name, f"{home}/actions{page}"), note=note)
    return _Health(state, line, len(recent) - len(failures), len(failures))


def _trouble(
    workflow: Workflow, runs: Sequence[WorkflowRun], decided: Sequence[WorkflowRun], reading: Reading
) -> tuple[str, str, WorkflowRun | None] | None:
    """The state, its note and the run to look at."""
    if workflow.state == "disabled_inactivity":
        return "switched off", "GitHub switched its schedule off, as the repository was idle", None
    if streak := list(takewhile(lambda run: run.has_failed, decided)):
        began = day_name(streak[-1].created_at.astimezone(reading.period.zone))
        in_a_row = f", {len(streak)} runs in a row" if len(streak) > 1 else ""
        return "failing", f"failing since {began}{in_a_row}", streak[0]
    for run in reversed(runs):
        if run.status != "completed" and (days := reading.days_since(run.created_at)):
            return "stuck", f"stuck, a run has not finished after {count(days, 'day')}", run
    return None
