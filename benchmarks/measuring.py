"""What the benchmarks share."""

import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass

from onrecord.settings import Settings
from onrecord_cli.simulate.week import MadeUpWeek, Size
from tests.rig.settings import child_env
from tests.rig.tools import VENV_BIN

ONRECORD = VENV_BIN / "onrecord"


@dataclass
class Measured:
    seconds: float
    megabytes: float
    output: bytes
    processor_seconds: float


def made_up_week(*size):
    return json.dumps(MadeUpWeek(1, Size(*size), Settings.model_validate({})).as_fixture())


def measure(command, settings, folder):
    """The whole process, from start to exit."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        env = child_env(settings | {"XDG_STATE_HOME": folder})
        started = time.perf_counter()
        process = subprocess.Popen(command, env=env, cwd=folder, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
        for stream in (output, errors):
            stream.seek(0)
        if process.returncode:
            raise SystemExit(f"{command} failed:\n{errors.read().decode()}")
        return Measured(seconds, usage.ru_maxrss * 1024 / 1e6, output.read(), usage.ru_utime + usage.ru_stime)


def report(what, value, unit="", *, at_most=None, at_least=None):
    goal = f"at most {at_most:g}" if at_most else f"at least {at_least:g}" if at_least else ""
    is_missed = (at_most and value > at_most) or (at_least and value < at_least)
    shown = f"{value:,.0f}" if value >= 100 or isinstance(value, int) else f"{value:.2f}"
    print(f"  {what:<62}{shown:>8} {unit:<4} {goal}{'  MISSED' if is_missed else ''}", flush=True)
