"""A repository that holds what `onrecord init` wrote, and nothing else."""

import json
import subprocess
from pathlib import Path

import pytest

from onrecord_cli.features import FEATURES
from onrecord_cli.init.vendoring import ARCHIVE
from tests.rig import need
from tests.rig.act import repository
from tests.rig.bridge import Bridge, wait_for
from tests.rig.yaml_files import load_yaml

SOURCE = f"acme/tools@{'a' * 40}"
WAYS = pytest.mark.parametrize("way", [["--vendor"], ["--source", SOURCE]], ids=["vendored", "source"])


@WAYS
def test_with_every_feature_it_passes_actionlint_and_zizmor(onrecord, way):
    subprocess.run(["git", "init", "--quiet"], check=True)
    assert onrecord("init", "--features", ",".join(FEATURES), "--coder", "U1", *way).exit_code == 0

    for command in ([need("actionlint")], [need("zizmor"), "--offline", "."]):
        result = subprocess.run(command, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr


def test_a_decision_is_proposed_and_only_its_own_merge_starts_a_job(team, slack, github, onrecord, act):
    assert onrecord("init", "--with", "decisions", "--channel", "C1", "--user", "*").exit_code == 0
    files = {str(file): file for file in Path(".github").rglob("*") if file.is_file()}
    workflow = load_yaml(Path(".github/workflows/slack-reaction.yml"))
    token = github.actions_token(permissions=workflow["jobs"]["record"]["permissions"])
    team.mark(team.say("Use Postgres"), "decision", GITHUB_TOKEN=token)
    [pull] = github.pulls()
    pull.pull["merged"] = True
    github.close(pull.number)

    def closed(repository):
        head = {"ref": pull.pull["head"], "repo": {"full_name": repository}}
        event = github.webhook(action="closed", number=1, pull_request={"number": 1, "head": head})
        return act("slack-postback.yml", "pull_request", event, files=files)

    assert closed("stranger/app").jobs.get("tell") in (None, "skipped")
    assert closed("acme/app").jobs["tell"] == "success"
    assert "was merged" in team.heard()[1]


@WAYS
def test_it_files_an_issue_and_replies(team, slack, github, env, onrecord, act, tmp_path_factory, way):
    for name in ("SLACK_ALLOWED_CHANNEL_IDS", "SLACK_ALLOWED_USER_IDS", "SLACK_POSTBACK_ENABLED"):
        del env[name]
    assert onrecord("init", "--channel", "C1", "--user", "*", *way).exit_code == 0
    manifest = json.loads(Path(".github/onrecord-slack-app.json").read_text())
    slack.scopes = set(manifest["oauth_config"]["scopes"]["bot"])
    if SOURCE in way:
        repository.write(elsewhere := tmp_path_factory.mktemp("source"), repository.archived())
        act.sources[SOURCE] = elsewhere
    else:  # As git checks it out under `* text eol=crlf`.
        Path(ARCHIVE).write_bytes(Path(ARCHIVE).read_bytes().replace(b"\n", b"\r\n"))
    act.from_nothing = True
    Bridge(onrecord, slack).send(slack.react("C1", team.say(), "U2"))
    [dispatch] = wait_for(lambda: github.dispatches)

    run = act.dispatched(dispatch, files={str(file): file for file in Path().rglob("*") if file.is_file()})

    [issue], [reply] = github.issues(), team.heard()
    assert run.jobs["record"] == "success"
    assert issue.html_url in reply
