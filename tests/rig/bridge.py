"""A running bridge, and signed events sent to it."""

import contextlib
import json
import logging
import os
import re
import sqlite3
import threading
import time
from unittest import mock

import psycopg
import requests

from bridge.service import Service
from onrecord.core.logs import log
from onrecord.settings.loading import load_settings
from tests.rig.calls import Reply
from tests.rig.inboxes import copy_an_empty_inbox
from tests.rig.server import LoopbackServer
from tests.rig.settings import child_env

# No wait in a test is longer than it must be. Leases stay long enough for a busy machine.
QUICK = {"ONRECORD_POLL_SECONDS": "0.05", "ONRECORD_FOLLOW_SECONDS": "0.05"}
QUICK["ONRECORD_REPOSITORY_POLL_SECONDS"] = "86400"  # So that no test meets a poll that it did not ask for.


def wait_for(condition, what=None, seconds=60):
    """The first true value that `condition()` gives."""
    deadline, pause = time.monotonic() + seconds, 0.01
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what or condition}"
        time.sleep(pause)
        pause = min(pause * 1.2, 0.1)  # Looking takes time from what is waited for.
    return value


@contextlib.contextmanager
def unwritable(url):
    """The inbox at this address takes no write during the block."""
    if url.startswith("sqlite"):
        with contextlib.closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as other:
            tables = ("onrecord_triggers", "onrecord_turns")
            for table in tables:
                refusal = "SELECT RAISE(FAIL, 'database or disk is full')"
                other.execute(f"CREATE TRIGGER full_{table} BEFORE INSERT ON {table} BEGIN {refusal}; END")
            yield
            for table in tables:
                other.execute(f"DROP TRIGGER full_{table}")
        return
    server, _, name = url.rpartition("/")
    disconnect = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as admin:
        for read_only in ("on", "off"):
            admin.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = {read_only}")
            admin.execute(disconnect, [name])
            if read_only == "on":
                yield


class _Reached:
    """Allowlists are left to the test. Bridges of one test share their inbox, unless `env` says otherwise."""

    def send(self, body, headers=None, **signing):
        """`body` is an envelope, as `slack.react(...)` gives, or bytes. Returns the response."""
        data, signed = self._slack.sign(body, **signing)
        return requests.post(f"{self.url}/slack/events", data, headers=signed | (headers or {}), timeout=30)

    def get(self, path):
        return requests.get(self.url + path, timeout=30)

    def logged(self, message):
        return [line for line in self.logs() if line["message"] == message]

    def events_counted(self, outcome):
        """The count is the process's, so compare two readings."""
        found = re.search(rf'onrecord_events_total{{outcome="{outcome}"}} (.+)', self.get("/metrics").text)
        return float(found[1]) if found else 0

    def wait_until_delivered(self):
        wait_for(lambda: self.get("/readyz").json()["queue_depth"] == 0, "the queue to empty")


class Bridge(_Reached):
    """`Bridge(onrecord, slack, env={...})`: all of the bridge but granian, in the test's own process.

    The `onrecord` fixture ends it.
    """

    def __init__(self, onrecord, slack, env=None):
        self._slack, self._lines = slack, _Lines()
        with mock.patch.dict(os.environ, child_env(onrecord.env | QUICK | (env or {})), clear=True):
            copy_an_empty_inbox(settings := load_settings())
            self._service = Service(settings)
        server = LoopbackServer(self._answer)
        self.url = f"http://127.0.0.1:{server.port}"
        self._endings = onrecord.teardown.enter_context(contextlib.ExitStack())
        self._endings.enter_context(self._lines.listening())
        for ending in (self._service.inbox.close, self._service.stop, server.stop):
            self._endings.callback(ending)
        onrecord.teardown.callback(slack.faults.clear)  # Or it would wait for a call that hangs.
        self._service.start()

    def logs(self):
        return list(self._lines.kept)

    def stop(self):
        """As SIGTERM does."""
        self._endings.close()

    def _answer(self, method, target, headers, body):
        answer = self._service.app.test_client().open(target, method=method, headers=headers, data=body)
        kept = {name: value for name, value in answer.headers if name != "Content-Length"}
        return Reply(answer.status_code, answer.data, kept)


class _Lines(logging.Handler):
    """What is logged beside the test's own thread, where commands run."""

    def __init__(self):
        super().__init__()
        self.kept, self._tests_thread = [], threading.get_ident()

    def emit(self, record):
        if record.thread != self._tests_thread:
            self.kept.append(vars(record) | {"message": record.getMessage()})

    @contextlib.contextmanager
    def listening(self):
        log.setLevel(logging.INFO)
        log.addHandler(self)
        yield
        log.removeHandler(self)


class BridgeProcess(_Reached):
    """A real `onrecord serve`, to kill, signal or send odd HTTP to. It takes a second or two to start."""

    def __init__(self, onrecord, slack, env=None):
        self._slack = slack
        self.child = onrecord.spawn("serve", "--port", 0, env=QUICK | (env or {}))
        self.wait_until_up()

    def wait_until_up(self):
        self.url = wait_for(self._address, "the bridge to start")
        wait_for(self.answers, "the bridge to answer")

    def logs(self):
        """Each whole JSON line so far, a local job's too."""
        lines = self.child.output().stderr.split("\n")[:-1]
        return [json.loads(line) for line in lines if line.startswith("{")]

    def answers(self):
        try:
            return self.get("/healthz").ok
        except requests.ConnectionError:
            return False

    def _address(self):
        assert self.child.poll() is None, f"The bridge ended: {self.child.output().stderr}"
        return next((line["url"] for line in self.logged("listening")), None)
