"""The shared fixtures keep tests apart from the developer's machine, and skips can be made to fail."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import requests

from onrecord import __version__
from tests.rig import ROOT
from tests.rig.settings import child_env

INNER_TESTS = """
import os, requests
from tests.rig import need

def test_clean():
    assert not {"SLACK_BOT_TOKEN", "https_proxy"} & os.environ.keys()

def test_missing_program():
    need("made-up-program")

def test_unknown_method(slack):
    requests.post(slack.api_url + "chat.madeUp")
"""


def test_without_a_fake_the_api_addresses_refuse_connections(tmp_path):
    assert (Path.cwd(), list(tmp_path.iterdir())) == (tmp_path, [])
    with pytest.raises(requests.ConnectionError):
        requests.get(os.environ["GITHUB_API_URL"])


def test_the_command_runs_in_process_and_as_a_child(onrecord):
    result = onrecord("--version")
    assert __version__ in result.stdout
    assert onrecord.spawn("--version").finish() == result
    assert onrecord("made-up-command").exit_code == 2


def test_a_skip_and_a_violation_fail_a_strict_run_under_xdist(tmp_path):
    (tmp_path / "test_inner.py").write_text(INNER_TESTS)
    leaks = {"SLACK_BOT_TOKEN": "xoxb-made-up", "https_proxy": os.environ["GITHUB_API_URL"]}
    env = child_env(leaks | {"ONRECORD_TESTS_NO_SKIP": "1", "PYTHONPATH": ROOT})
    argv = [sys.executable, "-m", "pytest", "-p", "tests.conftest", "-n1", f"--basetemp={tmp_path / 'inner'}"]
    run = subprocess.run(argv, env=env, capture_output=True, text=True)
    assert run.returncode == 1
    assert "1 failed, 2 passed, 1 error" in run.stdout
    assert "made-up-program is missing: run .ci/tools" in run.stdout
