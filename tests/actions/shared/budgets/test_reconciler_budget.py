"""The reconciler, with more to read than one run may. Its limits are made small here."""

import re
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import pytest

from actions.reconcile import job as reconcile
from actions.reconcile import run as reconciler_run
from actions.runtime import session
from tests.rig import ROOT
from tests.rig.model import use
from tests.rig.yaml_files import load_yaml

PERMISSIONS = load_yaml(ROOT / "workflows" / "slack-reconcile.yml")["jobs"]["reconcile"]["permissions"]
NOT_YET = "not the whole week yet"


@pytest.fixture
def limit(monkeypatch):
    return lambda **limits: monkeypatch.setattr(reconcile, "LIMITS", replace(reconcile.LIMITS, **limits))


@pytest.fixture
def run(in_actions, github, env):
    env["GITHUB_TOKEN"] = github.actions_token(permissions=PERMISSIONS)
    return lambda **env: in_actions("reconcile", **env)


@pytest.fixture
def talk(thread):
    """So many threads, of which every fifth has a promise. Gives what was promised."""

    def talk(count, channel="C1", days_ago=2):
        promised = []
        for index in range(count):
            name = f"zanzibar{channel}d{days_ago}n{index}".lower()
            promised += [] if index % 5 else [name]
            text = "Nothing much" if index % 5 else f"I'll renew {name}"
            thread(text, channel, days_ago=days_ago + index / 100)
        return promised

    return talk


def report_of(github):
    return [issue for issue in github.issues() if "ai:commitment-reconciliation" in issue.labels][-1]


def shown(github):
    return set(re.findall(r"zanzibar\w+", report_of(github).body))


def a_week_passes(github):
    """For the report. The talk stays where it is."""
    github.forget_the_write_log()
    report = report_of(github)
    earlier = re.search(r"Week of (.*)", report.title)[1]
    report.body = report.body.replace(earlier, str(date.fromisoformat(earlier) - timedelta(days=7)), 1)
    report.title = "An earlier report"


def test_a_busy_week_is_read_by_runs_that_start_each_other(github, talk, run, limit, calls):
    busy, quiet = talk(50), talk(3, "C2")
    limit(slack_calls=30)

    assert run().exit_code == 0
    assert NOT_YET in report_of(github).body
    assert set(quiet) < shown(github)
    runs = 1
    while len(github.dispatches) == runs < 6:
        assert run().exit_code == 0
        assert len(calls("slack")) <= 32
        runs += 1

    assert {dispatch.workflow for dispatch in github.dispatches} == {"slack-reconcile.yml"}
    assert (len(github.issues()), shown(github)) == (1, {*busy, *quiet})
    assert runs < 6
    assert NOT_YET not in report_of(github).body


def test_a_workflow_that_may_not_start_a_run_says_so_and_the_next_week_goes_on(github, talk, run, limit, env):
    promised = talk(30)
    limit(slack_calls=30)
    env["GITHUB_TOKEN"] = github.actions_token(permissions={"issues": "write", "contents": "read"})

    result = run()
    assert result.exit_code == 1
    assert "actions: write" in result.stdout
    a_week_passes(github)

    assert (run(ONRECORD_RECONCILE_DAYS="1").exit_code, shown(github)) == (0, set(promised))


def test_a_slow_run_stops_before_its_timeout_and_starts_no_other(github, talk, run, faults, monkeypatch):
    talk(40)
    monkeypatch.setattr("onrecord.scanning.budget.monotonic", lambda: 180 * len(faults.calls))

    result = run()

    assert result.exit_code == 1
    assert "more-to-do" in result.stdout
    assert github.dispatches == []
    assert NOT_YET in report_of(github).body


def test_a_run_that_dies_has_reported_and_saved_its_position(github, talk, run, limit, calls, monkeypatch):
    promised = talk(30)
    monkeypatch.setattr(reconciler_run, "SLACK_CALLS_BETWEEN_REPORTS", 20)
    github.fail("status", status=401, on=lambda _: len(calls("conversations.replies")) > 25, times=None)
    assert run().exit_code == 1
    assert NOT_YET in report_of(github).body
    github.recover()
    limit(slack_calls=30)

    assert (run().exit_code, shown(github), github.dispatches) == (0, set(promised), [])


def test_findings_beyond_those_it_carries_do_not_keep_it_from_the_news(
    github, talk, thread, run, limit, calls, monkeypatch
):
    monkeypatch.setattr("actions.reconcile.rules.carry_over._MOST_CARRIED", 2)
    earlier = talk(40, days_ago=20)
    run(ONRECORD_RECONCILE_DAYS="30")
    a_week_passes(github)
    thread("I'll renew zanzibarnew", days_ago=0)
    with monkeypatch.context() as less:
        less.setattr(reconcile, "LIMITS", replace(reconcile.LIMITS, slack_calls=16))
        assert run().exit_code == 0
        assert len(calls("slack")) <= 18
        assert github.dispatches == []
    assert "zanzibarnew" in shown(github)
    assert "may be missing" in report_of(github).body

    run()

    assert shown(github) == {*earlier, "zanzibarnew"}


def test_an_unreadable_channel_widens_no_other_window(github, slack, talk, run, calls):
    _, hidden = talk(10, days_ago=20), talk(1, "C2", days_ago=20)
    slack.channel("C2").info["is_member"] = False
    assert run(ONRECORD_RECONCILE_DAYS="30").exit_code == 1
    a_week_passes(github)
    slack.channel("C2").info["is_member"] = True

    assert run().exit_code == 0
    assert set(hidden) < shown(github)
    assert len(calls("conversations.replies")) == 3, "The two that are carried, and the one that was missed"


def test_a_bad_thread_or_issue_holds_up_no_other_and_is_not_lost(github, slack, thread, run):
    github.add_issue("Export", state="closed", at=datetime.now(UTC) - timedelta(days=100))
    thread("I'll finish zanzibarissue in #1", days_ago=19)
    root = thread("I'll renew zanzibarthread", days_ago=20)
    thread("I'll renew zanzibarother", days_ago=21)
    slack.fail("status", on=lambda call: call.params.get("ts") == root, times=None)
    github.fail("status", on="GET */issues/1", times=None)
    assert (run(ONRECORD_RECONCILE_DAYS="30").exit_code, shown(github)) == (1, {"zanzibarother"})
    slack.recover()
    github.recover()

    assert (run().exit_code, shown(github)) == (0, {"zanzibarissue", "zanzibarthread", "zanzibarother"})


def test_the_highlights_say_that_a_report_is_not_whole(slack, talk, run, limit, onrecord):
    talk(30)
    limit(slack_calls=20)
    run()
    reports = '{"reconciler-highlights": {"channels": "C1", "days": "daily"}}'

    onrecord("run", "--job", "reports", env={"ONRECORD_REPORTS": reports})

    assert "has not read all of Slack yet" in slack.posts[0].text


def test_a_models_answers_count_though_its_job_read_less_and_talk_went_on(
    github, team, talk, thread, onrecord, model, calls, monkeypatch
):
    def point_at_it(request):
        [id] = re.findall(r"\[(\w+)\] Ich", request.text)
        return use("answer", messages=[{"id": id, "kind": "owner_promise", "quote": "die Zertifikate"}])

    promised = talk(30)
    thread("Ich übernehme die Zertifikate")
    monkeypatch.setattr(session, "GATHERING", replace(session.GATHERING, slack_calls=15))
    model.script(point_at_it)

    onrecord("gather", "asked", "--job", "reconcile")
    assert len(calls("slack")) <= 17
    assert github.writes == []
    onrecord("propose", "asked", "answered")
    team.say("Later news")
    result = onrecord("run", "--job", "reconcile", "--proposed", "answered")

    assert (result.exit_code, shown(github)) == (0, set(promised))
    assert "Zertifikate" in report_of(github).body
