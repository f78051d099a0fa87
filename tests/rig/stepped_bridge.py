"""The bridge's own app and worker with no server and no threads, so that a test never waits for them."""

import pytest

from bridge.app import create_app
from bridge.dispatch.worker import Worker
from bridge.inbox import Inbox
from bridge.inbox.tables import slots, triggers
from bridge.polling.poller import Poller
from bridge.polling.scheduler import Scheduler
from bridge.receive.ingest import Ingest
from onrecord.settings.loading import load_settings
from tests.rig.inboxes import copy_an_empty_inbox


def settings_of(env):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in env.items():
            patch.setenv(name, value)
        return load_settings()


class SteppedBridge:
    """All that an event leads to is done when `send` returns."""

    def __init__(self, env, slack):
        settings = settings_of(env)
        copy_an_empty_inbox(settings)
        self._slack, self.inbox = slack, Inbox.open(settings)
        self._dialogs = []
        self.ingest = Ingest(settings, self.inbox, on_dialog=self._dialogs.append)
        self._client = create_app(self.ingest).test_client()
        self.poller, self.scheduler = Poller(settings, self.inbox), Scheduler(settings, self.inbox)
        self._worker = Worker.live(settings, self.inbox)

    def drain(self):
        while self._dialogs:
            self._dialogs.pop(0).show()
        self._worker.drain()

    def store(self, body, **signing):
        data, headers = self._slack.sign(body, **signing)
        return self._client.post("/slack/events", data=data, headers=headers)

    def send(self, body, **signing):
        answer = self.store(body, **signing)
        self.drain()
        return answer

    def poll(self, after=30):
        """One round, that many seconds later, and all that it leads to."""
        self.wait(after)
        for repository in self.poller.repositories:
            self.poller.poll(repository)
        self.drain()

    def tick(self, now):
        self.scheduler.tick(now)
        self.drain()

    def wait(self, seconds):
        """As if that long had passed for the inbox, and then does what has fallen due."""
        times = {name: triggers.c[name] - seconds for name in ("due_at", "received_at", "delivered_at")}
        with self.inbox.database.writing() as connection:
            connection.execute(triggers.update().values(times))
            connection.execute(slots.update().values(ends_at=slots.c.ends_at - seconds))
        self.drain()
