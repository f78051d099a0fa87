"""The peer: a Bolt app whose listener does nothing, under the bridge's own server and options."""

import os
import sys

from flask import Flask, request
from slack_bolt import App
from slack_bolt.adapter.flask import SlackRequestHandler
from slack_sdk import WebClient

from bridge.server import granian_at


def load():
    client = WebClient(os.environ["SLACK_BOT_TOKEN"], base_url=os.environ["SLACK_API_URL"])
    bolt = App(client=client, signing_secret=os.environ["SLACK_SIGNING_SECRET"])
    bolt.event("reaction_added")(lambda: None)
    flask, handler = Flask(__name__), SlackRequestHandler(bolt)
    flask.post("/slack/events", endpoint="events")(lambda: handler.handle(request))
    flask.get("/healthz", endpoint="healthz")(lambda: "")
    return flask


if __name__ == "__main__":
    granian_at("127.0.0.1", int(sys.argv[1]), 1).serve(target_loader=load, wrap_loader=False)
