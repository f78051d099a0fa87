"""Start a run for whatever no event has started one for. This job itself writes nothing."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from actions.event import Event
from actions.gather.postbacks import STALE_AFTER, gather_issue, origin_of
from actions.gather.window import look_back_to
from actions.propose.postbacks import propose_postbacks
from actions.publish.dispatching import Inputs, dispatch
from actions.publish.session import LiveSession
from onrecord.errors import ServiceError
from onrecord.github.failures import tolerating
from onrecord.github.records import Issue, api_time
from onrecord.github.workflows import added_at, run_name, runs_of
from onrecord.messages import time_of
from onrecord.outstanding import Outstanding
from onrecord.skips import Skip
from onrecord.triggers import DispatchInputs, PostbackInputs, postback_key
from safe_outputs.batch import Batch
from safe_outputs.report import Outcome


def run(event: Event, session: LiveSession) -> None:
    if not session.can_read_slack(for_people=True):
        return
    settings = session.settings
    since = look_back_to(settings.sweep_hours, session.services)
    due: list[Inputs] = [*_reactions(since, session), *_postbacks(since, session)]
    for inputs in due[: settings.dispatch_per_hour]:
        dispatch(inputs, session)
    if waiting := len(due[settings.dispatch_per_hour :]):
        # As a failure, this keeps the next sweep's window open.
        detail = (
            f"{waiting} more wait for the next sweep. ONRECORD_DISPATCH_PER_HOUR sets how many go at once."
        )
        session.report.add(Outcome("failed", code="more-to-do", detail=detail))


def _reactions(since: datetime, session: LiveSession) -> Iterator[DispatchInputs]:
    settings, github = session.settings, session.services.github()
    since = max(since, settings.installed_at or added_at(github, settings.reaction_workflow))
    runs = defaultdict(list)
    for each in runs_of(github, settings.reaction_workflow, created=f">={api_time(since)}"):
        runs[each["display_title"]].append(each)
    outstanding = Outstanding(settings, session.services.slack, github, since)
    for channel_id in settings.channels_for(github.full_name):
        try:
            found = list(outstanding.in_channel(channel_id))
        except ServiceError as error:
            session.report.add(Outcome("failed", code=error.code, detail=f"{channel_id}: {error}"))
            continue
        for ask, root_ts in found:
            if skip := _tried(runs[run_name(str(ask.key))], settings.run_attempts):
                session.report.skip(skip.about(ask.key))
            else:
                yield DispatchInputs(key=str(ask.key), channel_id=channel_id, thread_ts=root_ts)


def _tried(runs: list[Any], most: int) -> Skip | None:
    if any(each["status"] != "completed" for each in runs):
        return Skip(code="run-under-way", detail="Its run has not finished.")
    if len(runs) >= most:
        return Skip(
            code="given-up", detail=f"{len(runs)} runs have left no witness. See them, and rerun one."
        )
    return None


def _postbacks(since: datetime, session: LiveSession) -> Iterator[PostbackInputs]:
    settings, services, now = session.settings, session.services, datetime.now(UTC)
    github, installed = services.github(), None
    with tolerating(404):  # A team may do without post-backs.
        added = added_at(github, settings.postback_workflow)
        installed = settings.installed_at or added
    for issue in _changed_issues(max(since, installed), now, session) if installed else ():
        try:
            state = gather_issue(issue, now, settings, services.slack, github)
        except ServiceError as error:
            session.report.add(Outcome("failed", code=error.code, detail=f"#{issue.number}: {error}"))
            continue
        if not isinstance(state, Skip) and any(
            isinstance(each, Batch) for each in propose_postbacks(state, settings)
        ):
            yield PostbackInputs(key=postback_key(issue.number), issue=str(issue.number))


def _changed_issues(since: datetime, now: datetime, session: LiveSession) -> Iterator[Issue]:
    """On GitHub, or in their Slack thread."""
    settings, slack, github = session.settings, session.services.slack, session.services.github()
    changed = {issue.number: issue for issue in github.own_issues_updated(since)}
    replied_to = {
        (channel_id, root.ts)
        for channel_id in filter(settings.syncs, settings.channels_for(github.full_name))
        for root in slack.history(channel_id, now - STALE_AFTER)
        if root.latest_reply and time_of(root.latest_reply) >= since
    }
    recent = github.own_issues(now - STALE_AFTER) if replied_to else ()
    for issue in ({issue.number: issue for issue in recent} | changed).values():
        origin = origin_of(issue, github)
        if origin and (issue.number in changed or (origin[1].channel_id, origin[1].ts) in replied_to):
            yield issue
