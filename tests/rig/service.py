"""What the two fakes share: a server, a record of calls, and faults."""

import functools
import importlib
import pkgutil
import threading
import time
import traceback
from email.utils import formatdate
from urllib.parse import parse_qsl, urlsplit

from tests.rig.calls import Call, Reply
from tests.rig.clock import Clock
from tests.rig.faults import STORING_KINDS, Faults
from tests.rig.server import LoopbackServer

_date = functools.lru_cache(functools.partial(formatdate, usegmt=True))


class FakeService:
    """Serves from the moment it is made. Subclasses supply `describe`, `handle` and `fault_reply`."""

    service = ""

    def __init__(self, faults=None, clock=None):
        self.faults = faults or Faults()
        self.clock = clock or Clock()
        self.calls = []
        self.violations = []
        self.extra = {}  # State of endpoints added by other modules, each under a key of its own.
        self.lock = threading.RLock()
        self._server = LoopbackServer(self._answer)
        self.port = self._server.port
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self._server.stop()

    def fail(self, kind="pass", **options):
        return self.faults.add(kind, service=self.service, **options)

    def recover(self):
        self.faults.clear(self.service)

    def calls_to(self, pattern):
        return [call for call in self.calls if call.matches(pattern)]

    @property
    def connections_accepted(self):
        return self._server.connections_accepted

    @property
    def writes(self):
        return [call for call in self.calls if call.is_write]

    def take_violations(self):
        """What should fail the test. Taking it forgives it."""
        with self.lock:
            taken, self.violations = self.violations, []
        return taken

    def _answer(self, method, target, headers, body):
        url = urlsplit(target)
        call = Call(self.service, method, url.path, dict(parse_qsl(url.query)), headers, body)
        try:
            self.describe(call)
            self.calls.append(call)
            fault = self.faults.pick(call)
            reply = self._break(call, fault) if fault else self._store(call)
        except Exception:
            self.violations.append(
                f"The fake or a callback crashed on {call.name}:\n{traceback.format_exc()}"
            )
            return Reply(500, b"The fake crashed")
        if reply:
            reply.headers.setdefault("Date", _date(int(self.clock.now())))
        return reply

    def _store(self, call):
        with self.lock:
            call.reply = self.handle(call)
        if call.reply.then:
            call.reply.then()
        return call.reply

    def _break(self, call, fault):
        if fault.before:
            fault.before(call)
        reply = self._store(call) if fault.kind in STORING_KINDS else None
        if fault.after:
            fault.after(call)
        match fault.kind:
            case "pass":
                return reply
            case "drop-before" | "drop-after":
                return None
            case "hang" | "hang-after":
                return self._hang(fault)
            case "stored-502":
                return Reply(502, b"<html><h1>502 Bad Gateway</h1></html>", {"Content-Type": "text/html"})
        return self.fault_reply(fault)

    def _hang(self, fault):
        deadline = time.monotonic() + (float("inf") if fault.seconds is None else fault.seconds)
        while time.monotonic() < deadline and not self._server.stopped.is_set():
            if fault.cleared.wait(0.02):
                break


def locked(method):
    """For helpers that tests call while the server's threads are at work."""

    @functools.wraps(method)
    def holding_lock(self, *args, **kwargs):
        with self.lock:
            return method(self, *args, **kwargs)

    return holding_lock


@functools.cache
def load_endpoints(package):
    """Import every module of a package, so that adding a file adds its endpoints."""
    for module in pkgutil.iter_modules(importlib.import_module(package).__path__):
        importlib.import_module(f"{package}.{module.name}")
