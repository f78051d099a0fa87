import time

import pytest


@pytest.fixture(autouse=True)
def team(slack, env):
    slack.add_channel("C1", "support")
    slack.add_user("U1", "Ana")
    slack.add_user("U2", "Bo")
    env["SLACK_ALLOWED_CHANNEL_IDS"] = "C1"


@pytest.fixture
def say(slack):
    """Posts a message some hours ago, and lets Bo react to it."""
    now = int(time.time())
    fractions = iter(range(1, 10**6))

    def post(text, *, hours_ago=1, emoji=None, channel="C1", **more):
        ts = f"{now - int(hours_ago * 3600)}.{next(fractions):06}"
        slack.post(channel, "U1", text, ts=ts, **more)
        if emoji:
            slack.react(channel, ts, "U2", emoji)
        return ts

    return post
