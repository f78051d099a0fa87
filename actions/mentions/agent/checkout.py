"""The files that the agent may read: those that git would track, less any credentials."""

import os
import re
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

from actions.model.tools import ToolError
from onrecord.core.errors import InputError
from onrecord.git.command import GitError, git
from onrecord.git.credential_files import credential_globs, holds_credentials, holds_only_credentials
from onrecord.github.reader import GitHubReader
from onrecord.github.remote import Remote
from onrecord.github.source import GitHubSource
from onrecord.settings import Settings

_LARGEST_FILE = 2 * 2**20
_MOST_OUTPUT = 2**20
# Our own copy in the repository would swamp every search.
_VENDORED = ".github/onrecord/"
_LEFT_OUT = (
    *(f":(exclude,glob,icase){glob}" for glob in credential_globs()),
    f":(exclude,literal){_VENDORED}",
)


class Checkout:
    def __init__(self, root: Path, commit: str) -> None:
        self.root, self.commit = root.resolve(), commit

    def git(self, *arguments: str, also_fine: int = 0) -> str:
        return git(self.root, *arguments, most_bytes=_MOST_OUTPUT, also_fine=also_fine).decode(
            errors="replace"
        )

    def inside(self, path: str) -> str:
        """The path from the root, with every symlink resolved. The file need not exist."""
        try:
            relative = Path(os.path.realpath(self.root / path)).relative_to(self.root).as_posix()
        except ValueError:
            raise ToolError("That path is outside the repository.") from None
        is_hidden = holds_only_credentials if (self.root / relative).is_dir() else holds_credentials
        if is_hidden(path) or is_hidden(relative):
            raise ToolError("That path is hidden, since it may hold credentials.")
        return relative

    def pathspec(self, path: str) -> list[str]:
        """The end of a git command that is to see only what is visible under `path`."""
        return ["--", f":(literal){self.inside(path)}", *_LEFT_OUT]

    def files(self, path: str = ".") -> list[str]:
        listing = ("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        names = git(self.root, *listing, "--", f":(literal){self.inside(path)}").decode(errors="replace")
        return sorted(
            name
            for name in set(names.split("\0"))
            if name and not (holds_credentials(name) or name.startswith(_VENDORED))
        )

    def visible(self, path: str) -> str:
        relative = self.inside(path)
        if not (self.root / relative).is_file() or relative not in self.files(relative):
            raise ToolError("The repository has no such file.")
        return relative

    def read(self, path: str) -> str:
        with (self.root / self.visible(path)).open("rb") as stream:
            content = stream.read(_LARGEST_FILE + 1)
        if len(content) > _LARGEST_FILE or b"\0" in content:
            raise ToolError("That file is binary, or over 2 MiB.")
        return content.decode("utf-8-sig", errors="replace")


def find_checkout(repository: str, settings: Settings) -> Checkout | None:
    """The configured checkout, or else the working directory if it is a clone of that repository."""
    for name, folder in settings.checkouts.items():
        if name.lower() == repository.lower():
            try:
                return _at(folder.expanduser())
            except GitError:
                raise InputError(
                    f"ONRECORD_CHECKOUTS: {folder} is no clone with a commit. Correct it."
                ) from None
    with suppress(GitError, InputError):
        origin = git(Path.cwd(), "remote", "get-url", "origin").decode().strip()
        if re.search(rf"[/:]{re.escape(repository)}(\.git)?/?$", origin, re.IGNORECASE):
            return _at(Path.cwd())
    return None


def fetch_checkout(github: GitHubSource, folder: Path, settings: Settings) -> Checkout | None:
    """The default branch with all its history, in a new folder under `folder`. None if it has no commit."""
    branch = github.repository().default_branch
    if not (isinstance(github, GitHubReader) and github.head_of(branch)):
        return None
    root = Path(mkdtemp(dir=folder))
    git(root, "init", "--quiet")
    head = Remote(settings, github.full_name, github.client.token).fetch(root, branch, is_whole=True)
    git(root, "checkout", "--quiet", "--detach", head)
    return Checkout(root, head)


def _at(folder: Path) -> Checkout:
    root, _, commit = git(folder, "rev-parse", "--show-toplevel", "HEAD").rstrip().rpartition(b"\n")
    return Checkout(Path(os.fsdecode(root)), commit.decode())
