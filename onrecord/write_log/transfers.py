"""Follows an issue that was transferred to another repository."""

from collections.abc import Iterator
from typing import NamedTuple

from onrecord.core.errors import NOT_INSTALLED, tolerating
from onrecord.github.reader import GitHubReader
from onrecord.github.source import GitHubSource, trusted_marker
from onrecord.records.github import Issue
from onrecord.services import Services


class Followed(NamedTuple):
    issue: Issue
    github: GitHubSource


def follow(number: int, home: GitHubReader, services: Services) -> Followed | None:
    """Follows only to a repository that is configured, is reachable, and has no more readers."""
    if home.issue(number) or home.was_deleted(number):
        return None
    redirected = home.redirect_of(number)
    for github in _others(home, services):
        with tolerating(403, 404, NOT_INSTALLED):
            if redirected is None:
                issue = _by_its_marker(number, home, github)
            else:
                is_here = redirected.repository.lower() == github.full_name.lower()
                issue = github.issue(redirected.number) if is_here else None
            if issue and (github.repository().private or not home.repository().private):
                return Followed(issue, github)
    return None


def _others(home: GitHubReader, services: Services) -> Iterator[GitHubReader]:
    names = services.settings.repositories
    return (services.github(name) for name in names if name.lower() != home.full_name.lower())


def _by_its_marker(number: int, home: GitHubReader, github: GitHubReader) -> Issue | None:
    """An App's token is narrowed to one repository, so GitHub shows it no redirect to a private one."""
    log = home.write_log()
    since = log.first_time_on(number)
    for issue in github.own_issues(since) if since else ():
        if (marker := trusted_marker(issue, github)) and number in log.numbers(marker.key):
            return issue
    return None
