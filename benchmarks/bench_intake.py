"""A model-free intake job as a whole process, against the fakes."""

import os
import statistics
import sys
import tempfile
from pathlib import Path

import yaml

from benchmarks.measuring import ONRECORD, measure, report
from onrecord_cli.init.vendoring import VENDOR_FOLDER
from tests.rig import FakeGitHub, FakeSlack, product_env
from tests.rig.act.repository import vendored, write
from tests.rig.command import Command
from tests.rig.team import Team
from tests.rig.tools import VENV_BIN, WHEELS

ROUNDS = 5


def intake(command, others, folder, settings=None):
    """The message is years old, and every other issue is newer."""
    with FakeSlack() as slack, FakeGitHub(check=False) as github:
        env = product_env(slack, github)
        team = Team(slack, github, env, Command(env, folder))
        for number in range(others):
            github.add_issue(f"Someone else's issue {number}")
        team.file("The first one also colours a label")
        github.calls.clear()
        ts = team.say(ts="1500000000.000100")
        slack.react("C1", ts, "U2")
        run = measure([*command, "run"], env | team.event_for(ts) | (settings or {}), folder)
        assert len(slack.posts) == 2
        return run, len(github.calls)


def cold(folder):
    """As the action does it: a new environment, an empty cache, and nothing compiled."""
    settings = {
        "PATH": f"{VENV_BIN}{os.pathsep}{os.defpath}",
        "RUNNER_TEMP": folder,
        "GITHUB_OUTPUT": folder / "output",
        "UV_CACHE_DIR": folder / "cache",
        "UV_OFFLINE": "1",
        "UV_FIND_LINKS": WHEELS,
    }
    write(folder, vendored())
    action = folder / VENDOR_FOLDER / "actions" / "run"
    unpack, _, install, *_ = yaml.safe_load((action / "action.yml").read_text())["runs"]["steps"]
    script = f"{unpack['run']}{install['run']}"
    installing = measure(["bash", "-ec", script], settings | {"GITHUB_ACTION_PATH": action}, folder).seconds
    python = (folder / "output").read_text().strip().removeprefix("python=")
    return installing, intake([python, "-I", "-m", "onrecord_cli"], 50, folder)[0].seconds


def main(folder):
    print("Intake job")
    for others in (50, 5000):
        runs, calls = zip(*(intake([ONRECORD], others, folder) for _ in range(ROUNDS)), strict=True)
        seconds = statistics.median(run.seconds for run in runs)
        report(f"{others:,} other issues: median of {ROUNDS}", seconds, "s", at_most=1.5)
        report(f"{others:,} other issues: GitHub calls", max(calls), at_most=10)
    if not WHEELS.exists():
        sys.exit("The cold install needs the job's wheels. Run: .ci/tools wheels")
    installing, running = cold(folder)
    report("Cold: unpack, and install from wheels on disk", installing, "s")
    report("Cold: install and first run", installing + running, "s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
