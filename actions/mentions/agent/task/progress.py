"""Records in the proposal what a task's turn has done so far."""

import json
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from actions.mentions.agent.task.workspace import Workspace
from actions.mentions.agent.tool_context import ToolContext
from actions.mentions.turn.task_work import Ran, TaskWork
from actions.model.tools import ToolError
from onrecord.core.errors import OnrecordError
from onrecord.github.reader import GitHubReader
from onrecord.keys.triggers import digest

_MOST_NAMED = 10


class Progress:
    def __init__(self, context: ToolContext, github: GitHubReader | None, folder: Path) -> None:
        self.context, self._github, self._folder = context, github, folder
        self._workspace: Workspace | None = None
        # A digest of the patch as each command left it.
        self._states: list[str] = []
        self.sandbox_trouble: str | None = None

    @property
    def work(self) -> TaskWork:
        return self.context.proposal.work or TaskWork()

    @property
    def has_work(self) -> bool:
        return bool(self.context.proposal.work or (self._workspace and self._workspace.is_prepared))

    def for_reading(self) -> Workspace:
        """From here on, the tools that read see this clone."""
        if self._workspace is None:
            folder = Path(mkdtemp(dir=self._folder))  # A fetch that failed may have left another.
            source = self._github or self.context.code
            self._workspace = Workspace(folder, self.context.brief.turn.task, self.context.settings, source)
            self.context.checkout = self._workspace.checkout
        return self._workspace

    def for_changes(self) -> Workspace:
        self.check_task()
        if self.work.asks_to_run or self.context.proposal.answer:
            raise ToolError("This turn has ended: it waits for an approval, or you have replied.")
        workspace = self.for_reading()
        workspace.prepare()
        return workspace

    def for_commands(self) -> Workspace:
        workspace = self.for_changes()
        if reason := workspace.why_no_commands:
            self.sandbox_trouble = reason
            raise ToolError(f"No command can be run, since {reason}.")
        return workspace

    def check_repository(self) -> None:
        if other := self.context.elsewhere:
            raise ToolError(
                f"A task here changes only {self.context.brief.turn.repository}. Use that one again, "
                f"or tell the requester to ask in a new thread, with {other} in the request."
            )

    def check_task(self) -> None:
        self.check_repository()
        if not (self.context.brief.turn.task or self.work.title):
            raise ToolError("There is no task yet. Call start_task first.")

    def propose(self, **changes: Any) -> None:
        self.context.adopt(work=TaskWork.model_validate({**dict(self.work), **changes}))

    def propose_edits(self) -> None:
        """Proposes the edits, or says why the gate would refuse them and which files are the cause."""
        if not (self._workspace and self.has_work):
            return
        try:
            patch = self._workspace.clone.patch()
            self.propose(patch=patch, ran=self._ran_before(patch))
        except ToolError as error:
            if not (paths := self._workspace.refused_paths()):
                raise
            raise ToolError(f"{error} Correct or undo: {json.dumps(paths[:_MOST_NAMED])}") from None

    def undo_refused_edits(self) -> list[str]:
        """Undoes refused edits when the model can no longer be asked to. Returns the first few paths."""
        paths = self._workspace.refused_paths() if self._workspace else []
        for path in paths:
            self.for_reading().clone.undo(path)
        return paths[:_MOST_NAMED]

    def changed_paths(self) -> list[str]:
        return self._workspace.clone.changed_paths() if self._workspace else []

    def run(self, arguments: list[str]) -> str:
        workspace = self.for_commands()
        ended = workspace.run(arguments)
        self.propose(ran=[*self.work.ran, Ran(arguments=arguments, status=ended.status)])
        try:
            self._states.append(digest(workspace.clone.patch()))
        except OnrecordError:  # The output matters more now. The patch is asked for again at the end.
            self._states.append("")
        ending = "It timed out." if ended.status is None else f"It ended with status {ended.status}."
        return f"{ending}\n{ended.output}"

    def _ran_before(self, patch: str) -> list[Ran]:
        return [
            each.model_copy(update={"before_the_last_edit": state != digest(patch)})
            for each, state in zip(self.work.ran, self._states, strict=True)
        ]
