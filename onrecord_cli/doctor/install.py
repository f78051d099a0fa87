"""The installation that the checks inspect.

Each thing is fetched once, and what is out of reach raises `CannotCheck`.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar, cast

from onrecord.core.errors import InputError, OnrecordError
from onrecord.hub import runs_in
from onrecord.network.retry import RetryPolicy
from onrecord.services import Services
from onrecord.settings.values import variable_name
from onrecord.slack.reader import SlackReader
from onrecord_cli.doctor import Place
from onrecord_cli.doctor.findings import CannotCheck, listed
from onrecord_cli.doctor.partial_settings import as_loaded
from onrecord_cli.doctor.remote import RemoteRepository
from onrecord_cli.doctor.sources import sources_here

T = TypeVar("T")
RUN_THE_WORKFLOW = "Run `gh workflow run slack-doctor.yml`, and read the run's summary."
# Someone is waiting for the answer.
RETRY_POLICY = RetryPolicy(rate_limit_wait=30)


class Install:
    def __init__(self, place: Place, *, try_model: bool) -> None:
        self.place, self.try_model = place, try_model
        self.loaded = as_loaded(sources_here())
        if place == "bridge" and not (self.loaded.problems or self.loaded.unsure):
            from bridge.reloading.pushed import with_pushed_settings  # A job lacks the bridge's packages.

            self.loaded = replace(self.loaded, settings=with_pushed_settings(self.loaded.settings))
        self.settings = self.loaded.settings
        self.services = Services(self.settings, RETRY_POLICY)
        self._answers: dict[str, Any] = {}

    @property
    def is_local(self) -> bool:
        return self.settings.delivery == "local"

    @property
    def runs_the_model(self) -> bool:
        return self.place == "agent-job" or (self.place == "bridge" and self.is_local)

    def relies_on(self, *fields: str) -> None:
        if unsure := [name.upper() for name in map(variable_name, fields) if name in self.loaded.unsure]:
            raise CannotCheck(f"It depends on {listed(unsure)}.", "Correct the settings first.")

    def repositories(self) -> list[str]:
        """The repositories that run jobs. A job looks only at its own."""
        self.relies_on("github_repository", "channels")
        others = (each.repository for each in self.settings.channels.values() if self.place == "bridge")
        names = [name for name in (self.settings.github_repository, *others) if name]
        if not names:
            raise CannotCheck("GITHUB_REPOSITORY is not set.", "Correct the settings first.")
        return list({name.lower(): name for name in map(self._host_of, names)}.values())

    def destinations(self) -> list[str]:
        """The repositories that run jobs, and the others that this token or App writes to."""
        hosts, settings = self.repositories(), self.settings
        others = (
            settings.repositories if settings.has_app or (self.is_local and self.place == "bridge") else ()
        )
        return list({name.lower(): name for name in (*hosts, *others)}.values())

    def _host_of(self, name: str) -> str:
        """With local delivery, its workflows would compete with the bridge."""
        with suppress(OnrecordError, CannotCheck):  # The check of the token says why.
            self.relies_on("github_api_url", "github_token", "github_app_id", "github_app_private_key")
            self.check_sendable("github_token")
            return name if self.is_local else runs_in(name, self.services)
        return name

    def sign_in_to_slack(self) -> SlackReader:
        # In place of a mistyped address stands the public one, which must not get the token.
        self.relies_on("slack_api_url", "slack_bot_token")
        self.check_sendable("slack_bot_token")
        self._once("slack", lambda: self.services.slack.identity())
        return self.services.slack

    def sign_in_to_github(self, name: str) -> RemoteRepository:
        self.relies_on("github_api_url", "github_token", "github_app_id", "github_app_private_key")
        self.check_sendable("github_token")
        return self._once(name.lower(), lambda: RemoteRepository(self.services.github(name)))

    def slack(self) -> SlackReader:
        with suppress(OnrecordError):
            return self.sign_in_to_slack()
        raise CannotCheck("Slack cannot be asked.", "See slack-token.")

    def remote(self, name: str) -> RemoteRepository:
        with suppress(OnrecordError):
            return self.sign_in_to_github(name)
        raise CannotCheck(f"GitHub cannot be asked about {name}.", "See github-token.")

    def installed_workflows(self) -> set[str]:
        """As far as can be told. The check of the workflows says where it cannot."""
        names: set[str] = set()
        with suppress(CannotCheck, OnrecordError):
            for repository in self.repositories():
                names |= self.remote(repository).workflows.keys()
        return names

    def check_sendable(self, field: str) -> None:
        token = secret.get_secret_value() if (secret := getattr(self.settings, field)) else ""
        if not all("!" <= character <= "~" and character not in "\"'" for character in token):
            raise InputError(
                f"{field.upper()} holds a space, a quote or a character that no token has. Copy it again."
            )

    def _once(self, name: str, ask: Callable[[], T]) -> T:
        if name not in self._answers:
            try:
                self._answers[name] = ask()
            except OnrecordError as error:
                self._answers[name] = error
        if isinstance(answer := self._answers[name], OnrecordError):
            raise answer
        return cast(T, answer)
