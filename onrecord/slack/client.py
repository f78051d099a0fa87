"""Slack's Web API, through slack-sdk's methods. Each call is paced and counted."""

import ssl
from collections.abc import Iterator
from functools import cache
from http.client import HTTPException
from typing import Any, ParamSpec, Protocol

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.web import SlackResponse

from onrecord.core.errors import InputError
from onrecord.core.logs import log
from onrecord.network.retry import RetryPolicy
from onrecord.network.service_time import note_answer
from onrecord.settings import Settings
from onrecord.slack.failures import BAD_TOKEN, explain, unavailable
from onrecord.slack.pacing import Pace

P = ParamSpec("P")


class Method(Protocol[P]):
    """Such as `WebClient.users_info`. As a `Callable`, mypy would refuse its named `self`."""

    __name__: str

    def __call__(_, self: WebClient, *args: P.args, **kwargs: P.kwargs) -> SlackResponse: ...


class SlackClient:
    def __init__(self, settings: Settings, retry_policy: RetryPolicy) -> None:
        if settings.slack_bot_token is None:
            raise InputError(f"SLACK_BOT_TOKEN is not set. {BAD_TOKEN}")
        self.settings = settings
        self._retry_policy = retry_policy
        self._api_url = settings.slack_api_url
        self.calls = 0
        self.pace: Pace | None = None
        self._web = WebClient(
            settings.slack_bot_token.get_secret_value(),
            base_url=f"{settings.slack_api_url}/",
            timeout=max(1, round(settings.timeout_seconds)),
            # The default handler sends a POST again after a dropped connection, and so posts twice.
            retry_handlers=[],
            ssl=_tls_context() if settings.slack_api_url.startswith("https:") else None,
        )

    def read(self, method: Method[P], /, *args: P.args, **kwargs: P.kwargs) -> dict[str, Any]:
        return self._retry_policy.call_with_retries(lambda: self._call(method, *args, **kwargs))

    def read_pages(
        self, method: Method[P], field: str, /, *args: P.args, **kwargs: P.kwargs
    ) -> Iterator[Any]:
        while True:
            page = self.read(method, *args, **kwargs)
            yield from page.get(field) or ()
            if not (cursor := (page.get("response_metadata") or {}).get("next_cursor")):
                return
            kwargs["cursor"] = cursor

    def send(self, method: Method[P], /, *args: P.args, **kwargs: P.kwargs) -> dict[str, Any]:
        """A write, sent once. Only `SlackWriter` calls this."""
        answer = self._retry_policy.call_once(lambda: self._call(method, *args, **kwargs))
        if "metadata" in (warning := str(answer.get("warning", ""))):
            # The message stands, so failing would only have it posted again.
            log.warning(
                "Slack dropped a message's metadata, so a rerun may repeat it", extra={"code": warning}
            )
        return answer

    def granted_scopes(self) -> frozenset[str] | None:
        """Slack lists them in a header of each answer. None where a proxy has dropped it."""
        headers = self._retry_policy.call_with_retries(lambda: self._exchange(WebClient.auth_test)).headers
        listed = {name.lower(): value for name, value in headers.items()}.get("x-oauth-scopes")
        return None if listed is None else frozenset(listed.replace(",", " ").split())

    def socket_mode_url(self) -> str:
        """For a client that was given the app-level token."""
        return str(self.read(WebClient.apps_connections_open, app_token=self._web.token or "")["url"])

    def _wait_for(self, method: str) -> None:
        """The bridge overrides this, to share its count between replicas."""
        if self.pace:
            self.pace.wait_for(method)

    def _exchange(self, method: Method[P], /, *args: P.args, **kwargs: P.kwargs) -> SlackResponse:
        name = _name_of(method)
        self._wait_for(name)
        self.calls += 1
        try:
            answer = method(self._web, *args, **kwargs)
        except SlackApiError as error:
            raise explain(name, error.response) from None
        except (OSError, HTTPException) as error:
            raise unavailable(name, type(error).__name__) from None
        note_answer(self._api_url, answer.headers)
        return answer

    def _call(self, method: Method[P], /, *args: P.args, **kwargs: P.kwargs) -> dict[str, Any]:
        answer = self._exchange(method, *args, **kwargs).data
        if not isinstance(answer, dict):
            raise unavailable(_name_of(method), "not JSON")
        return answer


@cache
def _tls_context() -> ssl.SSLContext:
    """Without one, each call loads all the machine's certificates again, which takes 25 ms."""
    return ssl.create_default_context()


def _name_of(method: Method[P]) -> str:
    """Slack's own, such as `users.info`."""
    return method.__name__.replace("_", ".")
