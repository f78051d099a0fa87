"""Runs that end early through no fault of the request: outages, rate limits, holds and wrong clocks."""

import re
import time

import pytest

from bridge.inbox.tables import triggers
from bridge.triggers.jobs import ContextJob
from onrecord.core.errors import RateLimited
from onrecord.network.retry import RetryPolicy
from tests.rig import ROOT
from tests.rig.bridge import wait_for
from tests.rig.github.api.apps import install_app
from tests.rig.github.api.runs import REFUSAL_STEP, push_run, run_of, runs, scheduled_run
from tests.rig.hub import MOBILE
from tests.rig.model import reply
from tests.rig.stepped_bridge import SteppedBridge
from tests.rig.yaml_files import load_yaml

POSTPONED = "Postponed for at least 0 s"
OUTPUT = re.compile(r"\$\{\{ steps\.\w+\.outputs\.([\w-]+) \}\}")
DISPATCHES = ["workflow_dispatch", "repository_dispatch"]


@pytest.fixture
def run_job(team, github, tmp_path):
    """Runs the latest dispatch's job, and ends its run with the steps that its workflow would take."""

    def run(name="slack-reaction.yml", **env):
        file, dispatch = tmp_path / "output", github.dispatches[-1]
        file.write_text("")
        result = team.dispatched(dispatch, GITHUB_OUTPUT=file, **env)
        outputs = dict(line.split("=") for line in file.read_text().splitlines())
        jobs = load_yaml(ROOT / "workflows" / name)["jobs"].values()
        taken = {}
        for step in (step for job in jobs for step in job["steps"]):
            asked = re.search(r"steps\.onrecord\.outputs\.([\w-]+)", step.get("if", ""))
            if asked and outputs.get(asked[1], "false") != "false":
                which = "passed_step" if step["run"] == "exit 0" else "failed_step"
                taken[which] = OUTPUT.sub(lambda found: outputs.get(found[1], ""), step["name"])
        run_of(github, dispatch).finish("failure" if result.exit_code else "success", **taken)
        return result

    return run


@pytest.mark.parametrize("delivery", DISPATCHES)
def test_an_outage_in_a_job_uses_no_attempt_and_its_runs_come_ever_more_seldom(
    stepped, team, slack, github, inbox, reaction, run_job, delivery
):
    bridge = stepped(ONRECORD_DELIVERY=delivery, ONRECORD_RUN_ATTEMPTS="1")
    bridge.send(reaction())
    slack.fail("status", on="conversations.replies", times=None)

    for _ in range(60):
        if runs(github)[-1].status != "completed":
            run_job()
        bridge.wait(60)
    assert 4 <= len(github.dispatches) <= 7
    slack.recover()
    for _ in range(3):
        if runs(github)[-1].status != "completed":
            run_job()
        bridge.wait(1800)

    [issue], [posted] = github.issues(), team.heard()
    assert inbox()[0]["state"] == "done"
    assert issue.html_url in posted


def test_a_rate_limit_in_a_job_holds_the_repositorys_runs_for_as_long_as_it_asks(
    stepped, github, inbox, reaction, run_job
):
    bridge = stepped()
    bridge.send(reaction())
    limit = github.fail("primary-limit", on="POST */issues", retry_after=2400)
    run_job()
    bridge.wait(60)
    bridge.send(reaction())

    bridge.wait(2300)
    assert (len(limit.hits), len(github.dispatches), inbox()[1]["code"]) == (1, 1, "job-unavailable")
    bridge.wait(120)
    assert len(github.dispatches) == 3


def test_a_request_waits_for_the_apps_access_however_long_that_takes(
    hub, team, slack, github, env, run_job, monkeypatch
):
    monkeypatch.setattr("bridge.deliveries.outcomes.MOST_POSTPONED", 2)
    hub.app.permissions["issues"] = "read"
    bridge = SteppedBridge(env, slack)
    bridge.send(slack.react("C2", team.say(channel="C2"), "U2", "inbox_tray"))
    for _ in range(4):
        run_job()
        bridge.wait(600)
        bridge.wait(6 * 3600)

    hub.app.permissions["issues"] = "write"
    run_job()

    [issue], (notice, link) = github.issues(MOBILE), team.heard()
    assert (len(github.dispatches), "keep trying" in notice, issue.html_url in link) == (5, True, True)


def test_a_scheduled_job_is_not_run_again_for_a_repository_that_lacks_the_app(
    hub, slack, github, env, run_job, inbox
):
    github.add_workflow(ROOT / "workflows" / "slack-context.yml")
    hub.app.repos.remove(MOBILE)
    bridge = SteppedBridge(env, slack)
    bridge.inbox.add(ContextJob.trigger("slack-context", "acme/app", time.time()))
    bridge.drain()

    run_job("slack-context.yml")
    for _ in range(3):
        bridge.wait(1800)

    assert (len(github.dispatches), inbox()[0]["code"]) == (1, "app-lacks-access")


def test_a_local_jobs_rate_limit_is_waited_out_too(start, github, inbox, reaction):
    github.fail("primary-limit", on="POST */issues", retry_after=2400)

    start(ONRECORD_DELIVERY="local", ONRECORD_RUN_ATTEMPTS="1").send(reaction())

    [waiting] = wait_for(lambda: [each for each in inbox() if each["code"] == "job-unavailable"])
    assert waiting["state"] == "waiting"
    assert waiting["due_at"] - waiting["received_at"] >= 2400


@pytest.mark.graphql
@pytest.mark.parametrize(
    ("ending", "step", "then"),
    [
        ("failure", POSTPONED, ("waiting", "job-unavailable")),
        ("action_required", None, ("failed", "run-held")),
        ("failure", None, ("running", None)),  # Over another file, maybe.
    ],
)
def test_with_event_files_the_pushs_own_run_can_postpone_or_hold_the_trigger(
    stepped, github, inbox, reaction, ending, step, then
):
    scheduled_run(github, "slack-event-files.yml", "push").finish("startup_failure")
    bridge = stepped(ONRECORD_DELIVERY="event_file", ONRECORD_RUN_ATTEMPTS="1")
    bridge.send(reaction())
    push_run(github, "slack-event-files.yml").finish(ending, failed_step=step)
    push_run(github, "ci.yml").finish("startup_failure")

    bridge.wait(60)

    assert (inbox()[0]["state"], inbox()[0]["code"]) == then


def test_what_never_stops_looking_like_an_outage_is_given_up_aloud_and_can_be_retried(
    stepped, team, github, inbox, reaction
):
    github.on_dispatch = lambda dispatch: run_of(github, dispatch).finish("failure", failed_step=POSTPONED)
    bridge = stepped()
    bridge.send(reaction())

    for _ in range(110):
        bridge.wait(1800)

    [notice] = team.heard()
    assert inbox()[0]["state"] == "failed"
    assert len(github.dispatches) == 51
    assert "an outage" in notice
    github.on_dispatch = lambda dispatch: run_of(github, dispatch).finish("failure")
    bridge.inbox.retry(None)
    for _ in range(10):
        bridge.wait(1800)
    assert (inbox()[0]["code"], len(github.dispatches)) == ("run-failed", 54)


def test_a_workflow_without_the_step_gets_its_three_attempts_minutes_apart(stepped, github, inbox, reaction):
    github.on_dispatch = lambda dispatch: run_of(github, dispatch).finish("failure")
    bridge, seconds = stepped(), 0
    bridge.send(reaction())

    while inbox()[0]["state"] != "failed":
        bridge.wait(15)
        seconds += 15

    assert len(github.dispatches) == 3
    assert 180 <= seconds <= 420


def test_a_trigger_that_an_earlier_bridge_delivered_is_followed_on(stepped, github, inbox, reaction):
    bridge = stepped(ONRECORD_DELIVERY="repository_dispatch")
    bridge.send(reaction())
    with bridge.inbox.database.writing() as connection:
        connection.execute(triggers.update().values(payload={"reaction": "inbox_tray"}))
    runs(github)[0].finish("failure", failed_step=REFUSAL_STEP)

    bridge.wait(15)

    assert (inbox()[0]["code"], len(github.dispatches)) == ("refused", 1)


def test_a_job_that_has_waited_for_one_limit_in_vain_does_not_wait_for_the_next(monkeypatch):
    retry_policy, slept = RetryPolicy(rate_limit_wait=600), []
    monkeypatch.setattr(time, "sleep", slept.append)

    def limited():
        raise RateLimited("Slack", 60)

    for _ in range(3):
        with pytest.raises(RateLimited):
            retry_policy.call_once(limited)

    assert sum(slept) == 600


@pytest.fixture
def two_turns(team, slack, env, model):
    """The event of the later of two requests that cannot share a turn."""
    env["ONRECORD_CODE_USER_IDS"] = "U1"
    model.script(reply("Not for you."))
    model.script(reply("It is noon."))
    ts = team.mention("what time is it?", team.mention("rewrite login.py", by="U2"))
    return slack.message_event("C1", ts, "app_mention")


def test_a_request_left_for_the_next_run_gets_it_at_once_and_nothing_fails(
    stepped, team, github, inbox, run_job, two_turns
):
    bridge = stepped(ONRECORD_RUN_ATTEMPTS="1")
    bridge.send(two_turns)

    for _ in range(2):
        assert run_job("slack-mention.yml", ONRECORD_CONTINUES="true").exit_code == 0
        bridge.wait(15)

    assert [each.conclusion for each in runs(github)] == ["success", "success"]
    assert inbox()[0]["state"] == "done"
    assert len(team.heard()) == 2
    assert "noon" in team.heard()[1]


def test_where_the_workflow_would_not_pass_that_on_the_run_fails_and_is_repeated(
    stepped, team, github, two_turns
):
    bridge = stepped()
    bridge.send(two_turns)

    assert team.dispatched(github.dispatches[0]).exit_code == 1
    runs(github)[0].finish("failure")
    bridge.wait(15)
    bridge.wait(64)
    team.dispatched(github.dispatches[1])

    assert "noon" in team.heard()[-1]


def test_a_local_job_goes_on_to_the_next_request_too(start, team, slack, inbox, model_server):
    model_server.script(reply("Not for you."))
    model_server.script(reply("It is noon."))
    ts = team.mention("what time is it?", team.mention("rewrite login.py", by="U2"))
    bridge = start(ONRECORD_DELIVERY="local", ONRECORD_RUN_ATTEMPTS="1", ONRECORD_CODE_USER_IDS="U1")

    bridge.send(slack.message_event("C1", ts, "app_mention"))

    wait_for(lambda: inbox()[0]["state"] in ("done", "failed"))
    assert (inbox()[0]["state"], inbox()[0]["deliveries"], len(team.heard())) == ("done", 2, 2)


@pytest.mark.parametrize(
    ("ending", "tries", "code", "words"),
    [
        ("action_required", 1, "run-held", "until a maintainer approves it"),
        ("startup_failure", 3, "run-rejected", "GitHub would not start"),
    ],
)
def test_a_run_that_github_holds_back_is_explained_as_such(
    stepped, team, slack, github, onrecord, inbox, reaction, ending, tries, code, words
):
    github.on_dispatch = lambda dispatch: run_of(github, dispatch).finish(ending)
    bridge, event = stepped(), reaction()
    bridge.send(event)

    for _ in range(6):
        bridge.wait(300)

    [notice], [trigger] = team.heard(), inbox()
    assert (trigger["state"], trigger["code"], len(github.dispatches)) == ("failed", code, tries)
    assert words in notice
    assert f"/actions/runs/{runs(github)[-1].id}" in notice
    link = slack.permalink("C1", event["event"]["item"]["ts"])
    assert code in onrecord("trace", link, env={"ONRECORD_DATABASE_URL": "sqlite:///none.db"}).stdout


@pytest.mark.parametrize("minutes", [-12, 12])
class TestWithAClockThatIsOff:
    @pytest.fixture(autouse=True)
    def _off(self, clock, minutes):
        clock.advance(minutes * 60)

    def test_a_run_is_found_by_its_name(self, stepped, github, inbox, reaction):
        github.on_dispatch = lambda dispatch: run_of(github, dispatch).finish()
        bridge = stepped(ONRECORD_DELIVERY="repository_dispatch")
        bridge.send(reaction())

        bridge.wait(15)

        assert (inbox()[0]["state"], inbox()[0]["run_id"]) == ("done", runs(github)[0].id)

    def test_an_earlier_run_is_not_taken_for_it(self, stepped, github, clock, inbox, reaction):
        bridge = stepped(ONRECORD_DELIVERY="repository_dispatch")
        bridge.send(event := reaction())
        runs(github)[0].finish()
        clock.advance(120)
        github.on_dispatch = lambda dispatch: setattr(run_of(github, dispatch), "exists", False)
        event["event"]["event_ts"] = f"{clock.now():.6f}"
        bridge.send(event)

        bridge.wait(15)

        assert (len(github.dispatches), inbox()[0]["state"]) == (2, "running")

    def test_an_app_signs_in_and_keeps_its_token(self, stepped, github, reaction):
        app = install_app(github, "acme/app")
        app.token_seconds = 900
        bridge = stepped(ONRECORD_GITHUB_APP_ID=app.id, ONRECORD_GITHUB_APP_PRIVATE_KEY=app.pem)

        bridge.send(reaction())

        assert (len(github.dispatches), len(github.calls_to("POST /app/*"))) == (1, 2)

    def test_a_limit_ends_when_github_says(self, stepped, github, reaction):
        github.fail("primary-limit", retry_after=600)
        bridge = stepped()
        bridge.send(reaction())

        bridge.wait(500)
        assert github.dispatches == []
        bridge.wait(110)
        assert len(github.dispatches) == 1

    def test_events_are_judged_by_slacks_time_once_it_has_answered(self, stepped, clock, reaction, minutes):
        bridge = stepped()
        bridge.send(reaction())

        fresh, stale = (int(clock.now()) + off for off in (0, minutes * 60))
        assert [bridge.store(reaction(), timestamp=at).status_code for at in (fresh, stale)] == [200, 401]
