"""Finds the issues that a thread led to, and those of an earlier try at a turn, which a model rewords."""

from collections.abc import Iterable, Iterator
from typing import Any

from actions.mentions.turn.brief import EarlierIssue, Turn
from onrecord.github.source import GitHubSource, trusted_marker
from onrecord.keys.markers import Marker
from onrecord.keys.triggers import DRAFT_SUFFIX
from onrecord.markup.words import is_same_title, stems_of
from onrecord.records.github import Issue
from onrecord.records.slack import time_of
from onrecord.write_log.content_keys import keys_under
from safe_outputs.keys.earlier import is_under


def filed_from_the_thread(turn: Turn, github: GitHubSource) -> Iterator[tuple[Issue, Marker]]:
    """Oldest first, and without drafts."""
    for issue in reversed(github.own_issues(time_of(turn.origin.ts))):
        marker = trusted_marker(issue, github)
        if marker and marker.thread in (turn.thread, turn.origin) and not marker.key.endswith(DRAFT_SUFFIX):
            yield issue, marker


def with_earlier_issues(turn: Turn, github: GitHubSource) -> Turn:
    prefix = f"{turn.key}:create_issue:"
    earlier = [
        EarlierIssue(
            subject=marker.key.removeprefix(prefix),
            number=issue.number,
            url=issue.html_url,
            title=issue.title,
        )
        for issue in reversed(github.own_issues(time_of(turn.consumes[0])))
        if (marker := trusted_marker(issue, github)) and is_under(prefix, marker.key)
    ]
    log = github.write_log()
    numbers = (number for key in keys_under(prefix, log) for number in log.numbers(key) if number)
    has_lost = any(github.issue(number) is None for number in numbers)
    return turn.model_copy(update={"earlier_issues": earlier, "has_lost_an_issue": has_lost})


def subject_of(title: str, turn: Turn) -> str:
    """The last part of an issue's key. A title with the same words as an earlier issue's gets its key."""
    subject = turn.subject(" ".join(title.casefold().split()))
    if not turn.may_copy or any(each.subject == subject for each in turn.earlier_issues):
        return subject
    return next((each.subject for each in turn.earlier_issues if is_same_title(each.title, title)), subject)


def not_proposed_again(turn: Turn, items: Iterable[dict[str, Any]]) -> list[EarlierIssue]:
    here = (item for item in items if item.get("repo") == (turn.repository if turn.is_elsewhere else None))
    titles = [str(item.get("title")) for item in here if item.get("type") == "create_issue"]
    if not turn.may_copy:  # Its issues go by their number.
        return turn.earlier_issues[len(titles) :]
    subjects = {subject_of(title, turn) for title in titles}
    return [each for each in turn.earlier_issues if each.subject not in subjects]


def may_repeat(
    title: str, body: str, turn: Turn, proposed: Iterable[dict[str, Any]], github: GitHubSource
) -> list[EarlierIssue]:
    """The earlier issues that a new one has anything in common with.

    A needless question costs less than a duplicate.
    """
    subject = subject_of(title, turn)
    if not turn.may_copy or any(each.subject == subject for each in turn.earlier_issues):
        return []

    def is_near(earlier: EarlierIssue) -> bool:
        issue = github.issue(earlier.number)
        its_body = issue.body if issue else ""
        pairs = ((title, f"{earlier.title} {its_body}"), (earlier.title, body))
        return body in its_body or any(set(stems_of(one)) & set(stems_of(other)) for one, other in pairs)

    return list(filter(is_near, not_proposed_again(turn, proposed)))
