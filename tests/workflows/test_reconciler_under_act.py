"""The reconciler's workflow, unmodified, against the fakes."""

from datetime import UTC, datetime

import pytest

from tests.rig import ROOT
from tests.rig.github.api.projects import add_project
from tests.rig.yaml_files import load_yaml

WORKFLOW = ROOT / "workflows" / "slack-reconcile.yml"


@pytest.mark.graphql
def test_slack_a_comment_a_transcript_and_a_project_make_one_report(team, slack, github, act):
    today = datetime.now(UTC).date()
    add_project(github, {github.add_issue("Export", assignees=["bo"]): {"Target date": str(today)}})
    github.add_comment(1, "I'll finish this next month", by="maintainer")
    team.say("I'll renew the Zanzibar domain")
    permissions = load_yaml(WORKFLOW)["jobs"]["reconcile"]["permissions"]
    secrets = {
        "GITHUB_TOKEN": github.actions_token(permissions=permissions),
        "AW_TOKEN": github.add_user("planner", "read"),
    }
    meeting = "WEBVTT\n\n00:01.000 --> 00:03.000\n<v Bo>I'll write the rollback checklist.\n"

    run = act(WORKFLOW.name, "schedule", {}, secrets=secrets, files={f"transcripts/{today}.vtt": meeting})

    _, report = github.issues()
    assert (run.jobs, slack.writes) == ({"reconcile": "success"}, [])
    assert all(words in report.body for words in ("Zanzibar", "rollback checklist", "in its project"))
    assert report.html_url in "".join(run.summaries)
    [receipt] = map(bytes.decode, run.artifacts["onrecord-receipt"].values())
    assert report.html_url in receipt
    assert "Zanzibar" not in run.log + "".join(run.summaries) + receipt
