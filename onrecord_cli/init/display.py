"""Shows what a run changes."""

from collections import Counter
from collections.abc import Sequence

import click

from onrecord_cli.init.changes import FileChange
from onrecord_cli.init.vendoring import ARCHIVE, VENDOR_FOLDER, is_vendored

_NOTES = {
    "merged": " (with your edits)",
    "kept": " (as you edited it)",
    "conflict": " (left as it is: these changes would undo an edit)",
}
# Of one file's difference. `git diff` has the rest.
_MOST_LINES = 8
_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def show_changes(changes: Sequence[FileChange], *, in_full: bool) -> None:
    changed = [change for change in changes if change.verdict != "unchanged"]
    routine: Counter[str] = Counter()
    for change in changed:
        if is_vendored(change.path) and change.verdict not in _NOTES:
            routine[change.verdict] += 1
        else:
            show_change(change, in_full=in_full or change.verdict == "conflict")
    for verdict, count in routine.items():
        click.echo(f"{verdict:<9} {VENDOR_FOLDER}/ ({count} of onrecord's own files)")
    if all(change.verdict == "kept" for change in changed):
        click.echo("Everything is up to date.")


def show_left_out(names: Sequence[str]) -> None:
    for name in names:
        click.echo(f"left out  {name} (if it is meant for the jobs, `git add` it in the clone of onrecord)")


def show_change(change: FileChange, *, in_full: bool = True) -> None:
    heading = f"{change.verdict:<9} {change.path}{_NOTES.get(change.verdict, '')}"
    has_lines = change.verdict in ("updated", "merged", "conflict") and change.path != ARCHIVE
    lines = change.difference.splitlines() if has_lines else []
    if len(lines) > _MOST_LINES and not in_full:
        signs = Counter(line[0] for line in lines)
        heading, lines = f"{heading}: {signs['+']} lines added, {signs['-']} removed", []
    click.echo(heading)
    for line in lines:
        click.secho(f"    {line}", fg=_COLOURS.get(line[0]))
