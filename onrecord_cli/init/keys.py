"""The keys that `init` keeps. They are never printed, and are stored outside the repository."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile

from platformdirs import user_state_path

from onrecord.core.errors import InputError
from onrecord_cli.folder import Folder
from onrecord_cli.init.state_file import digest_of


def handoff_key_file(folder: Folder) -> Path:
    """Made once for a clone."""
    file = state_folder() / f"handoff-{digest_of(str(folder.root))[:8]}.key"
    if not (file.exists() and file.stat().st_size):
        keep_key(file, secrets.token_hex(32))
    return file


def app_key_file(app_id: object) -> Path:
    return user_state_path("onrecord") / f"github-app-{app_id}.pem"


def keep_key(file: Path, key: str) -> None:
    with _writing(file):
        file.unlink(missing_ok=True)  # An existing file would keep its permissions.
        file.touch(mode=0o600, exist_ok=False)
        file.write_text(key)


def state_folder() -> Path:
    folder = user_state_path("onrecord")
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    return folder


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{path} cannot be written: {error.strerror}. Set XDG_STATE_HOME elsewhere."
        ) from None
