"""Entry point of the post-back job: bring one issue and its threads up to date with each other."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING, Literal

from actions.cards.click_context import locate
from actions.cards.clicks import carry_out_clicks, carry_out_stray_clicks
from actions.cards.redraw import redraw, redraw_now
from actions.forget.command import run_forget
from actions.forget.remove import Reach
from actions.postbacks.duplicates import carried_over, to_carry
from actions.postbacks.gather import GIVEN_UP, IssueAndThread, gather_issue, gather_tied, tied_threads
from actions.postbacks.rules import propose_postbacks
from actions.postbacks.rules.commands import HOW_TO_ASK
from actions.postbacks.siblings import siblings_of
from actions.runtime.dispatch import dispatch
from actions.runtime.event import Event
from actions.runtime.session import LiveSession, Session
from actions.shared.ties import origin_of, ties_on
from onrecord.cards.requests import Click
from onrecord.core.errors import ServiceError, tolerating
from onrecord.core.locks import group_lock
from onrecord.core.logs import working_on
from onrecord.core.skips import Skip
from onrecord.core.times import EVER
from onrecord.decisions import proposes_a_decision
from onrecord.github.reader import GitHubReader
from onrecord.github.source import GitHubSource
from onrecord.hub import issue_named, postback_inputs, run_key
from onrecord.keys.triggers import POSTBACK, PostbackInputs, postback_key
from onrecord.records.github import Issue
from onrecord.related.ties import Tie
from onrecord.slack.failures import OUT_OF_REACH, remedy_for
from onrecord.slack.source import SlackSource
from onrecord.write_log.transfers import follow
from safe_outputs.batch import Batch
from safe_outputs.outputs.add_comment import AddComment
from safe_outputs.report import Outcome
from safe_outputs.templates.postbacks import NotToldComment

if TYPE_CHECKING:
    from onrecord.fixture_files import FixtureData


def run(event: Event, session: LiveSession) -> None:
    name = str(event.number or event.inputs_as(PostbackInputs).issue)
    repository, number = issue_named(name, session.settings)
    github = session.services.github(repository)
    if "#" in name and session.settings.github_run_id and session.settings.has_app:
        inputs = postback_inputs(repository, number, session.services, event.inputs_as(PostbackInputs).key)
        if (
            inputs.issue != name.lower()
        ):  # Typed by hand, so this run is not in the issue's concurrency group.
            dispatch(inputs, session)
            return
    with working_on(run_key(name)), group_lock(f"postbacks:{github.full_name}:{number}"):
        issue = github.issue(number)
        # The issue may be gone, or no longer name the thread. The key of a click's run still does.
        clicked_in = Click.thread_in(str(event.inputs.get("key")))
        if clicked_in and not (issue and clicked_in in (tie.thread for tie in ties_on(issue, github))):
            carry_out_stray_clicks(repository, number, [clicked_in], session)
        if issue is None:
            _follow(number, github, session)
            return
        issue = _forget(issue, github, event, session)
        if not session.can_read_slack():
            return
        is_by_hand = event.number is None and event.inputs_as(PostbackInputs).key == POSTBACK
        _tell(issue, datetime.now(UTC), session.services.slack, github, session, again=is_by_hand)


def dry_run(saved: "FixtureData", session: Session) -> None:
    pulls = saved.github.pulls_updated(EVER)
    for issue in (*reversed(saved.github.all_issues()), *filter(proposes_a_decision, pulls)):
        run_forget(issue, Reach(saved.github, None, saved.slack), session)
        if ties_on(issue, saved.github):
            _tell(issue, saved.now, saved.slack, saved.github, session)


def _follow(number: int, home: GitHubReader, session: LiveSession) -> None:
    """Replies in the thread go on starting runs for the number that its issue had here."""
    services = session.services
    if (followed := follow(number, home, services)) is None:
        detail = f"{home.full_name} has no #{number}, and it cannot be followed to another repository."
        session.report.skip(Skip(code="target-not-found", detail=detail))
    elif session.can_read_slack():
        _tell(
            followed.issue,
            datetime.now(UTC),
            services.slack,
            followed.github,
            session,
            formerly=(home.full_name, number),
        )


def _forget(issue: Issue, github: GitHubReader, event: Event, session: LiveSession) -> Issue:
    """Returns the issue as it is afterwards."""
    reach = Reach.of(session, github.full_name)
    if not run_forget(issue, reach, session, event.payload.get("comment", {}).get("id")):
        return issue
    session.services.forget()
    return github.issue(issue.number) or issue


def _tell(
    issue: Issue,
    now: datetime,
    slack: SlackSource,
    github: GitHubSource,
    session: Session,
    *,
    again: bool = False,
    formerly: tuple[str, int] | None = None,
) -> None:
    """One bad thread holds up no other. `formerly` is its repository and number before a transfer."""
    settings = session.settings
    repository, number = formerly or (github.repository().full_name, issue.number)
    with _apart(session):
        joined = ties_on(issue, github)[bool(origin_of(issue, github)) :]
        carry_out_stray_clicks(repository, number, [tie.thread for tie in joined if tie.is_a_report], session)
    start = len(session.report.outcomes)
    try:
        state = _gather(issue, now, slack, github, session, number if formerly else None)
        has_changed = not isinstance(state, Skip) and carry_out_clicks(
            repository, number, state.thread, session
        )
        if any(each.may_pass for each in session.report.outcomes[start:]):
            return  # The news of half a change could be wrong, and this run is delivered again.
        if has_changed and (found := locate(repository, number, session)):
            has_moved = formerly or found.issue.html_url != issue.html_url
            issue, github = found.issue, found.github
            state = _gather(issue, now, slack, github, session, number if has_moved else None)
    finally:
        with _apart(session):
            _carry_to_the_original(issue, github, session)
        tied = tied_threads(issue, settings, github)
        for tie in tied:
            with _apart(session):
                _tell_tied(issue, tie, now, github, session, again=again)
    if not isinstance(state, Skip):
        _publish_postbacks(state, session, again=again)
        # Last, since the news may have added a label.
        issue = github.issue(issue.number) or issue
        for batch in redraw(issue, state.messages, settings, slack, github):
            session.publisher.publish_quietly(batch)
    elif not tied:
        session.report.skip(state)


def _gather(
    issue: Issue,
    now: datetime,
    slack: SlackSource,
    github: GitHubSource,
    session: Session,
    formerly: int | None,
) -> IssueAndThread | Skip:
    try:
        return gather_issue(issue, now, session.settings, slack, github, formerly)
    except ServiceError as error:
        if error.code in OUT_OF_REACH:
            # Written once. What was posted to the thread cannot be known, so nothing is given up.
            key = postback_key(issue.number, "out-of-reach")
            _comment(issue, key, "thread", error.code, session, github.repository().full_name)
        raise


def _tell_tied(
    issue: Issue, tie: Tie, now: datetime, github: GitHubSource, session: Session, *, again: bool
) -> None:
    with tolerating(*OUT_OF_REACH):
        state = gather_tied(issue, tie, now, session.settings, session.slack, github)
        return _publish_postbacks(state, session, again=again)
    detail = f"The app can no longer read {tie.thread.channel_id}, so a thread there is not told."
    return session.report.skip(Skip(code="message-not-found", detail=detail))


def _carry_to_the_original(issue: Issue, github: GitHubSource, session: Session) -> None:
    for ties, duplicate, original in to_carry(issue, github, session):
        for tie in ties:
            with _apart(session):
                for batch in carried_over(tie, duplicate, original, session):
                    session.publisher.publish_quietly(batch)
        if ties:
            redraw_now(original[0].repository, original[0].number, session)


@contextmanager
def _apart(session: Session) -> Iterator[None]:
    try:
        yield
    except ServiceError as error:
        session.report.fail(error)


def _publish_postbacks(state: IssueAndThread, session: Session, *, again: bool) -> None:
    """Writes an issue's post-backs, and comments on the issue if Slack rejects one."""
    siblings = partial(siblings_of, state, session.settings, session.slack, session.github)
    has_given_up = False
    for proposal in propose_postbacks(replace(state, siblings=siblings), session.settings, again=again):
        if isinstance(proposal, Skip):
            session.report.skip(proposal)
        elif has_given_up and proposal.key == state.key_of(HOW_TO_ASK):
            continue  # It would say that the thread was asked.
        elif code := _refusal_by_slack(session.publisher.publish(proposal)):
            about: Literal["comment", "news"] = "comment" if proposal.commanded_on else "news"
            _comment(state.issue, f"{proposal.key}:{GIVEN_UP}", about, code, session, state.repository)
            has_given_up = True


def _refusal_by_slack(outcomes: Iterable[Outcome]) -> str | None:
    failed = (each for each in outcomes if each.status == "failed" and each.type == "slack_post_message")
    codes = (each.code or "" for each in failed if not each.may_pass)
    return next((code for code in codes if code.isidentifier()), None)  # Our own codes have a hyphen.


def _comment(
    issue: Issue,
    key: str,
    about: Literal["comment", "news", "thread"],
    code: str,
    session: Session,
    repository: str,
) -> None:
    if issue.locked:  # GitHub would take no comment.
        return
    workflow = session.settings.postback_workflow
    elsewhere = None if repository.lower() == session.settings.repository.lower() else repository
    wording = NotToldComment(
        repository=elsewhere,
        about=about,
        number=issue.number,
        code=code,
        remedy=remedy_for(code),
        workflow=workflow,
    )
    comment = AddComment(item_number=issue.number, wording=wording)
    batch = Batch(key, [comment], by_rules=True, repository=repository, since=issue.created_at)
    session.publisher.publish_quietly(batch)
