"""A temporary clone for one turn of a task, with credential files hidden. Its changes leave as a patch."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from actions.model.tools import ToolError
from onrecord.git.command import git
from onrecord.git.credential_files import holds_credentials
from safe_outputs.commits import AUTHOR
from safe_outputs.patches import MOST_BYTES

# What running tests leaves behind, in a repository that does not ignore it.
_LITTER = """__pycache__/ *.pyc .pytest_cache/ .mypy_cache/ .ruff_cache/ .hypothesis/ .tox/ .coverage .venv/
*.egg-info/ node_modules/ .eslintcache"""
# Or .gitattributes would change files that nobody touched, and pass a lock file off as binary.
_BYTE_FOR_BYTE = "* -text -ident -filter !working-tree-encoding !diff\n"
_DIFF = ("diff", "--cached", "--no-renames", "--no-ext-diff", "--no-textconv")


class Clone:
    def __init__(self, root: Path) -> None:
        self.root, self._info = root, root / ".git" / "info"
        # What the files were before any edit.
        self._tree = ""
        self._info.mkdir(parents=True)
        git(root, "init", "--quiet")
        (self._info / "attributes").write_text(_BYTE_FOR_BYTE)
        self._ignore(_LITTER.split())

    def borrow_from(self, other: Path) -> None:
        """Reads another clone's commits in place, and writes nothing there."""
        objects = git(other, "rev-parse", "--path-format=absolute", "--git-path", "objects")
        (self.root / ".git/objects/info/alternates").write_bytes(objects)

    def switch_to(self, commit: str) -> None:
        self._tree = _tree_without_credentials(self.root, commit)
        git(self.root, "read-tree", "--reset", "-u", self._tree)
        git(self.root, "update-ref", "--no-deref", "HEAD", commit)

    def git_folder_for_commands(self) -> Path:
        """A stand-in `.git`, since the real history holds every secret that was ever committed."""
        stand_in = self.root.with_name(self._tree)
        if not stand_in.exists():
            _repository_of_one_commit(self.root, self._tree, stand_in)
        shutil.copytree(self._info, stand_in / ".git" / "info", dirs_exist_ok=True)
        return stand_in / ".git"

    def ignore_new_files(self) -> None:
        paths = self._paths("ls-files", "--others", "--exclude-standard", "--directory")
        self._ignore(["/" + "".join(f"\\{c}" if c in "*?[\\" else c for c in path) for path in paths])

    def changed_paths(self) -> list[str]:
        git(self.root, "add", "--all")
        return self._paths(*_DIFF, "--name-only", self._tree)

    def patch(self, path: str = ".") -> str:
        git(self.root, "add", "--all")
        wanted = ("--binary", self._tree, "--", f":(literal){path}")
        try:
            return git(self.root, *_DIFF, *wanted, most_bytes=4 * MOST_BYTES).decode()
        except UnicodeDecodeError:
            raise ToolError("A changed file is not UTF-8 text, or the changes are far too large.") from None

    def undo(self, path: str) -> None:
        git(self.root, "add", "--all")
        both = ("--staged", "--worktree")
        git(self.root, "restore", *both, f"--source={self._tree}", "--", f":(literal){path}")

    def remove_inner_repositories(self) -> None:
        """Our own git runs outside the sandbox, and would obey the settings of one that a command made."""
        for folder, folders, files in os.walk(self.root):
            for name in folders:  # Or a command could hide one behind a folder that cannot be listed.
                if not (inner := Path(folder, name)).is_symlink():
                    inner.chmod(inner.stat().st_mode | 0o700)
            if ".git" in (*folders, *files):
                found = Path(folder, ".git")
                folders[:] = [name for name in folders if name != ".git"]
                if found.parent != self.root:
                    found.rename(self.root.with_name(f"removed-{os.urandom(8).hex()}"))

    def _paths(self, command: str, *options: str) -> list[str]:
        return [os.fsdecode(name) for name in git(self.root, command, "-z", *options).split(b"\0") if name]

    def _ignore(self, patterns: Sequence[str]) -> None:
        with (self._info / "exclude").open("ab") as stream:
            stream.writelines(os.fsencode(f"{pattern}\n") for pattern in patterns)


def _tree_without_credentials(root: Path, commit: str) -> str:
    """The commit's tree, in which each credential file is empty."""
    entries = (entry.partition(b"\t") for entry in git(root, "ls-tree", "-r", "-z", commit).split(b"\0"))
    secret = [
        (about[:6], path)
        for about, _, path in entries
        if about.startswith(b"100") and holds_credentials(os.fsdecode(path))
    ]
    if not secret:
        return commit
    empty = git(root, "hash-object", "-w", "--stdin").strip()
    changes = b"".join(b"%b %b\t%b\0" % (mode, empty, path) for mode, path in secret)
    scratch = {"GIT_INDEX_FILE": str(root / ".git" / "scratch-index")}
    git(root, "read-tree", commit, variables=scratch)
    git(root, "update-index", "-z", "--index-info", given=changes, variables=scratch)
    return git(root, "write-tree", variables=scratch).decode().strip()


def _repository_of_one_commit(source: Path, tree: str, target: Path) -> None:
    """It has no files of its own, and no object that the tree does not need."""
    git(source, "init", "--quiet", str(target))
    message = b"The files as this turn found them\n"
    commit = git(source, "commit-tree", f"{tree}^{{tree}}", given=message, variables=AUTHOR)
    git(source, "pack-objects", "--quiet", "--revs", str(target / ".git/objects/pack/pack"), given=commit)
    (target / ".git" / "HEAD").write_bytes(commit)
    git(target, "read-tree", "HEAD")
