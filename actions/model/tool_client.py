"""The client with which an engine calls its tools.

It carries JSON, as nothing from an engine is unpickled.
"""

import json
import socket
from multiprocessing.connection import Client
from typing import Any, NamedTuple

from actions.model.job import Address


class Offered(NamedTuple):
    name: str
    description: str
    schema: dict[str, Any]


class Result(NamedTuple):
    text: str
    is_error: bool


class ToolClient:
    def __init__(self, address: Address) -> None:
        self._address = address

    def tools(self) -> list[Offered]:
        return [Offered(*each) for each in self._exchange(None, {})]

    def call(self, name: str, arguments: dict[str, Any]) -> Result:
        return Result(*self._exchange(name, arguments))

    def _exchange(self, name: str | None, arguments: dict[str, Any]) -> Any:
        with Client(("127.0.0.1", self._address.port), authkey=self._address.password.encode()) as connection:
            # Otherwise each call would wait 40 ms for the handshake's last packet to be acknowledged.
            with socket.fromfd(connection.fileno(), socket.AF_INET, socket.SOCK_STREAM) as same:
                same.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            connection.send_bytes(json.dumps([name, arguments]).encode())
            return json.loads(connection.recv_bytes())
