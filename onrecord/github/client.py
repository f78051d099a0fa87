"""GitHub's REST and GraphQL APIs."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from copy import copy
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Self

import requests
from github.Repository import Repository
from github.Requester import Requester

from onrecord.core.errors import ServiceError, tolerating
from onrecord.github import permissions
from onrecord.github.credentials import credentials_for, installation_on
from onrecord.github.failures import explain_graphql
from onrecord.github.rest import Forwarder, exchange, requester_for
from onrecord.network.retry import RetryPolicy
from onrecord.settings import Settings

if TYPE_CHECKING:
    from onrecord.github.graphql import GraphQLSession

_VIEWER = "query { viewer { login } }"


class GitHubClient:
    """For one thread: PyGithub's connection holds the request in flight."""

    def __init__(self, settings: Settings, retry_policy: RetryPolicy, repository: str) -> None:
        self._settings = settings
        self._retry_policy = retry_policy
        self.calls = 0
        self._repository, self.installation = repository, installation_on(repository, settings)
        self._auth = credentials_for(settings, repository)
        self._requester = requester_for(self._auth, settings.github_api_url, settings.timeout_seconds)
        # An App's, by the permission that each writes with. Each keeps its connection open.
        self._writers: dict[str, Requester] = {}

    @property
    def token(self) -> str:
        """For a GitHub App, this token can only read."""
        return self._auth.token

    def token_to_write(self, permission: str) -> str:
        return credentials_for(self._settings, self._repository, permission).token

    def without_retries(self) -> Self:
        """One that tries each call once."""
        client = copy(self)
        client._retry_policy = RetryPolicy()
        return client

    def login(self) -> str | None:
        """Whose token this is. None only where GitHub will not tell, and the settings name an App."""
        if app := self.installation:
            return self._retry_policy.call_with_retries(lambda: app.login)
        if not self.token.startswith("ghs_"):  # An installation's token, as in Actions, would be refused.
            with tolerating(403, 404):
                return str(self.read("/user")["login"])
        with tolerating(403, 404, 422):
            return self._retry_policy.call_with_retries(self._installations_login)
        if any(login.lower().endswith("[bot]") for login in self._settings.trusted_authors):
            return None
        raise ServiceError(
            "unknown-login",
            "GitHub did not say whose GITHUB_TOKEN is, so what it writes could not be found again. "
            "Put its login, such as my-app[bot], in ONRECORD_TRUSTED_AUTHORS.",
        )

    def read(self, path: str, /, **parameters: Any) -> Any:
        return self._get(path, parameters)[1]

    def read_pages(self, path: str, field: str | None = None, **parameters: Any) -> Iterator[Any]:
        """Each entry of a listing. Pages are fetched as they are reached, so stopping early saves calls."""
        yield from self._entries(*self._get(path, {**parameters, "per_page": 100}), field)

    def read_pages_if_changed(
        self, path: str, etag: str | None, field: str | None = None, **parameters: Any
    ) -> tuple[str | None, Iterator[Any]] | None:
        """The first page's ETag and the entries, or None if that page still has this ETag."""
        headers, page = self.read_if_changed(path, etag, **parameters, per_page=100)
        return None if page is None else (headers.get("etag"), self._entries(headers, page, field))

    def read_if_changed(
        self, path: str, etag: str | None, /, **parameters: Any
    ) -> tuple[dict[str, Any], Any]:
        """The headers and the answer, which is None if it still has this ETag. That costs no rate limit."""
        self.calls += 1
        get = partial(exchange, self._requester, "GET", path, parameters, etag=etag)
        return self._retry_policy.call_with_retries(get)

    def _entries(self, headers: dict[str, Any], page: Any, field: str | None) -> Iterator[Any]:
        while True:
            yield from page[field] if field else page
            links = requests.utils.parse_header_links(headers.get("link", ""))
            following = next((link["url"] for link in links if link.get("rel") == "next"), None)
            if following is None:
                return
            headers, page = self._get(following, {})

    def send(self, verb: str, path: str, body: Any = None) -> Any:
        """A write, sent once. `writer.py` and `workflows.py` name each one."""
        requester = self._requester_to_write(permissions.for_path(path))
        return self._retry_policy.call_once(lambda: self._exchange(requester, verb, path, body=body))[1]

    def for_writing(self, path: str) -> Repository:
        """PyGithub's object for a repository, whose calls go through `send`."""
        return Repository(Forwarder(self._requester, self.send), url=path)

    def query(self, document: str, **variables: Any) -> dict[str, Any]:
        return self._retry_policy.call_with_retries(lambda: self._graphql(self.token, document, variables))

    def mutate(self, document: str, **variables: Any) -> dict[str, Any]:
        """A write, sent once, like `send`."""
        needed = permissions.for_mutation(document)
        return self._retry_policy.call_once(
            lambda: self._graphql(self.token_to_write(needed), document, variables)
        )

    def mutate_across(self, other: str, document: str, **variables: Any) -> dict[str, Any]:
        """Like `mutate`, for a write to two repositories of one owner."""
        app, needed = self.installation, permissions.for_mutation(document)
        token = app.new_token([self._repository, other], needed).secret if app else self.token
        return self._retry_policy.call_once(lambda: self._graphql(token, document, variables))

    def _get(self, path: str, parameters: dict[str, Any]) -> tuple[dict[str, Any], Any]:
        return self._retry_policy.call_with_retries(
            lambda: self._exchange(self._requester, "GET", path, parameters)
        )

    def _exchange(
        self,
        requester: Requester,
        verb: str,
        path: str,
        parameters: dict[str, Any] | None = None,
        body: Any = None,
    ) -> tuple[dict[str, Any], Any]:
        self.calls += 1
        with self._explaining_refusals():
            return exchange(requester, verb, path, parameters, body)

    def _requester_to_write(self, permission: str) -> Requester:
        if self.installation and permission not in self._writers:
            auth = credentials_for(self._settings, self._repository, permission)
            self._writers[permission] = self._requester.withAuth(auth)
        return self._writers.get(permission, self._requester)

    def _explaining_refusals(self) -> AbstractContextManager[None]:
        return self.installation.explaining_refusals() if self.installation else nullcontext()

    def _installations_login(self) -> str:
        """Only GraphQL tells. Nearly every job asks, so this goes without gql and the time of its import."""
        self.calls += 1
        url, requester = self._settings.graphql_url, self._requester
        if url != requester.graphql_url:
            requester = requester_for(self._auth, url, self._settings.timeout_seconds)
        headers, answer = exchange(requester, "POST", url, body={"query": _VIEWER})
        if not (viewer := (answer.get("data") or {}).get("viewer")):
            raise explain_graphql(answer.get("errors"), headers)
        # A person can have the bare name.
        return f"{viewer['login'].removesuffix('[bot]')}[bot]"

    def _graphql(self, token: str, document: str, variables: dict[str, Any]) -> dict[str, Any]:
        self.calls += 1
        with self._explaining_refusals():
            return self._graphql_session.execute(token, document, variables)

    @cached_property
    def _graphql_session(self) -> "GraphQLSession":
        # Importing gql takes a third of a second, and most jobs never need it.
        from onrecord.github.graphql import GraphQLSession

        return GraphQLSession(self._settings)
