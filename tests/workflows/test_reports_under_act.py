"""The report workflows, unmodified, each with just the permissions that it asks for."""

import json

import pytest

from tests.rig import ROOT
from tests.rig.github.api.runs import completed_event, scheduled_run
from tests.rig.yaml_files import load_yaml

pytestmark = pytest.mark.graphql


@pytest.fixture
def run_workflow(team, github, act):
    def run(workflow, event, payload, **options):
        job, *_ = load_yaml(ROOT / "workflows" / workflow)["jobs"].values()
        token = github.actions_token(permissions=job["permissions"])
        return act(workflow, event, payload, secrets={"GITHUB_TOKEN": token}, **options)

    return run


def test_the_watch_notices_the_missing_reports_and_the_schedule_writes_them(run_workflow, team, github):
    settings = """
        maintainers_channel_id = "C1"
        [reports.workflow-health]
        channels = ["C1"]
        category = "General"
        [reports.weekly-status]
    """
    files = {".github/onrecord.toml": settings}
    scheduled_run(github, "slack-postback.yml").finish("failure")

    runs = [
        run_workflow(name, "schedule", {}, files=files)
        for name in ("slack-report-watch.yml", "slack-reports.yml")
    ]

    [health], [status], (*late, summary) = github.discussions(), github.issues(), team.heard()
    assert [run.exit_code for run in runs] == [0, 0]
    first_text, second_text = late
    assert "has not been written" in first_text
    assert "has not been written" in second_text
    assert "1 is failing" in summary
    assert health.html_url in summary
    assert status.title.startswith("[Weekly Status] ")


def test_from_the_publish_actions_receipt_to_the_report_back(run_workflow, team, github, act):
    publishing = ROOT / "tests" / "workflows" / "publishing.yml"
    github.add_workflow(publishing)
    upstream = scheduled_run(github, publishing.name)
    item = {"type": "create_discussion", "title": "Zanzibar launch", "body": "It is on track."}
    files = {"agent_output.json": json.dumps({"items": [item]})}
    upstream.artifacts = act(publishing, "workflow_dispatch", {}, files=files).artifacts
    upstream.finish()

    run = run_workflow(
        "slack-report-back.yml",
        "workflow_run",
        completed_event(github, upstream),
        vars={"SLACK_ARTIFACT_CHANNEL_MAP": '{"Publish": "C1"}'},
    )

    assert run.jobs == {"tell": "success"}
    assert team.heard() == [f"*Zanzibar launch*\n\nIt is on track.\n<{github.discussions()[0].html_url}>"]
    assert "Zanzibar" not in run.log + "".join(run.summaries)
