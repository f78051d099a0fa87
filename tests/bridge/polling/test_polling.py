import json

import pytest

from bridge.polling import poller
from tests.rig import ROOT
from tests.rig.bridge import wait_for
from tests.rig.cards import Card
from tests.rig.github.api.runs import run_of, scheduled_run
from tests.rig.hub import MOBILE

THERE = {"repo": MOBILE, "by": "maintainer"}


@pytest.fixture
def filed(hub, stepped):
    """An issue in the hub's other repository, and a bridge that has seen it."""
    _, issue = hub.file()
    bridge = stepped()
    bridge.poll()
    return issue.number, bridge


def keys(github):
    return [each.inputs["key"] for each in github.dispatches]


def test_a_closing_reaches_the_thread_once_with_two_replicas(store, filed, stepped, team, github):
    (number, bridge), replica = filed, stepped()
    github.label(number, "triaged", **THERE)
    github.close(number, **THERE)

    for each in (bridge, replica, bridge):
        each.poll()
    [dispatch] = github.dispatches

    assert dispatch.repo == "acme/app"
    assert team.dispatched(dispatch).exit_code == 0
    assert len(team.heard()) == 2
    assert "closed" in team.heard()[1]


@pytest.mark.graphql
@pytest.mark.parametrize("repo", ["acme/app", MOBILE])
def test_a_new_pull_request_is_on_the_card_after_one_round(hub, stepped, team, slack, github, repo):
    (hub if repo == MOBILE else team).file()
    (bridge := stepped()).poll()

    github.add_pull("Set the cookie", "Fixes #1", repo=repo)
    github.add_pull("Tidy up", "After #1", repo=repo)
    for _ in range(2):
        bridge.poll()
    [dispatch] = github.dispatches
    team.dispatched(dispatch)

    assert "Pull request" in Card(team, slack).facts


def test_the_closing_of_a_watched_issue_starts_the_reminders(hub, stepped, github):
    github.add_workflow(ROOT / "workflows" / "slack-reminders.yml")
    issue = github.add_issue("Crash", labels=["slack-watched"], repo=MOBILE)
    bridge = stepped(ONRECORD_REMINDERS="true")
    bridge.poll()

    github.close(issue.number, **THERE)
    bridge.poll()

    assert [(each.repo, each.workflow) for each in github.dispatches] == [("acme/app", "slack-reminders.yml")]


def test_a_quiet_repository_costs_nothing_even_after_a_restart(filed, stepped, github):
    _, bridge = filed
    calls, counted = len(github.calls), len(github.counted)

    bridge.poll()
    bridge.poll()
    assert (len(github.calls), len(github.counted)) == (calls + 2 * (3 + 1), counted)

    stepped().poll()
    assert [call.name for call in github.counted[counted:]] == [f"GET /repos/{MOBILE}/actions/workflows"]


def test_a_replica_does_not_repeat_a_poll_that_was_just_made(filed, stepped, github):
    calls = len(github.calls)

    stepped().poll(after=0)

    assert len(github.calls) == calls


def test_activity_that_can_lead_to_no_write_starts_no_run(filed, hub, github):
    number, bridge = filed
    unrelated = github.add_issue("Not from Slack", repo=MOBILE).number
    forged = github.add_issue("Forged", github.issue(number, MOBILE).body, by="stranger", repo=MOBILE).number
    for other in (unrelated, forged):
        github.comment(other, "/ask which version?", **THERE)
        github.comment(other, "/send", **THERE)
        github.close(other, **THERE)
    github.comment(number, "Looking into it. Maybe a duplicate of #2", **THERE)
    for command in ("/ask who?", "/slack hello", "/forget"):
        github.comment(number, command, repo=MOBILE, by="stranger")

    bridge.poll()

    assert github.dispatches == []


def test_a_question_is_asked_and_its_own_labels_start_nothing(filed, team, github):
    number, bridge = filed
    github.comment(number, "/ask Which version?", **THERE)

    bridge.poll()
    team.dispatched(github.dispatches[0])
    bridge.poll()

    assert "Which version?" in team.heard()[-1]
    assert len(github.dispatches) == 1


@pytest.mark.parametrize("fault", ["status", "drop-before", "primary-limit"])
def test_what_happens_during_an_outage_and_a_restart_is_found_afterwards(
    filed, stepped, github, clock, fault
):
    number, bridge = filed
    github.close(number, **THERE)
    clock.advance(3600)
    for _ in range(3):
        github.close(github.add_issue("Noise", repo=MOBILE).number, **THERE)
    github.page_cap = 2
    github.fail(fault, on=lambda call: call.query.get("page") == "2")

    bridge.poll()
    assert (github.dispatches, bridge.poller.reasons) == ([], ["repository-unreadable"])
    stepped().poll(after=120)

    assert keys(github) == [f"slack-postback:{MOBILE}:{number}"]


def test_changes_in_one_second_and_one_that_is_listed_late_each_start_a_run(filed, github, clock):
    number, bridge = filed
    clock.advance(120)
    for act in (github.close, github.reopen):
        act(number, **THERE)
        bridge.poll()
    github.add_event(github.issue(number, MOBILE), "closed", "maintainer", github.now() - 60)
    bridge.poll()

    assert len(github.dispatches) == 3


def test_history_from_before_the_first_poll_starts_nothing(hub, stepped, github):
    _, issue = hub.file()
    github.add_event(issue, "closed", "maintainer", github.now() - 3600)

    stepped().poll()

    assert github.dispatches == []


def test_a_repository_whose_workflows_hear_it_is_left_to_them(hub, stepped, github):
    _, issue = hub.file()
    github.add_workflow(ROOT / "workflows" / "slack-postback.yml", repo=MOBILE)
    github.close(issue.number, **THERE)
    bridge = stepped()
    bridge.poll()
    calls = len(github.calls)

    bridge.poll()

    assert (github.dispatches, [each.name for each in github.calls[calls:]]) == (
        [],
        ["GET /repos/acme/app/issues"],
    )
    assert not github.calls_to("GET /repos/acme/app/issues/events")


def test_repositories_that_hang_or_refuse_hold_up_no_other(hub, start, github):
    _, issue = hub.file()
    hub.add_repo("acme/slow")
    hub.add_repo("acme/closed", installed=False)
    github.fail("hang", on="GET /repos/acme/slow/issues/*", times=None)
    bridge = start(ONRECORD_REPOSITORY_POLL_SECONDS="0.1", ONRECORD_TIMEOUT_SECONDS="120")
    [line] = wait_for(lambda: bridge.logged("a repository cannot be polled"))

    github.close(issue.number, **THERE)

    assert wait_for(lambda: keys(github)) == [f"slack-postback:{MOBILE}:{issue.number}"]
    assert "Install the App on acme/closed" in line["detail"]
    assert bridge.get("/readyz").json()["reasons"] == ["repository-unreadable"]


def test_polling_waits_when_its_budget_is_spent_and_loses_nothing(filed, github, monkeypatch):
    number, bridge = filed
    monkeypatch.setattr(poller, "BUDGET", 1)
    github.close(number, **THERE)

    bridge.poll()
    assert github.dispatches == []
    bridge.poll(after=poller.BUDGET_SECONDS)
    assert len(github.dispatches) == 1


def test_a_bulk_edit_delays_no_request(hub, stepped, team, slack, github):
    for _ in range(3):
        github.close(hub.file()[1].number, **THERE)
    bridge = stepped(ONRECORD_DISPATCH_PER_HOUR="2")

    bridge.poll()
    bridge.send(slack.react("C2", team.say(channel="C2"), "U1"))

    assert [key.split(":")[0] for key in keys(github)] == [*["slack-postback"] * 2, "slack-reaction-intake"]


def test_a_run_that_fails_for_good_is_kept_and_not_told_in_slack(filed, team, github):
    number, bridge = filed
    github.close(number, **THERE)
    bridge.poll()

    for conclusion in ("cancelled", "failure", "failure"):
        run_of(github, github.dispatches[-1]).finish(conclusion)
        bridge.wait(300)
        bridge.wait(300)

    assert [(each.state, each.code) for each in bridge.inbox.listing()] == [("failed", "run-failed")]
    assert len(team.heard()) == 1


@pytest.mark.parametrize("delivery", ["repository_dispatch", "event_file"])
def test_the_other_deliveries_send_a_repository_dispatch(filed, stepped, team, github, delivery):
    github.close(filed[0], **THERE)

    stepped(ONRECORD_DELIVERY=delivery).poll()
    [dispatch] = github.dispatches
    team.dispatched(dispatch)

    assert dispatch.event_type == "slack_thread_reply"
    assert "closed" in team.heard()[-1]


def test_forget_works_where_only_its_own_workflow_is_installed(filed, team, github):
    number, bridge = filed
    github.repo.git.commit(
        "main", {".github/workflows/slack-postback.yml": None}, "Remove", "x", github.now()
    )
    github.add_workflow(ROOT / "workflows" / "slack-forget.yml")
    github.comment(number, "/forget", **THERE)

    bridge.poll()
    [dispatch] = github.dispatches
    team.dispatched(dispatch)

    assert dispatch.workflow == "slack-forget.yml"
    assert "since the deploy" not in github.issue(number, MOBILE).body


@pytest.mark.graphql
def test_a_draft_is_sent(hub, stepped, team, github):
    github.add_workflow(ROOT / "workflows" / "slack-draft.yml")
    hub.env["ONRECORD_SAFE_MODE"] = "strict"
    _, draft = hub.file()
    github.comment(draft.number, "/send", **THERE)

    stepped().poll()
    [dispatch] = github.dispatches

    assert team.dispatched(dispatch).exit_code == 0
    assert (draft.state, len(team.heard())) == ("closed", 1)


def test_local_delivery_hears_news_in_every_repository(hub, start, team, github):
    (_, here), (_, there) = team.file(), hub.file()
    start(ONRECORD_DELIVERY="local", ONRECORD_REPOSITORY_POLL_SECONDS="0.1")

    github.comment(here.number, "/slack A fix is on its way", by="maintainer")
    github.close(there.number, **THERE)
    wait_for(lambda: len(team.heard()) == 4)

    assert {"A fix is on its way" in text or "closed" in text for text in team.heard()[2:]} == {True}
    assert github.dispatches == []


def test_local_delivery_reports_back_on_a_mapped_workflow(start, team, github):
    for name in ("Weekly", "Other"):
        github.add_workflow(f"name: {name}\non: push", f"{name}.yml")
        run = scheduled_run(github, f"{name}.yml")
        page = github.add_issue(f"{name} report", "All is well", by="github-actions[bot]")
        line = json.dumps({"type": "create_issue", "url": page.html_url})
        run.artifacts["safe-outputs-items"] = {"items.jsonl": line.encode()}
        run.finish()

    bridge = start(
        ONRECORD_DELIVERY="local",
        ONRECORD_REPOSITORY_POLL_SECONDS="0.1",
        SLACK_ARTIFACT_CHANNEL_MAP='{"Weekly": "C1"}',
    )
    wait_for(lambda: bridge.logged("done"))

    [told] = team.heard()
    assert "Weekly report" in told
    assert len(bridge.logged("waiting")) == 1


def test_a_thread_that_joined_someone_elses_issue_hears_of_its_closing(hub, stepped, team, github):
    github.add_issue("Login", repo=MOBILE)
    team.mark(team.say("same as #1", channel="C2"), channel="C2")
    bridge = stepped()
    bridge.poll()
    github.close(1, **THERE)

    bridge.poll()

    assert [team.dispatched(each).exit_code for each in github.dispatches] == [0]
    assert sum(text.startswith("Fixed") for text in team.heard()) == 1
