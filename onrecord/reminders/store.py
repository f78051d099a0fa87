"""Reads reminders from the ledger, and checks each entry against Slack."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Self

from onrecord.core.errors import NOT_INSTALLED, tolerating
from onrecord.github.source import GitHubSource
from onrecord.hub import runs_in, serves
from onrecord.keys.markers import own_messages
from onrecord.keys.triggers import SlackThread
from onrecord.records.github import Issue
from onrecord.records.slack import Message
from onrecord.reminders.copies import Copies, Copy
from onrecord.reminders.ledger import Entry, Ledger, Watch
from onrecord.reminders.linear import LinearLookUp, assumed_linear, live_linear
from onrecord.reminders.source import TextSource
from onrecord.services import Services
from onrecord.settings import Settings
from onrecord.settings.values import distinct, repository_named
from onrecord.slack.source import SlackSource

if TYPE_CHECKING:
    from onrecord.fixture_files import FixtureData

SEAL = "reminder_seal"
# A one-off reminder that was missed is still sent for this long, and then forgotten.
LATE_FOR = timedelta(days=7)


def current_time() -> datetime:
    return datetime.now(UTC)


@dataclass
class ReminderStore:
    settings: Settings
    slack: SlackSource
    ledger: Ledger
    now: datetime
    # An issue or a pull request, by repository and number.
    look_up: Callable[[str, int], Issue | None]
    # Saved files have none, and nothing in them expires.
    copies: Copies | None = None
    # Of the entries that this run has confirmed, or would have.
    seals: set[str] = field(default_factory=set)
    # Of another repository: whether a hub works for it, and whether it has fewer readers than the ledger.
    is_served: Callable[[str], bool] = field(default=lambda _: False)
    is_secret: Callable[[str], bool] = field(default=lambda _: False)
    # None where the team has configured no server for it.
    linear: LinearLookUp | None = None
    # Of the ledger's repository.
    is_private: Callable[[], bool] = field(default=lambda: False)
    # Those of a hub's other channels.
    read_others: Callable[[], Iterable["ReminderStore"]] = field(default=tuple)
    _threads: dict[SlackThread, Sequence[Message] | None] = field(default_factory=dict)

    @classmethod
    def live(cls, services: Services, repository: str) -> Self:
        settings = services.settings
        # The App is not installed on other people's repositories.
        elsewhere = services.with_github_token(settings.watch_token or settings.github_token)
        listed = {name.lower() for name in settings.watch_repositories}
        by_the_app = {name.lower() for name in settings.repositories if settings.has_app} - listed

        def reader_of(name: str) -> GitHubSource:
            return (services if name.lower() in (repository.lower(), *by_the_app) else elsewhere).github(name)

        def is_secret(name: str) -> bool:
            if name.lower() in listed or services.github(repository).repository().private:
                return False
            with tolerating(404):  # The look-up that follows then finds nothing, and says what to do.
                return reader_of(name).repository().private
            return False

        def read_others() -> Iterator[ReminderStore]:
            names = (settings.repository, *map(settings.repository_for, settings.slack_allowed_channel_ids))
            for name in distinct(each for each in names if each.lower() != repository.lower()):
                with tolerating(NOT_INSTALLED, 403, 404, 410):
                    if not settings.github_run_id or serves(name, services):
                        yield cls.live(services, name)

        return cls(
            settings,
            services.unfiltered.slack,
            Ledger.read(services.github(repository)),
            current_time(),
            lambda name, number: reader_of(name).issue(number),
            Copies(services.unfiltered.slack),
            is_served=lambda name: (
                name.lower() in by_the_app and runs_in(name, services) == settings.repository
            ),
            is_secret=is_secret,
            linear=live_linear(settings),
            is_private=lambda: services.github(repository).repository().private,
            read_others=read_others,
        )

    @classmethod
    def saved(cls, saved: "FixtureData", settings: Settings) -> Self:
        ledger = Ledger.read(saved.github)

        def look_up(name: str, number: int) -> Issue | None:
            return saved.github.issue(number) if name.lower() == ledger.repository.lower() else None

        return cls(
            settings,
            saved.slack,
            ledger,
            saved.now,
            look_up,
            linear=assumed_linear(settings),
            is_private=lambda: saved.github.repository().private,
        )

    @cached_property
    def with_others(self) -> list["ReminderStore"]:
        """A person's reminders are in the ledgers of all the channels where they were set."""
        return [
            self,
            *(replace(each, seals=self.seals, _threads=self._threads) for each in self.read_others()),
        ]

    def thread(self, thread: SlackThread) -> Sequence[Message] | None:
        """None where the app is no longer in the channel."""
        if thread not in self._threads:
            messages = None
            with tolerating("channel_not_found", "not_in_channel"):
                messages = self.slack.thread(thread.channel_id, thread.ts)
            self._threads[thread] = messages
        return self._threads[thread]

    def message(self, source: TextSource) -> Message | None:
        return source.message_in(self.thread(source.thread) or ())

    def has_expired(self, entry: Entry) -> bool:
        """The message is gone, with all older ones and its reply. A deletion would not remove those."""
        source = entry.source
        if self.thread(source.thread) is None or self.message(source):
            return False
        first = next(self._with_the_text_of(entry), entry)
        return not self._is_confirmed(first) and self._is_too_old(source.thread.channel_id, source.ts)

    def copy_of(self, entry: Entry) -> Copy | None:
        """The reminder's text as last scheduled or sent, for when its message has expired."""
        if self.copies is None or not self.has_expired(entry):
            return None
        seals = {each.seal for each in self._with_the_text_of(entry)}
        return next((copy for copy in self.copies.of(entry) if copy.tag.seal in seals), None)

    def standing(self, id: str) -> Entry | None:
        """The latest entry that Slack confirms, unless it is cancelled.

        To stop a reminder, an entry needs no confirming. Nothing else in it is trusted.
        """
        history, is_paused = self.ledger.histories[id], False
        for entry in () if any(each.action == "cancel" for each in history) else reversed(history):
            if self._is_sealed(entry):
                return entry.model_copy(update={"is_paused": True}) if is_paused else entry
            is_paused |= entry.action == "pause"
        return None

    def live_entries(self, concerning: str | None = None) -> list[Entry]:
        """The entries that may still fire: everyone's, or those that one person owns or will get."""
        ids = (
            id
            for id, history in self.ledger.histories.items()
            if any(concerning in (None, entry.owner, entry.recipient) for entry in history)
        )
        return [entry for id in ids if (entry := self.standing(id)) and self.is_live(entry)]

    def name_of(self, user_id: str) -> str:
        user = self.slack.user(user_id)
        return (user and user.name) or user_id

    def approved(self, repository: str) -> str | None:
        """The repository's name as configured, if it may be watched."""
        names = (self.ledger.repository, *self.settings.repositories, *self.settings.watch_repositories)
        return repository_named(repository, distinct(names))

    def is_held_by_safe_mode(self, entry: Entry) -> bool:
        """A private message cannot wait as a draft. A watch's has fixed wording."""
        mode = self.settings.safe_mode_in(entry.source.thread.channel_id)
        return mode == "strict" or (mode == "on" and not isinstance(entry.when, Watch))

    def is_live(self, entry: Entry) -> bool:
        may_be_moved = entry.is_paused and not isinstance(entry.when, Watch)
        is_over = entry.ends is not None and entry.ends + LATE_FOR * may_be_moved <= self.now
        return not is_over and bool(self.message(entry.source) or self.copy_of(entry))

    def _with_the_text_of(self, entry: Entry) -> Iterator[Entry]:
        return (each for each in self.ledger.histories.get(entry.id, ()) if each.source == entry.source)

    def _is_too_old(self, channel_id: str, ts: str) -> bool:
        return self.copies is not None and not self.copies.shows_anything_before(channel_id, ts)

    def _is_sealed(self, entry: Entry) -> bool:
        if self._is_confirmed(entry):
            return True
        if self.copies is None or self.thread(entry.thread) is None:
            return False
        return self._is_too_old(entry.thread.channel_id, entry.thread.ts) and any(
            copy.tag.seal == entry.seal for copy in self.copies.of(entry)
        )

    def _is_confirmed(self, entry: Entry) -> bool:
        if entry.seal in self.seals:
            return True
        ours = own_messages(self.thread(entry.thread) or (), self.slack.identity())
        return any(message.notes.get(SEAL) == entry.seal for message in ours.values())
