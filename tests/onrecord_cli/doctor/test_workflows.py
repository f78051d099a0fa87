import pytest

from bridge.inbox.trigger import Trigger
from bridge.triggers import KINDS
from bridge.triggers.jobs import JobKind
from onrecord.settings import Settings
from onrecord_cli.doctor.needs import DISPATCHES
from tests.rig import ROOT
from tests.rig.doctoring import shipped

REACTION = "slack-reaction.yml"


def test_a_workflow_that_a_feature_needs_is_missing(doctor):
    seen = doctor(ONRECORD_MENTIONS="true")

    assert seen.says("workflows", "failed", "slack-mention.yml is not on main", "init --with mentions")
    assert seen.says("workflows", "failed", "slack-mention.yml", "mentions = false")
    assert seen.says("workflows", "warning", "slack-draft.yml", "init --with drafts")


def test_a_workflow_on_another_branch_does_not_count(doctor, github):
    git = github.repo.git
    git.refs["refs/heads/trial"] = git.refs["refs/heads/main"]
    github.add_files({".github/workflows/intake.yml": shipped(REACTION)}, branch="trial")

    on_a_branch = doctor(ONRECORD_REACTION_WORKFLOW="intake.yml")
    github.add_workflow(shipped(REACTION), "intake.yml")

    assert on_a_branch.says("workflows", "failed", "intake.yml is not on main", "push to main")
    assert doctor(ONRECORD_REACTION_WORKFLOW="intake.yml").statuses("workflows") == {"passed"}


def test_a_workflow_that_actions_does_not_know(doctor, github):
    github.extra["workflow_states"] = {REACTION: "deleted"}

    assert doctor().says("workflows", "failed", "does not list slack-reaction.yml", "Settings > Actions")


def test_a_schedule_that_github_turned_off(doctor, github):
    doctor.install("slack-sweep.yml")
    github.extra["workflow_states"] = {"slack-sweep.yml": "disabled_inactivity"}

    assert doctor().says("workflows", "failed", "disabled_inactivity", "gh workflow enable slack-sweep.yml")


@pytest.mark.parametrize(
    ("old", "new", "detail", "fix"),
    [
        ("      thread_ts:\n", "      thread:\n", "lacks inputs: thread_ts", "Declare"),
        ("    inputs:\n", "    inputs:\n      team: {required: true}\n", "nothing sends: team", "defaults"),
        ("  workflow_dispatch:", "  workflow_call:", "no workflow_dispatch", "Add it"),
        ("[slack_reaction_added]", "slack_reaction", "slack_reaction_added", "`types`"),
        ("run-name: onrecord", "run-name: Slack", "run-name", "Restore"),
        ("actions/run\n", "actions/running\n", "actions/running is not on main", "commit all"),
    ],
)
def test_an_edit_that_breaks_a_workflow(doctor, old, new, detail, fix):
    doctor.edit(REACTION, old, new)

    assert doctor(ONRECORD_DELIVERY="repository_dispatch").says("workflows", "failed", detail, fix)


def test_an_input_with_a_default_does_no_harm(doctor):
    doctor.edit(REACTION, "    inputs:\n", "    inputs:\n      team: {required: true, default: web}\n")

    assert doctor().statuses("workflows") == {"passed"}


@pytest.mark.parametrize(
    ("text", "detail", "fix"),
    [
        ("on: [\njobs: }", "not YAML", "line 2"),
        ("on: workflow_dispatch\njobs: [1]", "lacks inputs", "Declare"),
        ("", "no workflow_dispatch", "Add it"),
    ],
)
def test_a_file_that_is_hardly_a_workflow(doctor, github, text, detail, fix):
    github.add_workflow(text, REACTION)

    assert doctor().says("workflows", "failed", detail, fix)


@pytest.mark.parametrize(
    ("workflow", "given"),
    [
        (REACTION, {"ONRECORD_COPY_IMAGES": "true"}),
        (REACTION, {"ONRECORD_DECISIONS_FOLDER": "docs/adr"}),
        ("slack-mention.yml", {"ONRECORD_MENTIONS": "true", "ONRECORD_CODE_USER_IDS": "U1"}),
    ],
)
def test_a_feature_that_commits_needs_the_permission(doctor, workflow, given):
    doctor.install(workflow, "slack-draft.yml")

    as_shipped = doctor(**given)
    for name in (workflow, "slack-draft.yml", "slack-postback.yml"):
        doctor.edit(name, "contents: read # the settings, the templates", "contents: write #")

    assert as_shipped.says("workflows", "failed", "cannot commit", "contents: write")
    assert doctor(**given).statuses("workflows") == {"passed"}


@pytest.mark.parametrize(
    ("permission", "given"),
    [
        ("issues", {}),
        ("pull-requests", {"ONRECORD_MENTIONS": "true"}),
        ("contents", {"ONRECORD_COPY_IMAGES": "true"}),
    ],
)
def test_forgetting_needs_to_write_wherever_there_may_be_a_copy(doctor, permission, given):
    if permission != "contents":
        doctor.edit("slack-postback.yml", f"{permission}: write", f"{permission}: read")

    assert doctor(**given).says("workflows", "failed", "/forget would leave copies", f"{permission}: write")


def test_copilots_job_may_ask_it_and_write_nothing_else(doctor):
    doctor.install("slack-mention.yml", "slack-draft.yml")
    model, own = (
        {"ONRECORD_MODEL": "copilot", "ONRECORD_MENTIONS": "true"},
        "issues: read # for the agent's tools",
    )

    assert doctor(**model).says("workflows", "failed", "may not ask Copilot", "init --model copilot")
    doctor.edit("slack-mention.yml", own, "issues: write\n      copilot-requests: write")
    assert doctor(**model).says("workflows", "failed", "may be able to write", "copilot-requests")


def test_a_report_back_for_a_workflow_that_is_not_followed(doctor):
    doctor.install("slack-report-back.yml")

    seen = doctor(SLACK_ARTIFACT_CHANNEL_MAP='{"Nightly audit": "C1"}')

    assert seen.says("workflows", "failed", "Nightly audit", "workflows:")


def test_actions_from_a_source_repository(doctor, github, env):
    def at(ref):
        text = shipped(REACTION).replace("./.github/onrecord/actions/run", f"acme/tools/actions/run@{ref}")
        github.add_workflow(text, REACTION)
        return doctor()

    github.add_repo("acme/tools")
    github.add_files(
        {"actions/run/action.yml": (ROOT / "actions/run/action.yml").read_text()}, repo="acme/tools"
    )

    unseen = at("main")
    env["GITHUB_TOKEN"] = github.actions_token("acme/app", "acme/tools")

    assert unseen.says("workflows", "not-checked", "cannot see acme/tools", "Access")
    assert at("v9").says("workflows", "failed", "no actions/run at v9", "--source")
    assert at("main").statuses("workflows") == {"passed"}


@pytest.mark.parametrize("name", [name for name, kind in KINDS.items() if not isinstance(kind, JobKind)])
def test_the_doctor_expects_what_the_bridge_sends(name):
    kind = KINDS[name]
    settings, trigger = (
        Settings(),
        Trigger("key", "U1", kind.name, "C1", "1.1", 0, {"issue": "1", "group": "1.0"}, "acme/app"),
    )
    [expected] = [each for each in DISPATCHES.values() if each.event_type == kind.dispatch_type]

    assert getattr(settings, expected.file_setting) == kind.workflow(settings)
    assert expected.inputs.model_fields.keys() == kind.inputs(trigger).keys()
