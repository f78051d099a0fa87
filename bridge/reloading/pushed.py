"""Follows the settings file on the repository's default branch, so that a push is the only step."""

from contextlib import closing, suppress
from hashlib import sha256

from pydantic import BaseModel

from bridge.inbox import Inbox, InboxReader
from bridge.inbox.bookmarks import Bookmarks
from bridge.reloading.fixed import with_fixed_kept
from onrecord.core.errors import OnrecordError
from onrecord.core.logs import log
from onrecord.github.contents import file_if_changed
from onrecord.network.retry import RetryPolicy
from onrecord.services import Services
from onrecord.settings import Settings
from onrecord.settings.loading import SETTINGS_FILE, load_settings

_BOOKMARK = "pushed-settings"
_UNREADABLE = f"To follow pushes, the bridge needs Contents: read, and {SETTINGS_FILE} on the default branch."


class _Followed(BaseModel):
    """Kept in the inbox, so that a restart does not bring back what a push has removed."""

    # The digest of the bridge's own file, when that was last the same as the repository's.
    own_digest: str = ""
    last_good: bytes | None = None

    model_config = {"ser_json_bytes": "base64", "val_json_bytes": "base64"}


class PushedFile:
    """The repository's settings file. It replaces the bridge's own copy, unless someone has edited that."""

    def __init__(self, settings: Settings, inbox: Inbox) -> None:
        self._bookmarks = inbox.bookmarks
        self._settings = settings
        self._followed = _Followed.model_validate_json(self._bookmarks.read(_BOOKMARK) or "{}")
        self._was_readable = True
        self._etag: str | None = None
        self.newest = self._followed.last_good

    def fetch(self) -> bool:
        """Returns whether there was a file to read."""
        github = Services(self._settings, RetryPolicy()).github
        try:
            if changed := file_if_changed(github(), SETTINGS_FILE.as_posix(), self._etag):
                self._etag, self.newest = changed
        except OnrecordError as error:
            if self._was_readable:
                log.warning("pushed settings cannot be read", extra={"detail": f"{error} {_UNREADABLE}"})
            self._was_readable = False
        else:
            self._was_readable = True
        return self._was_readable

    def replaces(self, own: bytes, pushed: bytes) -> bool:
        return _digest(own) in (_digest(pushed), self._followed.own_digest)

    def note_good(self, own: bytes, pushed: bytes) -> None:
        self._followed = _Followed(own_digest=_digest(own), last_good=pushed)
        self._bookmarks.write(_BOOKMARK, self._followed.model_dump_json())


def with_pushed_settings(settings: Settings) -> Settings:
    """The settings that the bridge is using, for commands such as `doctor`. Its own file may be older."""
    with suppress(OnrecordError, OSError), closing(InboxReader.for_inspection(settings)) as inbox:
        followed = _Followed.model_validate_json(Bookmarks(inbox.database).read(_BOOKMARK) or "{}")
        if followed.last_good and followed.own_digest == _digest(SETTINGS_FILE.read_bytes()):
            return with_fixed_kept(load_settings(file=followed.last_good), settings)[0]
    return settings


def _digest(file: bytes) -> str:
    """Git may change line endings in a checkout."""
    return sha256(b"\n".join(file.splitlines())).hexdigest()
