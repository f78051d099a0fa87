"""A task's working directory: its branch checked out, the set-up run, and commands sandboxed."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from actions.mentions.agent.checkout import Checkout
from actions.mentions.agent.task import sandbox
from actions.mentions.agent.task.clone import Clone
from actions.mentions.agent.task.sandbox import Ended, Folders
from actions.mentions.turn.task_work import Task
from actions.model.tools import ToolError
from onrecord.github.reader import GitHubReader
from onrecord.github.remote import Remote
from onrecord.settings import Settings
from safe_outputs.outputs.create_pull_request import TaskBranch
from safe_outputs.patches import MOST_FILES, check_patch
from safe_outputs.refusals import Refusal


class Workspace:
    def __init__(
        self, folder: Path, task: Task | None, settings: Settings, source: GitHubReader | Checkout
    ) -> None:
        """A dry run starts from the checkout's commit."""
        self._settings, self._home, root = settings, folder / "home", folder / "work"
        self._home.mkdir()
        self.clone = Clone(root)
        self.set_aside: str | None = None
        self._is_a_dry_run = isinstance(source, Checkout)
        if isinstance(source, Checkout):
            self.clone.borrow_from(source.root)
            self._base = self.head = source.commit
        else:
            remote = Remote(settings, source.full_name, source.client.token)
            self._base = remote.fetch(root, source.repository().default_branch)
            self.head = remote.fetch(root, str(TaskBranch(task.number))) if task and task.head else self._base
            self.set_aside = remote.fetch(root, task.aside_branch) if task and task.aside_branch else None
        self.clone.switch_to(self.head)
        self.checkout = Checkout(root, self.head)
        self.is_prepared = False
        self._setup_trouble = ""

    @cached_property
    def why_no_commands(self) -> str | None:
        return sandbox.why_unavailable(self._settings)

    def prepare(self) -> None:
        """Called before the first edit or command."""
        if not self.is_prepared:
            self.is_prepared = True
            if self._settings.code_setup and not self.why_no_commands:
                self._set_up(self._settings.code_setup)

    def run(self, arguments: Sequence[str]) -> Ended:
        ended = self._in_sandbox(arguments)
        return Ended(ended.status, self._setup_trouble + ended.output)

    def refused_paths(self) -> list[str]:
        """The changed files that no patch may hold."""
        return [path for path in self.clone.changed_paths()[:MOST_FILES] if not self._passes(path)]

    def _passes(self, path: str) -> bool:
        try:
            return bool(check_patch(self.clone.patch(path), self._settings))
        except (Refusal, ToolError):
            return False

    def _set_up(self, script: str) -> None:
        """It has the network, so it runs only the default branch's code, and never in a dry run."""
        if self._is_a_dry_run:
            self._setup_trouble = "[A dry run skips the team's set-up, so tools may be missing.]\n"
            return
        self.clone.switch_to(self._base)
        ended = self._in_sandbox(["sh", "-ec", script], with_network=True)
        if ended.status != 0:
            self._setup_trouble = (
                f"[The team's set-up failed, so tools may be missing: {ended.output[-500:]}]\n"
            )
        self.clone.ignore_new_files()
        self.clone.switch_to(self.head)

    def _in_sandbox(self, arguments: Sequence[str], *, with_network: bool = False) -> Ended:
        folders = Folders(self.clone.root, self.clone.git_folder_for_commands(), self._home)
        ended = sandbox.run(arguments, folders, self._settings, with_network=with_network)
        self.clone.remove_inner_repositories()
        return ended
