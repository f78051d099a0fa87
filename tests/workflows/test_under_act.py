"""The shipped workflows, unmodified, against the fakes."""

import json

import pytest

from actions.sweep.bookmarks import ARTIFACT
from tests.rig import ROOT
from tests.rig.bridge import Bridge, wait_for
from tests.rig.cards import Card
from tests.rig.desk import Desk
from tests.rig.github.api.commits import push_event
from tests.rig.github.api.runs import scheduled_run
from tests.rig.yaml_files import load_yaml

PUBLISHING = ROOT / "tests" / "workflows" / "publishing.yml"


@pytest.fixture
def as_job(team, github):
    """Options for `act` that give the job a token with just the permissions that its workflow asks for."""

    def options(workflow):
        job, *_ = load_yaml(ROOT / "workflows" / workflow)["jobs"].values()
        return {"secrets": {"GITHUB_TOKEN": github.actions_token(permissions=job["permissions"])}}

    return options


@pytest.mark.parametrize("delivery", ["workflow_dispatch", "repository_dispatch"])
def test_from_a_signed_event_to_the_issue_the_reply_and_the_label(
    team, slack, github, onrecord, act, as_job, delivery
):
    ts = team.say("Login fails for $(whoami) in Zanzibar")
    Bridge(onrecord, slack, {"ONRECORD_DELIVERY": delivery}).send(slack.react("C1", ts, "U2"))
    [dispatch] = wait_for(lambda: github.dispatches)

    run = act.dispatched(dispatch, "slack-reaction.yml", **as_job("slack-reaction.yml"))

    [issue], [reply] = github.issues(), slack.posts
    assert (run.jobs["record"], run.artifacts) == ("success", {})
    assert issue.title == "[Slack Intake] Login fails for $(whoami) in Zanzibar"
    assert reply.thread_ts == ts
    assert issue.html_url in reply.text
    assert "slack-postback-sent" in issue.labels
    assert issue.html_url in "".join(run.summaries)
    assert "Zanzibar" not in run.log + "".join(run.summaries)


def test_from_the_shortcut_to_the_forms_issue(team, slack, github, act, as_job):
    with Desk(team, slack, github) as desk:
        desk.submit(desk.open_form(team.say()), title="No $(whoami) in Zanzibar")

    run = act.dispatched(github.dispatches[0], "slack-reaction.yml", **as_job("slack-reaction.yml"))

    [issue], [_, card] = github.issues(), slack.messages("C1")
    assert issue.title.endswith("No $(whoami) in Zanzibar")
    assert issue.html_url in card["text"]
    assert "Zanzibar" not in run.log + "".join(run.summaries)


def test_a_refusal_fails_the_step_that_the_bridge_looks_for(team, slack, act):
    slack.react("C1", ts := team.say(), "U2")
    inputs = {"key": f"slack-reaction-intake:C1:{ts}:inbox_tray", "channel_id": "C1", "thread_ts": ts}
    files = {".github/onrecord-templates/intake_issue.md.j2": "{% if %}"}

    run = act("slack-reaction.yml", "workflow_dispatch", {"inputs": inputs}, files=files)

    assert "Failure - Main The gate refused an output" in run.log


def test_a_rate_limit_fails_the_step_that_tells_the_bridge_how_long_to_wait(team, slack, act):
    slack.react("C1", ts := team.say(), "U2")
    inputs = {"key": f"slack-reaction-intake:C1:{ts}:inbox_tray", "channel_id": "C1", "thread_ts": ts}
    slack.fail("rate-limit", retry_after=900, times=None)

    run = act("slack-reaction.yml", "workflow_dispatch", {"inputs": inputs})

    assert "Failure - Main Postponed for at least 900 s" in run.log
    assert "Main The gate refused an output" not in run.log


def test_a_drafts_round_trip(team, slack, github, act, as_job):
    item = {
        "type": "slack_post_message",
        "channel_id": "C1",
        "text": "We ship Monday",
        "github_source_url": team.issue_url(1),
    }
    files = {"agent_output.json": json.dumps({"items": [item], "errors": []})}

    held = act(PUBLISHING, "workflow_dispatch", {}, files=files, vars={"ONRECORD_SAFE_MODE": "on"})
    [draft], [receipt] = github.issues(), held.artifacts.values()
    assert (held.exit_code, slack.posts) == (0, [])
    assert json.loads(receipt["onrecord-receipt.jsonl"])["redirected_from"] == "slack_post_message"
    github.edit_body(1, draft.body.replace("Monday", "Tuesday"), by="maintainer")
    command = github.comment(1, "/send", by="maintainer")
    sent = act(
        "slack-draft.yml",
        "issue_comment",
        command,
        vars={"ONRECORD_SAFE_MODE": "on"},
        **as_job("slack-draft.yml"),
    )

    assert (sent.exit_code, draft.state) == (0, "closed")
    assert [text.split("\n")[0] for text in team.heard()] == ["We ship Tuesday"]


def test_post_backs_run_for_what_matters_and_for_nothing_else(team, github, act, as_job):
    team.file()
    options = as_job("slack-postback.yml")

    idle = act("slack-postback.yml", "issues", github.label(1, "bug", by="labeler[bot]"), **options)
    act("slack-postback.yml", "issues", github.label(1, "triaged"), **options)
    github.close(1, by="github-actions[bot]")
    act("slack-postback.yml", "workflow_dispatch", {"inputs": {"issue": "1"}}, **options)

    assert idle.jobs.get("tell") in (None, "skipped")
    triaged, closed = team.heard()[1:]
    assert triaged.endswith("has been triaged: `bug`.")
    assert closed.startswith("Fixed, and closed as done")


def test_a_thread_that_joined_someone_elses_issue_hears_from_the_workflow(team, github, act):
    github.add_issue("Login")
    team.mark(team.say("same as #1"))

    act("slack-postback.yml", "issues", github.close(1), vars={"SLACK_ALLOWED_CHANNEL_IDS": "C1"})

    assert team.heard()[-1].startswith("Fixed, and closed as done")


def test_a_click_and_a_small_change_both_reach_the_card(team, slack, github, act, as_job):
    _, issue = team.file()
    card, options = Card(team, slack), as_job("slack-postback.yml")
    card.click("edit", title="Zanzibar cannot log in")

    run = act("slack-postback.yml", "workflow_dispatch", {"inputs": card.inputs}, **options)
    act("slack-postback.yml", "issues", github.label(1, "bug"), **options)

    assert (run.exit_code, issue.title, card.is_pending) == (0, "Zanzibar cannot log in", False)
    assert "Zanzibar" not in run.log + "".join(run.summaries)
    assert (card.post.text.endswith(issue.title), "`bug`" in card.facts) == (True, True)


def test_forget_has_a_workflow_where_post_back_is_off(team, slack, github, env, act, as_job):
    env["SLACK_POSTBACK_ENABLED"] = "false"
    _, issue = team.file("Export for Zanzibar Ltd times out")
    event = github.comment(1, "/forget", by="maintainer")

    run = act("slack-forget.yml", "issue_comment", event, **as_job("slack-forget.yml"))

    assert (run.exit_code, slack.writes) == (0, [])
    assert "Zanzibar" not in issue.title + issue.body + run.log


@pytest.mark.parametrize("workflow", ["slack-context.yml", "slack-sweep.yml"])
def test_the_scheduled_jobs_have_the_permissions_that_they_need(team, slack, github, act, as_job, workflow):
    issue = github.add_issue("Export", number=38)
    github.add_workflow(ROOT / "workflows" / workflow)
    slack.react("C1", team.say("#38 fails for Austrian banks"), "U2")

    run = act(
        workflow,
        "schedule",
        {},
        env={"GITHUB_RUN_ID": scheduled_run(github, workflow).id},
        **as_job(workflow),
    )

    assert run.exit_code == 0
    assert (len(issue.comments), len(github.dispatches)) == ((1, 0) if "context" in workflow else (0, 1))
    assert {name: list(files) for name, files in run.artifacts.items()} == (
        {} if "context" in workflow else {ARTIFACT: ["bookmark.json"]}
    )


@pytest.mark.graphql
def test_event_files_from_a_signed_event_through_a_commit_race_and_a_replay(
    team, slack, github, onrecord, act, as_job
):
    before, workflow = github.repo.git.head("main").sha, "slack-event-files.yml"
    race = github.fail(on="POST /graphql", before=lambda _: github.add_files({"theirs.txt": "Came first"}))
    bridge = Bridge(onrecord, slack, {"ONRECORD_DELIVERY": "event_file", "ONRECORD_SWEEP_HOURS": "0"})
    for text in ("Login fails on Safari", "Export times out"):
        bridge.send(slack.react("C1", team.say(text), "U2"))
        bridge.wait_until_delivered()
    options = as_job(workflow) | {
        "files": {path: text for path, text in github.files().items() if "slack-events/" in path}
    }

    act(workflow, "push", push_event(github, before), **options)
    first, never_run = github.dispatches
    act.dispatched(first)
    act(workflow, "workflow_dispatch", {"inputs": {"from": "2026-01-01"}}, **options)
    [replayed] = github.dispatches[2:]
    team.dispatched(replayed)

    assert len(race.hits) == 1
    assert "theirs.txt" in github.files()
    assert replayed.inputs == never_run.inputs
    assert (len(github.issues()), len(slack.posts)) == (2, 2)


@pytest.mark.parametrize(
    ("branch", "message", "result"),
    [("feature", "Merge branch 'main'", "skipped"), ("events", "Record 2 Slack events", "success")],
)
def test_a_merge_that_brings_event_files_costs_no_minutes(team, act, branch, message, result):
    push = {"ref": f"refs/heads/{branch}", "head_commit": {"message": message}}

    assert act("slack-event-files.yml", "push", push).jobs.get("dispatch", "skipped") == result


@pytest.mark.parametrize(("head", "result"), [("acme/app", "success"), ("someone/app", "skipped")])
def test_a_watched_pull_request_starts_a_job_unless_that_would_have_no_secrets(team, act, head, result):
    pull = {
        "number": 1,
        "labels": [{"name": "slack-watched"}],
        "head": {"repo": {"full_name": head}},
        "user": {"login": "maintainer"},
    }

    run = act("slack-reminders.yml", "pull_request", {"action": "closed", "pull_request": pull})

    assert run.jobs.get("remind", "skipped") == result


def test_a_pull_request_that_changes_a_plan_shows_the_difference(team, act):
    fixtures = ROOT / "fixtures"
    files = {
        f"slack-fixtures/{name}": fixtures / name
        for name in ("first-week.json", "first-week.reactions.plan.md")
    }
    unset = dict.fromkeys(["SLACK_ALLOWED_CHANNEL_IDS", "SLACK_ALLOWED_USER_IDS"])
    files[".github/onrecord-templates/filed_reply.md.j2"] = "Noted in {{ issue }}"

    run = act(
        "slack-fetch.yml",
        "pull_request",
        {},
        files=files,
        vars=unset,
        env={"GITHUB_SERVER_URL": "https://github.com"},
    )

    assert run.jobs == {"plan": "failure"}
    assert "+Noted in <https://github.com/larkspur/ledger/issues/NEW|#NEW>" in "".join(run.summaries)
