"""Compare what people promised with what the issues say, in one report a week."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from actions.reconcile.gather.from_slack import RememberingThreads
from actions.reconcile.gather.from_transcripts import transcripts_in
from actions.reconcile.gather.history import History, read_history, report_key, week_at
from actions.reconcile.gather.record import RepositoryRecord
from actions.reconcile.gather.trackers import project_dates
from actions.reconcile.gather.window import Window
from actions.reconcile.rules.report import propose_report
from actions.reconcile.rules.rows import Rows
from actions.reconcile.rules.week import Week
from actions.reconcile.run import ReconcilerRun, Sources
from actions.runtime.backstop import was_run_on_time
from actions.runtime.event import Event
from actions.runtime.session import LiveSession, Session
from actions.shared.repositories import going_on_without, read_each, saved_repositories
from onrecord.core.errors import ServiceError
from onrecord.core.locks import group_lock
from onrecord.core.skips import Skip
from onrecord.core.times import EVER
from onrecord.github.reader import GitHubReader
from onrecord.github.workflows import run_by_id, start_workflow
from onrecord.keys.triggers import output_key
from onrecord.scanning.budget import Budget, BudgetLimits
from onrecord.slack.source import SlackSource
from safe_outputs.batch import Batch
from safe_outputs.report import Outcome

if TYPE_CHECKING:
    from onrecord.fixture_files import FixtureData
    from onrecord.fixture_files.github import FixtureGitHub

# The workflow's timeout is 120 minutes. GitHub is read before the scan, and its look-ups have a limit.
LIMITS = BudgetLimits(slack_calls=2500, github_calls=1000, minutes=100)


@dataclass(frozen=True)
class _Due:
    """A repository whose report may be written."""

    name: str
    history: History
    window: Window
    # The report was deleted, and a person has asked for a new one.
    is_asked_again: bool


def run(event: Event, session: LiveSession) -> None:
    if not session.can_read_slack() or was_run_on_time("reconcile", event, session):
        return
    settings = session.settings
    if "transcripts_dir" in settings.model_fields_set and not settings.transcripts_dir.is_dir():
        detail = f"There is no folder {settings.transcripts_dir}. Check ONRECORD_TRANSCRIPTS_DIR."
        session.report.skip(Skip(code="transcript-not-read", detail=detail))
    now = datetime.now(ZoneInfo(settings.report_timezone))
    with group_lock(f"reconcile:{settings.repository}"):
        budget = session.paced_budget(LIMITS)
        found = read_each(session, lambda github: _read(github, now, event, session))
        records = {name.lower(): record for name, (_, record) in found.items()}
        slack = session.services.slack
        slack = RememberingThreads(slack) if len(records) > 1 else slack
        # Those with no channel of their own go first, and leave the rest of their shares to the others.
        homes = {settings.repository_for(each).lower() for each in settings.slack_allowed_channel_ids}
        waiting = sorted((due for due, _ in found.values() if due), key=lambda due: due.name.lower() in homes)
        unfinished = []
        for done, due in enumerate(waiting):
            with going_on_without(due.name, session):
                unfinished += _reconcile(due, records, slack, budget.share(len(waiting) - done), session)
        if unfinished:
            _go_on(session, got_far=all(unfinished) and budget.slack_calls >= LIMITS.slack_calls // 2)


def _read(
    github: GitHubReader, now: datetime, event: Event, session: Session
) -> tuple[_Due | None, RepositoryRecord]:
    """Even with no report due, its issues may track what another repository's channel has promised."""
    history = read_history(github, week_at(now))
    key, window = report_key(history.week), history.window(now, session.settings.reconcile_days)
    is_gone = output_key(key, "create_issue") in github.write_log() and history.current is None
    due = None if _is_taken(history, session) else _Due(github.full_name, history, window, is_gone)
    if due and is_gone and not event.is_by_hand(session.settings):
        detail = "This week's report was deleted or moved. Run the workflow by hand to get a new one."
        session.report.skip(Skip(key=key, code="deleted", detail=detail))
        due = None
    return due, RepositoryRecord.live(github, window)


def _reconcile(
    due: _Due,
    records: Mapping[str, RepositoryRecord],
    slack: SlackSource,
    budget: Budget,
    session: LiveSession,
) -> list[bool]:
    """Empty if all was read. Else it holds whether the report, with its place, was written."""
    settings = session.settings
    # They are this repository's files, and another may have more readers.
    transcripts = transcripts_in(settings.transcripts_dir) if due.name == settings.repository else ()
    sources = Sources(slack, due.name, records, transcripts, project_dates(session.services, due.name))
    reconciler = ReconcilerRun(sources, due.window, budget, session)
    if session.publisher.is_dry:  # It only gathers a model's questions.
        reconciler.read()
        return []
    report = partial(_report, due, session)
    has_its_place = report(reconciler.read(on_the_way=report))
    return [has_its_place] if reconciler.has_more_news else []


def _report(due: _Due, session: LiveSession, week: Week) -> bool:
    """Returns whether the report was written."""
    slack, github = session.services.slack, session.services.github(due.name)
    # Reading Slack takes minutes, in which someone may have ticked a box.
    github.forget()
    rows = Rows(session.settings, slack, github.repository(), week.window.now)
    start = len(session.report.outcomes)
    report = propose_report(week, read_history(github, due.history.week), rows)
    session.carry_out(
        [replace(report, ignores_the_log=due.is_asked_again) if isinstance(report, Batch) else report]
    )
    return any(each.status == "written" for each in session.report.outcomes[start:])


def _go_on(session: LiveSession, *, got_far: bool) -> None:
    """Starts another run, since the next scheduled one is a week away, but only if this one progressed."""
    detail, github = "There is more to read than one run can.", session.services.github()
    if got_far and (run_id := session.settings.github_run_id):
        try:
            start_workflow(github, str(run_by_id(github, int(run_id))[0].workflow_id), {})
        except ServiceError as error:
            detail += f" It could not start the next ({error.code}), which takes `actions: write`."
        else:
            session.report.skip(Skip(code="more-to-do", detail=f"{detail} It has started the next."))
            return
    session.report.add(Outcome("failed", code="more-to-do", detail=f"{detail} Run it again to go on."))


def dry_run(saved: "FixtureData", session: Session) -> None:
    repositories = saved_repositories(saved, session.settings)
    records = {name.lower(): RepositoryRecord.saved(github) for name, github in repositories.items()}
    for name, github in repositories.items():
        # The files' transcripts and dates are those of their own repository.
        own = (saved.transcripts, saved.project_dates) if github is saved.github else ((), {})
        sources = Sources(saved.slack, name, records, *own, bool(github.all_issues()))
        _plan(sources, github, saved.now.astimezone(ZoneInfo(session.settings.report_timezone)), session)


def _plan(sources: Sources, github: "FixtureGitHub", now: datetime, session: Session) -> None:
    settings, history = session.settings, History.among(github.all_issues(), week_at(now), github)
    if _is_taken(history, session):
        return
    window = history.window(now, settings.reconcile_days)
    if not history.reports and "reconcile_days" not in settings.model_fields_set:
        window = replace(window, since=EVER)
    week = ReconcilerRun(sources, window, Budget(), session).read()
    session.carry_out(
        [propose_report(week, history, Rows(settings, sources.slack, github.repository(), now))]
    )


def _is_taken(history: History, session: Session) -> bool:
    if history.current or history.foreign is None:
        return False
    detail = (
        f"#{history.foreign.number} is this week's report, by another workflow. Close it to get a new one."
    )
    session.report.skip(Skip(key=report_key(history.week), code="already-written", detail=detail))
    return True
