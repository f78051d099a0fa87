"""Runs the `onrecord` command, in this process or as a child."""

import contextlib
import itertools
import json
import logging
import os
import signal
import subprocess
from dataclasses import dataclass

from click.testing import CliRunner

from tests.rig.settings import child_env
from tests.rig.tools import ROOT, VENV_BIN

# A login for every host. The fakes refuse it, so no call may carry it in place of its token.
_NETRC = {"NETRC": ROOT / "tests" / "rig" / "netrc"}


@dataclass
class Result:
    exit_code: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)


class Child(subprocess.Popen):
    """Leads a process group of its own, and writes to files so that a full pipe never stalls it."""

    def __init__(self, argv, env, output_stem, cwd=None, **options):
        self._outputs = [output_stem.with_suffix(".stdout"), output_stem.with_suffix(".stderr")]
        with self._outputs[0].open("wb") as out, self._outputs[1].open("wb") as err:
            streams = {"stdin": subprocess.DEVNULL, "stdout": out, "stderr": err}
            super().__init__(argv, env=env, cwd=cwd, start_new_session=True, **streams, **options)
        self._group_ended = False

    def output(self):
        """What it has printed so far. The exit code is None while it runs."""
        return Result(self.poll(), *(path.read_text("utf-8", "replace") for path in self._outputs))

    def finish(self, timeout=60):
        self.wait(timeout)
        return self.output()

    def kill(self):
        """`kill -9`, for its own children too. Returns once it is dead."""
        if not self._group_ended:
            self._group_ended = True
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)
        self.wait()


class Command:
    """In `env`, a value of None unsets the setting."""

    def __init__(self, env, folder):
        self.env = env
        self._folder = folder
        self._numbers = itertools.count(1)
        self._children = []
        self.teardown = contextlib.ExitStack()

    def __call__(self, *args, env=None, input=None):
        from onrecord_cli.main import main

        given = _NETRC | self.env | (env or {})
        settings = {name: None if value is None else str(value) for name, value in given.items()}
        with _logging_restored():
            result = CliRunner().invoke(
                main,
                list(map(str, args)),
                env=settings,
                input=input,
                catch_exceptions=False,
                prog_name="onrecord",
            )
        return Result(result.exit_code, result.stdout, result.stderr)

    def spawn(self, *args, env=None, cwd=None):
        argv = [VENV_BIN / "onrecord", *map(str, args)]
        output_stem = self._folder / f"child-{next(self._numbers)}"
        self._children.append(Child(argv, child_env(self.env | (env or {})), output_stem, cwd))
        return self._children[-1]

    def event(self, name, payload):
        path = self._folder / f"event-{next(self._numbers)}.json"
        path.write_text(json.dumps(payload))
        return {"GITHUB_EVENT_NAME": name, "GITHUB_EVENT_PATH": str(path)}

    def close(self):
        self.teardown.close()
        for child in self._children:
            child.kill()


@contextlib.contextmanager
def _logging_restored():
    """The command sets up logging on a stream that is closed when it returns."""
    root = logging.getLogger()
    handlers, level = root.handlers[:], root.level
    try:
        yield
    finally:
        root.handlers[:] = handlers
        if root.level != level:  # Setting it visits every logger.
            root.setLevel(level)
