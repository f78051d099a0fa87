"""The interface for reading a repository, which the live API and fixture files both implement."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import takewhile
from typing import Protocol, TypeVar

from onrecord.keys.markers import Marker, legacy_marker_in, marker_in
from onrecord.records.github import Comment, Issue, IssueEvent, Repository, api_time
from onrecord.records.write_log import WriteLog

ACTIONS_BOT = "github-actions[bot]"
PAGE = 100
_Written = TypeVar("_Written", bound=Issue | Comment)
_COMMAND = re.compile(r"\s*/([A-Za-z]+)(?=\s|$)[ \t]*")


class GitHubSource(Protocol):
    def repository(self) -> Repository: ...

    def is_ours(self, login: str | None) -> bool: ...

    def issue(self, number: int) -> Issue | None:
        """None where it never existed, was deleted or was moved. It may be a pull request."""

    def was_deleted(self, number: int) -> bool: ...

    def write_log(self) -> WriteLog: ...

    def own_issues(self, since: datetime) -> Sequence[Issue]:
        """Open and closed, by our identities, newest first, at least back to `since`."""

    def own_issues_updated(self, since: datetime, label: str | None = None) -> Iterable[Issue]: ...

    def labelled_issues(self, label: str, since: datetime) -> Iterable[Issue]:
        """Anyone's, open or closed, that have changed since then."""

    def open_issues(self) -> Iterable[Issue]:
        """Newest first, without pull requests, and fetched only as far as it is read."""

    def latest_issues(self, state: str) -> tuple[Sequence[Issue], bool]:
        """One page of those that are "open", or of "all", last changed first, and whether it is the last."""

    def search_issues(self, words: Sequence[str]) -> Iterable[Issue]:
        """Some that have any of the first few words."""

    def comments(self, number: int) -> Sequence[Comment]:
        """Oldest first."""

    def comments_since(self, moment: datetime) -> Iterable[Comment]:
        """On any issue, at least back to `moment`."""

    def last_edited_at(self, number: int) -> datetime | None:
        """Of the issue's body."""

    def events(self, number: int) -> Sequence[IssueEvent]:
        """Oldest first."""

    def pulls_updated(self, since: datetime, label: str = "") -> Sequence[Issue]:
        """Newest first, and only as many as one call gives."""

    def linked_pulls(self, number: int) -> Sequence[Issue]:
        """This repository's pull requests that say that they close it, oldest first."""

    def can_write(self, login: str) -> bool: ...

    def file(self, path: str, repository: str = "") -> bytes | None:
        """From the default branch. `repository` names another, to read with the same token."""

    def duplicate_of(self, number: int) -> tuple[int, str] | None:
        """The number and address of the issue that this one was closed as a duplicate of."""


def changed_since(moment: datetime, label: str | None) -> dict[str, str]:
    """The filters for a listing of issues."""
    return {"since": api_time(moment)} | ({"labels": label} if label else {})


def trusted_marker(written: Issue | Comment, github: GitHubSource) -> Marker | None:
    """Anyone can paste a marker, so it counts only from one of our identities."""
    marker = marker_in(written.body)
    if marker is None and isinstance(written, Issue):
        marker = legacy_marker_in(written.body)
    return marker if marker and github.is_ours(written.user) else None


def command_in(comment: Comment, github: GitHubSource) -> tuple[str, str] | None:
    """The word after a leading slash, and the rest. Our own comments start with a marker, so none is one.

    A person whose token we use can give commands. Our bots cannot, since other workflows write as them too.
    """
    found, login = _COMMAND.match(comment.body), comment.user
    if found is None or login is None or (login.endswith("[bot]") and github.is_ours(login)):
        return None
    return found[1].lower(), comment.body[found.end() :].rstrip()


def issue_number_in(url: str, *, server_url: str, repository: str) -> int | None:
    """The number, where the address is that of an issue in this repository or of one of its comments."""
    prefix = re.escape(f"{server_url}/{repository}/issues/")
    found = re.match(rf"{prefix}([0-9]{{1,9}})(?![\w-])", url, re.IGNORECASE)
    return int(found[1]) if found else None


def created_since(moment: datetime, newest_first: Iterable[_Written]) -> Iterator[_Written]:
    """Stops at the first older one, so that no further page is fetched."""
    return takewhile(lambda each: (each.created_at or moment) >= moment, newest_first)
