"""A GitHub source that reads from fixture files."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TypeVar

from onrecord.fixture_files.activity import FixtureActivity
from onrecord.fixture_files.issues import FixtureIssue, IssueFindings
from onrecord.fixture_files.load_state import LoadState
from onrecord.github.linked_pulls import closed_by
from onrecord.github.source import ACTIONS_BOT
from onrecord.records.github import Comment, Issue, IssueEvent, Repository
from onrecord.records.write_log import WriteLog
from onrecord.settings import Settings

STAND_IN_REPOSITORY = "example/repository"

_Entry = TypeVar("_Entry", Comment, IssueEvent)


class FixtureGitHub:
    def __init__(
        self, found: IssueFindings, *, repository: str | None, server_url: str, trusted_authors: Iterable[str]
    ) -> None:
        described = found.repository or Repository(full_name="")
        of_artifact = next((home for home, _ in found.artifacts if home), None)
        name = described.full_name or repository or of_artifact or STAND_IN_REPOSITORY
        self._repository = described.model_copy(update={"full_name": name})
        self._server_url = server_url
        self._url = f"{server_url.rstrip('/')}/{name}"
        self._identities = {login.lower() for login in (ACTIONS_BOT, *trusted_authors)}
        self.files = found.files
        self._can_write = found.collaborators
        if self._can_write is None:
            self._can_write = dict.fromkeys(found.associates, True)
        artifacts = [saved for home, saved in found.artifacts if (home or name).lower() == name.lower()]
        oldest_first = (*artifacts, *sorted(found.issues, key=lambda saved: saved.origin.as_of))
        newest = {saved.issue.number: saved for saved in oldest_first}
        self._saved = {number: self._completed(newest[number]) for number in sorted(newest, reverse=True)}
        issues = [saved.issue for saved in self._saved.values()]
        self.activity = FixtureActivity(found.activity, issues, self._url, self._repository.default_branch)

    @classmethod
    def blank(cls, settings: Settings) -> "FixtureGitHub":
        """The configured repository with no issues, for where there is no token to read it with."""
        found, url = IssueFindings(LoadState(lambda _: None)), settings.github_server_url
        return cls(found, repository=settings.repository, server_url=url, trusted_authors=())

    def empty(self, name: str) -> "FixtureGitHub":
        found = IssueFindings(LoadState(lambda _: None))
        found.repository = Repository(full_name=name, private=self._repository.private)
        return FixtureGitHub(found, repository=name, server_url=self._server_url, trusted_authors=())

    def repository(self) -> Repository:
        return self._repository

    def is_ours(self, login: str | None) -> bool:
        return login is not None and login.lower() in self._identities

    def issue(self, number: int) -> Issue | None:
        return self._saved[number].issue if number in self._saved else None

    def was_deleted(self, number: int) -> bool:
        """The files cannot tell that from a move."""
        return number not in self._saved

    def write_log(self) -> WriteLog:
        """No file holds it."""
        return WriteLog()

    def all_issues(self) -> Sequence[Issue]:
        """Open and closed, newest first, without pull requests."""
        return [saved.issue for saved in self._saved.values() if saved.issue.pull_request is None]

    def own_issues(self, since: datetime) -> Sequence[Issue]:
        return [issue for issue in self.all_issues() if self.is_ours(issue.user)]

    def own_issues_updated(self, since: datetime, label: str | None = None) -> Iterable[Issue]:
        labelled = (issue for issue in self.own_issues(since) if label is None or issue.has_label(label))
        return (issue for issue in labelled if (issue.updated_at or since) >= since)

    def labelled_issues(self, label: str, since: datetime) -> Iterable[Issue]:
        return (
            each
            for each in self.all_issues()
            if each.has_label(label) and (each.updated_at or since) >= since
        )

    def open_issues(self) -> Iterable[Issue]:
        return (issue for issue in self.all_issues() if issue.is_open)

    def latest_issues(self, state: str) -> tuple[Sequence[Issue], bool]:
        return [issue for issue in self.all_issues() if state in ("all", issue.state)], True

    def search_issues(self, words: Sequence[str]) -> Iterable[Issue]:
        """Finds nothing more, since a fixture's listing is complete."""
        return ()

    def comments(self, number: int) -> Sequence[Comment]:
        return self._saved[number].comments if number in self._saved else ()

    def comments_since(self, moment: datetime) -> Iterable[Comment]:
        return (comment for saved in self._saved.values() for comment in saved.comments)

    def last_edited_at(self, number: int) -> None:
        """REST's fields do not say."""

    def events(self, number: int) -> Sequence[IssueEvent]:
        return self._saved[number].events if number in self._saved else ()

    def pulls_updated(self, since: datetime, label: str = "") -> Sequence[Issue]:
        pulls = (saved.issue for saved in self._saved.values() if saved.issue.pull_request is not None)
        labelled = (each for each in pulls if not label or each.has_label(label))
        return [each for each in labelled if (each.updated_at or since) >= since]

    def linked_pulls(self, number: int) -> Sequence[Issue]:
        return [saved.issue for saved in reversed(self._saved.values()) if number in closed_by(saved.issue)]

    def can_write(self, login: str) -> bool:
        return bool(self._can_write and self._can_write.get(login.lower()))

    def file(self, path: str, repository: str = "") -> bytes | None:
        return None if repository else self.files.get(path)

    def duplicate_of(self, number: int) -> None:
        """REST's fields do not say. A "Duplicate of" comment does."""

    def _completed(self, saved: FixtureIssue) -> FixtureIssue:
        """With the addresses that the file left out."""
        kind = "issues" if saved.issue.pull_request is None else "pull"
        url = saved.issue.html_url or f"{self._url}/{kind}/{saved.issue.number}"
        comments = [
            comment.model_copy(update={"html_url": comment.html_url or f"{url}#issuecomment-{comment.id}"})
            for comment in _oldest_first(saved.comments)
        ]
        issue = saved.issue.model_copy(update={"html_url": url})
        return FixtureIssue(issue, saved.origin, comments, _oldest_first(saved.events))


def _oldest_first(entries: list[_Entry]) -> list[_Entry]:
    """The file's order stands unless every entry has a time."""
    if all(entry.created_at for entry in entries):
        return sorted(entries, key=lambda entry: entry.created_at.timestamp() if entry.created_at else 0)
    return entries
