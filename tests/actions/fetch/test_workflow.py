import json

from tests.rig import ROOT
from tests.rig.yaml_files import load_yaml


def test_the_shipped_workflow_opens_the_pull_request_with_its_own_permissions(act, github, say):
    say("Login is broken", hours_ago=30)
    workflow = load_yaml(ROOT / "workflows/slack-fetch.yml")
    token = github.actions_token("acme/app", permissions=workflow["jobs"]["fetch"]["permissions"])
    inputs = {"hours": "48", "all": "true", "allow-public": "false"}

    run = act("slack-fetch.yml", "workflow_dispatch", {"inputs": inputs}, secrets={"GITHUB_TOKEN": token})

    [pull] = github.pulls()
    files = github.files("sample-data/slack-fixture")
    [fixture] = [json.loads(files[path]) for path in files if path.startswith("slack-fixtures/slack-")]
    assert (run.exit_code, [message["text"] for message in fixture["messages"]]) == (0, ["Login is broken"])
    assert pull.html_url in "".join(run.summaries)
    assert "Login" not in run.log + "".join(run.summaries)
