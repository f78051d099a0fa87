"""What docs/migrating.md promises a team whose issues a gh-aw intake workflow filed."""

import time
from datetime import UTC, datetime, timedelta

import pytest

from tests.rig import ROOT
from tests.rig.team import key_of, legacy_body
from tests.rig.yaml_files import load_yaml

BOT = "github-actions[bot]"
ANSWERED = ["from-slack", "slack-postback-sent"]


def hours_ago(hours):
    return (datetime.now(UTC) - timedelta(hours=hours)).isoformat()


@pytest.fixture
def older(team, slack):
    """Posts a message of some hours ago that has the intake reaction."""

    def reacted(hours):
        ts = team.say(ts=f"{int(time.time()) - hours * 3600}.000100")
        slack.react("C1", ts, "U2", "inbox_tray")
        return ts

    return reacted


@pytest.mark.parametrize(("installed_hours_ago", "is_picked_up"), [(0, False), (24, True)])
def test_an_earlier_installed_at_picks_up_only_what_was_never_filed(
    older, github, onrecord, installed_hours_ago, is_picked_up
):
    filed, missed = older(3), older(2)
    github.add_issue("Login", legacy_body(filed), by=BOT, labels=ANSWERED)

    onrecord("run", "--job", "sweep", env={"ONRECORD_INSTALLED_AT": hours_ago(installed_hours_ago)})

    assert [each.inputs["key"] for each in github.dispatches] == [key_of(missed)] * is_picked_up


def test_a_new_reaction_on_a_message_from_before_the_move_is_filed(older, team, github):
    team.run(older(3), ONRECORD_INSTALLED_AT=hours_ago(1))

    assert len(github.issues()) == 1


@pytest.mark.parametrize(("trusted", "issues"), [("", 2), ("maintainer", 1)])
def test_an_issue_that_a_personal_token_filed_needs_its_author_trusted(older, team, github, trusted, issues):
    ts = older(1)
    github.add_issue("Login", legacy_body(ts), by="maintainer", labels=ANSWERED)

    team.run(ts, ONRECORD_TRUSTED_AUTHORS=trusted)

    assert len(github.issues()) == issues


def test_a_reaction_on_a_reply_comments_on_the_threads_old_issue(older, team, github):
    root = older(1)
    issue = github.add_issue("Login", legacy_body(root), by=BOT, labels=ANSWERED)

    team.mark(team.say("It fails on Firefox too", root))

    assert (len(github.issues()), len(issue.comments)) == (1, 1)


@pytest.mark.parametrize(
    ("label", "sent", "replies"),
    [
        ("triaged", "slack-triage-postback-sent", 0),
        ("needs-more-info", "slack-needs-info-postback-sent", 0),
        ("triaged", "slack-postback-sent", 1),
        ("needs-more-info", "slack-postback-sent", 1),
    ],
)
def test_a_triage_result_is_told_unless_its_own_label_says_it_was(older, team, github, label, sent, replies):
    github.add_issue("Login", legacy_body(older(1)), by=BOT, labels=ANSWERED[:1])
    event = github.label(1, label)
    github.label(1, sent, by=BOT)

    assert team.on(event).exit_code == 0
    assert len(team.heard()) == replies


def test_the_old_variables_alone_let_nobody_file(older, team, github):
    result = team.run(older(1), SLACK_ALLOWED_USER_IDS=None)

    assert "SLACK_ALLOWED_USER_IDS" in result.stdout + result.stderr
    assert github.issues() == []


def test_the_page_gives_the_name_that_a_triage_workflow_must_follow():
    name = load_yaml(ROOT / "workflows" / "slack-reaction.yml")["name"]

    assert f'workflows: ["{name}"]' in (ROOT / "docs" / "migrating.md").read_text()
