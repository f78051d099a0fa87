"""Writes to onrecord's own branches, and opens their pull requests."""

import hashlib
from functools import cached_property
from typing import NamedTuple

from onrecord.core.errors import ServiceError
from onrecord.github.contents import file_sha, read_blob
from onrecord.github.pulls import Pull, pulls_from
from onrecord.github.reader import GitHubReader
from onrecord.github.writer import GitHubWriter
from onrecord.records.github import Issue


def blob_sha(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


class StoredFile(NamedTuple):
    github: GitHubReader
    sha: str

    def content(self) -> bytes:
        # The contents endpoint leaves out a file of over 1 MB.
        return read_blob(self.github, self.sha)


class Branch:
    """Reads its head once, so make a new one after writing."""

    def __init__(self, github: GitHubReader, name: str) -> None:
        self.github = github
        self.name = name

    @cached_property
    def head(self) -> str | None:
        return self.github.head_of(self.name)

    def file(self, path: str) -> StoredFile | None:
        sha = file_sha(self.github, path, self.name)
        return StoredFile(self.github, sha) if sha else None

    def start_from(self, base: "Branch") -> None:
        """If the branch exists, its commits are dropped."""
        if base.head is None:
            raise ServiceError("github-404", f"{base.name} has no commit to branch from. Push one first.")
        if self.head is None:
            GitHubWriter(self.github).create_branch(self.name, base.head)
        else:
            GitHubWriter(self.github).reset_branch(self.name, base.head)

    def commit(self, path: str, content: bytes, *, message: str, replaces: str | None = None) -> None:
        """GitHub refuses this if the file is no longer the one that it `replaces`."""
        GitHubWriter(self.github).commit_file(self.name, path, content, message, replaces)


class OfferedBranch:
    """Reads each fact once, so make a new one after writing."""

    def __init__(self, github: GitHubReader, branch: str) -> None:
        self._github = github
        self._branch = Branch(github, branch)
        self._base = Branch(github, github.repository().default_branch)

    @property
    def pull(self) -> Issue | None:
        return next((Issue.model_validate(pull) for pull in self._pulls if pull["state"] == "open"), None)

    @cached_property
    def is_under_way(self) -> bool:
        """False too for a branch left over from a pull request that was merged or turned down."""
        if self._branch.head is None:
            return False
        return self.pull is not None or all(pull["head"]["sha"] != self._branch.head for pull in self._pulls)

    def file(self, path: str) -> StoredFile | None:
        """The file as the next commit will find it."""
        return (self._branch if self.is_under_way else self._base).file(path)

    def commit(self, path: str, content: bytes, *, replaces: str | None, message: str) -> None:
        if not self.is_under_way:
            # A closed pull request still holds the commits that this drops.
            self._branch.start_from(self._base)
        self._branch.commit(path, content, message=message, replaces=replaces)

    def open(self, title: str, body: str) -> Issue:
        return Issue.model_validate(
            open_pull(self._github, title, body, head=self._branch.name, base=self._base.name)
        )

    @cached_property
    def _pulls(self) -> list[Pull]:
        return pulls_from(self._github, self._branch.name)


def open_pull(
    github: GitHubReader, title: str, body: str, *, head: str, base: str, draft: bool = False
) -> Pull:
    try:
        return GitHubWriter(github).create_pull(title, body, head=head, base=base, draft=draft)
    except ServiceError as error:
        if error.status != 403:
            raise
        remedy = "Under Settings > Actions > General, also allow GitHub Actions to create pull requests."
        raise ServiceError(error.code, f"{error} {remedy}", status=403) from None
