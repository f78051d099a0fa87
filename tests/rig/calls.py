"""What passes between a client and a fake."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any


@dataclass
class Reply:
    status: int = 200
    body: Any = None  # Bytes are sent as they are, None as no body, anything else as JSON.
    headers: dict = field(default_factory=dict)
    then: Callable | None = None  # Runs before the reply is sent, outside the fake's lock.

    def encode(self):
        if self.body is None or isinstance(self.body, bytes):
            return self.body or b"", self.headers
        return json.dumps(self.body).encode(), {
            "Content-Type": "application/json; charset=utf-8"
        } | self.headers


@dataclass
class Call:
    service: str
    method: str = field(repr=False)
    path: str = field(repr=False)
    query: dict = field(repr=False)
    headers: dict = field(repr=False)  # By their names in lower case
    body: bytes = field(repr=False)
    name: str = ""  # "chat.postMessage", or "POST /repos/acme/app/issues"
    params: Any = None  # Slack's arguments, or GitHub's JSON body
    is_write: bool = field(default=False, repr=False)
    fault: str | None = None
    reply: Reply | None = field(default=None, repr=False)  # None if the fake never handled the call

    @property
    def token(self):
        return self.headers.get("authorization", "").partition(" ")[2]

    def matches(self, pattern):
        """A pattern is a glob on the name, a predicate, or None for any call."""
        if pattern is None:
            return True
        return pattern(self) if callable(pattern) else fnmatchcase(self.name, pattern)
