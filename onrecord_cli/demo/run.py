"""Sends a fixture's reactions to a bridge on loopback, whose runs are dry runs."""

import json
import logging
import secrets
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Flask
from slack_sdk.signature import SignatureVerifier
from sqlalchemy import URL
from werkzeug.serving import make_server

from bridge.app import create_app
from bridge.deliveries.base import Delivery, Run
from bridge.dispatch.worker import Worker
from bridge.inbox import Inbox
from bridge.inbox.trigger import Trigger
from bridge.receive.ingest import Ingest
from onrecord.fixture_files import FixtureEvent
from onrecord.language.render import render_messages
from onrecord.language.rendered_message import RenderedMessage
from onrecord.settings import Settings
from onrecord_cli.demo.world import World
from onrecord_cli.dry_run import load_fixture_data
from safe_outputs.publisher import Publisher
from safe_outputs.report import Outcome, Report


@dataclass(frozen=True)
class Scene:
    """Something that a person did, and what came of it."""

    heading: str
    outcomes: Sequence[Outcome]
    # By id.
    channel_names: Mapping[str, str | None]
    message: RenderedMessage | None = None
    http_status: int | None = None


class _DryRuns(Delivery):
    def __init__(self, world: World) -> None:
        self._world = world
        self.done: Sequence[Outcome] = ()

    def deliver(self, triggers: Sequence[Trigger]) -> Sequence[Run]:
        [trigger] = triggers
        self.done = self._world.run("reactions", trigger.key)
        return [Run("succeeded")]


def play(fixture: Path) -> Iterator[Scene]:
    """Each of the fixture's reactions, and then the fix."""
    secret = secrets.token_hex()
    saved, settings = load_fixture_data([fixture], Settings.model_validate({"slack_signing_secret": secret}))
    slack = saved.slack
    names = {each: slack.channel(each).name for each in slack.channel_ids()}
    with (
        TemporaryDirectory(prefix="onrecord-") as folder,
        closing(Inbox(URL.create("sqlite", database=str(Path(folder, "inbox.db"))))) as inbox,
        _serving(create_app(Ingest(settings, inbox))) as port,
    ):
        world = World(fixture, Path(folder))
        runs = _DryRuns(world)
        worker = Worker(settings, inbox, lambda: slack, runs, lambda: Publisher(settings, Report(), None))
        for event in saved.events:
            status = _send(event, port, secret)
            worker.drain()
            thread = slack.thread(str(event.channel_id), str(event.message_ts))
            said = render_messages(thread, slack, settings, repository_is_private=True)[0]
            who, channel = slack.user(str(event.user_id)).name, names[str(event.channel_id)]
            heading = f"{who} adds :{event.reaction}: in #{channel}"
            redrawn = world.run("postbacks")
            if any(each.type == "create_issue" for each in runs.done):
                redrawn = ()  # A planned card lacked only its number.
            yield Scene(heading, [*runs.done, *redrawn], names, said, status)
        pull, issue = world.fix_the_newest_issue()
        news = [each for each in world.run("postbacks") if each.type == "slack_post_message"]
        yield Scene(f"Pull request #{pull} is merged, and closes #{issue}", news[::-1], names)


@contextmanager
def _serving(app: Flask) -> Iterator[int]:
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with make_server("127.0.0.1", 0, app) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server.port
        finally:
            server.shutdown()


def _send(event: FixtureEvent, port: int, secret: str) -> int:
    item = {"type": "message", "channel": event.channel_id, "ts": event.message_ts}
    reaction = {"type": event.type, "user": event.user_id, "reaction": event.reaction, "item": item}
    body = json.dumps({"type": "event_callback", "event_id": event.event_id, "event": reaction})
    now = str(int(time.time()))
    signature = SignatureVerifier(secret).generate_signature(timestamp=now, body=body) or ""
    with closing(HTTPConnection("127.0.0.1", port, timeout=10)) as connection:
        headers = {"X-Slack-Request-Timestamp": now, "X-Slack-Signature": signature}
        connection.request("POST", "/slack/events", body, headers)
        return connection.getresponse().status
