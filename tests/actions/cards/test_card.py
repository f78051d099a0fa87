"""What a card shows, and how it keeps up with its issue."""

import json

import pytest

from tests.rig.cards import Card
from tests.rig.github.api.issue_fields import change_fields
from tests.rig.stepped_bridge import SteppedBridge
from tests.rig.sweeps import Sweeps
from tests.rig.team import REPORT

FILED = "*Open* · Unassigned · `triage-needed`"


def catch_up(onrecord, **env):
    result = onrecord(
        "run",
        env=onrecord.event("workflow_dispatch", {"inputs": {"key": "slack-postback", "issue": "1"}}) | env,
    )
    assert result.exit_code == 0, result.stdout


def test_the_reply_is_a_card_with_plain_text_for_notifications(card, issue):
    assert card.post.text == f"Filed as <{issue.html_url}|#1>: [Slack Intake] {REPORT}"
    assert card.post.blocks[0]["text"]["text"] == card.post.text
    assert card.facts == FILED
    assert card.controls == "[Edit] [Assign] [Label] [⋯ Same as…, Close, Undo, Remove the copied text]"
    assert (card.ref.author, card.ref.filed_by) == ("U1", "U2")


def test_a_new_card_is_current_and_shows_only_what_github_kept(team, slack, github, env, onrecord):
    github.add_user("octo", "write")
    env["ONRECORD_CHANNELS"] = json.dumps({"C1": {"assignees": ["octo", "nobody"], "labels": ["bug"]}})
    team.file()

    catch_up(onrecord)

    assert Card(team, slack).facts == "*Open* · Assigned to octo · `bug` `triage-needed`"
    assert not slack.calls_to("chat.update")


def test_small_changes_update_it_and_post_nothing(card, issue, team, slack, github):
    github.set_text(issue, "octo", title="Safari <!channel> login")
    change_fields(github, issue, "octo", assignees=["octo"])
    github.add_pull("Tidy up", "See #1")
    pull = github.add_pull("Keep the cookie", "Fixes #1")
    event = github.label(1, "bug")

    team.on(event)
    team.on(event)

    assert card.post.text.endswith(": Safari &lt;!channel&gt; login")
    assert (
        card.facts == f"*Open* · Assigned to octo · `bug` `triage-needed` · Pull request <{pull.html_url}|#4>"
    )
    assert (len(slack.posts), len(slack.calls_to("chat.update"))) == (1, 1)
    assert card.post.metadata["event_payload"]["github_url"] == issue.html_url


def test_a_closed_issue_keeps_only_the_removal_of_its_text(card, team, github):
    team.on(github.close(1))
    assert (card.facts, card.controls) == ("*Closed as done*", "[⋯ Remove the copied text]")

    team.on(github.reopen(1))
    assert card.facts == FILED


def test_the_sweep_starts_a_run_only_for_a_card_that_is_out_of_date(card, github, onrecord, tmp_path):
    sweep = Sweeps(github, onrecord, tmp_path)
    assert sweep().keys == []

    github.label(1, "bug")

    assert sweep().keys == ["slack-postback:1"]


def test_the_sweep_hears_of_a_pull_request(card, github, onrecord, tmp_path, clock):
    sweep = Sweeps(github, onrecord, tmp_path)
    for _ in range(2):
        clock.advance(600)
        sweep()

    github.add_pull("Keep the cookie", "Fixes #1")

    assert sweep().keys == ["slack-postback:1"]


def test_polling_starts_a_run_for_a_small_change_and_none_for_the_filing(
    hub, team, slack, github, env, clock
):
    bridge = SteppedBridge(env, slack)
    bridge.poll()
    _, issue = hub.file()
    bridge.poll()
    assert github.dispatches == []

    change_fields(github, issue, "maintainer", assignees=["maintainer"])
    bridge.poll()
    team.dispatched(*github.dispatches)

    assert "Assigned to maintainer" in Card(team, slack).facts

    pull = github.add_pull("Keep the cookie", "Fixes #1", repo=hub.mobile)
    github.label(pull.number, "ready", repo=hub.mobile)
    bridge.wait(60)
    bridge.poll()
    team.dispatched(github.dispatches[-1])

    assert "Pull request" in Card(team, slack).facts


def test_with_no_bridge_it_has_no_controls(team, slack):
    team.file(ONRECORD_BUTTONS="false")

    assert [block["type"] for block in slack.posts[0].blocks] == ["section", "context"]


def test_a_teams_own_wording_heads_it(team, slack, github, tmp_path):
    folder = tmp_path / ".github/onrecord-templates"
    folder.mkdir(parents=True)
    (folder / "filed_reply.md.j2").write_text("Thanks! {{ issue }}: {{ title }}")
    team.file()
    github.set_text(github.issue(1), "maintainer", title="Better")

    team.on(github.label(1, "bug"))

    assert slack.posts[0].blocks[0]["text"]["text"] == f"Thanks! <{team.issue_url(1)}|#1>: Better"


def test_a_plain_reply_from_the_last_release_stays_and_hears_news(card, team, slack, github):
    del slack.channel("C1").messages[card.post.ts]["blocks"]

    team.on(github.close(1))

    assert "closed as done" in team.heard()[-1]
    assert not slack.calls_to("chat.update")


@pytest.mark.parametrize("guard", [{"ONRECORD_SAFE_MODE": "on"}, {"ONRECORD_NO_FREE_TEXT_CHANNEL_IDS": "C1"}])
def test_a_guarded_channel_gets_the_facts_but_no_new_title(card, issue, team, github, guard):
    github.set_text(issue, "octo", title="Anything at all")

    team.on(github.label(1, "bug"), **guard)

    assert "`bug`" in card.facts
    assert "Anything" not in card.post.text + json.dumps(card.post.blocks)


def test_strict_safe_mode_leaves_it_alone(card, team, github):
    assert team.on(github.label(1, "bug"), ONRECORD_SAFE_MODE="strict").exit_code == 0
    assert (card.facts, len(github.issues())) == (FILED, 2)


def test_outsiders_see_none_of_it_and_the_member_gets_it_privately(team, slack, github):
    slack.channel("C1").info["is_ext_shared"] = True
    team.file()
    card = Card(team, slack)

    card.use("label", "U2", add=["bug"])

    assert [(post.text[:27], post.blocks or None) for post in slack.posts] == [
        ("Thank you. We have recorded", None)
    ]
    assert [each.args["user"] for each in slack.ephemerals] == ["U2", "U2"]
    assert "`bug`" in Card(team, slack).facts


def test_it_becomes_the_plain_reply_once_outsiders_have_joined(card, team, slack, github):
    slack.channel("C1").info["is_ext_shared"] = True

    team.on(github.label(1, "secret-plan"))

    assert (card.post.text[:10], card.post.blocks or None) == ("Thank you.", None)


def test_forget_takes_the_title_off_it_for_good(card, team, github):
    team.on(github.comment(1, "/forget", by="maintainer"))
    team.on(github.label(1, "bug"))

    assert "`bug`" in card.facts
    assert "Safari" not in card.post.text + json.dumps(card.post.blocks)


def test_a_title_that_is_only_a_date_points_to_edit_until_it_is_changed(team, slack, github):
    github.repo.private = False
    team.file()
    card = Card(team, slack)
    assert "Use *Edit*" in str(card.post.blocks)

    card.use("edit", title="Login fails", is_public=True)

    assert "Use *Edit*" not in str(card.post.blocks)
