"""Authenticates to GitHub, with a token or as an App."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import cache, partial
from typing import Any, NamedTuple

import jwt
from github import Auth

from onrecord.core.errors import NO_PERMISSION, NOT_INSTALLED, InputError, ServiceError, tolerating
from onrecord.github import permissions
from onrecord.github.failures import remedies
from onrecord.github.rest import exchange, requester_for
from onrecord.network.service_time import time_at
from onrecord.settings import Settings

_RENEW_SECONDS_EARLY = 300
_BACKDATED_SECONDS, _JWT_SECONDS = 60, 360
_WRONG_KEY = "Check ONRECORD_GITHUB_APP_ID and ONRECORD_GITHUB_APP_PRIVATE_KEY."


def credentials_for(settings: Settings, repository: str, writes: str | None = None) -> Auth.Auth:
    """An App comes first, because Actions always supplies a token. It can write only what `writes` names."""
    if installation := installation_on(repository, settings):
        return _AppToken(installation, writes)
    if settings.github_token is None:
        raise InputError("GITHUB_TOKEN is not set. Set it to a token for the repository.")
    return Auth.Token(settings.github_token.get_secret_value())


def installation_on(repository: str, settings: Settings) -> "Installation | None":
    if not (settings.github_app_id and settings.github_app_private_key):
        return None
    # Files of settings often hold a key on one line.
    key = settings.github_app_private_key.get_secret_value().replace("\\n", "\n")
    return _installation(
        settings.github_api_url, settings.timeout_seconds, settings.github_app_id, key, repository
    )


class _Token(NamedTuple):
    secret: str
    renew_at: float


class Installation:
    """An App's tokens for one repository, renewed as needed. Threads share it."""

    def __init__(self, api_url: str, timeout: float, app_id: str, key: str, repository: str) -> None:
        app = Auth.AppAuth(app_id, sign_func=partial(_signed, key, api_url))
        try:
            app.create_jwt()
        except (jwt.PyJWTError, ValueError, TypeError, AttributeError):
            raise InputError(
                "ONRECORD_GITHUB_APP_PRIVATE_KEY is no private key. Set it to the text of the .pem file."
            ) from None
        self._requester = requester_for(app, api_url, timeout)
        self._api_url, self._repository = api_url, repository
        self._lock = threading.RLock()
        self._found: Any = None
        # By the permission that each can write with.
        self._tokens: dict[str | None, _Token] = {}

    @property
    def login(self) -> str:
        return f"{self._find()['app_slug']}[bot]"

    @property
    def granted(self) -> dict[str, str]:
        return dict(self._find()["permissions"])

    def token(self, writes: str | None) -> str:
        with self._lock:
            token = self._tokens.get(writes)
            if token and time_at(self._api_url) >= token.renew_at:
                self._start_afresh()
            if writes not in self._tokens:
                self._tokens[writes] = self.new_token([self._repository], writes)
            return self._tokens[writes].secret

    def new_token(self, repositories: Sequence[str], writes: str | None) -> _Token:
        with self._lock, self.explaining_refusals():
            found = self._find()
            if writes and found["permissions"].get(writes, "read") == "read":
                raise self._lacks(f"the permission {permissions.title_of(writes)} (write)")
            wanted = {
                "repositories": [each.partition("/")[2] for each in repositories],
                "permissions": permissions.narrowed(found["permissions"], writes),
            }
            path = f"/app/installations/{found['id']}/access_tokens"
            with remedies({401: _WRONG_KEY}):
                _, token = exchange(self._requester, "POST", path, body=wanted)
        expires_at = datetime.fromisoformat(token["expires_at"]).timestamp()
        return _Token(str(token["token"]), expires_at - _RENEW_SECONDS_EARLY)

    @contextmanager
    def explaining_refusals(self) -> Iterator[None]:
        """A token keeps the permissions that it was made with, so a refused one is dropped."""
        try:
            yield
        except ServiceError as error:
            if error.status in (401, 403) or (error.status and "/access_tokens" in str(error)):
                self._start_afresh()
            if error.code == "github-403" and "not accessible by integration" in str(error):
                raise self._lacks("a permission", f"{str(error).partition('. ')[0]}. ") from None
            raise

    def _lacks(self, what: str, cause: str = "") -> ServiceError:
        message = (
            f"{cause}The GitHub App lacks {what} on {self._repository}. "
            "Add it in the App's settings, and have an owner accept the change."
        )
        return ServiceError(NO_PERMISSION, message, status=403)

    def _start_afresh(self) -> None:
        with self._lock:
            self._found, self._tokens = None, {}

    def _find(self) -> Any:
        with self._lock:
            self._found = self._found or self._look_up()
            return self._found

    def _look_up(self) -> Any:
        find = partial(exchange, self._requester, "GET", f"/repos/{self._repository}/installation")
        with tolerating(404), remedies({401: _WRONG_KEY}):
            # Twice, since a first refusal may be how we learn GitHub's time.
            found = None
            with tolerating(401):
                found = find()[1]
            found = found or find()[1]
            if not found["suspended_at"]:
                return found
        # With no status, so that no caller takes it for an issue or a file that is not there.
        raise ServiceError(
            NOT_INSTALLED,
            f"The GitHub App cannot reach {self._repository}. Install the App on {self._repository}.",
        )


class _AppToken(Auth.Auth):
    def __init__(self, installation: Installation, writes: str | None) -> None:
        self._installation, self._writes = installation, writes

    @property
    def token_type(self) -> str:
        return "token"

    @property
    def token(self) -> str:
        return self._installation.token(self._writes)


def _signed(key: str, api_url: str, claims: dict[str, Any]) -> str:
    """GitHub refuses a JWT whose times are a minute ahead of its own."""
    issued_at = int(time_at(api_url)) - _BACKDATED_SECONDS
    times = {"iat": issued_at, "exp": issued_at + _JWT_SECONDS}
    return jwt.encode(claims | times, _loaded(key), "RS256")


@cache  # Loading a key checks it, which takes far longer than signing.
def _loaded(key: str) -> Any:
    return jwt.get_algorithm_by_name("RS256").prepare_key(key)


_installation = cache(Installation)
