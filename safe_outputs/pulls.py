"""A branch of onrecord's own, and the one pull request that offers it."""

import base64
import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import quote

from onrecord.errors import ServiceError
from onrecord.github.failures import tolerating
from onrecord.github.reader import GitHubReader
from onrecord.github.records import Issue


def blob_sha(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


@dataclass(frozen=True)
class StoredFile:
    github: GitHubReader
    sha: str

    def content(self) -> bytes:
        # The contents endpoint leaves out a file of over 1 MB.
        return base64.b64decode(
            self.github.client.read(f"{self.github.path}/git/blobs/{self.sha}")["content"]
        )


class Proposal:
    """Reads each fact once, so make a new one after writing."""

    def __init__(self, github: GitHubReader, branch: str) -> None:
        self._github = github
        self._branch = branch
        self._base = github.repository().default_branch

    @property
    def pull(self) -> Issue | None:
        return next((Issue.model_validate(pull) for pull in self._pulls if pull["state"] == "open"), None)

    @cached_property
    def is_under_way(self) -> bool:
        """False too for a branch left over from a pull request that was merged or turned down."""
        if self._head is None:
            return False
        return self.pull is not None or all(pull["head"]["sha"] != self._head for pull in self._pulls)

    def file(self, path: str) -> StoredFile | None:
        """As the next commit will find it."""
        with tolerating(404):
            ref = self._branch if self.is_under_way else self._base
            return StoredFile(self._github, self._github.client.read(self._contents(path), ref=ref)["sha"])
        return None

    def start_branch(self) -> None:
        if self.is_under_way:
            return
        refs, sha = f"{self._github.path}/git/refs", self._head_of(self._base)
        if sha is None:
            raise ServiceError("github-404", f"{self._base} has no commit to branch from. Push one first.")
        if self._head is None:
            self._github.client.send("POST", refs, {"ref": f"refs/heads/{self._branch}", "sha": sha})
        else:
            # The closed pull request still holds the commits that this drops.
            self._github.client.send("PATCH", f"{refs}/heads/{self._branch}", {"sha": sha, "force": True})

    def commit(self, path: str, content: bytes, *, replaces: str | None, message: str) -> None:
        """GitHub refuses this if the file is no longer the one that it `replaces`."""
        change = {"branch": self._branch, "message": message, "content": base64.b64encode(content).decode()}
        self._github.client.send(
            "PUT", self._contents(path), change | ({"sha": replaces} if replaces else {})
        )

    def open(self, title: str, body: str) -> Issue:
        pull = {"title": title, "body": body, "head": self._branch, "base": self._base}
        try:
            return Issue.model_validate(self._github.client.send("POST", f"{self._github.path}/pulls", pull))
        except ServiceError as error:
            if error.status != 403:
                raise
            remedy = "Under Settings > Actions > General, also allow GitHub Actions to create pull requests."
            raise ServiceError(error.code, f"{error} {remedy}", status=403) from None

    @cached_property
    def _head(self) -> str | None:
        return self._head_of(self._branch)

    @cached_property
    def _pulls(self) -> list[dict[str, Any]]:
        """The newest few. With the owner in `head`, a fork's branch of the same name is left out."""
        head = f"{self._github.repository().full_name.partition('/')[0]}:{self._branch}"
        return list(self._github.client.read(f"{self._github.path}/pulls", head=head, state="all"))

    def _head_of(self, branch: str) -> str | None:
        with tolerating(404, 409):  # An empty repository answers 409.
            return str(
                self._github.client.read(f"{self._github.path}/git/ref/heads/{quote(branch)}")["object"][
                    "sha"
                ]
            )
        return None

    def _contents(self, path: str) -> str:
        return f"{self._github.path}/contents/{quote(path)}"
