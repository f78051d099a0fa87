"""Plans all that one run changes in the repository, and applies the plan."""

import json
from dataclasses import dataclass
from typing import Self

from onrecord.core.errors import InputError
from onrecord.settings.loading import SETTINGS_FILE
from onrecord_cli.folder import Folder
from onrecord_cli.init import old_copy
from onrecord_cli.init.changes import FileChange, decide
from onrecord_cli.init.choices import Access, Choices
from onrecord_cli.init.manifest import MANIFEST_FILE, manifest_for
from onrecord_cli.init.settings_file import SettingsFile
from onrecord_cli.init.state_file import STATE_FILE, InitState
from onrecord_cli.init.vendoring import VENDOR_FOLDER, is_vendored, vendored_files
from onrecord_cli.init.workflows import workflows_for

_SETTINGS = SETTINGS_FILE.as_posix()
_GITIGNORE = ".gitignore"
# These are the team's own, so the state file does not track them.
_THE_TEAMS = (_SETTINGS, _GITIGNORE)


def read_state(folder: Folder) -> InitState | None:
    text = folder.read(STATE_FILE)
    return None if text is None else InitState.parse(text)


@dataclass
class InstallPlan:
    folder: Folder
    choices: Choices
    earlier: InitState | None
    settings: SettingsFile
    changes: list[FileChange]

    @classmethod
    def plan(cls, folder: Folder, choices: Choices, access: Access, earlier: InitState | None) -> Self:
        current = folder.read(_SETTINGS)
        settings = SettingsFile(current)
        settings.apply(choices, earlier.choices if earlier else None, access)
        settings.name_decisions_folder(choices, earlier.choices if earlier else None, folder.root)
        if earlier is None or not earlier.choices.has("tasks"):
            _require_coders(choices, settings)
        wanted, state = _files_for(choices), earlier or InitState(choices=choices)
        old_code = old_copy.code_in(folder) if old_copy.is_installed(earlier) else []
        changes = [
            decide(path, folder.read(path, leniently=is_vendored(path)), wanted.get(path), state)
            for path in dict.fromkeys([*wanted, *state.digests, *old_code])
        ]
        is_dotenv_new = choices.needs_dotenv and not (earlier and earlier.choices.needs_dotenv)
        changes += _ignore_rules(folder, [*filter(is_vendored, wanted)], for_dotenv=is_dotenv_new)
        return cls(
            folder, choices, earlier, settings, [FileChange.to(_SETTINGS, current, settings.text), *changes]
        )

    @property
    def conflicts(self) -> list[FileChange]:
        return [change for change in self.changes if change.verdict == "conflict"]

    @property
    def edits_of_old_copy(self) -> list[FileChange]:
        """While there are any, nothing may be written: the jobs would lose them without a word."""
        if not old_copy.is_installed(self.earlier):
            return []
        return [
            each for each in self.changes if is_vendored(each.path) and each.verdict in ("conflict", "kept")
        ]

    @property
    def has_old_source(self) -> bool:
        """This version's workflows would call the actions at the ref that an earlier version was given."""
        earlier = self.earlier
        if not (earlier and self.choices.uses_actions and self.choices.source):
            return False
        return self.choices.source == earlier.choices.source and any(
            earlier.original(path) != text for path, text in workflows_for(earlier.choices).items()
        )

    def settle(self, path: str, *, overwrite: bool) -> None:
        """`path` is a file, or a folder for all that is in it."""
        whole = (self.folder.root / path).resolve()
        files = [(self.folder.root / change.path).resolve() for change in self.changes]
        indexes = [n for n, file in enumerate(files) if file.is_relative_to(whole)]
        if not indexes:
            raise InputError(
                f"{path} is not one of onrecord's files. Give its path from the repository's top."
            )
        for n in indexes:
            change = self.changes[n]
            if overwrite or change.verdict in ("conflict", "merged"):
                self.changes[n] = change.overwriting() if overwrite else change.keeping()

    def name_app(self, app_id: int) -> None:
        self.settings.name_app(app_id)
        self.changes[0] = FileChange.to(_SETTINGS, self.changes[0].current, self.settings.text)

    def carry_out(self) -> None:
        for change in self.changes:
            if change.result != change.current:
                self.folder.write(change.path, change.result)
        # Last, so that a run that is cut off can simply be repeated.
        settled = (
            each for each in self.changes if each.verdict != "conflict" and each.path not in _THE_TEAMS
        )
        state = self.earlier or InitState(choices=self.choices)
        state = state.after(self.choices, {change.path: change.wanted for change in settled})
        self.folder.write(STATE_FILE, state.model_dump_json(indent=1) + "\n")


def _files_for(choices: Choices) -> dict[str, str]:
    files = {MANIFEST_FILE: json.dumps(manifest_for(choices), indent=2) + "\n"}
    if choices.uses_actions:
        files |= workflows_for(choices) | ({} if choices.source else vendored_files())
    return files


def _ignore_rules(folder: Folder, vendored: list[str], *, for_dotenv: bool) -> list[FileChange]:
    new = []
    if for_dotenv and not (folder.ignores(".env") or folder.tracks(".env")):
        new.append("/.env")
    if vendored and folder.ignores(*vendored):  # By a rule such as publish/.
        new.append(f"!/{VENDOR_FOLDER}/**")
    current = folder.read(_GITIGNORE) if new else None
    rules = (current or "").splitlines()
    # Outside a clone, git cannot be asked.
    new = [rule for rule in new if not {rule, rule.removeprefix("/")} & {*rules}]
    return [FileChange.to(_GITIGNORE, current, "\n".join([*rules, *new, ""]))] if new else []


def _require_coders(choices: Choices, settings: SettingsFile) -> None:
    if choices.has("tasks") and not settings.get("code_user_ids"):
        raise InputError(
            "tasks needs to know who may have code changed. Pass --coder with names or member ids."
        )
