"""Checks what a patch may hold. It is only ever read as data."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from onrecord.git.command import GitError, git
from onrecord.git.credential_files import holds_credentials
from onrecord.markup import secret_shapes
from onrecord.settings import Settings
from safe_outputs.refusals import Refusal

MOST_BYTES = 500_000
MOST_FILES = 200
PLAIN_MODES = ("000000", "100644", "100755")

_PROTECTED_NAMES = (".github", "codeowners", ".gitmodules")
_MODE = re.compile(r"^(?:(?:new|deleted) file mode|(?:new|old) mode|index \S+) ([0-7]+)\s*$", re.MULTILINE)
_SOURCE = re.compile(r"^(?:rename|copy) (?:from|old) \"?(.*?)\"?$", re.MULTILINE)
# Code assigns to `password` all the time. What counts is a value that looks drawn at random.
_RANDOM = re.compile(r"(?=.*[0-9].*[0-9])(?=.*[A-Za-z])[A-Za-z0-9+/=!@#$%^&*-]{16,}")


def check_patch(patch: str, settings: Settings) -> list[str]:
    """Returns the paths that it changes, or raises a refusal."""
    content = patch.encode(errors="replace")
    if len(content) > MOST_BYTES:
        raise Refusal("patch-too-large", f"A patch may have {MOST_BYTES:,} bytes. Divide the work.")
    paths = _paths_in(content)
    check_changes([*paths, *_SOURCE.findall(patch)], _MODE.findall(patch), settings)
    added = "\n".join(line[1:] for line in patch.split("\n") if line.startswith("+"))
    if any(_secrets_in(added, settings)):
        raise Refusal("patch-holds-secret", "The patch adds what looks like a token, a key or a password.")
    return list(paths)


def check_changes(paths: Iterable[str], modes: Iterable[str], settings: Settings) -> None:
    if len(paths := set(paths)) > MOST_FILES:
        raise Refusal("patch-too-large", f"A patch may change {MOST_FILES} files. Divide the work.")
    for path in paths:
        check_path(path, settings)
    if not set(modes) <= set(PLAIN_MODES):
        raise Refusal("patch-not-plain", "A patch may not add, change or remove a symlink or a submodule.")


def check_path(path: str, settings: Settings) -> None:
    # Windows takes `a.` and `a ` for `a`, and a backslash for a slash.
    parts = [part.rstrip(". ") for part in path.lower().replace("\\", "/").split("/")]
    own = (settings.templates_dir, settings.report_prompts_dir, settings.slack_agent_instructions_file)
    steers_us = any(Path(*parts).is_relative_to(str(each).lower()) for each in own if each)
    if (
        "" in parts
        or steers_us
        or holds_credentials("/".join(parts))
        or not set(parts).isdisjoint(_PROTECTED_NAMES)
    ):
        raise Refusal(
            "protected-path", "A patch may not touch .github, CODEOWNERS, credentials or our own settings."
        )


@lru_cache(maxsize=4)  # A turn checks one patch several times.
def _paths_in(content: bytes) -> tuple[str, ...]:
    try:
        with TemporaryDirectory() as nowhere:
            outside = {"GIT_CEILING_DIRECTORIES": str(Path(nowhere).parent)}
            listing = git(Path(nowhere), "apply", "--numstat", "-z", given=content, variables=outside)
    except GitError:
        raise Refusal(
            "invalid-item", "patch: it is no patch that git can read. Give the output of `git diff`."
        ) from None
    rows = [row.split("\t", 2) for row in listing.decode(errors="replace").split("\0") if row]
    if any(row[0] == "-" for row in rows):
        raise Refusal("patch-not-plain", "A patch may not hold a binary file, which nobody could review.")
    return tuple(row[-1] for row in rows)


def _secrets_in(text: str, settings: Settings) -> Iterator[object]:
    yield from secret_shapes.tokens(text)
    yield from secret_shapes.private_keys(text)
    yield from (known in text for known in settings.secrets if known)
    yield from (_RANDOM.fullmatch(text[start:end]) for start, end in secret_shapes.assigned_values(text))
