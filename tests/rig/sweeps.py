"""Sweeps as Actions runs them: each on a new machine, with only the last one's artifact to go by."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from tests.rig.github.api.runs import Run, run_of, scheduled_run
from tests.rig.tools import ROOT
from tests.rig.yaml_files import load_yaml

WORKFLOW = "slack-sweep.yml"


@dataclass(frozen=True)
class Swept:
    exit_code: int
    stdout: str
    run: Run
    # To both fakes, in order.
    calls: list
    dispatches: list

    @property
    def keys(self):
        return [each.inputs["key"] for each in self.dispatches]

    def count(self, service):
        return sum(call.service == service for call in self.calls)

    def slack_calls_before(self, key):
        started = next(n for n, call in enumerate(self.calls) if call.is_write and key in str(call.params))
        return sum(call.service == "slack" for call in self.calls[:started])


class Sweeps:
    def __init__(self, github, onrecord, folder):
        self._github, self._onrecord, self._machine = github, onrecord, Path(folder) / "runner"
        github.add_workflow(ROOT / "workflows" / WORKFLOW)
        [job] = load_yaml(ROOT / "workflows" / WORKFLOW)["jobs"].values()
        self._token = github.actions_token(permissions=job["permissions"])
        steps = load_yaml(ROOT / "actions" / "run" / "action.yml")["runs"]["steps"]
        [self.artifact] = [step["with"]["name"] for step in steps if "bookmark" in step.get("if", "")]

    def __call__(self, **env):
        """What it starts is left queued."""
        github, output = self._github, self._machine / "output"
        shutil.rmtree(self._machine, ignore_errors=True)
        self._machine.mkdir()
        run = scheduled_run(github, WORKFLOW)
        calls, dispatches = len(github.faults.calls), len(github.dispatches)
        in_actions = {"GITHUB_RUN_ID": run.id, "GITHUB_OUTPUT": output, "GITHUB_TOKEN": self._token}
        result = self._onrecord(
            "run", "--job", "sweep", env=in_actions | {"XDG_STATE_HOME": self._machine} | env
        )
        outputs = dict(line.split("=", 1) for line in output.read_text().splitlines())
        if file := outputs.get("bookmark"):
            run.artifacts[self.artifact] = {Path(file).name: Path(file).read_bytes()}
        run.finish("failure" if result.exit_code else "success")
        made = github.faults.calls[calls:], github.dispatches[dispatches:]
        return Swept(result.exit_code, result.stdout, run, *made)

    def and_runs(self, **env):
        """Sweeps, and then runs what that started."""
        swept = self(**env)
        for each in swept.dispatches:
            result = self._onrecord("run", env=self._onrecord.event(each.event_name, each.payload) | env)
            run_of(self._github, each).finish("failure" if result.exit_code else "success")
        return swept
