"""Assembles the bridge for whichever server runs it."""

from bridge.app import create_app
from bridge.background import Background
from bridge.dispatch.worker import Worker
from bridge.inbox import Inbox
from bridge.polling.poller import Poller
from bridge.polling.scheduler import Scheduler
from bridge.receive.catch_up.schedule import CatchUp
from bridge.receive.ingest import Ingest
from bridge.receive.socket_mode import SocketMode
from bridge.reloading.watcher import SettingsWatcher
from bridge.slack_ui.home.tabs import HomeTabs
from onrecord.settings import Settings


class Service:
    def __init__(self, settings: Settings) -> None:
        self.inbox = inbox = Inbox.open(settings)
        self._watcher = SettingsWatcher(settings, inbox)
        settings = self._watcher.settings
        self._worker = Worker.live(settings, inbox)
        self._parts = self._parts_for(settings)
        self._ingest = Ingest(settings, inbox, on_home_opened=self._redraw_home, on_gap=self._catch_up_soon)
        self._socket: SocketMode | None = None
        if token := settings.slack_app_token:
            # Slack does not promise to resend what came between two connections.
            self._socket = SocketMode(
                token.get_secret_value(), self._ingest, on_reconnected=self._catch_up_soon
            )
        self.app = create_app(
            self._ingest,
            lambda: self._socket is None or self._socket.is_connected(),
            unread=lambda: self._catch_up.unread(),
            reasons=lambda: self._watcher.reasons + self._poller.reasons,
        )

    def start(self) -> None:
        for part in self._all_parts():
            part.start()
        self._watcher.start(self._apply)

    def stop(self) -> None:
        """Stops receiving first, then lets the worker finish its current steps."""
        self._watcher.stop()
        for part in reversed(self._all_parts()):
            part.stop()

    def _parts_for(self, settings: Settings) -> list[Background]:
        """These are made anew for each edit of the settings, so nothing that they cache outlives it."""
        self._catch_up, self._home_tabs = CatchUp(settings, self.inbox), HomeTabs(settings, self.inbox)
        self._poller = Poller(settings, self.inbox)
        return [self._catch_up, self._home_tabs, self._poller, Scheduler(settings, self.inbox)]

    def _all_parts(self) -> list[Background]:
        return [self._worker, *self._parts, *([self._socket] if self._socket else [])]

    def _apply(self, settings: Settings) -> None:
        """The worker goes first, or it would turn away what the new settings have just let in."""
        self._worker.apply(settings)
        self._ingest.settings = settings
        for part in self._parts:
            part.stop()
        self._parts = self._parts_for(settings)
        for part in self._parts:
            part.start()

    def _redraw_home(self, user_id: str) -> None:
        self._home_tabs.redraw(user_id)

    def _catch_up_soon(self) -> None:
        self._catch_up.run_soon()
