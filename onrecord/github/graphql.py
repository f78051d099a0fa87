"""One GraphQL exchange with GitHub."""

from typing import Any

import requests
from gql import Client, GraphQLRequest
from gql.transport.exceptions import TransportError, TransportQueryError, TransportServerError
from gql.transport.requests import RequestsHTTPTransport

from onrecord.errors import ServiceError
from onrecord.github.failures import explain, rate_limited, unavailable
from onrecord.settings import Settings

_CALL = "a GraphQL call"


def execute(settings: Settings, token: str, document: str, variables: dict[str, Any]) -> dict[str, Any]:
    transport = RequestsHTTPTransport(
        settings.graphql_url,
        headers={"Authorization": f"Bearer {token}"},
        timeout=max(1, round(settings.timeout_seconds)),
    )
    try:
        return Client(transport=transport).execute(GraphQLRequest(document, variable_values=variables))
    except TransportQueryError as error:
        raise _explain_answer(error, transport) from None
    except TransportServerError as error:
        raise explain(_CALL, error.code or 500, transport.response_headers or {}, _body_of(error)) from None
    except (TransportError, requests.RequestException) as error:
        raise unavailable(_CALL, type(error).__name__) from None


def _body_of(error: TransportServerError) -> dict[str, str]:
    response = getattr(error.__cause__, "response", None)
    return {"message": response.text if response is not None else ""}


def _explain_answer(error: TransportQueryError, transport: RequestsHTTPTransport) -> ServiceError:
    """GraphQL reports failure inside a 200."""
    first = (error.errors or [{}])[0]
    kind, said = first.get("type"), str(first.get("message", ""))[:200]
    if kind in ("RATE_LIMITED", "RATE_LIMIT") or "submitted too quickly" in said:
        return rate_limited(transport.response_headers or {})
    if said.startswith("Something went wrong"):
        return unavailable(_CALL, "an internal error")
    status = {"NOT_FOUND": 404, "FORBIDDEN": 403, "INSUFFICIENT_SCOPES": 403}.get(kind, 422)
    return explain(_CALL, status, {}, {"message": said})
