"""GraphQL exchanges with GitHub."""

from typing import Any

import requests
from gql import Client, GraphQLRequest
from gql.transport.exceptions import TransportError, TransportQueryError, TransportServerError
from gql.transport.requests import RequestsHTTPTransport

from onrecord.github.failures import GRAPHQL_CALL, explain, explain_graphql, unavailable
from onrecord.network.plain_http import without_netrc
from onrecord.settings import Settings


class GraphQLSession:
    """Keeps its connection open from one call to the next."""

    def __init__(self, settings: Settings) -> None:
        timeout = max(1, round(settings.timeout_seconds))
        self._transport = RequestsHTTPTransport(settings.graphql_url, timeout=timeout)
        self._session = Client(transport=self._transport).connect_sync()  # type: ignore[no-untyped-call]

    def execute(self, token: str, document: str, variables: dict[str, Any]) -> dict[str, Any]:
        request, transport = GraphQLRequest(document, variable_values=variables), self._transport
        signed = {"headers": {"Authorization": f"Bearer {token}"}, "auth": without_netrc}
        try:
            return dict(self._session.execute(request, extra_args=signed))
        except TransportQueryError as error:
            raise explain_graphql(error.errors, transport.response_headers or {}) from None
        except TransportServerError as error:
            raise explain(
                GRAPHQL_CALL, error.code or 500, transport.response_headers or {}, _body_of(error)
            ) from None
        except (TransportError, requests.RequestException) as error:
            raise unavailable(GRAPHQL_CALL, type(error).__name__) from None


def _body_of(error: TransportServerError) -> dict[str, str]:
    response = getattr(error.__cause__, "response", None)
    return {"message": response.text if response is not None else ""}
