"""The App Home tab."""

import json

import pytest

from onrecord.meanings import Meaning
from tests.rig import ROOT
from tests.rig.bridge import wait_for
from tests.rig.github.api.runs import run_of
from tests.rig.reminding import SETTINGS, Reminding
from tests.rig.slack.api.views import home_of, open_home
from tests.rig.yaml_files import load_yaml


@pytest.fixture
def look(slack):
    """Opens a person's tab, and gives what it then shows."""

    def opened(bridge, user="U2"):
        slack.extra.get("homes", {}).pop(user, None)
        assert bridge.send(open_home(slack, user)).status_code == 200
        return wait_for(lambda: home_of(slack, user), "the tab")

    return opened


@pytest.fixture
def capture(team, slack, github, reaction):
    """Reacts through the bridge, runs the job, and gives the message's permalink."""

    def through(bridge, by="U2", channel="C1", **env):
        event = reaction(by, channel)
        bridge.send(event)
        bridge.wait_until_delivered()
        team.dispatched(github.dispatches[-1], **env)
        return slack.permalink(channel, event["event"]["item"]["ts"]).partition("?")[0]

    return through


@pytest.fixture
def secret_channel(team, slack, env):
    """A private channel that Ana is in, and Bo is not."""
    slack.scopes |= {"groups:history", "groups:read"}
    slack.channel(slack.add_channel("C2", "merger", private=True)).members.append("U1")
    env["SLACK_ALLOWED_CHANNEL_IDS"] = "C1,C2"
    return "C2"


def test_it_shows_each_emoji_as_it_is_set_here_and_costs_no_run_and_no_row(start, look, github, inbox):
    home = look(start(SLACK_REACTION_INTAKE="ticket,bug", ONRECORD_REACTIONS="intake,risk"))

    assert (
        f"• :ticket: to {Meaning.INTAKE.description}\n• :warning: to {Meaning.RISK.description}\n\n" in home
    )
    assert "None in the last month." in home
    assert "reminders" not in home
    assert (github.calls, inbox()) == ([], [])


def test_it_shows_the_persons_own_captures_newest_first_with_what_became_of_each(
    start, look, capture, slack, github, reaction, inbox
):
    bridge = start(ONRECORD_RUN_ATTEMPTS="1")
    filed, anas = capture(bridge), capture(bridge, by="U1")
    for event in (reaction(), reaction()):
        bridge.send(event)
        bridge.wait_until_delivered()
    run_of(github, github.dispatches[2]).finish("failure")
    wait_for(lambda: inbox()[1]["state"] == "failed")

    home = look(bridge)

    lines = [line.partition(" in #support: ")[2] for line in home.splitlines() if "a message>" in line]
    assert lines == ["under way", "failed", f"<{github.issues()[0].html_url}|#1>"]
    assert f"<{filed}|" in home
    assert anas not in home
    assert "Safari" not in home


def test_a_link_that_was_found_once_costs_no_second_look_at_its_thread(start, look, capture, slack):
    bridge = start()
    capture(bridge)
    first, reads = look(bridge), len(slack.calls_to("conversations.replies"))

    assert (look(bridge), len(slack.calls_to("conversations.replies"))) == (first, reads)


def test_a_private_channel_is_shown_only_to_those_who_are_in_it_now(
    start, look, capture, slack, secret_channel
):
    bridge = start(ONRECORD_CHANNELS=json.dumps({secret_channel: {"reactions": ["intake"]}}))
    link = capture(bridge, "U1", secret_channel)

    anas, bos = look(bridge, "U1"), look(bridge, "U2")
    slack.channel(secret_channel).members.remove("U1")

    assert "In #merger, instead:" in anas
    assert link in anas
    assert not [home for home in (bos, look(bridge, "U1")) if "merger" in home or secret_channel in home]


def test_a_guest_is_told_of_no_public_channel_that_they_are_not_in(start, look, slack):
    slack.add_user("U3", guest=True)
    bridge = start(SLACK_ALLOWED_USER_IDS="U2,U3", ONRECORD_CHANNELS='{"C1": {"reactions": ["risk"]}}')

    assert "#support" in look(bridge, "U2")
    assert "#support" not in look(bridge, "U3")


def test_someone_who_is_no_longer_allowed_sees_only_that(start, look, capture):
    before = start()
    capture(before)
    assert "#1" in look(before)
    before.stop()

    assert look(start(SLACK_ALLOWED_USER_IDS="U1")) == (
        "You are not among the people who may ask me to put things on the record. "
        "Whoever runs onrecord for your team can add you."
    )


def test_it_lists_the_reminders_that_a_person_set_or_is_to_get_and_never_their_text(
    start, look, team, slack, github, env, secret_channel
):
    env |= SETTINGS
    reminding = Reminding(team, slack, github)
    anas = reminding.set("!remind me in 2 days to water the Zanzibar fern")
    for_bo = reminding.set(
        "!remind <@U2> every weekday at 4pm to sign the Zanzibar deal", channel=secret_channel
    )
    cancelled = reminding.set("!remind me in 3 days to relax", by="U2")
    reminding.say(f"!reminders cancel {cancelled}", by="U2")
    bridge = start()

    ana, bo = look(bridge, "U1"), look(bridge, "U2")

    assert bo.endswith(
        f"*Your reminders*\n\n• `{for_bo}` every weekday at 16:00 (America/New_York), from Ana"
    )
    assert anas in ana
    assert ", for Bo: <" in ana
    assert ana.count("|its text>") == 2
    assert "Zanzibar" not in (ana + bo)
    assert github.dispatches == []


def test_with_github_down_the_rest_is_shown_and_it_says_what_is_missing(start, look, github):
    github.fail("status", times=None)

    home = look(start(**SETTINGS))

    assert ":inbox_tray:" in home
    assert "could not read them all" in home


def test_the_ack_waits_for_nothing_and_many_openings_are_one_drawing(start, look, slack):
    bridge, hang = start(ONRECORD_TIMEOUT_SECONDS="600"), slack.fail("hang", on="users.info")
    bridge.send(open_home(slack, "U1"))
    wait_for(lambda: hang.hits)

    assert [bridge.send(open_home(slack, "U2")).status_code for _ in range(5)] == [200] * 5
    hang.clear()
    look(bridge, "U1")

    # Ana's first look-up failed, and so drew nothing.
    assert [call.params["user_id"] for call in slack.calls_to("views.publish")] == ["U2", "U1"]


def test_a_tab_whose_look_up_is_rate_limited_is_drawn_after_the_pause(start, look, slack):
    limit = slack.fail("rate-limit", on="users.info")

    assert ":inbox_tray:" in look(start())
    assert len(limit.hits) == 1


def test_tabs_wait_rather_than_use_up_the_reads_that_triggers_need(start, look, slack, github, reaction):
    bridge = start()
    for _ in range(10):
        bridge.send(reaction())
    bridge.wait_until_delivered()
    for _ in range(3):
        look(bridge)

    bridge.send(open_home(slack, "U1"))
    bridge.send(reaction())
    bridge.wait_until_delivered()

    assert (home_of(slack, "U1"), len(github.dispatches)) == (None, 11)


@pytest.mark.parametrize(
    ("settings", "tab", "outcome"),
    [
        ({"SLACK_POSTBACK_ENABLED": None}, "home", "postback-off"),
        ({"SLACK_TEAM_ID": "T0OTHER"}, "home", "other-workspace"),
        ({}, "messages", "other-event"),
    ],
)
def test_an_opening_that_asks_for_nothing_is_dropped_before_any_call(start, slack, settings, tab, outcome):
    bridge = start(**settings)
    before = bridge.events_counted(outcome)

    assert bridge.send(open_home(slack, "U2", tab)).status_code == 200
    assert (bridge.events_counted(outcome), slack.calls) == (before + 1, [])


def test_strict_safe_mode_draws_no_tab(start, slack):
    bridge = start(ONRECORD_SAFE_MODE="strict")

    bridge.send(open_home(slack, "U2"))

    assert (wait_for(lambda: bridge.logged("skipped"))[0]["code"], slack.writes) == ("safe-mode", [])


def test_a_tab_that_is_off_in_the_app_is_named_with_its_fix(start, slack):
    slack.has_home_tab, bridge = False, start()

    bridge.send(open_home(slack, "U2"))

    assert "Turn on the Home tab" in wait_for(lambda: bridge.logged("failed"))[0]["detail"]


def test_the_manifest_has_the_tab_and_its_event():
    manifest = load_yaml(ROOT / "workflows" / "slack-app-manifest.yml")

    assert manifest["features"]["app_home"]["home_tab_enabled"] is True
    assert "app_home_opened" in manifest["settings"]["event_subscriptions"]["bot_events"]
