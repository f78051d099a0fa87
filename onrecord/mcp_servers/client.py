"""Calls one approved tool over Streamable HTTP.

The MCP SDK is one of the agent's packages, which a job with no model does not install.
"""

import json
from collections.abc import Iterator
from itertools import count
from typing import Any

import requests

from onrecord import __version__
from onrecord.core.errors import InputError, ServiceError
from onrecord.mcp_servers.approval import authorization, objection_to
from onrecord.network.plain_http import read_at_most, send
from onrecord.settings import Settings

Json = dict[str, Any]
_PROTOCOL = "2025-06-18"
_LARGEST_ANSWER = 4 * 2**20
_MOST_PAGES = 10


class ToolCaller:
    def __init__(self, server: str, tool: str, settings: Settings) -> None:
        self._server, self._tool, self._settings = server, tool, settings
        self._headers: dict[str, str] = {}
        self._ids = count(1)
        self._failure: ServiceError | None = None

    def call(self, arguments: Json) -> tuple[str, bool]:
        """The text, and whether it tells of an error. A server that has failed is not waited for again."""
        if self._failure:
            raise self._failure
        try:
            if not self._headers:
                self._connect()
            result = self._ask("tools/call", {"name": self._tool, "arguments": arguments})
            text = "\n".join(part["text"] for part in result["content"] if part["type"] == "text")
        except InputError as error:
            raise self._failed(str(error)) from None
        except requests.RequestException as error:
            raise self._failed(f"It did not answer ({type(error).__name__}).") from None
        except (ValueError, LookupError, TypeError, AttributeError):
            raise self._failed("Its answer was not a result of MCP.") from None
        return text, bool(result.get("isError"))

    def _connect(self) -> None:
        accepted = {"Accept": "application/json, text/event-stream"}
        self._headers = accepted | authorization(self._server, self._settings)
        client = {"name": "onrecord", "version": __version__}
        agreed = self._ask(
            "initialize", {"protocolVersion": _PROTOCOL, "capabilities": {}, "clientInfo": client}
        )
        self._headers["MCP-Protocol-Version"] = agreed["protocolVersion"]
        self._post({"method": "notifications/initialized"})
        listed = next((tool for tool in self._tools() if tool["name"] == self._tool), None)
        approved = self._settings.mcp_servers[self._server].tools[self._tool]
        if objection := objection_to(listed, approved.schema_sha256):
            raise self._failed(f"Its tool {self._tool} is not called. {objection}")

    def _tools(self) -> Iterator[Json]:
        page: Json = {}
        for _ in range(_MOST_PAGES):
            page = self._ask("tools/list", {"cursor": page["nextCursor"]} if page else {})
            yield from page["tools"]
            if not page.get("nextCursor"):
                return

    def _ask(self, method: str, params: Json) -> Json:
        id = next(self._ids)
        messages = self._post({"id": id, "method": method, "params": params})
        return dict({each.get("id"): each for each in messages if "method" not in each}[id]["result"])

    def _post(self, message: Json) -> list[Json]:
        url, sent = self._settings.mcp_servers[self._server].url, {"jsonrpc": "2.0", **message}
        with send("POST", url, self._settings.timeout_seconds, json=sent, headers=self._headers) as answer:
            if answer.status_code not in (200, 202):
                hint = " Check its token in ONRECORD_MCP_TOKENS." * (answer.status_code in (401, 403))
                raise self._failed(f"It answered {answer.status_code}.{hint}")
            if session := answer.headers.get("Mcp-Session-Id"):
                self._headers["Mcp-Session-Id"] = session
            body = (read_at_most(answer, _LARGEST_ANSWER) or b"").decode() if "id" in message else ""
        is_stream = answer.headers.get("Content-Type", "").startswith("text/event-stream")
        return [json.loads(each) for each in (_events(body) if is_stream else [body]) if each.strip()]

    def _failed(self, cause: str) -> ServiceError:
        self._failure = ServiceError("mcp-server-failed", f"The MCP server {self._server} failed. {cause}")
        return self._failure


def _events(stream: str) -> Iterator[str]:
    """The data of each server-sent event."""
    for event in stream.replace("\r\n", "\n").split("\n\n"):
        yield "\n".join(line.removeprefix("data:") for line in event.split("\n") if line.startswith("data:"))
