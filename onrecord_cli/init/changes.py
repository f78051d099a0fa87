"""Decides what to do with one file, from its last written, current and wanted content."""

import difflib
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, Self

from onrecord.core.errors import OnrecordError
from onrecord.git.command import git
from onrecord_cli.init.state_file import InitState, digest_of
from onrecord_cli.init.vendoring import ARCHIVE

Verdict = Literal["unchanged", "added", "updated", "removed", "merged", "kept", "conflict"]


@dataclass(frozen=True)
class FileChange:
    """A text of None is a file that does not exist."""

    path: str
    verdict: Verdict
    current: str | None
    wanted: str | None
    result: str | None

    @classmethod
    def to(cls, path: str, current: str | None, wanted: str | None) -> Self:
        verdict: Verdict = "added" if current is None else "removed" if wanted is None else "updated"
        return cls(path, "unchanged" if current == wanted else verdict, current, wanted, wanted)

    def overwriting(self) -> Self:
        return self.to(self.path, self.current, self.wanted)

    def keeping(self) -> Self:
        return replace(self, verdict="kept", result=self.current)

    @property
    def difference(self) -> str:
        after = self.wanted if self.verdict == "conflict" else self.result
        before_lines, after_lines = (self.current or "").splitlines(), (after or "").splitlines()
        return "\n".join(list(difflib.unified_diff(before_lines, after_lines, n=1, lineterm=""))[2:])


def decide(path: str, current: str | None, wanted: str | None, state: InitState) -> FileChange:
    change, written = FileChange.to(path, current, wanted), state.digests.get(path)
    if current == wanted or _digest(current) == written:
        return change
    if _digest(wanted) == written and path != ARCHIVE:  # The archive is more likely damaged than edited.
        return change.keeping()
    original = state.original(path)
    if current and wanted and original and (merged := _merge(current, original, wanted)):
        return change.keeping() if merged == current else replace(change, verdict="merged", result=merged)
    return replace(change, verdict="conflict", result=current)


def _digest(text: str | None) -> str | None:
    return None if text is None else digest_of(text)


def _merge(current: str, original: str, wanted: str) -> str | None:
    with TemporaryDirectory() as folder:
        texts = {"current": current, "original": original, "wanted": wanted}
        for name, text in texts.items():
            Path(folder, name).write_bytes(text.encode())
        try:
            return git(Path(folder), "merge-file", "--stdout", *texts).decode()
        except OnrecordError:
            return None  # Both changed the same lines.
