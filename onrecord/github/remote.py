"""A repository over git's own protocol."""

import base64
import re
from dataclasses import dataclass, field
from pathlib import Path

from onrecord.core.errors import ServiceError, Unavailable
from onrecord.git.command import GitError, git, network_variables
from onrecord.settings import Settings

_DEPTH = 100
_REFUSED = re.compile(
    r"error: 40[13]|Authentication failed|could not read Username|not found|declined|GH0[0-9]{2}"
)


@dataclass(frozen=True)
class Remote:
    settings: Settings
    repository: str
    token: str = field(repr=False)

    def fetch(self, folder: Path, branch: str, *, is_whole: bool = False) -> str:
        """Returns its head."""
        depth = () if is_whole else (f"--depth={_DEPTH}",)
        self._git(folder, "fetch", "--quiet", "--no-tags", *depth, self._url, f"refs/heads/{branch}")
        return git(folder, "rev-parse", "FETCH_HEAD").decode().strip()

    def push(self, folder: Path, commit: str, branch: str) -> None:
        """Never by force. If someone else's commit came first, the outcome counts as unknown."""
        self._git(folder, "push", "--quiet", self._url, f"{commit}:refs/heads/{branch}")

    @property
    def _url(self) -> str:
        return f"{self.settings.github_server_url}/{self.repository}.git"

    def _git(self, folder: Path, command: str, *arguments: str) -> None:
        login = base64.b64encode(f"x-access-token:{self.token}".encode()).decode()
        signed_in = {
            f"http.{self._url}.extraHeader": f"Authorization: Basic {login}",
            "http.followRedirects": "false",
        }
        try:
            git(folder, command, *arguments, settings=signed_in, variables=network_variables())
        except GitError as error:
            if _REFUSED.search(str(error)):
                remedy = "Check the job's permission `contents`, and the repository's rules for branches."
                raise ServiceError(
                    "github-403", f"GitHub refused git {command}. {remedy}", status=403
                ) from None
            raise Unavailable(
                "github-unavailable", f"git {command} did not go through. Run this again."
            ) from None
