"""The notices that onrecord posts when it cannot do what was asked."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime

from onrecord.github.source import GitHubSource, trusted_marker
from onrecord.keys.triggers import SlackThread
from onrecord.records.github import Issue
from onrecord.settings import Settings
from safe_outputs.batch import Batch
from safe_outputs.outputs.add_comment import AddComment
from safe_outputs.outputs.create_issue import CreateIssue
from safe_outputs.outputs.slack_post_message import SlackPostMessage
from safe_outputs.templates.base import Link, SlackTemplate
from safe_outputs.templates.general import FailureNotice, MissingSlackToken, NotSentComment, RefusalNotice

_MISSING_TOKEN_TITLE = "[Slack Integration] Configure SLACK_BOT_TOKEN"
_MISSING_TOKEN_KEY = "configure-slack-token"
_EVER = datetime(2000, 1, 1, tzinfo=UTC)


def run_link(settings: Settings) -> Link | None:
    if not (settings.github_run_id and settings.github_repository):
        return None
    home = f"{settings.github_server_url}/{settings.github_repository}"
    return Link("this run", f"{home}/actions/runs/{settings.github_run_id}")


def in_thread(key: str, thread: SlackThread, wording: SlackTemplate, source: str | None = None) -> Batch:
    return Batch(key, [SlackPostMessage.in_thread(thread, wording, source)], by_rules=True, thread=thread)


def refusal_notice(key: str, thread: SlackThread, codes: Iterable[str], run: Link | None) -> Batch:
    notice = in_thread(f"{key}:refused", thread, RefusalNotice(codes=sorted(set(codes)), run=run))
    return replace(notice, tells_of_trouble=True)


def not_sent_comment(batch: Batch, codes: Iterable[str], run: Link | None) -> Batch:
    wording = NotSentComment(codes=sorted(set(codes)), run=run)
    comment = AddComment(item_number=batch.commanded_on, wording=wording)
    return Batch(f"{batch.key}:refused", [comment], by_rules=True, repository=batch.repository)


def failure_notice(key: str, thread: SlackThread, code: str, run: Link | None) -> Batch:
    """The job and the bridge share this key, so only one of them posts it."""
    notice = in_thread(f"{key}:failed", thread, FailureNotice(code=code, run=run))
    return replace(notice, tells_of_trouble=True)


def waiting_notice(key: str, thread: SlackThread, code: str, run: Link | None) -> Batch:
    """It has a key of its own, since a failure may follow it."""
    return failure_notice(f"{key}:waiting", thread, code, run)


def missing_token_issue(github: GitHubSource, run: Link | None) -> Batch | Issue:
    """The issue to file, or the one that is open. Once that is closed, there can be another."""
    earlier = [
        issue
        for issue in github.own_issues(_EVER)
        if issue.title == _MISSING_TOKEN_TITLE
        or ((marker := trusted_marker(issue, github)) and marker.key.startswith(_MISSING_TOKEN_KEY))
    ]
    if still_open := [issue for issue in earlier if issue.is_open]:
        return still_open[0]
    item = CreateIssue(title=_MISSING_TOKEN_TITLE, wording=MissingSlackToken(run=run))
    after = earlier[0].number if earlier else 0
    return Batch(f"{_MISSING_TOKEN_KEY}:{after}", [item], by_rules=True, since=_EVER)


def closing_of_a_live_check(key: str, repository: str, number: int) -> Batch:
    """Whoever ran `onrecord doctor --live` has agreed to this, so it needs no review."""
    from safe_outputs.outputs.close_issue import CloseIssue  # Few jobs need it.

    closing = CloseIssue(issue_number=number, state_reason="not_planned")
    return Batch(f"{key}:live-check", [closing], by_rules=True, reviewed=True, repository=repository)
