"""Notices an edit to the settings, checks it, and hands on the good ones."""

import os
import threading
from collections.abc import Callable
from pathlib import Path

from bridge.background import repeat
from bridge.inbox import Inbox
from bridge.reloading.fixed import differences, with_fixed_kept
from bridge.reloading.pushed import PushedFile
from bridge.required_settings import check_settings
from onrecord.core.errors import InputError
from onrecord.core.logs import log
from onrecord.settings import Settings
from onrecord.settings.loading import SETTINGS_FILE, load_settings
from onrecord.settings.values import variable_name

# The pause between fetches is this many times longer after one that found no file.
_REST_AFTER_NOTHING = 8
_RESTART = "These keep their old values. Set them in the bridge's own folder, and restart it."
_NOT_A_COPY = f"The bridge's own {SETTINGS_FILE} differs from it. To follow pushes, make them the same."


class SettingsWatcher:
    def __init__(self, settings: Settings, inbox: Inbox) -> None:
        self.settings = settings
        # For /readyz.
        self.reasons: list[str] = []
        self._environment = dict(os.environ)
        self._pushed = PushedFile(settings, inbox)
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None
        self._seen = (*_own_files(), self._pushed.newest)
        # Starts empty, since the files may have changed after `settings` was loaded.
        self._checked: object = None
        self._has_had_a_file = bool(self._seen[0])
        if self._pushed.newest is not None:
            self._take(self._seen[0], self._pushed.newest)

    def start(self, on_change: Callable[[Settings], None]) -> None:
        pause, applied = self.settings.poll_seconds, self.settings

        def watch() -> None:
            nonlocal applied
            self.look()
            if self.settings is not applied:
                on_change(self.settings)
                changed, applied = _names(differences(self.settings, applied)), self.settings
                log.info("settings reloaded", extra={"changed": changed})
            self._stopping.wait(pause)

        self._thread = repeat(watch, until=self._stopping, pause_after_error=pause)
        # On a thread of its own, so that a slow GitHub holds up no edit that is made here.
        repeat(self._fetch, until=self._stopping, pause_after_error=self.settings.follow_seconds)

    def stop(self) -> None:
        self._stopping.set()
        if self._thread:
            self._thread.join()

    def _fetch(self) -> None:
        settings, pause = self.settings, self.settings.follow_seconds
        can_follow = self._has_had_a_file and settings.github_repository and settings.has_github_credentials
        if can_follow and not self._pushed.fetch():
            pause *= _REST_AFTER_NOTHING
        self._stopping.wait(pause)

    def look(self) -> None:
        """An editor may empty or remove a file before it writes it, so a change must last for two looks."""
        before, self._seen = self._seen, (*_own_files(), self._pushed.newest)
        if self._seen == before and self._seen != self._checked:
            own, _, pushed = self._seen
            self._take(own, pushed)
            self._checked = self._seen

    def _take(self, own: bytes, pushed: bytes | None) -> None:
        if pushed is not None and not self._pushed.replaces(own, pushed):
            log.warning("pushed settings are not in force", extra={"detail": _NOT_A_COPY})
            pushed = None
        try:
            edited = self._load(own if pushed is None else pushed)
        except (InputError, OSError) as error:
            self.reasons = ["settings-rejected"]
            source = "the bridge's folder" if pushed in (None, own) else self.settings.github_repository
            log.error(
                "settings rejected: the last good ones stay", extra={"in": source, "detail": str(error)}
            )
            return
        if pushed is not None:
            self._pushed.note_good(own, pushed)
        self._has_had_a_file |= bool(own)
        settings, waiting = with_fixed_kept(edited, self.settings)
        self.reasons = ["restart-needed"] if waiting else []
        if waiting:
            log.warning("settings need a restart", extra={"names": _names(waiting), "detail": _RESTART})
        if differences(settings, self.settings):
            self.settings = settings

    def _load(self, file: bytes) -> Settings:
        if self._has_had_a_file and not file.strip():  # Otherwise safe mode, say, would silently end.
            raise InputError(f"{SETTINGS_FILE} is empty, missing or unreadable. Put it back.")
        settings = load_settings(self._environment, file)
        check_settings(settings)
        return settings


def _own_files() -> tuple[bytes, bytes]:
    return _contents(SETTINGS_FILE), _contents(Path(".env"))


def _contents(file: Path) -> bytes:
    try:
        return file.read_bytes() if file.is_file() else b""
    except OSError:
        return b""


def _names(fields: list[str]) -> list[str]:
    return [variable_name(field).upper() for field in fields]
