"""`onrecord init --github-app`, with the test as the browser."""

import html
import re
import subprocess
from pathlib import Path

import pytest
import requests

from onrecord.settings import Settings
from onrecord.settings.loading import load_settings
from onrecord_cli.features import FEATURES, WRITE, app_permissions
from tests.rig import ROOT
from tests.rig.bridge import wait_for
from tests.rig.yaml_files import load_yaml

SETTINGS = Path(".github/onrecord.toml")
INIT = ("init", "--source", "acme/tools@v1")
LEAST = {"issues": "write"} | dict.fromkeys(
    ["metadata", "contents", "pull_requests", "actions", "actions_variables"], "read"
)


@pytest.fixture
def start(onrecord):
    """Gives the child, and the address to which GitHub sends the browser back."""

    def run(*flags, **env):
        child = onrecord.spawn(*INIT, "--github-app", *flags, env=env)
        page = requests.get(wait_for(lambda: re.search(r"http://127\S+", child.output().stdout))[0]).text
        action, manifest = map(html.unescape, re.findall(r'(?:action|value)="(.*?)"', page))
        return child, requests.post(action, {"manifest": manifest}, allow_redirects=False).headers["Location"]

    return run


def back(address):
    return requests.get(address, allow_redirects=False)


def test_it_makes_the_app_keeps_its_key_and_leads_to_installing_it(start, github, onrecord, tmp_path):
    child, address = start()
    assert back(re.sub(r"state=.*", "state=other", address)).status_code == 403
    assert back(address.partition("/created")[0]).status_code == 403
    assert github.calls_to("*/conversions") == []

    assert back(address).headers["Location"] == f"{github.server_url}/apps/made-up-app/installations/new"

    result, app, manifest = child.finish(), github.extra["app"], github.extra["manifest"]
    key = Path(re.search(r"gh secret set ONRECORD_GITHUB_APP_PRIVATE_KEY < (\S+)", result.stdout)[1])
    assert github.calls_to("POST (site)/organizations/acme/settings/apps/new")
    assert manifest["default_permissions"] == LEAST | {"actions": "write"}
    assert (manifest["public"], manifest["hook_attributes"]["active"]) == (False, False)
    assert (key.read_text(), key.stat().st_mode & 0o777, key.is_relative_to(tmp_path)) == (
        app.pem,
        0o600,
        False,
    )
    assert "Install the GitHub App on acme/app" in result.stdout
    assert not re.search("BEGIN|GITHUB_TOKEN|code=", result.stdout + result.stderr)

    subprocess.run(re.search(r"touch \.env.*", result.stdout)[0], shell=True, check=True)
    settings = load_settings()
    assert settings.github_app_id == app.id
    assert settings.github_app_private_key.get_secret_value() == app.pem.strip()

    assert f"The App is {app.id}" in onrecord(*INIT, "--github-app").stdout
    assert "Discussions: read and write" in onrecord(*INIT, "--with", "reports").stdout


def test_routes_and_a_persons_account_shape_the_app(start, github):
    github.add_user("octo", "admin")
    SETTINGS.parent.mkdir()
    SETTINGS.write_text('[routes.mobile]\nemoji = ["iphone"]\nrepository = "acme/mobile"\nproject = 4\n')

    child, address = start("--delivery", "local", GITHUB_REPOSITORY="octo/hub")
    back(address)

    assert "App on octo/hub, acme/mobile" in child.finish().stdout
    assert github.calls_to("POST (site)/settings/apps/new")
    assert github.extra["manifest"]["default_permissions"] == LEAST | {"organization_projects": "write"}
    assert (github.extra["manifest"]["public"], load_settings().github_app_id) == (True, "4242")


def test_a_code_that_github_refuses_says_what_to_do_and_writes_nothing(start, github, tmp_path):
    child, address = start()
    code = github.extra.pop("code")

    assert back(address).status_code == 502

    result = child.finish()
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert "delete it there" in result.stderr
    assert code not in result.stderr


def test_a_dry_run_makes_no_app_and_an_unknown_repository_is_asked_for(onrecord, github):
    assert onrecord(*INIT, "--github-app", "--dry-run").exit_code == 0
    assert "set GITHUB_REPOSITORY" in onrecord(*INIT, "--github-app", env={"GITHUB_REPOSITORY": None}).stderr
    assert github.calls == []


def test_the_app_may_write_nothing_that_no_workflow_may():
    workflows = (load_yaml(file) for file in ROOT.glob("workflows/slack-*.yml"))
    granted = [job["permissions"] for workflow in workflows for job in workflow.get("jobs", {}).values()]

    levels = app_permissions("workflow_dispatch", FEATURES.values(), Settings())

    assert {name.lower().replace(" ", "-") for name, level in levels.items() if level == WRITE} == {
        name for permissions in granted for name, level in permissions.items() if level == "write"
    }
