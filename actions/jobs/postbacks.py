"""Everything that is outstanding between one issue and Slack."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING

from actions.event import Event
from actions.gather.postbacks import gather_issue, origin_of, remarks_on
from actions.gather.thread_record import written_by_us
from actions.propose.postbacks import propose_postbacks
from actions.propose.postbacks.forget import propose_forgetting
from actions.publish.session import LiveSession, Session
from onrecord.github.records import Issue
from onrecord.github.source import GitHubSource
from onrecord.locks import group_lock
from onrecord.logs import working_on
from onrecord.skips import Skip
from onrecord.slack.source import SlackSource
from onrecord.triggers import PostbackInputs, postback_key

if TYPE_CHECKING:
    from onrecord.saved import Saved


def run(event: Event, session: LiveSession) -> None:
    number = event.number or int(event.inputs_as(PostbackInputs).issue)
    github = session.services.github()
    with working_on(postback_key(number)), group_lock(f"postbacks:{github.full_name}:{number}"):
        issue = github.issue(number)
        if issue is None:
            session.report.skip(Skip(code="target-not-found", detail=f"{github.full_name} has no #{number}."))
            return
        _forget(issue, github, session)
        if session.can_read_slack():
            _tell(issue, datetime.now(UTC), session.services.slack, github, session)


def dry_run(saved: "Saved", session: Session) -> None:
    for issue in reversed(saved.github.all_issues()):
        _forget(issue, saved.github, session)
        if origin_of(issue, saved.github):
            _tell(issue, saved.now, saved.slack, saved.github, session)


def _forget(issue: Issue, github: GitHubSource, session: Session) -> None:
    ours, remarks = written_by_us(issue, github), remarks_on(issue, github)
    session.carry_out(propose_forgetting(issue, ours, remarks, github.repository().full_name))


def _tell(issue: Issue, now: datetime, slack: SlackSource, github: GitHubSource, session: Session) -> None:
    state = gather_issue(issue, now, session.settings, slack, github)
    session.carry_out([state] if isinstance(state, Skip) else propose_postbacks(state, session.settings))
