"""Reads pull requests."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NotRequired, TypedDict, cast

from onrecord.github.reader import GitHubReader
from onrecord.github.source import created_since
from onrecord.records.github import Issue


class Pull(TypedDict):
    number: int
    state: str
    html_url: str
    body: str | None
    draft: NotRequired[bool]
    head: dict[str, Any]


class ChangedFile(TypedDict):
    filename: str
    status: str
    previous_filename: NotRequired[str]
    patch: NotRequired[str]


def read_pull(github: GitHubReader, number: int) -> Pull:
    return cast(Pull, github.client.read(f"{github.path}/pulls/{number}"))


def pulls_from(github: GitHubReader, branch: str) -> list[Pull]:
    """The newest few. With the owner in `head`, a fork's branch of the same name is left out."""
    head = f"{github.repository().full_name.partition('/')[0]}:{branch}"
    return list(github.client.read(f"{github.path}/pulls", head=head, state="all"))


def pulls_since(github: GitHubReader, moment: datetime) -> list[Issue]:
    """Newest first."""
    listing = github.client.read_pages(f"{github.path}/pulls", state="all", sort="created", direction="desc")
    return list(created_since(moment, map(Issue.model_validate, listing)))


def files_of_pull(github: GitHubReader, number: int) -> Iterator[ChangedFile]:
    return github.client.read_pages(f"{github.path}/pulls/{number}/files")
