"""The agent proposes what a card's buttons do."""

import json

import pytest

from actions.mentions import gather
from tests.rig import ROOT
from tests.rig.cards import Card
from tests.rig.model import reply, use

pytestmark = pytest.mark.graphql
RETITLE = use("retitle_issue", number=1, title="Login fails on Safari")
NAMED = [("label_issue", "bug"), ("assign_issue", "bo")]


@pytest.fixture
def root(team, github, env):
    """Of a message that Ana wrote, and Bo filed."""
    env["ONRECORD_PEOPLE"] = '{"U2": "bo"}'
    github.add_user("bo", "write")
    github.add_label("bug")
    return team.file("Login is broken")[0]


def test_it_assigns_labels_and_retitles_in_the_askers_name(team, slack, github, model, root):
    card = Card(team, slack)
    model.script(
        use("assign_issue", number=1, add=["U2"]),
        use("label_issue", number=1, add=["made-up"]),
        use("label_issue", number=1, add=["bug"]),
        RETITLE,
        reply("On it."),
    )

    result = team.ask("give it to Bo, as a bug, with a better title", root)

    issue = github.issue(1)
    assert (result.exit_code, issue.title) == (0, "Login fails on Safari")
    assert "bug" in issue.labels
    assert "has no label 'made-up'" in model.results[1]
    assert issue.comments[0].body.endswith("From Slack, Ana assigned `bo`.")
    assert "bo" in card.facts
    assert team.heard()[-1].replace(f"<{issue.html_url}|#1>", "#1") == (
        "On it.\n\nAssigned `bo` to #1.\nAdded `bug` to #1.\nChanged the title of #1."
    )


def test_the_same_change_is_made_to_each_of_two_issues(team, github, model, root):
    model.script(use("create_issue", title="Logout", body="It fails too."), reply())
    team.ask("file the other", root)
    model.script(*(use("label_issue", number=number, add=["bug"]) for number in (1, 2)), reply())

    assert team.ask("both are bugs", root).exit_code == 0

    assert [("bug" in each.labels, len(each.comments)) for each in github.issues()] == [(True, 1)] * 2


@pytest.mark.parametrize(("tool", "name"), NAMED)
def test_a_name_to_remove_cannot_carry_the_threads_words(team, github, model, root, tool, name):
    model.script(use(tool, number=1, add=[name], remove=["Globex will cancel"]), reply())

    team.ask("tidy it", root, ONRECORD_COPY_TEXT="never")

    assert [each.body for each in github.comments() if "Globex" in each.body] == []


def test_it_takes_off_a_label_and_an_assignee(team, github, model, root):
    for way in ("add", "remove"):
        label, assign = (use(tool, number=1, **{way: [name]}) for tool, name in NAMED)
        model.script(label, assign, reply())
        team.ask("change it", root)

    assert "bug" not in github.issue(1).labels
    assert github.comments()[-1].body.endswith("From Slack, Ana unassigned `bo`.")


def test_it_joins_an_issue_to_another_which_gets_its_report_at_once(team, github, model, root):
    github.add_issue("Login fails")
    model.script(use("join_issue", number=1, same_as=2), reply())

    team.ask("that is the same as #2", root, GITHUB_RUN_ID="7")
    answer, [post_back] = team.heard()[-1], github.dispatches
    team.dispatched(post_back)

    assert (github.issue(1).state, github.issue(1).state_reason) == ("closed", "duplicate")
    assert answer.endswith(f"as a duplicate of <{team.issue_url(2)}|#2>.")
    assert "Login is broken" in github.issue(2).comments[0].body


@pytest.mark.parametrize("is_told_at_once", [True, False])
def test_it_has_no_right_that_the_asker_lacks(team, slack, github, model, root, monkeypatch, is_told_at_once):
    if not is_told_at_once:  # As if the agent's job had been subverted.
        monkeypatch.setattr(gather, "denials", lambda *_: {1: {}, 2: {}})
    slack.add_user("U3", "Cy")
    github.add_issue("Someone's own")
    model.script(RETITLE, use("assign_issue", number=2, add=["bo"]), reply())

    team.ask("retitle it", root, by="U3", SLACK_ALLOWED_USER_IDS="*")

    told = "\n".join(model.results) if is_told_at_once else team.heard()[-1]
    assert "Only the message's author" in told
    assert "this thread" in told
    assert "Safari" not in github.issue(1).title
    assert github.comments() == []


@pytest.mark.parametrize(
    ("title", "settings", "code"),
    [
        ("Safari", {"ONRECORD_SAFE_MODE": "on"}, "blocked-by-safe-mode"),
        ("Safari", {"ONRECORD_COPY_TEXT": "never"}, "text-not-copied"),
        ("Safari, see https://elsewhere.example/x", {}, "link-not-allowed"),
    ],
)
def test_a_title_is_the_agents_text_and_is_checked_as_such(team, github, model, root, title, settings, code):
    model.script(use("retitle_issue", number=1, title=title), reply())

    team.ask("retitle it", root, **settings)

    assert code in model.results[0]
    assert "Safari" not in github.issue(1).title


def test_whoever_had_the_agent_file_an_issue_can_retitle_it(team, github, model):
    model.script(use("create_issue", title="Login", body="It fails."), reply())
    root = team.mention("file this")
    team.turn(root)
    model.script(RETITLE, reply())

    team.ask("name the browser", root)

    assert github.issue(1).title == "Login fails on Safari"


def test_a_turn_that_is_tried_again_changes_and_credits_once(team, slack, github, model, root):
    model.script(RETITLE, reply())
    request = team.mention("retitle it", root)
    outage = slack.fail("status", on="chat.postMessage", times=None)
    assert team.turn(request).exit_code == 1
    outage.clear()

    team.turn(request)

    assert len(github.comments()) == 1
    assert team.heard()[-1].endswith(f"Changed the title of <{team.issue_url(1)}|#1>.")


def test_forget_removes_a_title_that_the_agent_gave(team, github, model, root, clock):
    model.script(RETITLE, reply())
    team.ask("retitle it", root)
    clock.advance(1)

    team.on(github.comment(1, "/forget", by="maintainer"))

    assert "Safari" not in f"{github.issue(1).title} {team.heard()}"


def test_a_dry_run_shows_the_change_and_the_answer(onrecord, model, tmp_path, env):
    saved = json.loads((ROOT / "fixtures" / "clicks.json").read_text())
    asking = {"message_ts": "1780477999.000100", "text": "<@U0ONRECORD> retitle it"}
    first = saved["messages"][0]
    saved["messages"] = [first, first | asking | {"thread_ts": first["message_ts"]}]
    (tmp_path / "saved.json").write_text(json.dumps(saved))
    env.pop("GITHUB_REPOSITORY")
    model.script(use("retitle_issue", number=60, title="Credit notes show the old VAT"), reply())

    result = onrecord("dry-run", "saved.json", "--job", "mentions")

    assert "## change_issue" in result.stdout, result.stdout + result.stderr
    assert "Credit notes show the old VAT" in result.stdout
    assert "issues/60|#60>." in result.stdout
