"""Each control, allowed and refused."""

import json
from dataclasses import replace

import pytest

from tests.actions.cards.conftest import said_on
from tests.rig.cards import Card
from tests.rig.github.api.issue_fields import change_fields
from tests.rig.hub import MOBILE
from tests.rig.team import REPORT

CHOSEN = {
    "edit": {"title": "Safari drops the cookie"},
    "assign": {"add": ["octo"]},
    "label": {"add": ["bug"], "remove": ["triage-needed"]},
    "same-as": {"same_as": 2},
    "move": {"move_to": MOBILE},
    "close": {},
    "undo": {},
    "remove-text": {},
}


def refused(card, slack, github, control, by="U1", **chosen):
    """Returns what the person is told, having checked that nothing else happened."""
    before = len(github.visible_writes), len(slack.ephemerals)
    card.use(control, by, **chosen)
    notice, *typed = slack.ephemerals[before[1] :]
    assert len(typed) == bool(card.last.typed)
    assert (notice.args["user"], len(github.visible_writes), card.is_pending) == (by, before[0], False)
    return notice.text


@pytest.mark.parametrize(
    ("control", "by"),
    [
        *((each, "U3") for each in ("edit", "same-as", "close", "undo", "remove-text")),
        *((each, "U1") for each in ("assign", "label", "move", "close")),
        ("undo", "U4"),
    ],
)
def test_someone_without_the_right_is_told_so_privately(card, slack, github, control, by):
    told = refused(card, slack, github, control, by, **CHOSEN[control])

    assert "Only" in told or "not among" in told


def test_a_guest_has_no_right_even_to_their_own_report(card, slack, github):
    slack.add_user("U1", "Ana", guest=True)

    assert "full members" in refused(card, slack, github, "undo")


def test_a_card_in_another_thread_gives_its_people_no_say_over_the_issue(card, issue, team, slack):
    card.use("undo", "U5", ref=replace(card.ref, author="U5", thread_ts=team.say()))

    assert (issue.state, issue.comments) == ("open", [])


def test_a_click_on_a_deleted_issue_does_not_stay_pending(card, slack, github):
    github.delete_issue(1)

    assert "was deleted" in refused(card, slack, github, "close", "U4")


def test_edit(card, issue, slack, env):
    env["ONRECORD_PEOPLE"] = json.dumps({"U1": "ana-gh"})

    card.use("edit", title="Safari drops the cookie", description="Only in private windows, @octo")

    assert issue.title == "Safari drops the cookie"
    assert card.post.text.endswith(issue.title)
    assert issue.body.index("Only in private windows") < issue.body.index(REPORT)
    assert said_on(issue) == ["From Slack, Ana (ana-gh) edited this."]
    assert (len(slack.posts), slack.ephemerals, card.is_pending) == (1, [], False)


def test_a_description_replaces_the_last_but_not_what_was_written_on_github(card, issue, github, clock):
    card.use("edit", description="On Mondays\n\nand Fridays")
    github.edit_body(1, issue.body.replace("and Fridays\n", "and Fridays\n\nSee the cron log.\n"), by="octo")

    for description in ("At night", "At noon", "At night"):
        clock.advance(60)
        card.use("edit", description=description)

    assert [each in issue.body for each in ("Mondays", "noon", "cron log", REPORT)] == [
        False,
        False,
        True,
        True,
    ]
    assert [issue.body.count(each) for each in ("At night", "Added from Slack")] == [1, 1]


def test_after_an_undo_another_message_of_the_thread_gets_an_issue(card, issue, team, github):
    card.use("undo")

    team.mark(team.say("The export hangs", card.ref.thread_ts))

    assert github.issues()[-1].title.endswith("Export hangs")


def test_an_agent_leaves_a_title_that_was_given_in_slack(card, issue, team):
    card.use("edit", title="Ours")

    team.publish(
        {"type": "update_issue", "issue_number": 1, "title": "The model's"}, flags=("--key", "later")
    )

    assert issue.title == "Ours"
    assert "updates=" in issue.body


def test_typed_words_go_to_a_public_issue_only_if_the_dialog_said_so(card, issue, slack, github):
    github.repo.private = False
    assert "Anyone can read" in refused(card, slack, github, "edit", title="Ours")

    card.use("edit", title="Ours", is_public=True)

    assert (issue.title, said_on(issue)) == ("Ours", ["From Slack, member U1 edited this."])


def test_assign_and_label_leave_what_others_set(card, issue, github):
    change_fields(github, issue, "maintainer", assignees=["maintainer"])
    github.label(1, "P1")

    card.use("assign", "U3", add=["octo"])
    card.use("label", "U3", **CHOSEN["label"])
    assert card.facts == "*Open* · Assigned to maintainer, octo · `bug` `P1`"
    card.use("assign", "U2", remove=["octo"])

    assert issue.assignees == ["maintainer"]
    assert said_on(issue) == [
        "From Slack, Cy assigned `octo`.",
        "From Slack, Cy added `bug` and removed `triage-needed`.",
        "From Slack, Bo unassigned `octo`.",
    ]


def test_what_github_or_the_settings_would_not_take_is_explained(card, slack, github, env):
    env["ONRECORD_SENSITIVE_LABELS"] = "deploy"

    assert "cannot be assigned" in refused(card, slack, github, "assign", "U3", add=["stranger"])
    assert "only on GitHub" in refused(card, slack, github, "label", "U3", add=["Deploy"])
    assert "only on GitHub" in refused(card, slack, github, "label", "U3", remove=["from-slack"])
    assert "no other issue" in refused(card, slack, github, "same-as", same_as=1)
    assert "no other issue" in refused(card, slack, github, "same-as", same_as=99)
    github.issue(1).locked = True
    assert "locked" in refused(card, slack, github, "close", "U4")


@pytest.mark.graphql
def test_same_as(card, issue, team):
    card.use("same-as", same_as=2)

    assert (issue.state_reason, issue.duplicate_of.number) == ("duplicate", 2)
    assert said_on(issue)[0].startswith("From Slack, Ana marked this the same as [#2]")
    assert card.facts.startswith("*Closed as a duplicate*")
    assert "|#2>" in team.heard()[-1]


def test_close(card, issue, team):
    card.use("close", "U4")

    assert (issue.state_reason, said_on(issue)) == ("completed", ["From Slack, Di closed this."])
    assert card.facts.startswith("*Closed as done*")
    assert len(team.heard()) == 2


def test_undo(card, issue, team, github):
    github.comment(1, "Thanks for your report!", by="welcome[bot]")
    card.use("edit", "U2", title="Safari again")

    card.use("undo")

    assert issue.state_reason == "not_planned"
    assert "Safari" not in issue.title + issue.body + json.dumps(card.post.blocks)
    assert issue.comments[-1].body.endswith("From Slack, Ana took this report back.")
    assert card.facts.startswith("*Closed as not planned*")
    assert len(team.heard()) == 1


@pytest.mark.parametrize(
    "work",
    [
        lambda card, team, github: github.comment(1, "Looking"),
        lambda card, team, github: github.label(1, "bug"),
        lambda card, team, github: github.edit_body(1, github.issue(1).body + "\nSeen on iOS too."),
        lambda card, team, github: github.add_pull("Fix", "Closes #1"),
        lambda card, team, github: card.use("label", "U3", add=["bug"]),
        lambda card, team, github: team.mark(team.say("It is the cookie", card.ref.thread_ts), "context"),
    ],
    ids=["comment", "label", "body", "pull request", "click", "note"],
)
def test_there_is_no_undo_once_someone_else_has_worked_on_it(card, team, slack, github, work):
    work(card, team, github)

    assert "Someone else has worked" in refused(card, slack, github, "undo")


def test_removing_the_text_leaves_the_issue_open(card, issue, github):
    github.comment(1, "Looking")

    card.use("remove-text")

    assert issue.state == "open"
    assert "Safari" not in issue.title + issue.body + card.post.text
    assert "removed, as Ana asked" in issue.comments[-1].body


@pytest.mark.graphql
def test_move(hub, team, slack, github):
    team.file()
    card = Card(team, slack)
    card.click("move", move_to=MOBILE)
    card.use("label", add=["bug"])

    [moved] = github.issues(MOBILE)
    assert github.issues() == []
    assert {"from-slack", "bug"} <= {*moved.labels}
    assert said_on(moved) == [
        "From Slack, Ana moved this here from acme/app.",
        "From Slack, Ana added `bug`.",
    ]
    assert card.post.text.startswith(f"Filed as <{moved.html_url}|#1> in {MOBILE}: ")

    card.use("assign", add=["maintainer"])
    assert (moved.assignees, len(slack.posts)) == (["maintainer"], 1)


def test_it_moves_neither_to_more_readers_nor_to_a_strange_repository(hub, team, slack, github):
    hub.add_repo("acme/open", private=False)
    team.file()
    card = Card(team, slack)

    assert "to a public one" in refused(card, slack, github, "move", move_to="acme/open")
    assert "team's repositories" in refused(card, slack, github, "move", move_to="acme/other")


@pytest.mark.parametrize(
    ("control", "by"),
    [("edit", "U1"), ("label", "U3"), ("close", "U4"), ("undo", "U1"), ("remove-text", "U1")],
)
def test_a_double_click_is_carried_out_once_and_in_silence(card, issue, slack, control, by):
    card.click(control, by, **CHOSEN[control])
    card.use(control, by, **CHOSEN[control])

    assert len(issue.comments) == 1 + (control == "undo")
    assert (slack.ephemerals, card.is_pending) == ([], False)


def test_one_run_does_the_clicks_whose_runs_were_dropped_in_their_order(card, issue):
    card.click("label", "U3", add=["bug"])
    card.click("label", "U2", remove=["bug"])
    card.use("label", "U4", add=["bug"])

    assert "bug" in issue.labels
    assert len(issue.comments) == 3


def test_of_two_edits_at_once_the_first_stands(card, issue, slack):
    card.click("edit", "U1", title="Ana's")
    card.use("edit", "U2", title="Bo's")

    notice, _ = slack.ephemerals
    assert (issue.title, notice.args["user"], len(issue.comments)) == ("Ana's", "U2", 1)


def test_a_stale_card_overwrites_no_title(card, issue, slack, github):
    issue.title = "Renamed, and the card has not heard"

    assert "meanwhile" in refused(card, slack, github, "edit", title="Ours")
    assert card.post.text.endswith("has not heard")


def test_what_a_person_did_on_github_since_the_click_stands(card, issue, slack, github):
    card.click("label", "U3", add=["bug"])
    card.click("close", "U4")
    for act in (github.label, github.unlabel):
        act(1, "bug")
    github.close(1)
    github.reopen(1)

    card.run()

    assert (issue.state, "bug" in issue.labels, issue.comments, len(slack.ephemerals)) == (
        "open",
        False,
        [],
        2,
    )


def test_taking_the_reaction_off_after_an_undo_is_not_refused(card, slack):
    card.use("undo")

    card.use("undo", "U2", by_reaction=True)

    assert (slack.ephemerals, card.facts) == ([], "*Closed as not planned*")


def test_someone_who_reacts_again_after_an_undo_is_told_what_to_do(card, team, slack, github):
    card.use("undo")
    issues = github.issues()

    team.run(card.ref.thread_ts)

    [notice] = slack.ephemerals
    assert (notice.args["user"], github.issues()) == ("U2", issues)
    assert "File an issue" in notice.text


@pytest.mark.parametrize("control", ["undo", "remove-text"])
def test_where_nothing_was_copied_nothing_is_said_to_be_removed(team, slack, github, control):
    slack.scopes |= {"groups:history", "groups:read"}
    slack.add_channel("C1", "support", private=True)
    _, issue = team.file()
    body = issue.body

    Card(team, slack).use(control)

    assert issue.body == body
    assert "No Slack text had been copied here" in issue.comments[0].body
    assert "old text" not in issue.comments[0].body
