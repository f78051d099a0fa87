"""`onrecord doctor --live`, with a real bridge, and each hop broken in turn."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from bridge.deliveries.fork_server import ForkServer
from tests.rig.bridge import QUICK, Bridge, wait_for
from tests.rig.doctoring import Doctor
from tests.rig.github.api.runs import run_of
from tests.rig.settings import child_env
from tests.rig.stepped_bridge import settings_of

HOPS = ["message", "reaction", "event", "run", "issue", "reply", "repeat", "clear-up"]
DELIVERIES = pytest.mark.parametrize("delivery", ["workflow_dispatch", "local"])


class Live:
    """Plays the person who reacts, Slack's sending of the event, and the runner."""

    def __init__(self, slack, github, env, onrecord, pool, parent):
        self._parent = parent
        self._slack, self._github, self._onrecord, self._pool = slack, github, onrecord, pool
        self.env, self.bridge, self.person, self.signing = env, None, "U1", {}
        Doctor(slack, github, env, onrecord)
        env |= QUICK | {"ONRECORD_SWEEP_HOURS": "0"}
        self._job_settings = settings_of(env)
        slack.fail("pass", on="chat.postMessage", after=lambda _: pool.submit(self._react))
        github.on_dispatch = lambda dispatch: pool.submit(self._run, dispatch)

    def start_bridge(self, delivery="workflow_dispatch", **env):
        self.env["ONRECORD_DELIVERY"] = delivery
        self.bridge = Bridge(self._onrecord, self._slack, env)

    def __call__(self, *flags, wait=60, **env):
        flags = ("--live", "--format", "json", "--wait", wait, *flags)
        self.result = self._onrecord("doctor", *flags, env=env, input="y\n")
        output = self.result.stdout
        self.hops = {each["hop"]: each for each in json.loads(output[output.index("{") :])["live"]}
        assert list(self.hops) == HOPS
        return {name: hop["status"] for name, hop in self.hops.items() if hop["status"] != "passed"}

    def fails_at(self, name, fix, **options):
        statuses = self(**options)
        assert statuses[name] == "failed", self.result.stderr
        assert fix in self.hops[name]["fix"]
        assert (self.result.exit_code, self.is_cleared_up()) == (1, True)
        return statuses

    def is_cleared_up(self):
        return not self._slack.messages("C1") and all(
            each.state == "closed" for each in self._github.issues()
        )

    def _react(self):
        if self.person:
            posted = self._slack.posts[0]
            event = self._slack.react(posted.channel, posted.ts, self.person)
            if self.bridge:
                self.bridge.send(event, **self.signing)

    def _run(self, dispatch):
        event = self._onrecord.event(dispatch.event_name, dispatch.payload)
        run = {
            "github_event_name": dispatch.event_name,
            "github_event_path": Path(event["GITHUB_EVENT_PATH"]),
        }
        status = self._parent.run(self._job_settings.model_copy(update=run), {}).wait(60)
        run_of(self._github, dispatch).finish("success" if status == 0 else "failure")


@pytest.fixture(scope="module")
def parent(tmp_path_factory):
    """Every job here is forked from this, since the imports would take most of each test's time."""
    home = tmp_path_factory.mktemp("jobs")
    with patch.dict(os.environ, child_env({"HOME": str(home)}), clear=True), chdir(home):
        parent = ForkServer()
        parent.start()
    yield parent
    parent.stop()


@pytest.fixture
def live(slack, github, env, onrecord, parent, monkeypatch):
    shared = SimpleNamespace(run=parent.run, start=parent.start, stop=lambda: None)
    monkeypatch.setattr("bridge.deliveries.local.ForkServer", lambda: shared)
    with ThreadPoolExecutor() as pool:
        yield Live(slack, github, env, onrecord, pool, parent)


@DELIVERIES
def test_a_healthy_install_passes_each_hop_and_is_left_clean(live, slack, github, delivery):
    live.start_bridge(delivery)
    assert live() == {}, live.result.stderr
    assert all(hop["seconds"] >= 0 for hop in live.hops.values())
    assert (len(github.issues()), len(slack.posts), len(live.bridge.logged("waiting"))) == (1, 2, 2)
    assert live.is_cleared_up()
    assert live.bridge.get("/readyz").json()["status"] == "ready"


def test_the_closing_of_the_test_issue_is_no_news(live, onrecord, slack, github):
    live(SLACK_SIGNING_SECRET=None)
    inputs = {"key": "slack-postback:1", "issue": "1"}
    result = onrecord("run", env=onrecord.event("workflow_dispatch", {"inputs": inputs}))
    assert (result.exit_code, len(slack.posts), github.comments()) == (0, 2, []), result.stdout


def test_a_hub_makes_the_trip_through_another_repository(hub, live, slack, github):
    live.start_bridge()
    assert live("--channel", "C2") == {}, live.result.stderr
    assert [each.state for each in github.issues(repo="acme/mobile")] == ["closed"]
    assert slack.messages("C2") + github.issues() == []


def test_the_bridges_token_need_not_write_to_issues(live, github):
    token = github.actions_token("acme/app", permissions={"actions": "write", "issues": "read"})
    live.start_bridge(GITHUB_TOKEN=token)
    assert live(GITHUB_TOKEN=token) == {}
    assert live.is_cleared_up()


@pytest.mark.parametrize("answer", ["n\n", "\n", ""])
def test_nothing_is_written_without_a_yes(live, onrecord, slack, github, answer):
    assert "test message in C1" in onrecord("doctor", "--live", input=answer).stderr
    assert slack.writes + github.writes == []


def test_a_message_that_slack_refuses(live, slack):
    slack.recover()
    slack.fail("error", error="not_in_channel", on="chat.postMessage")
    assert live.fails_at("message", "/invite")["repeat"] == "not-checked"


@pytest.mark.parametrize(("person", "fix"), [(None, "--wait"), ("U3", "Allow them"), ("UBOT", "--wait")])
def test_only_an_allowed_person_starts_it(live, slack, github, person, fix):
    slack.add_user("U3", "Cy")
    live.person = person
    live.start_bridge()
    live.fails_at("reaction", fix, wait=60 if person == "U3" else 0.3)
    assert not github.dispatches


def test_a_job_takes_neither_the_apps_reaction_nor_an_agents_imitation(team, slack, github):
    marked = {"event_type": "onrecord_output", "event_payload": {"key": "k", "doctor": "live"}}
    team.mark(team.say(by="UBOT", metadata=marked), by="UBOT")
    item = {
        "type": "slack_post_message",
        "channel_id": "C1",
        "text": "Hi",
        "github_source_url": team.issue_url(1),
    }
    assert team.publish(item | {"notes": {"doctor": "live"}}).exit_code
    assert team.publish({"type": "delete_live_check"}).exit_code
    assert slack.writes + github.issues() == []


@pytest.mark.parametrize("fault", ["never started", "stopped", "wrong secret"])
def test_an_event_that_reaches_no_bridge(live, fault, monkeypatch):
    monkeypatch.setattr("onrecord_cli.doctor.live.round_trip._EVENT_SECONDS", 0.2)
    if fault != "never started":
        live.start_bridge()
    if fault == "stopped":
        live.bridge.stop()
    live.signing = {"secret": "another"}
    live.fails_at("event", "SLACK_SIGNING_SECRET")


def test_a_workflow_that_cannot_be_started(live, github):
    live.start_bridge()
    github.fail("status", status=404, on="POST */dispatches", times=None)
    assert live.fails_at("run", "Commit .github/workflows")["issue"] == "not-checked"
    assert live.bridge.get("/readyz").json()["reasons"] == []


def test_a_run_that_gets_no_runner(live, github):
    live.start_bridge()
    github.on_dispatch = None
    live.fails_at("run", "free runner", wait=1.5)


def test_a_local_job_that_rejects_its_settings(live):
    live.start_bridge("local", ONRECORD_ENGINE="none-such")
    live.fails_at("run", "the bridge's log")


@DELIVERIES
def test_an_issue_that_cannot_be_filed(live, github, delivery):
    live.start_bridge(delivery)
    github.fail("status", status=403, on="POST */issues", times=None)
    assert live.fails_at("issue", "Issues: write")["reply"] == "not-checked"


@DELIVERIES
def test_a_reply_that_cannot_be_posted(live, slack, delivery):
    live.start_bridge(delivery)
    in_thread = lambda call: call.name == "chat.postMessage" and call.params.get("thread_ts")  # noqa: E731
    slack.fail("error", error="restricted_action", on=in_thread, times=None)
    assert "issue" not in live.fails_at("reply", "SLACK_BOT_TOKEN")


@DELIVERIES
def test_a_repeat_that_writes(live, slack, github, delivery):
    live.start_bridge(delivery)

    def second_receipt(call):
        return call.name == "reactions.add" and len(slack.posts) == 2 and not github.comments()

    slack.fail("pass", on=second_receipt, before=lambda _: github.add_comment(1, "Again"))
    live.fails_at("repeat", "only one install")


def test_with_no_bridge_it_starts_the_run_as_the_sweep_would(live, github):
    assert live(SLACK_SIGNING_SECRET=None) == {"event": "not-needed"}
    assert (len(github.dispatches), live.is_cleared_up()) == (2, True)


def test_a_bridge_on_another_machine_is_known_by_its_receipt(live, tmp_path):
    live.start_bridge("local", ONRECORD_DATABASE_URL=f"sqlite:///{tmp_path}/elsewhere.db")
    assert live() == {"repeat": "not-checked"}
    assert live.is_cleared_up()


def test_what_cannot_be_cleared_up_is_named(live, slack):
    live.person = None
    slack.fail("error", error="cant_delete_message", on="chat.delete")
    assert live(wait=0)["clear-up"] == "failed"
    assert "Delete the test message" in live.hops["clear-up"]["fix"]


@pytest.mark.parametrize("moment", ["as it posts", "as it waits for the run"])
def test_ctrl_c_clears_up(live, onrecord, slack, github, moment):
    live.start_bridge()
    github.on_dispatch = None
    if moment == "as it posts":
        slack.recover()
        slack.fail("hang-after", on="chat.postMessage")
    child = onrecord.spawn("doctor", "--live", "--yes")
    wait_for(lambda: slack.posts if moment == "as it posts" else github.dispatches)
    child.send_signal(signal.SIGINT)
    assert "messages are deleted" in child.finish().stdout
    assert (child.returncode, live.is_cleared_up()) == (1, True)
