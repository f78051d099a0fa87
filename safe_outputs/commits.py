"""Commits a patch to a branch in a bare repository, so that none of its code can run."""

from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

from onrecord.git.command import GitError, git
from onrecord.github.remote import Remote
from onrecord.keys.triggers import digest
from onrecord.settings import Settings
from safe_outputs.patches import check_changes
from safe_outputs.refusals import Refusal

_THE_PULLS_CODE = r"head[._](sha|ref)|merge_commit_sha|refs/pull|pr checkout"
AUTHOR = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (
        ("NAME", "github-actions[bot]"),
        ("EMAIL", "41898282+github-actions[bot]@users.noreply.github.com"),
    )
}


@dataclass(frozen=True)
class ProposedCommit:
    patch: str = field(repr=False)
    message: str
    key: str
    # Whether the push would start workflows. That is so for any token but the job's own.
    starts_workflows: bool

    @property
    def marked(self) -> str:
        return f"Onrecord-Key: {digest(self.key, self.patch)}"


class Pusher:
    """`folder` is empty. It holds each branch from the first time that it is needed."""

    def __init__(self, remote: Remote, folder: Path) -> None:
        git(folder, "init", "--quiet", "--bare")
        self._remote, self._folder = remote, folder
        self._head_of = cache(partial(remote.fetch, folder))

    def check_workflows(self, base: str) -> None:
        """`[skip ci]` does not stop `pull_request_target`, which runs with the repository's secrets."""
        if names := _workflows_with(
            self._folder, self._head_of(base), "pull_request_target", _THE_PULLS_CODE
        ):
            raise Refusal(
                "would-start-ci",
                f"{names[0]} uses a pull request's code on pull_request_target, so it would run this patch "
                "before anyone had seen it. Change that workflow's event to pull_request.",
            )

    def push_patch(self, change: ProposedCommit, *, onto: str, branch: str) -> bool:
        """Pushes on top of the branch `onto`, unless the patch is there already. False if the two collide."""
        head = self._head_of(onto)
        if git(self._folder, "log", "--format=%H", "--fixed-strings", f"--grep={change.marked}", head):
            return True
        # With --3way, someone's change to a line nearby is no conflict.
        if applies := _stage(self._folder, head, change.patch, "--3way"):
            self._push(head, change, branch, is_new=branch != onto)
        return applies

    def push_further_back(self, change: ProposedCommit, *, onto: str, branch: str) -> bool:
        """Pushes on top of the newest commit of `onto` that the patch applies to. False if there is none."""
        for parent in git(self._folder, "rev-list", "--first-parent", self._head_of(onto)).decode().split():
            if _stage(self._folder, parent, change.patch):
                self._push(parent, change, branch, is_new=True)
                return True
        return False

    def _push(self, parent: str, change: ProposedCommit, branch: str, *, is_new: bool) -> None:
        commit = _commit(self._folder, parent, change, self._remote.settings)
        # `[skip ci]` does not stop the event `create`, so that comes while the branch has none of the patch.
        if is_new and change.starts_workflows and _workflows_with(self._folder, parent, "create"):
            self._remote.push(self._folder, parent, branch)
        self._remote.push(self._folder, commit, branch)


def _stage(folder: Path, parent: str, patch: str, *options: str) -> bool:
    git(folder, "read-tree", parent)
    try:
        git(
            folder, "apply", "--cached", "--whitespace=nowarn", *options, given=patch.encode(errors="replace")
        )
    except GitError:
        return False
    return True


def _workflows_with(folder: Path, commit: str, *patterns: str) -> list[str]:
    search = ("grep", "-l", "-z", "-i", "-w", "-E", "--all-match", *(f"-e{each}" for each in patterns))
    found = git(folder, *search, commit, "--", ".github/workflows", also_fine=1).decode(errors="replace")
    return [each.rpartition("/")[2] for each in found.split("\0") if each]


def _commit(folder: Path, parent: str, change: ProposedCommit, settings: Settings) -> str:
    _check_what_is_staged(folder, parent, settings)
    tree = git(folder, "write-tree").decode().strip()
    held = "[skip ci]\n\n" if change.starts_workflows else ""
    text = f"{change.message}\n\n{held}{change.marked}\n".encode()
    return git(folder, "commit-tree", tree, "-p", parent, given=text, variables=AUTHOR).decode().strip()


def _check_what_is_staged(folder: Path, parent: str, settings: Settings) -> None:
    """Checks what git really staged, however the patch spelled it."""
    changes = git(folder, "diff-index", "--cached", "--raw", "-z", "--no-renames", parent)
    fields = changes.decode(errors="replace").split("\0")[:-1]
    modes = [mode for head in fields[::2] for mode in head.lstrip(":").split()[:2]]
    check_changes(fields[1::2], modes, settings)
