"""A task in a channel of its own."""

import time

import pytest

from tests.rig.model import reply, use
from tests.rig.project import EDIT, START
from tests.rig.slack.api.code_channels import canvas_of, open_code_channel, session_of, turn_on
from tests.rig.stepped_bridge import SteppedBridge

CODE = "C0CODE1"
COMMANDS = use("update_task", slash_commands={"run-tests": "Run the tests again"})


@pytest.fixture
def root(team, slack, model, hear):
    model.script(START, EDIT, COMMANDS, reply("Fixed."))
    ts = team.say("Login locks people out in Zanzibar")
    hear(slack.mention("C1", "U1", "fix this", ts))
    return ts


def says(slack, text, by="U1", channel=CODE):
    return slack.message_event(channel, slack.post(channel, by, text))


def test_a_task_gets_one_furnished_channel_and_the_copied_request_starts_nothing(root, hear, slack, github):
    seed = slack.messages(CODE)[0]["ts"]

    assert [hear(slack.message_event(CODE, seed, kind)) for kind in ("app_mention", "message")] == [0, 0]
    session = session_of(slack, CODE)
    assert [item["url"] for item in session.properties["context_bar_items"]][1::2] == [
        github.issue(number).html_url for number in (1, 2)
    ]
    assert (canvas_of(slack, CODE), session.views["canvas"]["access_level"]) == (
        "1. Allow three tries",
        "comment",
    )
    assert "--- a/login.py\n+++ b/login.py\n@@" in session.views["diff"]["content"]
    assert session.commands == [{"name": "run-tests", "description": "Run the tests again"}]
    assert [(post.channel, post.thread_ts) for post in slack.posts] == [
        (CODE, None),
        (CODE, None),
        ("C1", root),
    ]
    assert f"/archives/{CODE}|its own channel>" in slack.posts[-1].text


@pytest.mark.parametrize("goes_on_in", [CODE, "C1"])
def test_deleting_all_that_told_of_the_task_starts_no_second_one(
    root, hear, slack, github, model, goes_on_in
):
    for post in slack.posts:
        slack.delete(post.channel, post.ts)
    model.script(START, use("write_file", path="docs.md", content="Three tries\n"), reply("Done."))

    hear(says(slack, "add docs") if goes_on_in == CODE else slack.mention("C1", "U1", "add docs", root))

    assert len(github.issues()) == 1
    assert len(github.pulls()) == 1
    assert "C0CODE2" not in slack.channels
    assert "docs.md" in github.files("onrecord/task-1")


def test_there_no_mention_is_needed_and_the_plans_comments_and_the_origin_come_along(
    root, hear, slack, model, github
):
    session_of(slack, CODE).comments += [
        {"user_id": "U2", "quoted_text": "three", "text": "Why not five?"},
        {"user_id": "U2", "text": "Settled long ago", "is_resolved": True},
    ]
    model.script(use("update_task", title="Allow five tries", plan="1. Five ![](@U2)"), reply("Five it is."))

    assert [hear(says(slack, text)) for text in ("thanks", "<@U2> see above", "the plan has comments")] == [
        0,
        0,
        1,
    ]
    assert "Why not five?" in model.runs[1].text
    assert "Zanzibar" in model.runs[1].text
    assert "Settled" not in model.runs[1].text
    assert (slack.channel(CODE).info["name"], github.issue(1).title) == (
        "Allow five tries",
        "[Task] Allow five tries",
    )
    assert canvas_of(slack, CODE).startswith("1. Five")
    assert "![" not in canvas_of(slack, CODE)
    assert (len(slack.extra["canvases"]), len(slack.extra["sessions"])) == (1, 1)


def test_a_slash_command_is_a_turn_for_those_who_may_code_and_its_text_is_never_stored(
    root, hear, slack, model, team
):
    model.script(reply("They pass."))

    assert [hear(slack.slash(CODE, by, "/run-tests", "Yokohama <!here> `x`")) for by in ("U2", "U1")] == [
        0,
        1,
    ]
    assert "/run-tests Yokohama" in model.runs[1].text.partition("# The requests")[2]
    assert "Yokohama &lt;!here&gt;" in team.heard()[-2]
    assert team.heard()[-1] == "They pass."
    assert "Yokohama" not in str(list(hear.bridge.inbox.listing()))


@pytest.mark.parametrize("has_a_new_token", [False, True])
def test_a_slash_commands_text_survives_a_restart_and_it_never_runs_without(
    root, hear, slack, github, env, has_a_new_token
):
    hear.bridge.store(slack.slash(CODE, "U1", "/run-tests", "unit"), timestamp=int(time.time()) + 1)
    slack.token += "2" * has_a_new_token

    restarted = SteppedBridge(env | {"SLACK_BOT_TOKEN": slack.token}, slack)
    restarted.drain()
    restarted.inbox.close()

    assert len(github.dispatches) == 2 - has_a_new_token
    assert ("/run-tests unit" in slack.posts[-1].text) != has_a_new_token
    assert ["Send it again" in each.text for each in slack.ephemerals] == [True] * has_a_new_token


def test_a_command_is_approved_there_too(root, hear, slack, model):
    model.script(use("run_command", arguments=["cat", "login.py"]), reply("May I?"))
    model.script(reply("Seen."))
    hear(says(slack, "look at it"))

    assert hear(slack.click(slack.posts[-1], "U1", "onrecord_approve")) == 1
    assert "It was approved, and has been run" in model.runs[2].text


def test_when_it_is_done_the_origin_gets_the_summary_and_the_channel_is_archived(
    root, hear, slack, github, model
):
    model.script(use("finish_task"), reply("Three tries now."))

    hear(says(slack, "that is all, wrap it up"))

    assert slack.channel(CODE).info["is_archived"] is True
    assert slack.messages("C1")[-1]["text"] == "Three tries now."
    assert hear(slack.envelope({"type": "channel_archive", "channel": CODE, "user": "U1"})) == 0
    assert (github.issue(1).state, github.issue(2).state) == ("open", "open")  # Merging closes both.


@pytest.mark.parametrize("why", ["a guest has joined the origin", "the channel was made private"])
def test_an_origin_with_more_readers_gets_no_summary(root, hear, slack, model, why):
    if "guest" in why:
        slack.channel("C1").members.append(slack.add_user("U4", "Gil", guest=True))
    else:
        slack.channel(CODE).info["is_private"] = True
    model.script(use("finish_task"), reply("Three tries now."))

    hear(says(slack, "that is all, wrap it up"))

    assert slack.channel(CODE).info["is_archived"]
    assert "Three tries" in str(slack.messages(CODE))
    assert "Three tries" not in str(slack.messages("C1"))


def test_in_a_hub_an_origin_that_shares_one_repository_gets_no_summary(hub, root, hear, slack, model, env):
    slack.channel("C1").members.append(slack.add_user("U4", "Gil", guest=True))
    env["ONRECORD_CHANNELS"] = '{"C1": {"share_repository": true}, "C2": {"repository": "acme/mobile"}}'
    model.script(use("finish_task"), reply("As in acme/mobile."))

    hear(says(slack, "that is all, wrap it up"))

    assert "use_repository" in model.runs[-1].tools
    assert slack.channel(CODE).info["is_archived"]
    assert "As in" not in str(slack.messages("C1"))


def test_after_a_merge_the_channel_can_still_be_wrapped_up(root, hear, slack, github, model):
    github.issue(1).state = github.issue(2).state = "closed"
    model.script(EDIT, use("finish_task"), reply("It is merged."))
    before = len(github.visible_writes)

    hear(says(slack, "merged, wrap it up"))

    assert slack.channel(CODE).info["is_archived"] is True
    assert slack.messages("C1")[-1]["text"] == "It is merged."
    assert "no task yet" in model.results[0]
    assert [call.name.rpartition("/")[2] for call in github.visible_writes[before:]] == ["dispatches"]


def test_the_origin_points_to_the_channel_and_starts_no_second_task_until_that_is_over(
    root, hear, slack, github, model
):
    model.script(START, reply("Ask there."))
    hear(slack.mention("C1", "U1", "also add docs", root))
    assert f"archives/{CODE}" in model.runs[1].text.partition("# Why you")[2]
    assert len(github.issues()) == 1

    slack.channel(CODE).info["is_archived"] = True
    hear(slack.mention("C1", "U1", "now add docs", root))

    assert len(github.issues()) == 2


def test_a_draft_that_a_person_made_ready_is_not_shown_as_a_draft_again(root, hear, slack, github, model):
    assert session_of(slack, CODE).properties["pr_status"] == "draft"
    github.issue(2).pull["draft"] = False
    model.script(use("write_file", path="NOTES.md", content="Three.\n"), reply())

    hear(says(slack, "add a note"))

    assert session_of(slack, CODE).properties["pr_status"] == "open"


def test_from_a_private_origin_the_plan_reaches_the_next_turn_from_the_canvas(hear, slack, github, model):
    slack.add_channel("C1", "secret", private=True)
    model.script(START, reply())
    model.script(reply())

    hear(slack.mention("C1", "U1", "fix it"))
    hear(says(slack, "go on"))

    assert "Allow three" not in github.issue(1).body
    assert "Allow three" in model.runs[1].text


def test_a_channel_that_is_archived_in_slack_ends_its_task(root, hear, slack, github, model):
    slack.post(CODE, "U1", "one more thing")
    slack.channel(CODE).info["is_archived"] = True

    hear(slack.envelope({"type": "channel_archive", "channel": CODE, "user": "U2"}))

    assert (github.issue(1).state_reason, github.issue(2).state, len(model.runs)) == (
        "not_planned",
        "open",
        1,
    )


def test_a_retried_turn_makes_no_second_channel_and_it_is_as_private_as_its_origin(team, slack, model):
    turn_on(slack)
    slack.add_channel("C1", "secret", private=True)
    model.script(START, EDIT, reply())
    ts = team.mention("fix it")
    slack.fail(
        "status",
        on=lambda call: call.name == "chat.postMessage" and call.params["channel"] == "C1",
        times=None,
    )

    team.turn(ts)
    slack.recover()
    model.instead(reply("Reworded."))
    team.turn(ts)

    assert list(slack.extra["sessions"]) == [CODE]
    assert slack.channel(CODE).info["is_private"] is True
    assert [post.channel for post in slack.posts] == [CODE, CODE, CODE, "C1"]
    assert "broke off" in team.heard()[0]
    assert team.heard()[2] == "Reworded."


def test_a_channel_from_slacks_own_interface_is_adopted_only_if_its_origin_is_allowed(
    hear, team, slack, github, model
):
    slack.add_channel("C2", "elsewhere")
    slack.add_channel("C3", "ordinary")
    model.script(START, EDIT, reply("Fixed."))
    origins = (("C1", team.say()), ("C2", team.say(channel="C2")), None)
    channels = [*(open_code_channel(slack, "Login", origin) for origin in origins), "C3"]

    assert [hear(says(slack, "fix this", channel=channel)) for channel in channels] == [1, 0, 0, 0]
    assert ({post.channel for post in slack.posts}, len(slack.extra["sessions"])) == ({CODE}, 3)
    assert len(github.pulls()) == 1
    assert "diff" in session_of(slack, CODE).views
    assert slack.ephemerals == []


def test_a_public_channel_from_a_private_origin_is_not_adopted(hear, team, slack):
    slack.add_channel("C1", "secret", private=True)
    open_code_channel(slack, "Login", ("C1", team.say()))

    assert hear(says(slack, "what was said there?")) == 0


NESTED_PLAN = """#### Steps

1. Count the tries in `login_form`
   - per person, not per *address*
   - [ ] per day
2. Lock the account
   > Ask support first"""
AS_A_CANVAS = """### Steps

1. Count the tries in `login_form`

   1. per person, not per *address*
   2. [ ] per day

2. Lock the account

   Ask support first"""


@pytest.mark.parametrize("paid_plan", [True, False])
def test_a_plan_is_put_in_the_shapes_that_a_canvas_takes(hear, slack, model, paid_plan):
    slack.paid_plan = paid_plan
    model.script(use("start_task", title="Lock-outs", plan=NESTED_PLAN), reply())
    model.script(use("update_task", plan=f"{NESTED_PLAN}!"), reply())

    hear(slack.mention("C1", "U1", "fix it"))
    assert canvas_of(slack, CODE) == AS_A_CANVAS
    hear(says(slack, "make it urgent"))
    assert canvas_of(slack, CODE) == f"{AS_A_CANVAS}!"


def test_a_plan_that_is_refused_all_the_same_is_shown_as_text(hear, slack, model):
    slack.fail("error", error="canvas_creation_failed", on="canvases.create")
    model.script(START, reply())

    hear(slack.mention("C1", "U1", "fix it"))

    assert canvas_of(slack, CODE) == "```\n1. Allow three tries\n```"


@pytest.mark.parametrize(
    ("refused", "views"), [("canvases.create", {"diff"}), ("*.setProperties", {"diff", "canvas"})]
)
def test_a_part_that_slack_refuses_is_reported_and_holds_up_no_other(team, slack, model, refused, views):
    turn_on(slack)
    slack.fail("error", error="restricted_action", on=refused, times=None)
    model.script(START, EDIT, COMMANDS, reply("Fixed."))

    result = team.turn(team.mention("fix it"))

    session = session_of(slack, CODE)
    assert session.views.keys() == {*views, "pull_request"}
    assert len(session.commands) == 1
    assert "Fixed." in team.heard()
    assert "restricted_action" in result.stdout


@pytest.mark.parametrize("title", ["Taken", "???"])
def test_a_title_that_slack_refuses_leaves_the_channel_its_name(root, hear, slack, model, title):
    slack.add_channel("C2", "taken")
    name = slack.channel(CODE).info["name"]
    model.script(use("update_task", title=title, slash_commands={"lint": "Run the linter"}), reply())

    hear(says(slack, "rename it"))

    assert (slack.channel(CODE).info["name"], session_of(slack, CODE).commands[0]["name"]) == (name, "lint")


def test_the_agent_is_told_to_leave_slacks_own_commands_alone(hear, slack, model):
    model.script(START, use("update_task", slash_commands={"status": "Say how it is going"}), reply())

    hear(slack.mention("C1", "U1", "fix it"))

    assert "/status is Slack's own" in model.results[1]
    assert session_of(slack, CODE).commands == []


@pytest.mark.parametrize(("private", "answered_in"), [(False, CODE), (True, "C1")])
def test_after_a_failed_invitation_the_task_moves_only_where_its_person_can_follow(
    hear, slack, model, private, answered_in
):
    slack.add_channel("C1", "support", private=private)
    slack.extra["invites_fail"] = True
    model.script(START, reply("Started."))

    hear(slack.mention("C1", "U1", "fix it"))

    assert [post.channel for post in slack.posts if post.text == "Started."] == [answered_in]


def test_the_copied_request_is_known_by_its_mark_however_late_it_comes(root, hear, slack):
    copy = slack.messages(CODE)[0]
    slack.channel(CODE).remove(copy["ts"])
    late = slack.post(CODE, "U1", copy["text"], ts=f"{int(time.time()) + 60}.000100", blocks=copy["blocks"])

    assert hear(slack.message_event(CODE, late)) == 0


def test_a_quick_first_message_is_not_taken_for_the_copied_request(root, hear, slack, model):
    slack.channel(CODE).remove(slack.messages(CODE)[0]["ts"])
    model.script(reply())

    assert hear(says(slack, "add a test too")) == 1
