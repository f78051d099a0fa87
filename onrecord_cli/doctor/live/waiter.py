"""Waits for something to happen in Slack, GitHub or the inbox."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Waiter:
    seconds: float
    pause: float

    def until(self, look: Callable[[], T | None], at_most: float = float("inf")) -> T | None:
        deadline = time.monotonic() + min(self.seconds, at_most)
        while not (found := look()) and time.monotonic() < deadline:
            time.sleep(self.pause)
        return found or None
