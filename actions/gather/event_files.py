"""The event files that a push brought, or that a range of days holds."""

from datetime import date
from pathlib import Path
from typing import Any

from onrecord.github.reader import GitHubReader
from onrecord.triggers import EVENT_FILES


def pushed(payload: dict[str, Any], github: GitHubReader) -> list[Path]:
    """Of every commit. In Actions, a push's payload lists the commits without their files."""
    names = {
        file["filename"]
        for commit in payload.get("commits") or ()
        for file in github.client.read_pages(f"{github.path}/commits/{commit['id']}", "files")
        if file["filename"].startswith(f"{EVENT_FILES}/") and file["filename"].endswith(".json")
    }
    # The checkout is of the push's last commit, which may have deleted some.
    return [file for file in map(Path, sorted(names)) if file.is_file()]


def received_between(first: date, last: date) -> list[Path]:
    days = (f"{first:%Y/%m/%d}", f"{last:%Y/%m/%d}")
    files = sorted(Path(EVENT_FILES).glob("*/*/*/*.json"))
    return [file for file in files if days[0] <= file.parent.relative_to(EVENT_FILES).as_posix() <= days[1]]
