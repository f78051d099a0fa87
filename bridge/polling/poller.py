"""Polls, in turn, each repository for the changes that start no workflow."""

import threading

from bridge.background import log_crash, repeat
from bridge.inbox import Inbox
from bridge.polling.repository import RepositoryPoll
from onrecord.core.errors import OnrecordError, RateLimited, Unavailable
from onrecord.core.logs import log
from onrecord.network.retry import RetryPolicy
from onrecord.services import Services
from onrecord.settings import Settings

# Seconds between polls. A poll is three calls, and this uses half of GitHub's 900 a minute, 304s included.
_SHORTEST_GAP = 3 * 60 / 450
# Calls that count against the rate limit: under half of a token's 5,000 an hour.
BUDGET, BUDGET_SECONDS = 400, 600
_SPENT = "poll:calls"
_AFTER_A_REFUSAL_SECONDS, _WITH_AN_INSTALL_SECONDS = 300, 24 * 3600


class Poller:
    def __init__(self, settings: Settings, inbox: Inbox) -> None:
        self._settings, self._inbox = settings, inbox
        self._stopping = threading.Event()
        self._threads: dict[str, threading.Thread] = {}
        self._served: set[str] = set()
        self._unread: set[str] = set()

    @property
    def repositories(self) -> list[str]:
        settings = self._settings
        return settings.repositories if settings.delivery == "local" or settings.github_repository else []

    @property
    def seconds_a_round(self) -> float:
        return max(self._settings.repository_poll_seconds, _SHORTEST_GAP * len(self.repositories))

    def start(self) -> None:
        if self.repositories and self._settings.has_github_credentials:
            repeat(self._round, until=self._stopping, pause_after_error=self.seconds_a_round)

    def stop(self) -> None:
        self._stopping.set()

    @property
    def reasons(self) -> list[str]:
        """A token that only starts workflows need not see every repository that their jobs write to."""
        should_see_all = self._settings.delivery == "local" or self._settings.has_app
        return ["repository-unreadable"] if self._unread and should_see_all else []

    def poll(self, repository: str) -> None:
        """Does nothing if a replica has just polled it, or if it has to wait."""
        limits, turn = self._inbox.limits, f"poll:{repository.lower()}"
        if limits.seconds_until_free(_SPENT, most=BUDGET):
            return
        if limits.take(turn, most=1, seconds=0.9 * self.seconds_a_round) is None:
            return
        poll = RepositoryPoll(repository, Services(self._settings, RetryPolicy()), self._inbox)
        try:
            pause = self._read(repository, poll)
            counted = poll.counted_calls
            self._unread.discard(repository)
        except OnrecordError as error:
            pause = self._after(error, repository)
            counted = 0  # Otherwise an outage would use up the budget, and delay later polls.
        if pause:
            limits.hold(turn, pause)
        if counted:
            limits.hold(_SPENT, BUDGET_SECONDS, count=counted)

    def _read(self, repository: str, poll: RepositoryPoll) -> float:
        poll.run()
        if repository not in self._served and poll.has_its_own_install():
            return _WITH_AN_INSTALL_SECONDS
        self._served.add(repository)
        return 0

    def _after(self, error: OnrecordError, repository: str) -> float:
        if repository not in self._unread:
            log.warning(
                "a repository cannot be polled", extra={"repository": repository, "detail": str(error)}
            )
        self._unread.add(repository)
        if isinstance(error, RateLimited):
            return error.retry_after
        return 0 if isinstance(error, Unavailable) else _AFTER_A_REFUSAL_SECONDS

    def _round(self) -> None:
        """The polls are spread over the round. Each has a thread, so one that hangs holds up no other."""
        for repository in (repositories := self.repositories):
            if self._stopping.wait(self.seconds_a_round / len(repositories)):
                return
            if repository not in self._threads or not self._threads[repository].is_alive():
                thread = threading.Thread(target=self._poll_or_log, args=[repository], daemon=True)
                self._threads[repository] = thread
                thread.start()

    def _poll_or_log(self, repository: str) -> None:
        try:
            self.poll(repository)
        except OnrecordError as error:
            self._after(error, repository)
        except Exception as error:
            self._unread.add(repository)
            log_crash(error)
