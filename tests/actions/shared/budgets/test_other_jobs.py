"""Reminders, reports and the model's job, with more to do than one run may."""

import json
from dataclasses import replace

import pytest

from actions.context import job as context
from actions.reconcile import job as reconcile
from actions.reminders import sync_job
from actions.runtime.session import GATHERING
from tests.rig import ROOT
from tests.rig.install import REPORTS, Install, Size
from tests.rig.limits import GITHUB_CALLS_AN_HOUR, USUAL_SLACK_TIER
from tests.rig.model import use
from tests.rig.reminding import SETTINGS, Reminding
from tests.rig.slack.api.scheduled import queue
from tests.rig.yaml_files import load_yaml

# For installing, for a step that is under way, and for the longest wait for a rate limit.
MINUTES_TO_SPARE = 12


@pytest.fixture
def reminding(team, slack, github, env, monkeypatch):
    env |= SETTINGS
    monkeypatch.setattr(sync_job, "FEW", 2)
    return Reminding(team, slack, github)


@pytest.mark.parametrize(
    ("workflow", "job", "limits"),
    [
        ("context", "context", context.LIMITS),
        ("context", "gather", GATHERING),
        ("reconcile", "reconcile", reconcile.LIMITS),
        ("reconcile", "gather", GATHERING),
        ("reminders", "remind", sync_job.LIMITS),
    ],
)
def test_each_budget_fits_its_timeout(workflow, job, limits):
    jobs = load_yaml(ROOT / "workflows" / f"slack-{workflow}.yml")["jobs"]

    a_minute = USUAL_SLACK_TIER if workflow == "reminders" else USUAL_SLACK_TIER / 2
    assert limits.slack_calls / a_minute <= limits.minutes
    assert limits.minutes + MINUTES_TO_SPARE <= jobs[job]["timeout-minutes"]


@pytest.mark.parametrize(
    ("job", "most_slack", "most_github"),
    [("context", 40, 12), ("reconcile", 65, 14), ("reports", 25, 33), ("report-watch", 35, 20)],
)
def test_a_jobs_calls_on_a_hundredth_of_the_busy_install(
    slack, github, env, onrecord, calls, job, most_slack, most_github
):
    install = Install(slack, github, env, Size().over(100))
    install.succeeded(f"slack-{job}.yml", hours_ago=24)

    result = onrecord("run", "--job", job, env=install.start_run(f"slack-{job}.yml")[1])

    assert result.exit_code == 0
    assert 0 < len(calls("slack")) <= most_slack
    assert 0 < len(calls("github")) <= most_github < GITHUB_CALLS_AN_HOUR


def test_a_backlog_of_reminders_is_queued_soonest_first_over_several_runs(
    reminding, slack, faults, calls, monkeypatch
):
    for hours in (9, 3, 7, 1, 5, 8, 2, 6, 4):
        reminding.set(f"!remind me in {hours} hours to check job {hours}", GITHUB_RUN_ID="1")
    monkeypatch.setattr(sync_job, "LIMITS", replace(sync_job.LIMITS, slack_calls=12))
    seen = []

    for _ in range(9):
        faults.calls.clear()
        result = reminding.run()
        seen.append([text.split("job ")[1][0] for text in reminding.texts()])
        assert len(calls("slack")) <= 12 + 4
        if result.exit_code == 0:
            break
        assert "more-to-do" in result.stdout

    assert 0 < len(seen[0]) < 9
    assert all(each == list("123456789")[: len(each)] for each in seen)
    assert (result.exit_code, len(queue(slack))) == (0, 9)


def test_a_cancellation_goes_before_the_reminders_that_are_in_order(reminding, monkeypatch):
    ids = [reminding.set(f"!remind me in {hours} hours to check job {hours}") for hours in range(1, 9)]
    reminding.say(f"!reminders cancel {ids[-1]}", GITHUB_RUN_ID="1")
    monkeypatch.setattr(sync_job, "LIMITS", replace(sync_job.LIMITS, slack_calls=4))

    assert (reminding.run().exit_code, len(reminding.texts())) == (0, 7)


def test_many_watches_cost_no_call_each_and_a_bad_issue_holds_up_no_other(reminding, github, faults, calls):
    for _ in range(6):
        reminding.set(f"!watch #{github.add_issue('Export').number}")
    bad, good = (each.number for each in github.issues()[-2:])
    github.close(bad, "completed")
    github.close(good, "completed")
    github.fail("status", status=403, on=f"GET */issues/{bad}", times=None)
    faults.calls.clear()

    assert reminding.run().exit_code == 1

    [notice] = reminding.private()
    assert f"#{good}" in notice
    assert {call.name.rpartition("/")[2] for call in calls("GET */issues/[0-9]")} == {str(bad), str(good)}


def test_reports_that_a_rate_limit_stopped_are_written_by_the_next_run(slack, github, env, onrecord):
    Install(slack, github, env, Size().over(1000))
    before = len(github.issues())
    github.fail(
        "primary-limit", on=lambda _: len(github.issues()) >= before + 3, times=None, retry_after=2400
    )
    assert (onrecord("run", "--job", "reports").exit_code, len(github.issues())) == (1, before + 3)
    github.recover()

    assert onrecord("run", "--job", "reports").exit_code == 0

    titles = [issue.title for issue in github.issues()[before:]]
    assert len(titles) == len(set(titles)) == len(REPORTS)
    assert len([post for post in slack.posts if post.blocks]) == len(REPORTS)


def test_a_bad_channel_keeps_no_report_from_another(team, slack, onrecord, channels):
    slack.channel("C1").info["is_member"] = False
    reports = {name: {"channels": "C1,C2", "days": "daily"} for name in ("intake-digest", "standup-prep")}

    result = onrecord("run", "--job", "reports", env={"ONRECORD_REPORTS": json.dumps(reports)})

    assert (result.exit_code, [post.channel for post in slack.posts]) == (1, ["C2", "C2"])


def test_a_slow_model_hands_on_the_answers_that_it_has_before_its_timeout(
    team, github, onrecord, model, monkeypatch
):
    issues = [github.add_issue("Export") for _ in range(8)]
    for issue in issues:
        team.say(f"The export in #{issue.number} drops rows")
    model.script(use("answer", claims=[{"kind": "summary", "text": "Rows go missing.", "cites": 1}]))
    monkeypatch.setattr("actions.model.ask.monotonic", lambda: 300 * len(model.runs))

    onrecord("gather", "asked", "--job", "context")
    onrecord("propose", "asked", "answered")
    result = onrecord("run", "--job", "context", "--proposed", "answered")

    assert len(issues) == 8
    assert [issue for issue in issues if "go missing" in issue.comments[0].body] == list(issues[:4])
    assert result.exit_code == 0
    assert "no time left" in result.stdout
