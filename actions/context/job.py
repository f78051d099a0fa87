"""Entry point of the context job: scan Slack, then comment on the issues that it mentions."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from actions.context.gather import Mentions, OpenIssues
from actions.context.position import propose_position, read_position
from actions.context.publish import ContextComments
from actions.runtime.backstop import was_run_on_time
from actions.runtime.event import Event
from actions.runtime.session import LiveSession, Session
from actions.shared.channels import Reportable, reportable_channels
from actions.shared.repositories import read_each, saved_repositories
from actions.shared.scan_positions import ScanPositions
from actions.shared.thread_scan import ThreadScan
from actions.shared.window import look_back_to
from onrecord.core.errors import ServiceError
from onrecord.core.locks import group_lock
from onrecord.core.times import EVER
from onrecord.keys.triggers import CONTEXT_POSITION_KEY
from onrecord.scanning.budget import Budget, BudgetLimits
from onrecord.slack.source import SlackSource
from safe_outputs.report import Outcome

if TYPE_CHECKING:
    from onrecord.fixture_files import FixtureData

# The workflow's timeout is 60 minutes. The last round of comments comes on top, and stays under 300 calls.
LIMITS = BudgetLimits(slack_calls=1200, github_calls=220, minutes=48)
# A round of comments follows whichever comes first. An issue gets one comment in a round.
ROUND_SLACK_CALLS, ROUND_ISSUES = 400, 30


def run(event: Event, session: LiveSession) -> None:
    if not session.can_read_slack() or was_run_on_time("context", event, session):
        return
    settings, slack, github = session.settings, session.services.slack, session.services.github()
    with group_lock(f"context:{settings.repository}"):
        budget, now, saved_position = session.paced_budget(LIMITS), datetime.now(UTC), read_position(github)
        since, start = now - timedelta(hours=settings.context_hours), saved_position.positions
        if not start.behind:
            covered_until = look_back_to(settings.context_hours, session.services)
            start = ScanPositions(until=min(since, max(covered_until, start.until or covered_until)))
        repositories = read_each(session, lambda each: OpenIssues(each, settings))
        scan = ThreadScan(slack, _channels(slack, repositories, session), start, since, now, budget)
        is_in_the_bridge = event.inputs and not settings.github_run_id  # Its folder may be read-only.
        file = settings.context_file or (None if is_in_the_bridge else Path("slack-context.json"))
        commenting = ContextComments(scan, Mentions(settings, slack, repositories), file, session)
        _work_through(scan, commenting, budget, session)
        _tell_of_gaps(scan, session)
        try:
            session.carry_out(propose_position(scan.positions(), saved_position, settings.repository))
        except ServiceError as error:
            session.report.fail(error, key=CONTEXT_POSITION_KEY)


def dry_run(saved: "FixtureData", session: Session) -> None:
    settings, slack = session.settings, saved.slack
    repositories = {
        name: OpenIssues(each, settings) for name, each in saved_repositories(saved, settings).items()
    }
    scan = ThreadScan(
        slack, _channels(slack, repositories, session), ScanPositions(), EVER, saved.now, Budget()
    )
    commenting = ContextComments(
        scan, Mentions(settings, slack, repositories), settings.context_file, session
    )
    for active in scan.news():
        commenting.take(active)
    commenting.finish_round()
    _tell_of_gaps(scan, session)


def _channels(slack: SlackSource, repositories: Mapping[str, OpenIssues], session: Session) -> Reportable:
    """Those that any of the repositories may be told of. Each is read once for all of them."""
    settings, is_private = session.settings, any(each.is_private for each in repositories.values())
    channel_ids = (each for name in repositories for each in settings.channels_for(name))
    channels = reportable_channels(channel_ids, slack, settings, repository_is_private=is_private)
    session.carry_out(channels.left_out.values())
    return channels


def _work_through(scan: ThreadScan, commenting: ContextComments, budget: Budget, session: Session) -> None:
    calls_before = budget.slack_calls
    for active in chain(scan.news(), scan.the_rest()):
        commenting.take(active)
        if commenting.waiting >= ROUND_ISSUES or budget.slack_calls - calls_before >= ROUND_SLACK_CALLS:
            commenting.finish_round()
            calls_before = budget.slack_calls
        if commenting.is_rate_limited or session.model.has_all_questions:
            break
    commenting.finish_round()


def _tell_of_gaps(scan: ThreadScan, session: Session) -> None:
    for channel_id, error in scan.errors.items():
        session.report.fail(error, channel_id)
    if scan.was_cut_short and scan.unfinished:
        detail = f"The run has done its share. The next goes on in {', '.join(scan.unfinished)}."
        session.report.add(Outcome("failed", code="more-to-do", detail=detail))
