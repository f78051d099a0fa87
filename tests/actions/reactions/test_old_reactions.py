"""A run carries out its thread's other reactions only where they are known to be new."""

import time

import pytest
import requests

from tests.rig import ROOT
from tests.rig.clock import ago, iso
from tests.rig.github.api.runs import run_of
from tests.rig.team import key_of
from tests.rig.yaml_files import load_yaml


@pytest.mark.parametrize("age", [0.1, 400])
@pytest.mark.parametrize("installed_at", [None, iso(time.time() - 500 * 86_400)], ids=["unset", "long ago"])
def test_a_new_reaction_sets_off_no_old_one(team, slack, github, installed_at, age):
    root = team.say("Plan for the offsite", ts=ago(days=age))
    slack.react("C1", root, "U1", "white_check_mark")
    slack.react("C1", team.say("we go with Lisbon", root, ts=ago(days=age - 0.01)), "U1", "pushpin")

    result = team.mark(root, ONRECORD_INSTALLED_AT=installed_at)

    assert (len(github.issues()), github.comments(), len(team.heard())) == (1, [], 1)
    assert (result.exit_code, result.stdout.count("old-reaction")) == (0, 2)


def test_a_reaction_left_open_on_a_message_from_before_the_installation_is_carried_out(team, github, env):
    env["ONRECORD_INSTALLED_AT"] = iso(time.time() - 3600)
    team.mark(root := team.say("The export is fixed", ts=ago(days=1)), "done")
    issue = github.add_issue("Export fails")

    team.mark(team.say("this is about #1", root), "context")

    assert sum(key_of(root, "done") in comment.body for comment in issue.comments) == 1


@pytest.fixture
def displaced(team, slack, github):
    """An old message with a new reaction, whose run never ran."""
    slack.react("C1", root := team.say("We go with Lisbon", ts=ago(days=400)), "U1", "pushpin")
    inputs = {"key": key_of(root, "decision"), "channel_id": "C1", "thread_ts": root}
    answer = requests.post(
        f"{github.api_url}/repos/acme/app/actions/workflows/slack-reaction.yml/dispatches",
        json={"ref": "main", "inputs": inputs},
        headers={"Authorization": f"Bearer {github.token}"},
        timeout=30,
    )
    answer.raise_for_status()
    run_of(github, github.dispatches[0]).finish("cancelled")
    return root


def test_a_run_does_the_work_of_one_that_it_displaced_with_the_workflows_permissions(team, github, displaced):
    job, *_ = load_yaml(ROOT / "workflows" / "slack-reaction.yml")["jobs"].values()

    team.mark(displaced, GITHUB_TOKEN=github.actions_token(permissions=job["permissions"]))

    assert [issue.title.split("]")[0] for issue in github.issues()] == [
        "[Slack Intake",
        "[Decision Candidate",
    ]


def test_a_token_that_cannot_see_runs_still_does_its_own_reaction(team, github, displaced):
    token = github.actions_token(permissions={"contents": "read", "issues": "write"})

    result = team.mark(displaced, GITHUB_TOKEN=token)

    assert result.exit_code == 0
    assert len(github.issues()) == 1
    assert "old-reaction" in result.stdout
