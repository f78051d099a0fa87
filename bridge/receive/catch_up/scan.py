"""One catch-up scan. It has no timeout to fit, so it reads all that may have been missed."""

import threading
import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

from bridge.background import log_crash
from bridge.inbox import Inbox, StoreError
from bridge.inbox.trigger import Trigger, micros
from bridge.receive.catch_up.pacing import PacedClient, Stopped
from bridge.triggers.mention import mention_trigger
from bridge.triggers.message import message_trigger
from bridge.triggers.reaction import reaction_trigger
from onrecord.conversation.addressing import Addressing
from onrecord.core.errors import OnrecordError
from onrecord.core.logs import log
from onrecord.records.slack import is_direct
from onrecord.scanning.bookmark import Bookmark
from onrecord.scanning.budget import Budget
from onrecord.scanning.direct import DIRECT_MESSAGES, read_direct_messages
from onrecord.scanning.found import ThreadRequests, Unfiled
from onrecord.scanning.listed import Need
from onrecord.scanning.scan import RequestScan
from onrecord.services import Services
from onrecord.settings import Settings
from onrecord.slack.reader import SlackReader

_BOOKMARK = "catch-up"
# In Slack calls.
_BEFORE_DIRECT_MESSAGES, _FOR_QUIET_THREADS, _BETWEEN_SAVES = 50, 200, 25


class _Until(Budget):
    def __init__(self, is_over: Callable[[], bool]) -> None:
        self._is_over = is_over

    @property
    def is_spent(self) -> bool:
        return self._is_over()


class CatchUpScan:
    def __init__(
        self, settings: Settings, inbox: Inbox, stopping: threading.Event, on_failure: Callable[[str], None]
    ) -> None:
        self._settings, self._inbox, self._stopping = settings, inbox, stopping
        self._client = PacedClient(settings, inbox.limits, stopping)
        self._taking = CatchUpStore(settings, inbox, self._save_now_and_then, on_failure)
        self._now, self._saved_after = datetime.now(UTC), 0
        window = self._now - timedelta(hours=settings.sweep_hours)
        self._bookmark = inbox.bookmarks.load(_BOOKMARK) or Bookmark(began_at=window)

    def read(
        self, channel_ids: Collection[str], started_at: datetime, gap_at: datetime, gap: threading.Event
    ) -> None:
        """A new `gap` ends the scan early, since the newest messages must then be read again first."""
        settings, bookmark = self._settings, self._bookmark
        bookmark.begin_scan(settings.slack_allowed_channel_ids, settings, self._now, allowed_at=started_at)
        self._save()
        installed_at = settings.installed_at or self._inbox.installed_at()
        slack, github = SlackReader(self._client), Services(settings).github
        scan = RequestScan(settings, slack, github, bookmark, self._taking, self._now, installed_at, gap_at)
        try:
            scan.list_channels([each for each in channel_ids if each != DIRECT_MESSAGES], self._until())
            scan.read_threads(self._until(calls=_BEFORE_DIRECT_MESSAGES), down_to=Need.NEWS)
            self._taking.store_messages()
            if DIRECT_MESSAGES in channel_ids:
                read_direct_messages(scan, self._until(gap))
            scan.read_threads(self._until(gap), down_to=Need.REREAD)
            scan.read_threads(self._until(gap, calls=_FOR_QUIET_THREADS))
        finally:
            self._taking.store_messages()
            scan.finish()
            self._save()

    def _until(self, gap: threading.Event | None = None, *, calls: float = float("inf")) -> Budget:
        client, before = self._client, self._client.calls

        def is_over() -> bool:
            made = client.calls - before
            # Each part gets something done first, or a connection that flaps would starve the later ones.
            gives_way = gap is not None and gap.is_set() and made >= _BETWEEN_SAVES
            return self._stopping.is_set() or gives_way or made >= calls

        return _Until(is_over)

    def _save_now_and_then(self) -> None:
        if self._client.calls >= self._saved_after + _BETWEEN_SAVES:
            self._save()

    def _save(self) -> None:
        self._inbox.bookmarks.save(_BOOKMARK, self._bookmark)
        self._saved_after = self._client.calls


@dataclass(frozen=True)
class CatchUpStore:
    """Stores what a scan finds, as the triggers that the missed events would have made."""

    settings: Settings
    inbox: Inbox
    after_each: Callable[[], None]
    on_failure: Callable[[str], None]
    unfiled: Unfiled = field(default_factory=Unfiled)

    def take(self, found: ThreadRequests) -> bool:
        for find in (self._mentions, self._reactions):
            for trigger in find(found):
                self.inbox.add(trigger)
        self.after_each()
        return self.unfiled.note(found)  # From here on, the inbox retries it.

    def store_messages(self) -> None:
        for message in self.unfiled.pop_all():
            trigger = message_trigger(message, self.settings)
            # A message that an earlier run should have filed, and did not, is retried.
            if not self.inbox.knows(trigger.key):
                self.inbox.add(replace(trigger, event_micros=micros(f"{time.time():.6f}")))

    def fail(self, channel_id: str, error: Exception) -> None:
        if isinstance(error, Stopped | StoreError):
            raise error
        self.on_failure(channel_id)
        if isinstance(error, OnrecordError):
            log.warning("a channel was not caught up", extra={"channel_id": channel_id, "detail": str(error)})
        else:
            log_crash(error)

    def _mentions(self, found: ThreadRequests) -> Iterator[Trigger]:
        """Each trigger matches what its event would have made, so whichever comes second is a duplicate."""
        asked = [(request.message, request.user_id) for request in found.requests()]
        asked += ((command, command.user_id) for command in found.commands() if command.user_id)
        channel_id, app = found.channel_id, found.missed.slack.identity().user_id
        for message, user_id in asked:
            is_addressed = is_direct(channel_id) or Addressing(message.text, app).mentions_the_app
            yield mention_trigger(channel_id, message.ts, user_id, self.settings, is_addressed=is_addressed)

    def _reactions(self, found: ThreadRequests) -> Iterator[Trigger]:
        for ask in found.asks():
            # A reply may have settled one that was left open, and a reply starts no run for it.
            since = found.last_spoken_at if found.is_left_open(ask) else 0
            if ask.user_id and not self.inbox.knows(str(ask.key), since=since):
                # Dated now, so that the real event, should it still come, is a repeat.
                yield reaction_trigger(ask.key, ask.user_id, ask.emoji, f"{time.time():.6f}", self.settings)
