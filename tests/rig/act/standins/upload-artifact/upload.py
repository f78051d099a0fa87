"""Keeps the real action's rules on hidden files, missing files and names already taken."""

import glob
import os
import shutil
import sys
from pathlib import Path


def matching_files(pattern):
    for match in map(Path, glob.glob(pattern, recursive=True)):  # noqa: PTH207 (patterns may be absolute)
        for path in match.rglob("*") if match.is_dir() else [match]:
            hidden = any(part.startswith(".") for part in path.relative_to(match.parent).parts)
            if path.is_file() and (os.environ["HIDDEN"] == "true" or not hidden):
                yield (match if match.is_dir() else match.parent).resolve(), path.resolve()


def upload(artifact, patterns):
    found = [pair for pattern in patterns for pair in matching_files(pattern.strip())]
    if not found:
        print("No files were found with the provided path")
        sys.exit(os.environ["IF_NONE"] == "error")
    if artifact.exists() and os.environ["OVERWRITE"] != "true":
        sys.exit(f"An artifact named {artifact.name} already exists on the workflow run")
    shutil.rmtree(artifact, ignore_errors=True)
    root = os.path.commonpath([base for base, _ in found])
    for _, path in found:
        target = artifact / path.relative_to(root)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target)


if __name__ == "__main__":
    upload(Path(os.environ["STANDIN_ARTIFACTS"], os.environ["NAME"]), os.environ["PATTERNS"].splitlines())
