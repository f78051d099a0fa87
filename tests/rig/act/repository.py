"""A user's git repository, with the product vendored in it."""

import re
import shutil
import subprocess
from pathlib import Path

from tests.rig.tools import ROOT

VENDORED = ("actions", "onrecord", "onrecord_cli", "safe_outputs", "requirements")  # As in docs/setup.md.
STANDINS = Path(__file__).with_name("standins")


def create(folder, files, *, branch, origin, env):
    """`files` maps a path in the repository to text, bytes, or a Path to copy."""
    for name in VENDORED:
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / name, folder / ".github" / "onrecord" / name, ignore=ignore)
    for path, content in files.items():
        content = content.read_bytes() if isinstance(content, Path) else content
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content.encode() if isinstance(content, str) else content)
    author = ["-c", "user.name=Tests", "-c", "user.email=tests@example.com"]
    for command in (
        ["init", "--initial-branch", branch],
        ["remote", "add", "origin", origin],
        ["add", "--all"],
        [*author, "commit", "--message", "Install onrecord"],
    ):
        subprocess.run(["git", *command], cwd=folder, env=env, check=True, capture_output=True)


def standins(folder):
    """Maps each `owner/name@ref` that the repository uses to the stand-in of that name, if there is one."""
    texts = "\n".join(path.read_text("utf-8") for path in (folder / ".github").rglob("*.y*ml"))
    used = re.findall(r"""uses: *["']?([\w-]+/([\w.-]+)@[\w.-]+)""", texts)
    return {action: STANDINS / name for action, name in used if (STANDINS / name).is_dir()}
