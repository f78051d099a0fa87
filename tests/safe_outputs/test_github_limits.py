"""Where GitHub would refuse, drop or lose what it is sent."""

import time

import pytest

from onrecord.core.skips import Skip
from onrecord.settings import Settings
from safe_outputs.audit import audited
from safe_outputs.report import Outcome
from tests.rig import ROOT
from tests.rig.yaml_files import load_yaml

ISSUE = {"type": "create_issue", "title": "Export is slow", "body": "It takes a minute."}
IMAGES = "onrecord-images"


@pytest.fixture
def mark_screenshot(team, slack):
    slack.scopes.add("files:read")
    file = slack.add_file("error.png", b"\x89PNG", "image/png")
    return lambda: team.mark(team.say(files=[file]), ONRECORD_COPY_IMAGES="true")


def test_commits_that_collide_are_tried_again_after_pauses_of_uneven_length(
    github, mark_screenshot, monkeypatch
):
    monkeypatch.setattr(time, "sleep", (pauses := []).append)
    github.fail("status", status=409, on="PUT */contents/*", times=2)

    assert mark_screenshot().exit_code == 0
    assert 0.01 < pauses[0] <= 0.015
    assert 0.02 < pauses[1] <= 0.03


@pytest.mark.parametrize("call", ["POST */git/refs", "PUT */contents/*"])
def test_another_run_may_make_the_branch_or_copy_the_same_image_first(github, mark_screenshot, call):
    def other_run(_):
        github.repo.git.refs[f"refs/heads/{IMAGES}"] = github.repo.git.head("main").sha
        github.add_files({"slack-images/F00000001.png": b"\x89PNG"}, branch=IMAGES)

    fault = github.fail(on=call, before=other_run)

    assert (mark_screenshot().exit_code, fault.hits[0].reply.status) == (0, 422)
    assert "slack-images/F00000001.png" in github.issue(1).body


def test_any_other_refusal_to_make_the_branch_is_told_as_itself(github, mark_screenshot):
    github.fail("status", status=422, on="POST */git/refs")

    assert "git/refs: HTTP 422" in mark_screenshot().stdout


def test_labels_that_are_dropped_without_a_word_fail_the_run_with_the_cure(team, github):
    result = team.publish(ISSUE | {"labels": ["from-slack"]}, GITHUB_TOKEN=github.add_user("reader", "read"))

    assert "give the token's owner write access" in result.json["failed"][0]["detail"]


def test_the_thread_is_not_told_that_an_issue_without_its_labels_was_not_filed(team, github):
    token, ts = github.add_user("reader", "read"), team.say()

    team.mark(ts, GITHUB_TOKEN=token)
    team.run(ts, GITHUB_TOKEN=token)

    [issue], (notice, link) = github.issues(), team.heard()
    assert ("without its labels" in notice, issue.html_url in link) == (True, True)


def test_a_channels_label_that_github_cannot_take_is_a_bad_setting(team):
    result = team.mark(team.say(), ONRECORD_CHANNELS=f'{{"C1": {{"labels": ["{"x" * 51}"]}}}}')

    assert result.exit_code == 2
    assert "up to 50 characters" in result.stderr


def test_the_draft_workflow_may_label_a_pull_request(team, github, env):
    env["ONRECORD_SENSITIVE_LABELS"] = "approved"
    pull, workflow = github.add_pull("Fix"), load_yaml(ROOT / "workflows/slack-draft.yml")
    team.publish({"type": "add_labels", "item_number": pull.number, "labels": ["approved"]})

    token = github.actions_token(permissions=workflow["jobs"]["review"]["permissions"])
    team.on(github.comment(2, "/send", by="maintainer"), GITHUB_TOKEN=token)

    assert pull.labels == ["approved"]


def test_a_refused_dispatch_names_the_permission_and_the_policy(team, slack, github, onrecord):
    slack.react("C1", team.say(), "U2")
    github.fail("status", status=403, on="POST */dispatches")

    told = onrecord("run", "--job", "sweep").stdout

    assert "Actions permission" in told
    assert "policy" in told


def test_a_step_summary_stays_under_its_limit_and_still_shows_a_late_failure(tmp_path):
    summary = tmp_path / "summary.md"

    with audited(Settings(github_step_summary=summary)) as report:
        for _ in range(1200):
            report.skip(Skip(code="nothing-made", detail="Nothing. " * 100))
        report.add(Outcome("failed", code="github-403", detail="The last one."))

    *_, full, last = summary.read_text().splitlines()
    assert summary.stat().st_size < 2**20
    assert "This table is full" in full
    assert "The last one." in last
