"""The API calls that write issues, and that search them for markers."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from typing import TypeVar, Unpack

from markdown_it import MarkdownIt

from onrecord.core.errors import ServiceError, tolerating
from onrecord.forget.end_mark import end_marked
from onrecord.github.reader import GitHubReader
from onrecord.github.source import GitHubSource, trusted_marker
from onrecord.github.writer import GitHubWriter, IssueChanges, Label
from onrecord.records import labels
from onrecord.records.github import Comment, Issue
from onrecord.services import Services
from onrecord.write_log.transfers import follow
from safe_outputs.keys.logged import numbers_logged
from safe_outputs.made import Made
from safe_outputs.scope import Scope

_GREY = "ededed"
_Written = TypeVar("_Written", bound=Issue | Comment)


def made_issue(github: GitHubReader, issue: Issue) -> Made:
    return Made(issue.html_url, github.full_name, issue.number, kind="issue", issue=issue)


def marked_among(candidates: Iterable[_Written], key: str, github: GitHubSource) -> _Written | None:
    for candidate in candidates:
        if (marker := trusted_marker(candidate, github)) and marker.key == key:
            return candidate
    return None


def find_issue(github: GitHubSource, key: str, since: datetime) -> Issue | None:
    return marked_among(reversed(github.own_issues(since)), key, github)


def logged_issue(repository: str, key: str, scope: Scope, services: Services) -> Made | None:
    """The issue, wherever it is now. A listing may lag, and a person may have edited its marker away."""
    github = services.github(repository)
    if not any(numbers := numbers_logged(key, repository, scope, services)):
        return None
    if issue := find_issue(github, key, scope.batch.look_back_to) or github.issue(numbers[-1]):
        return made_issue(github, issue)
    if followed := follow(numbers[-1], github, services):
        return made_issue(services.github(followed.issue.repository), followed.issue)
    url = scope.address(repository, "issues", numbers[-1])
    return Made(url, repository, numbers[-1], kind="issue", is_gone=True)


def file_issue(github: GitHubReader, title: str, body: str, names: Sequence[str], **fields: object) -> Issue:
    issue, given = GitHubWriter(github).create_issue(title, end_marked(body), names, **fields)
    return _with_labels(github, issue, names, given)


def edit_issue(github: GitHubReader, number: int, **changes: Unpack[IssueChanges]) -> Issue:
    issue = GitHubWriter(github).edit_issue(number, **changes)
    github.remember_issue(issue)
    return issue


def add_labels(github: GitHubReader, issue: Issue, names: Sequence[str]) -> Issue:
    return _with_labels(github, issue, names, GitHubWriter(github).add_labels(issue.number, names))


def _with_labels(github: GitHubReader, issue: Issue, wanted: Sequence[str], given: list[Label]) -> Issue:
    """GitHub creates the labels that it lacks, in grey, but drops them if the token cannot push."""
    github.remember_issue(issue)
    present = {label["name"].casefold() for label in given}
    if dropped := [name for name in wanted if name.casefold() not in present]:
        given = _require_labels(github, issue, dropped)
    for label in given:
        name = label["name"]
        if name in wanted and _looks(name) and label.get("color") == _GREY and not label.get("description"):
            with suppress(ServiceError):  # Only its looks are at stake.
                GitHubWriter(github).edit_label(name, **_looks(name))
    labelled = issue.model_copy(update={"labels": tuple(label["name"] for label in given)})
    github.remember_issue(labelled)
    return labelled


def _require_labels(github: GitHubReader, issue: Issue, names: Sequence[str]) -> list[Label]:
    for name in names:
        with tolerating(403, 404, 422):  # It exists, or the token may only triage.
            GitHubWriter(github).create_label(name, **_looks(name))
    with tolerating(403, 404):
        return GitHubWriter(github).add_labels(issue.number, names)
    advice = f"#{issue.number} lacks its labels. Add them, and give the token's owner write access."
    raise ServiceError("github-cannot-label", advice, status=403)


def _looks(name: str) -> dict[str, str]:
    description = labels.RESERVED.get(name)
    return {"color": labels.RESERVED_COLOUR, "description": description} if description else {}


def find_comment(github: GitHubSource, number: int, key: str) -> Comment | None:
    return marked_among(github.comments(number), key, github)


def post_comment(github: GitHubReader, number: int, body: str) -> Comment:
    github.identities()  # Raises if we would not know the comment again.
    comment = GitHubWriter(github).create_comment(number, end_marked(body))
    github.remember_comment(number, comment)
    return comment


def can_append(body: str) -> bool:
    """After a fence that a person left open, our next fence would close it, and our code would be live."""
    return MarkdownIt("commonmark").parse(f"{body}\n\nmore")[-1].type == "paragraph_close"
