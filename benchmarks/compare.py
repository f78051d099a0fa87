"""This checkout beside another: compare.py FOLDER [intake] [context] [reconcile] [bridge]

They take turns on the same input, with this environment's packages.
"""

import statistics
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.bench_bridge import one_round
from benchmarks.bench_intake import intake
from benchmarks.measuring import made_up_week, measure, report
from tests.rig import ROOT, FakeGitHub, FakeSlack, product_env
from tests.rig.command import Command
from tests.rig.team import Team

# PYTHONPATH decides whose code this runs.
COMMAND = [sys.executable, "-m", "onrecord_cli"]
NOISE = 1.1
TIME = ("Processor time", "processor_seconds", "s")
# Not for a job: Linux counts this process's memory in a child's peak, and that would hide a small one.
MEMORY = ("Memory", "megabytes", "MB")


def intake_job(settings, folder):
    return intake(COMMAND, 50, folder, settings)[0]


def dry_run(job, settings, folder):
    week = folder.parent / "week.json"
    if not week.exists():
        week.write_text(made_up_week(30_000, 1_500))
    return measure([*COMMAND, "dry-run", week, "--job", job, "--format", "json"], settings, folder)


def bridge(settings, folder):
    with FakeSlack() as slack, FakeGitHub(check=False) as github:
        env = product_env(slack, github)
        team = Team(slack, github, env, Command(env, folder))
        own = {"ONRECORD_SWEEP_HOURS": "0", "ONRECORD_DATABASE_URL": f"sqlite:///{folder}/inbox.db"}
        return one_round([*COMMAND, "serve", "--port"], env | own | settings, slack, team, folder)


CASES = {
    "intake": ("Intake job", intake_job, 15, [TIME]),
    "context": ("Context job, 30,000 messages", partial(dry_run, "context"), 5, [TIME]),
    "reconcile": ("Reconciler, 30,000 messages", partial(dry_run, "reconcile"), 5, [TIME]),
    "bridge": ("Bridge, 6,000 events", bridge, 7, [TIME, MEMORY]),
}


def compare(title, run, rounds, measures, base, folder):
    def once(checkout):
        return run({"PYTHONPATH": checkout}, Path(tempfile.mkdtemp(dir=folder)))

    _compiling, *pairs = [(once(base), once(ROOT)) for _ in range(1 + rounds)]
    print(f"{title}: median of {rounds} pairs")
    for what, field, unit in measures:
        values = [(getattr(theirs, field), getattr(ours, field)) for theirs, ours in pairs]
        report(f"{what} there", statistics.median(theirs for theirs, _ in values), unit)
        ratio = statistics.median(ours / theirs for theirs, ours in values)
        report(f"{what} here, over that", ratio, "x", at_most=NOISE)


base = Path(sys.argv[1]).resolve()
if not (base / "onrecord_cli").is_dir():
    sys.exit(f"{base} is not a checkout of onrecord.")
with tempfile.TemporaryDirectory() as name:
    for case in sys.argv[2:] or CASES:
        compare(*CASES[case], base, Path(name))
