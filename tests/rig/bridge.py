"""A running `onrecord serve`, and signed events sent to it."""

import json
import time

import requests

# No wait in a test is longer than it must be. Leases stay long enough for a busy machine.
QUICK = {"ONRECORD_POLL_SECONDS": "0.05", "ONRECORD_FOLLOW_SECONDS": "0.2"}


def wait_for(condition, what=None, seconds=60):
    """The first true value that `condition()` gives."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what or condition}"
        time.sleep(0.02)
    return value


class Bridge:
    """`Bridge(onrecord, slack, env={...})` returns once it answers. The `onrecord` fixture ends it.

    Allowlists are left to the test. Bridges of one test share their inbox, unless `env` says otherwise.
    """

    def __init__(self, onrecord, slack, env=None, *, port=0, cwd=None, wait=True):
        self._slack = slack
        self.child = onrecord.spawn("serve", "--port", port, env=QUICK | (env or {}), cwd=cwd)
        if wait:
            self.wait_until_up()

    def wait_until_up(self):
        self.url = wait_for(self._address, "the bridge to start")
        wait_for(self._answers, "the bridge to answer")

    def send(self, body, headers=None, **signing):
        """`body` is an envelope, as `slack.react(...)` gives, or bytes. Returns the response."""
        data, signed = self._slack.sign(body, **signing)
        return requests.post(f"{self.url}/slack/events", data, headers=signed | (headers or {}), timeout=30)

    def get(self, path):
        return requests.get(self.url + path, timeout=30)

    def logs(self):
        """Each whole JSON line so far, a local job's too."""
        lines = self.child.output().stderr.split("\n")[:-1]
        return [json.loads(line) for line in lines if line.startswith("{")]

    def wait_until_delivered(self):
        wait_for(lambda: self.get("/readyz").json()["queue_depth"] == 0, "the queue to empty")

    def _address(self):
        assert self.child.poll() is None, f"The bridge ended: {self.child.output().stderr}"
        return next((line["url"] for line in self.logs() if line["message"] == "listening"), None)

    def _answers(self):
        try:
            return self.get("/healthz").ok
        except requests.ConnectionError:
            return False
