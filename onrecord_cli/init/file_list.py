"""Lists the files that a job needs. The build runs this too, so it imports only the standard library."""

import re
import subprocess
from pathlib import Path

# Made by the build, for where git cannot be asked.
LIST_FILE = "onrecord/files.txt"
PACKAGES = ("actions", "onrecord", "onrecord_cli", "safe_outputs")
_FOR_A_JOB = re.compile(
    rf"(?!onrecord/data/|{LIST_FILE})({'|'.join(PACKAGES)})(/(?!__pycache__)\w[\w.-]*)+"
    r"|requirements/(?!(bridge|build|dev)\.)[\w-]+(\.txt|/package(-lock)?\.json)"
    r"|LICENSE"
)
_SOURCE = re.compile(r".*\.(py|j2|md|sh|yml|typed|json|toml)|requirements/.*|LICENSE")


def own_files(root: Path) -> list[str]:
    """In a clone, those that git tracks. In a package, those that it tracked when that was built."""
    if (root / ".git").exists():
        command = ["git", "-c", "safe.directory=*", "ls-files", "-z"]
        tracked = subprocess.run(command, cwd=root, check=True, capture_output=True).stdout.decode()
        return sorted({name for name in tracked.split("\0") if is_for_a_job(name) and (root / name).exists()})
    if (root / LIST_FILE).exists():
        return (root / LIST_FILE).read_text("utf-8").split()
    return files_on_disk(root)


def files_on_disk(root: Path) -> list[str]:
    """Those that look like source, which is all there is to go by in a download of the repository."""
    folders = [root / name for name in (*PACKAGES, "requirements")]
    files = [*root.glob("LICENSE"), *(file for folder in folders for file in folder.rglob("*"))]
    names = (file.relative_to(root).as_posix() for file in files)
    return sorted(name for name in names if is_for_a_job(name) and _SOURCE.fullmatch(name))


def is_for_a_job(name: str) -> bool:
    return bool(_FOR_A_JOB.fullmatch(name))
