"""The shipped YAML, as a user's repository holds it."""

import json
import re
import shutil
import subprocess

import pytest

from bridge.inbox.trigger import Trigger
from bridge.triggers import KINDS
from onrecord.github.run_endings import MORE_STEP, POSTPONED_STEP, REFUSAL_STEP
from onrecord.settings import Settings
from tests.rig import ROOT, need
from tests.rig.yaml_files import load_yaml

SHIPPED = sorted(file for file in (ROOT / "workflows").glob("*.yml") if "manifest" not in file.name)
WORKFLOWS = [*SHIPPED, ROOT / ".github" / "workflows" / "ci.yml"]
ACTIONS = sorted((ROOT / "actions").glob("*/action.yml"))

# setup-uv checks a download only if its own src/download/checksum/known-checksums.ts lists the version.
CHECKED_UV = {"astral-sh/setup-uv@20cfd1bf945f4377ade1205e4dbc17946fc9a30d": "0.12.4"}


def jobs_of(file):
    return load_yaml(file)["jobs"].values()


def steps_of(file):
    document = load_yaml(file)
    return [
        step for job in document.get("jobs", {"": document.get("runs")}).values() for step in job["steps"]
    ]


@pytest.fixture
def check(tmp_path):
    (tmp_path / ".github" / "workflows").mkdir(parents=True)
    for file in WORKFLOWS:
        shutil.copy(file, tmp_path / ".github" / "workflows")
    shutil.copytree(ROOT / "actions", tmp_path / ".github" / "onrecord" / "actions")
    subprocess.run(["git", "init", "--quiet"], check=True)
    return lambda program, *arguments: subprocess.run(
        [need(program), *arguments], capture_output=True, text=True
    )


def test_actionlint_finds_nothing(check):
    result = check("actionlint")

    assert (result.returncode, result.stdout) == (0, "")


@pytest.mark.parametrize(("schema", "files"), [("github-workflows", WORKFLOWS), ("github-actions", ACTIONS)])
def test_each_file_fits_its_schema(check, schema, files):
    result = check("check-jsonschema", "--builtin-schema", f"vendor.{schema}", *files)

    assert result.returncode == 0, result.stdout


def test_zizmor_finds_nothing_but_the_path_to_the_vendored_actions(check):
    findings = json.loads(check("zizmor", "--offline", "--format", "json", ".").stdout)

    # It would have `$/` for `./`, which neither actionlint nor Enterprise Server takes.
    assert {finding["ident"] for finding in findings} <= {"self-repository"}


@pytest.mark.parametrize("file", WORKFLOWS + ACTIONS, ids=lambda file: f"{file.parent.name}/{file.name}")
def test_actions_are_pinned_by_commit_and_no_expression_reaches_a_shell(file):
    for step in steps_of(file):
        assert re.fullmatch(r"\./.*|.*@[0-9a-f]{40}", step.get("uses", "./"))
        assert "${{" not in step.get("run", "")


@pytest.mark.parametrize("name", sorted(KINDS.keys() - {"report-back"}))  # That is only run locally.
def test_the_bridges_inputs_are_those_that_the_workflow_declares(name):
    kind = KINDS[name]
    file = ROOT / "workflows" / kind.workflow(Settings())
    workflow = load_yaml(file)
    triggers = workflow[True]  # YAML 1.1 reads `on` as true.
    trigger = Trigger("key", "U1", kind.name, "C1", "1.1", 0, {"issue": "1", "group": "1.0"}, "acme/app")

    optional = {"channel_id", "thread_ts"} if name == "reminders" else set()
    assert kind.inputs(trigger).keys() == triggers["workflow_dispatch"]["inputs"].keys() - optional
    assert triggers["repository_dispatch"]["types"] == [kind.dispatch_type]
    assert workflow["run-name"].startswith("onrecord ${{ inputs.key || github.event.client_payload.key ")
    assert [step for step in steps_of(file) if step.get("name") == REFUSAL_STEP]
    assert kind.may_leave_more == any(step.get("name") == MORE_STEP for step in steps_of(file))


@pytest.mark.parametrize("name", ["reaction", "mention", "postback", "reminders", "event-files"])
def test_each_job_that_the_bridge_waits_for_can_ask_for_a_postponement(name):
    jobs = load_yaml(ROOT / "workflows" / f"slack-{name}.yml")["jobs"].values()

    for job in (
        job for job in jobs if "SLACK_BOT_TOKEN" in json.dumps(job) and "continue-on-error" not in job
    ):
        [ours] = [step for step in job["steps"] if "/onrecord/actions/" in step.get("uses", "")]
        [step] = [step for step in job["steps"] if POSTPONED_STEP.match(step.get("name", ""))]
        output = f"steps.{ours['id']}.outputs.retry-after"
        assert output in step["name"]
        assert step["if"] == f"failure() && {output} != ''"
        assert job["timeout-minutes"] * 60 > Settings().rate_limit_wait_seconds


def test_each_thread_has_its_own_concurrency_group_so_that_no_run_cancels_another_threads():
    job, *_ = load_yaml(ROOT / "workflows" / "slack-reaction.yml")["jobs"].values()

    assert re.findall(r"inputs\.(\w+)", job["concurrency"]["group"]) == ["channel_id", "thread_ts"]
    assert job["concurrency"]["cancel-in-progress"] is False


def test_a_job_that_runs_a_model_has_no_slack_token_and_no_permission_to_write():
    workflows = [load_yaml(file) for file in SHIPPED]
    jobs = [(workflow, job, json.dumps(job)) for workflow in workflows for job in workflow["jobs"].values()]
    with_a_model = [each for each in jobs if re.search("actions/propose|MODEL_API_KEY", each[2])]

    assert len(with_a_model) >= 3
    for workflow, job, text in with_a_model:
        assert set(job["permissions"].values()) == {"read"}
        assert "env" not in workflow
        assert "secrets" not in job
        assert set(re.findall(r"secrets\W(\w*)", text)) <= {
            f"ONRECORD_{name}" for name in ("HANDOFF_KEY", "MODEL_API_KEY", "BRAVE_API_KEY", "MCP_TOKENS")
        }
        assert job["steps"][0]["with"]["persist-credentials"] is False
    assert "slack" not in json.dumps(steps_of(ROOT / "actions" / "propose" / "action.yml")).lower()


@pytest.mark.parametrize("file", SHIPPED + ACTIONS, ids=lambda file: f"{file.parent.name}/{file.name}")
def test_no_job_restores_a_cache_and_sealed_text_is_kept_for_one_day(file):
    for step in steps_of(file):
        uses, given = step.get("uses", ""), step.get("with", {})
        assert "cache" not in uses
        assert "/setup-" not in uses or [value for name, value in given.items() if "cache" in name] == [False]
        assert not given.get("path", "").endswith(".sealed") or given["retention-days"] == 1


def test_a_job_installs_none_of_the_bridges_packages():
    installed = set(re.findall(r"^([\w-]+)==", (ROOT / "requirements" / "job.txt").read_text(), re.M))

    assert "slack-sdk" in installed
    assert installed.isdisjoint(
        {"flask", "sqlalchemy", "alembic", "granian", "rich", "pydantic-ai-slim", "mcp"}
    )


@pytest.mark.parametrize("file", ACTIONS, ids=lambda file: file.parent.name)
def test_uv_is_pinned_to_a_version_whose_download_is_checked(file):
    [step] = [step for step in steps_of(file) if "/setup-uv@" in step.get("uses", "")]

    assert step["with"].get("version") == CHECKED_UV[step["uses"]]


def test_every_job_names_its_image_and_ci_installs_its_own_micromamba():
    files = [*SHIPPED, *(ROOT / ".github" / "workflows").iterdir()]
    ci = json.dumps(steps_of(WORKFLOWS[-1]))

    assert {job["runs-on"] for file in files for job in jobs_of(file) if "steps" in job} == {"ubuntu-24.04"}
    assert "CONDA" not in ci
    assert "/setup-micromamba@" in ci


@pytest.mark.parametrize("file", SHIPPED, ids=lambda file: file.name)
def test_a_job_that_looks_up_numbers_may_read_pull_requests(file):
    granted = [job["permissions"] for job in jobs_of(file) if "issues" in job["permissions"]]
    only_lists = file.stem in ("slack-doctor", "slack-report-watch")

    assert only_lists or all("pull-requests" in each for each in granted)


@pytest.mark.parametrize("file", SHIPPED, ids=lambda file: file.name)
def test_no_workflow_needs_the_event_that_public_repositories_block(file):
    assert "pull_request_target" not in load_yaml(file)[True]


def test_a_daily_job_leaves_the_one_that_it_follows_time_to_start_late():
    def hour_of(name):
        [schedule] = load_yaml(ROOT / "workflows" / f"slack-{name}.yml")[True]["schedule"]
        minute, hour, *_ = schedule["cron"].split()
        return int(hour) + int(minute) / 60

    usual_delay = 5
    assert hour_of("reconcile") + usual_delay < hour_of("reports")
    assert hour_of("reports") + 2 * usual_delay < Settings().report_late_hours < hour_of("report-watch")
