"""What a customer reads, and what the member who asked is told in private."""

import pytest

from tests.rig.bridge import Bridge, wait_for
from tests.rig.desk import Desk
from tests.rig.slack.api.views import home_of, open_home
from tests.rig.stepped_bridge import SteppedBridge

pytestmark = pytest.mark.usefixtures("with_a_guest")
RECORDED = "Thank you. We have recorded this, and will post any news in this thread."


def notes(slack):
    return [(each.args["user"], each.text) for each in slack.ephemerals]


def test_an_issues_life_is_told_in_fixed_sentences(team, github):
    team.file()
    github.label(1, "churn-risk", by="maintainer")

    team.on(github.label(1, "triaged", by="maintainer"))
    github.comment(1, "They never pay", by="maintainer")
    team.on(github.label(1, "needs-more-info", by="maintainer"))
    team.on(github.comment(1, "/ask Which browser?", by="maintainer"))
    team.on(github.comment(1, "/slack A fix is on its way", by="maintainer"))
    team.on(github.close(1, "completed"))

    assert team.heard() == [
        RECORDED,
        "The team has looked at this.",
        "We need a little more information to go on with this. "
        "Please reply here with any details that you have.",
        "A question from the team:\n\n> Which browser?\n\nPlease reply in this thread.",
        "From the team:\n\n> A fix is on its way",
        "We have marked this as done. If anything is still not right, please tell us here.",
    ]


def test_a_duplicate_is_told_once_though_its_original_is_named_later(team, github):
    team.file()
    github.add_issue("Globex cannot log in")

    team.on(github.label(1, "duplicate", by="maintainer"))
    team.on(github.comment(1, "Duplicate of #2", by="maintainer"))

    assert team.heard() == [RECORDED, "We already know of this, and are tracking it."]


def test_the_member_who_asked_gets_the_link_in_private_and_once(team, slack):
    ts, issue = team.file(by="U2")
    team.run(ts)

    [(user_id, text)] = notes(slack)
    assert user_id == "U2"
    assert issue.html_url in text
    assert slack.ephemerals[0].thread_ts == ts


def test_a_guest_who_asked_gets_no_note(team, slack):
    team.file(by="U4")

    assert (team.heard(), notes(slack)) == ([RECORDED], [])


def test_a_note_that_fails_costs_nothing_else(team, slack):
    slack.fail("error", error="user_not_in_channel", on="chat.postEphemeral")

    _, issue = team.file()

    assert team.heard() == [RECORDED]
    assert "slack-postback-sent" in issue.labels


def test_a_public_repository_is_linked(team, github):
    github.repo.private = False

    _, issue = team.file()

    [text] = team.heard()
    assert RECORDED in text
    assert issue.html_url in text


def test_a_failures_code_goes_only_to_the_member_who_asked(team, slack, github):
    github.fail("status", status=403, on="POST */issues", times=None)

    team.mark(team.say())

    assert team.heard() == ["Sorry, I could not do that just now."]
    [(user_id, note)] = notes(slack)
    assert user_id == "U2"
    assert "github-403" in note


def test_a_reviewed_message_has_the_fixed_wording_and_no_link(team, github, env):
    env["ONRECORD_SAFE_MODE"] = "strict"
    team.mark(team.say())

    team.on(github.comment(2, "/send", by="maintainer"))

    assert team.heard() == [RECORDED]


@pytest.mark.parametrize(("user_id", "noted"), [("U1", ["U1"]), ("U4", [])])
@pytest.mark.parametrize(
    ("command", "answer"),
    [
        ("!help", "Mention me to have this thread summarized, or passed on to the team."),
        ("!status", "Nothing is running in this thread."),
    ],
)
def test_the_bridges_commands(team, slack, env, command, answer, user_id, noted):
    SteppedBridge(env, slack).send(slack.mention("C1", user_id, command))

    assert (team.heard(), [each for each, _ in notes(slack)]) == ([answer], noted)


def test_an_outsider_is_turned_down_in_private(team, slack, env):
    SteppedBridge(env, slack).send(slack.mention("C1", "U5", "hello"))

    assert team.heard() == []
    [(user_id, note)] = notes(slack)
    assert user_id == "U5"
    assert "One of them can ask for you" in note


def test_a_guests_home_tab_says_what_became_of_a_request_with_no_link(team, slack, github, env, onrecord):
    bridge = Bridge(onrecord, slack, env)
    try:
        bridge.send(slack.react("C1", team.say(), "U4"))
        bridge.wait_until_delivered()
        team.dispatched(github.dispatches[0])
        bridge.send(open_home(slack, "U4"))
        home = wait_for(lambda: home_of(slack, "U4"))
    finally:
        bridge.stop()

    assert "in #support: passed on to the team" in home
    assert github.server_url not in home


def test_metadata_does_not_name_the_repository_and_still_leads_a_reply_to_its_issue(team, slack, github, env):
    env["ONRECORD_SYNC_THREADS"] = "true"
    ts, issue = team.file()
    assert "acme" not in str(slack.posts[0].metadata)

    SteppedBridge(env, slack).send(slack.message_event("C1", team.say("Only on iOS", ts)))
    team.dispatched(github.dispatches[-1])

    assert "Only on iOS" in issue.comments[0].body


@pytest.mark.parametrize("is_routed", [False, True])
def test_after_a_new_slack_token_a_reply_still_reaches_its_issue(team, hub, slack, github, env, is_routed):
    env["ONRECORD_SYNC_THREADS"] = "true"
    ts, issue = (root := team.say(), hub.route(root)) if is_routed else team.file()
    slack.token = env["SLACK_BOT_TOKEN"] = "xoxb-replaced"

    SteppedBridge(env, slack).send(slack.message_event("C1", team.say("Only on iOS", ts)))
    team.dispatched(github.dispatches[-1])

    assert "Only on iOS" in issue.comments[0].body


def test_after_a_new_slack_token_a_thread_that_joined_an_issue_files_no_other(team, slack, github, env):
    original = github.add_issue("Login")
    team.mark(root := team.say("It fails for us, same as #1"))
    slack.token = env["SLACK_BOT_TOKEN"] = "xoxb-replaced"

    team.mark(team.say("It fails on Firefox too", root))

    assert github.issues() == [original]
    assert "Firefox" in original.comments[-1].body


def test_an_address_that_an_earlier_release_left_in_the_clear_is_still_read(team, slack, github, env):
    env["ONRECORD_SYNC_THREADS"] = "true"
    ts, issue = team.file()
    metadata = slack.message("C1", slack.posts[0].ts)["metadata"]
    metadata["event_payload"] = {"key": metadata["event_payload"]["key"], "github_url": issue.html_url}

    SteppedBridge(env, slack).send(slack.message_event("C1", team.say("Only on iOS", ts)))
    team.dispatched(github.dispatches[-1])

    assert "Only on iOS" in issue.comments[0].body


def test_a_new_slack_token_repeats_nothing(team, slack, github, env):
    ts, _ = team.file()
    slack.token = env["SLACK_BOT_TOKEN"] = "xoxb-replaced"

    assert team.run(ts).exit_code == 0
    assert (len(github.issues()), team.heard()) == (1, [RECORDED])


@pytest.mark.graphql
def test_a_threads_second_issue_does_not_thank_the_customer_again(team, slack, github):
    ts, _ = team.file()

    with Desk(team, slack, github) as desk:
        desk.submit(desk.open_form(team.say("The export hangs too", ts)), title="Export hangs")
        desk.run()

    assert team.heard() == [RECORDED, "We are also tracking a part of this separately."]
