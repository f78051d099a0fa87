"""The switch that makes chosen calls go wrong."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field

# The call takes effect, whatever its client is then told.
STORING_KINDS = {"pass", "stored-502", "stored-internal-error", "drop-after", "hang-after"}
KINDS = STORING_KINDS | {
    "status",
    "error",
    "drop-before",
    "hang",
    "rate-limit",
    "secondary-limit",
    "primary-limit",
}


@dataclass
class Fault:
    kind: str = "pass"
    on: str | Callable | None = None
    service: str | None = None
    nth: int = 1  # The first matching call to be hit, counted from when the fault was added.
    times: int | None = 1  # None: until cleared.
    status: int = 500
    error: str = "fatal_error"
    retry_after: int = 0
    seconds: float | None = None  # How long a hang lasts. None: until cleared.
    before: Callable | None = None
    after: Callable | None = None
    hits: list = field(default_factory=list)
    seen: int = 0
    cleared: threading.Event = field(default_factory=threading.Event, repr=False)

    def __post_init__(self):
        if self.kind not in KINDS:
            raise ValueError(f"No fault of kind {self.kind!r}. Choose from {sorted(KINDS)}")

    def clear(self):
        self.cleared.set()

    def is_due(self, call):
        if self.cleared.is_set() or self.service not in (None, call.service) or not call.matches(self.on):
            return False
        self.seen += 1
        return self.seen >= self.nth and (self.times is None or len(self.hits) < self.times)


class Faults:
    """Give one to both fakes, and `nth` and `calls` count across the two."""

    def __init__(self):
        self.calls = []
        self._faults = []
        self._lock = threading.Lock()

    def add(self, kind="pass", **options):
        fault = Fault(kind, **options)
        with self._lock:
            self._faults.append(fault)
        return fault

    def clear(self, service=None):
        with self._lock:
            for fault in self._faults:
                if service in (None, fault.service):
                    fault.clear()

    def pick(self, call):
        """Every fault counts the call; the oldest that is due gets it."""
        with self._lock:
            self.calls.append(call)
            due = [fault for fault in self._faults if fault.is_due(call)]
            if not due:
                return None
            due[0].hits.append(call)
            call.fault = due[0].kind
            return due[0]
