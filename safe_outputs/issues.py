"""Single writes to issues, and the look for their witnesses."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any
from urllib.parse import quote

from onrecord import labels
from onrecord.github.failures import tolerating
from onrecord.github.reader import GitHubReader
from onrecord.github.records import Comment, Issue
from onrecord.github.source import trusted_marker
from safe_outputs.made import Made


def made_issue(github: GitHubReader, issue: Issue) -> Made:
    return Made(issue.html_url, github.full_name, issue.number, kind="issue")


def find_issue(github: GitHubReader, key: str, since: datetime) -> Issue | None:
    for issue in reversed(github.own_issues(since)):
        if (marker := trusted_marker(issue, github)) and marker.key == key:
            return issue
    return None


def file_issue(github: GitHubReader, title: str, body: str, names: Sequence[str]) -> Issue:
    _create_labels(github, [name for name in names if name in labels.RESERVED])
    sent = {"title": title, "body": body, "labels": list(names)}
    issue = Issue.model_validate(github.client.send("POST", f"{github.path}/issues", sent))
    github.remember_issue(issue)
    # GitHub creates labels that it lacks, but drops them all in silence if the token cannot push.
    if dropped := [name for name in names if not issue.has_label(name)]:
        _create_labels(github, dropped)
        return add_labels(github, issue, dropped)
    return issue


def edit_issue(github: GitHubReader, number: int, **changes: Any) -> Issue:
    issue = Issue.model_validate(github.client.send("PATCH", f"{github.path}/issues/{number}", changes))
    github.remember_issue(issue)
    return issue


def add_labels(github: GitHubReader, issue: Issue, names: Sequence[str]) -> Issue:
    _create_labels(github, [name for name in names if name in labels.RESERVED])
    now = github.client.send("POST", f"{github.path}/issues/{issue.number}/labels", {"labels": list(names)})
    labelled = issue.model_copy(update={"labels": (*(label["name"] for label in now), *names)})
    github.remember_issue(labelled)
    return labelled


def _create_labels(github: GitHubReader, names: Sequence[str]) -> None:
    for name in names:
        with tolerating(404):
            github.client.read(f"{github.path}/labels/{quote(name, safe='')}")
            continue
        label = {"name": name, "color": labels.RESERVED_COLOUR, "description": labels.RESERVED.get(name, "")}
        with tolerating(422):  # A run for another thread may have got there first.
            github.client.send("POST", f"{github.path}/labels", label)


def find_comment(github: GitHubReader, number: int, key: str) -> Comment | None:
    for comment in github.comments(number):
        if (marker := trusted_marker(comment, github)) and marker.key == key:
            return comment
    return None


def post_comment(github: GitHubReader, number: int, body: str) -> Comment:
    answer = github.client.send("POST", f"{github.path}/issues/{number}/comments", {"body": body})
    comment = Comment.model_validate(answer)
    github.remember_comment(number, comment)
    return comment
