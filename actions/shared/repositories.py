"""For a job that goes through a hub's repositories, so that a bad one holds up no other."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, TypeVar

from actions.runtime.session import LiveSession, Session
from actions.shared.maintainers import to_maintainers
from onrecord.core.errors import RateLimited, ServiceError, Unavailable
from onrecord.github.reader import GitHubReader
from onrecord.github.source import GitHubSource
from onrecord.hub import runs_in, served
from onrecord.keys.triggers import digest
from onrecord.services import Services
from onrecord.settings import Settings
from safe_outputs.templates.general import RepositoryLeftOut

if TYPE_CHECKING:
    from onrecord.fixture_files import FixtureData
    from onrecord.fixture_files.github import FixtureGitHub

Read = TypeVar("Read")
Source = TypeVar("Source", bound=GitHubSource)


def acting_for(repository: str, services: Services) -> str:
    """The repository itself, if this job works for it. In Actions, only a hub works for any but its own."""
    settings = services.settings
    if not settings.github_run_id or (
        settings.has_app and runs_in(repository, services) == settings.repository
    ):
        return repository
    return settings.repository


def read_each(session: LiveSession, read: Callable[[GitHubReader], Read]) -> dict[str, Read]:
    """By name, this repository first. One that cannot be read is left out."""
    found = {}
    for name in served(session.services):
        with going_on_without(name, session):
            found[name] = read(with_issues(session.services.github(name)))
    return found


def saved_repositories(saved: "FixtureData", settings: Settings) -> dict[str, "FixtureGitHub"]:
    """For a dry run, those that the files describe, with their own first."""
    others = {each.repository().full_name: each for each in saved.repositories.values()}
    return {settings.repository: saved.github, **others}


def with_issues(github: Source) -> Source:
    """With its issues off, a repository still answers listings, as if it had none."""
    if not github.repository().has_issues:
        raise ServiceError("github-410", "Its issues are off. Turn them on in its settings.", status=410)
    return github


@contextmanager
def going_on_without(repository: str, session: Session) -> Iterator[None]:
    try:
        yield
    except ServiceError as error:
        if len(session.settings.repositories) == 1:
            raise
        tell_of(repository, error, session)


def tell_of(repository: str, error: ServiceError, session: Session) -> None:
    session.report.fail(error, repository)
    tell_maintainers(repository, error, session)


def tell_maintainers(repository: str, error: ServiceError, session: Session) -> None:
    """If a person must act, and once a day for all jobs."""
    if isinstance(error, Unavailable | RateLimited):
        return
    now = datetime.now(UTC)
    key = f"repository:{digest(repository.lower())}:{now.date()}"
    wording = RepositoryLeftOut(repository=repository, cause=str(error))
    session.carry_out([to_maintainers(key, wording, now - timedelta(days=1), session.settings)])
