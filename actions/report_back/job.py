"""Tell Slack of the issues and discussions that another workflow's run made."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, Field, PositiveInt, ValidationError

from actions.report_back.made_by_run import (
    MadeByRun,
    RunSpan,
    Sources,
    addresses_made,
    made_at,
    title_prefix,
    titled,
)
from actions.report_back.receipts import receipt_lines
from actions.report_back.rules import ReportBackRules
from actions.reports.posts import preview_channels
from actions.runtime.event import Event
from actions.runtime.session import LiveSession, Session
from actions.shared.maintainers import to_maintainers
from onrecord.core.errors import InputError, ServiceError, describe_problems
from onrecord.core.locks import group_lock
from onrecord.core.skips import Skip
from onrecord.github.activity import LiveActivity
from onrecord.github.reader import CLOCK_SKEW
from onrecord.github.workflows import run_by_id
from onrecord.records.github import Workflow, WorkflowRun
from onrecord.services import Services
from onrecord.slack.source import SlackSource
from safe_outputs.notices import run_link
from safe_outputs.report import Outcome
from safe_outputs.templates.base import Link
from safe_outputs.templates.reports import ReportFailed

if TYPE_CHECKING:
    from onrecord.fixture_files import FixtureData

_MOST_ITEMS = 100
_BY_HAND_WINDOW = timedelta(hours=24)


class _ByHand(BaseModel):
    workflow: str | None = None
    run_id: PositiveInt | None = Field(None, alias="run-id")


class _Completed(BaseModel):
    workflow_run: WorkflowRun
    workflow: Workflow | None = None


@dataclass(frozen=True)
class EndedRun:
    """The finished workflow run that a report-back is about."""

    repository: str
    workflow: str
    # None where someone has asked for whatever the workflow made lately.
    run: WorkflowRun | None
    now: datetime

    @property
    def span(self) -> RunSpan:
        if self.run is None:
            return RunSpan(self.now - _BY_HAND_WINDOW, self.now)
        has_ended = self.run.status == "completed"
        return RunSpan(
            self.run.created_at, self.run.updated_at if has_ended and self.run.updated_at else self.now
        )


def _ended_run_of(event: Event, services: Services) -> EndedRun:
    here, now = services.settings.repository, datetime.now(UTC)
    if event.name == "workflow_run":
        try:
            ended = _Completed.model_validate(event.payload)
        except ValidationError as error:
            raise InputError(
                f"This is no workflow_run event of GitHub's: {describe_problems(error)}."
            ) from None
        return EndedRun(here, (ended.workflow or ended.workflow_run).name, ended.workflow_run, now)
    asked = event.inputs_as(_ByHand)
    if asked.run_id:
        found, workflow = run_by_id(services.github(), asked.run_id)
        return EndedRun(here, workflow, found, now)
    if asked.workflow is None:
        raise InputError(
            "Give the input `run-id`, or `workflow` for what that workflow made in the last day."
        )
    if title_prefix(asked.workflow, services.settings) is None:
        raise InputError(
            f"ONRECORD_REPORT_TITLE_PREFIXES lacks {asked.workflow[:60]!r}. Add it, or give `run-id`."
        )
    return EndedRun(here, asked.workflow, None, now)


def run(event: Event, session: LiveSession) -> None:
    report_on(_ended_run_of(event, session.services), session)


def report_on(ended: EndedRun, session: LiveSession) -> None:
    services, start = session.services, len(session.report.outcomes)
    if skip := _reason_to_ignore(ended, session):
        return session.report.skip(skip)
    if not session.can_read_slack():
        return None
    with group_lock(f"report-back:{session.settings.repository}"):
        try:
            lines = (
                receipt_lines(ended.run.id, services.github(ended.repository), services)
                if ended.run
                else None
            )
            _report(
                ended,
                lines,
                lambda name: (services.github(name), LiveActivity(services.github(name))),
                services.slack,
                session,
            )
        except ServiceError as error:
            session.report.fail(error)
        troubles = [each for each in session.report.outcomes[start:] if each.went_wrong]
        return _tell_of_trouble(ended, troubles, session)


def dry_run(saved: "FixtureData", session: Session) -> None:
    activity, settings = saved.github.activity, session.settings
    mapped = settings.slack_artifact_channel_map or dict.fromkeys(
        (each.name for each in activity.all_runs), preview_channels("SLACK_ARTIFACT_CHANNEL_MAP", settings)
    )
    # The files are about one repository, so they can say nothing of an item in another.
    assumed = {"slack_artifact_channel_map": mapped, "allowed_repositories": ()}
    session = replace(session, settings=settings.model_copy(update=assumed))
    for each in reversed(activity.all_runs):
        ended = EndedRun(settings.repository, each.name, each, saved.now)
        if skip := _reason_to_ignore(ended, session):
            session.report.skip(skip)
        else:
            _report(
                ended,
                activity.receipts.get(each.id),
                lambda _: (saved.github, activity),
                saved.slack,
                session,
            )
            _tell_of_trouble(ended, (), session)


def _reason_to_ignore(ended: EndedRun, session: Session) -> Skip | None:
    settings, origin = session.settings, ended.run and ended.run.head_repository
    if not settings.slack_artifact_channel_map.get(ended.workflow):
        detail = f"SLACK_ARTIFACT_CHANNEL_MAP has no channel for {ended.workflow[:60]!r}."
        return Skip(code="workflow-not-mapped", detail=detail)
    if origin and origin.lower() != ended.repository.lower():
        return Skip(code="from-a-fork", detail="The run was of another repository's code.")
    if not settings.slack_postback_enabled:
        return Skip(
            code="postback-off", detail="SLACK_POSTBACK_ENABLED is off, so nothing is written to Slack."
        )
    return None


def _report(
    ended: EndedRun, lines: list[Any] | None, sources: Sources, slack: SlackSource, session: Session
) -> None:
    settings, found = session.settings, _find(ended, lines, sources, session)
    session.carry_out(each for each in found if isinstance(each, Skip))
    if not (made := [each for each in found if isinstance(each, MadeByRun)]):
        detail = f"{ended.workflow[:60]} made no issue or discussion."
        return session.report.skip(Skip(code="nothing-made", detail=detail))
    rules = ReportBackRules(ended.span.start - CLOCK_SKEW, slack, sources, session)
    return rules.tell(made, settings.slack_artifact_channel_map[ended.workflow])


def _find(
    ended: EndedRun, lines: list[Any] | None, sources: Sources, session: Session
) -> list[MadeByRun | Skip]:
    settings = session.settings
    if lines is None:
        is_manual = ended.run is None or ended.run.event == "workflow_dispatch"
        prefix = title_prefix(ended.workflow, settings) if is_manual else None
        return titled(prefix, ended.span, sources, ended.repository) if prefix else []
    addresses = addresses_made(lines, ended.repository, settings)
    if len(addresses) > _MOST_ITEMS:
        detail = f"Only the first {_MOST_ITEMS} of {len(addresses):,} items are told. Split the run."
        session.report.add(Outcome("refused", code="too-many-items", detail=detail))
    return list(made_at(addresses[:_MOST_ITEMS], ended.span, sources, settings))


def _tell_of_trouble(ended: EndedRun, troubles: Sequence[Outcome], session: Session) -> None:
    """Whoever starts this job by hand, with no run, sees the failure in its log."""
    if (run := ended.run) is None:
        return
    settings, since = session.settings, ended.span.start
    link = Link("its run", f"{settings.github_server_url}/{ended.repository}/actions/runs/{run.id}")
    name = (
        ended.workflow if ended.repository == settings.repository else f"{ended.repository}: {ended.workflow}"
    )
    if run.has_failed:
        wording = ReportFailed(report=name, codes=[run.conclusion or ""], is_written=False, run=link)
        session.carry_out([to_maintainers(f"report-back:{run.id}:failed", wording, since, settings)])
    if codes := sorted({each.code or "" for each in troubles}):
        wording = ReportFailed(report=name, codes=codes, is_written=True, run=run_link(settings))
        session.carry_out([to_maintainers(f"report-back:{run.id}:untold", wording, since, settings)])
