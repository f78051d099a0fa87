"""A channel with `file_every_message`, through the job, the bridge and the sweep."""

import json
import time
from types import SimpleNamespace

import pytest

from onrecord.reactions.every_message import inputs_for
from onrecord.records.slack import Message
from tests.rig.breaking import broken_runs
from tests.rig.bridge import Bridge, wait_for
from tests.rig.cards import Card
from tests.rig.github.api.runs import scheduled_run
from tests.rig.stepped_bridge import SteppedBridge
from tests.rig.sweeps import Sweeps
from tests.rig.team import REPORT

CPU = "[FIRING:1] HighCPU on {}\nCPU is at {}%"


@pytest.fixture
def channel(team, slack, github, onrecord, clock):
    class Channel:
        def set(self, **settings):
            team.env["ONRECORD_CHANNELS"] = json.dumps({"C1": {"file_every_message": True} | settings})

        def alert(self, host="web-1", value=91, *, text=None, app="Alertmanager"):
            text = text or CPU.format(host, value)
            return team.say(text, by=None, subtype="bot_message", bot_id=f"B{app.upper()}", username=app)

        def inputs(self, ts):
            return inputs_for(Message.from_api("C1", slack.message("C1", ts))).model_dump()

        def run(self, ts, code=0, **env):
            result = onrecord(
                "run", env=onrecord.event("workflow_dispatch", {"inputs": self.inputs(ts)}) | env
            )
            assert result.exit_code == code, result.stdout + result.stderr
            return ts

    (made := Channel()).set()
    return made


def test_a_message_is_filed_once_with_the_channels_fields_and_a_reaction_adds_nothing(channel, team, github):
    channel.set(labels=["support"])
    ts = channel.run(team.say())
    channel.run(ts)
    team.mark(ts)

    [issue], [reply] = github.issues(), team.heard()
    assert REPORT in issue.title
    assert "support" in issue.labels
    assert issue.html_url in reply
    assert "::" not in issue.body
    assert not issue.comments


def test_a_reaction_waits_for_the_run_that_is_filing_its_message(channel, team, slack, github, onrecord):
    inputs = channel.inputs(ts := team.say())
    run = scheduled_run(github, "slack-reaction.yml", "workflow_dispatch")
    run.dispatch.inputs, run.status = inputs, "in_progress"
    early = []

    def react(_):
        """Its whole run comes between the other's look for the issue and its write."""
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("actions.reactions.every_message.job.sleep", lambda _: None)
            patch.setattr("actions.reactions.every_message.job._MOST_LOOKS", 2)
            early.append(team.mark(ts, GITHUB_RUN_ID="7"))

    github.fail("pass", on="POST */issues", before=react)
    onrecord.spawn("run", env=onrecord.event("workflow_dispatch", {"inputs": inputs})).finish()
    run.finish()

    assert "run-under-way" in early[0].stdout + early[0].stderr
    assert team.run(ts, GITHUB_RUN_ID="7").exit_code == 0
    assert (len(github.issues()), len(slack.posts)) == (1, 1)


@pytest.mark.graphql
@pytest.mark.parametrize(
    ("is_an_alert", "by", "may"),
    [(True, "U2", True), (True, "U4", False), (False, "U2", False), (False, "U3", True)],
)
def test_someone_can_edit_and_undo_what_nobody_filed(channel, team, slack, github, is_an_alert, by, may):
    """U2 is allowed, U3 triages, and U4 is neither."""
    slack.add_user("U3", "Cy")
    slack.add_user("U4", "Di")
    channel.set(triagers=["U3"])
    channel.run(channel.alert() if is_an_alert else team.say())

    Card(team, slack).use("edit", by, title="Mine")
    assert (github.issue(1).title == "Mine") == may

    Card(team, slack).use("undo", by)
    assert (github.issue(1).state == "closed") == may


def test_a_message_with_a_reaction_is_left_to_that_run(channel, team, slack, github):
    slack.react("C1", ts := team.say(), "U2", "inbox_tray")
    channel.run(ts)
    assert not github.issues()

    team.run(ts)
    channel.run(ts)
    assert len(github.issues()) == len(team.heard()) == 1


def test_a_customers_message_is_filed_and_they_learn_nothing_of_the_repository(channel, team, slack, github):
    slack.add_user("U9", "Customer", outsider=True)
    slack.channel("C1").info["is_ext_shared"] = True

    channel.run(team.say(f"<@UBOT> {REPORT}", by="U9"))

    [issue], [reply] = github.issues(), team.heard()
    assert REPORT in issue.body
    assert "acme" not in reply
    assert "recorded" in reply


def test_text_stays_out_of_a_public_repository(channel, github):
    github.repo.private = False
    channel.run(channel.alert())
    channel.run(channel.alert())

    [issue] = github.issues()
    assert "web-1" not in issue.title + issue.body + issue.comments[0].body


@pytest.mark.parametrize(
    "raw",
    [
        {"by": "UBOT"},
        {"subtype": "channel_join"},
        {"subtype": "channel_topic"},
        {"subtype": "huddle_thread"},
        {"by": "USLACKBOT"},
        {"by": None, "bot_id": "B7", "bot_profile": {"name": "GitHub"}},
        {"text": "<@UBOT> how does login work?"},
    ],
)
def test_some_messages_are_never_filed(channel, team, github, raw):
    channel.run(team.say(**raw), ONRECORD_MENTIONS="true")

    assert not github.issues()


def test_a_list_takes_only_those_apps(channel, team, github):
    channel.set(file_every_message=["sentry"])
    for ts in (team.say(), channel.alert(), channel.alert(text="KeyError in checkout", app="Sentry")):
        channel.run(ts)

    [issue] = github.issues()
    assert "KeyError" in issue.title


@pytest.mark.parametrize("is_late", [False, True])
def test_a_few_messages_in_a_row_are_one_request(channel, team, github, is_late):
    first = team.say()
    if is_late:
        channel.run(first)
    second = team.say("only for Zanzibar Ltd")
    channel.run(first)
    channel.run(second)

    [issue] = github.issues()
    assert sum("Zanzibar" in each.body for each in (issue, *issue.comments)) == 1
    assert len(team.heard()) == 1

    team.mark(second)
    channel.run(team.say("Unrelated: the invoice export hangs"))
    assert len(github.issues()) == 2
    assert len(issue.comments) == is_late


def test_an_alert_joins_its_open_issue_and_files_anew_once_that_is_closed(
    channel, team, slack, github, clock
):
    channel.run(channel.alert())
    clock.advance(5 * 86_400)
    channel.run(channel.alert(value=97))
    channel.run(channel.alert(text="[RESOLVED] HighCPU on web-1\nCPU is at 40%"))
    channel.run(channel.alert("web-2"))

    first, second = github.issues()
    again, over = first.comments
    assert "97" in again.body
    assert "ended" in over.body
    assert first.state == "open"
    assert "web-2" in second.title
    assert first.html_url in team.heard()[1]

    team.on(github.close(first.number, by="maintainer"))
    assert len({each.thread_ts for each in slack.posts[3:]}) == 2  # The first, and its repeat.
    channel.run(channel.alert(text="[RESOLVED] HighCPU on web-1\nCPU is at 40%"))
    assert len(github.issues()) == 2
    channel.run(channel.alert())
    channel.run(channel.alert())
    assert [len(each.comments) for each in github.issues()] == [2, 0, 1]


def test_two_copies_share_a_group_and_make_one_issue_in_either_order(channel, github):
    one, other = channel.alert(), channel.alert()
    assert channel.inputs(one)["thread_ts"] == channel.inputs(other)["thread_ts"]

    channel.run(other)
    channel.run(one)

    assert [len(each.comments) for each in github.issues()] == [1]


def test_two_runs_at_once_on_one_machine_make_one_issue(channel, github, onrecord):
    copies = channel.alert(), channel.alert()
    events = [onrecord.event("workflow_dispatch", {"inputs": channel.inputs(ts)}) for ts in copies]

    for child in [onrecord.spawn("run", env=event) for event in events]:
        child.finish()

    assert [len(each.comments) for each in github.issues()] == [1]


def test_a_copy_joins_though_the_first_run_logged_nothing(channel, github):
    channel.run(channel.alert())
    github.forget_the_write_log()
    channel.run(channel.alert())

    assert len(github.issues()) == 1


def test_a_reaction_on_a_copy_joins_too(channel, team, github):
    channel.run(channel.alert())
    team.mark(channel.alert())

    assert [len(each.comments) for each in github.issues()] == [1]


def test_a_failed_run_lets_no_later_copy_go_first(channel, github):
    first, _ = channel.alert(), channel.alert()
    github.fail("status", status=503, on="POST */issues", times=None)
    channel.run(first, code=1)
    github.recover()
    channel.run(first)

    [issue] = github.issues()
    assert first in issue.body.partition("\n")[0]
    assert len(issue.comments) == 1


def test_under_review_the_copies_wait_for_one_draft(channel, team, github):
    channel.set(review_reactions=["intake"])
    channel.run(channel.alert())
    channel.run(channel.alert())
    [draft] = github.issues()
    assert "slack-draft" in draft.labels

    team.on(github.comment(draft.number, "/send", by="maintainer"))
    channel.run(channel.alert())

    assert [each.title for each in github.issues()[2:]] == ["[Draft] Approve a comment on issue 2"]


def test_a_flood_is_capped_says_so_once_and_can_still_be_filed(channel, team, github, monkeypatch):
    monkeypatch.setattr("actions.reactions.every_message.limits.MOST_ISSUES", 2)
    flood = [channel.alert(f"web-{n}") for n in range(5)]
    channel.run(flood[0])
    channel.run(channel.alert("db-1"))
    assert len(github.issues()) == 2
    assert sum("too many" in each for each in team.heard()) == 1

    channel.run(team.say())
    channel.run(channel.alert("web-0"))
    team.mark(flood[2])
    assert [len(each.comments) for each in github.issues()] == [1, 0, 0, 0]


def test_an_alert_that_keeps_coming_gets_few_comments(channel, github):
    first, *_ = (channel.alert(value=value) for value in range(80, 90))
    channel.alert(text="[RESOLVED] HighCPU on web-1\nCPU is at 40%")
    channel.run(first)

    [issue] = github.issues()
    assert ["ended" in each.body for each in issue.comments] == [False, False, False, True]


def test_only_an_alerts_first_threads_are_tied_to_its_issue(channel, team, github, monkeypatch):
    monkeypatch.setattr("actions.reactions.every_message.history._MOST_THREADS", 2)
    for _ in range(3):
        channel.run(channel.alert())

    assert len(github.issues()[0].comments) == len(team.heard()) == 2


def test_strict_safe_mode_posts_nothing_and_a_repeat_files_no_second_issue(channel, team, github):
    team.env["ONRECORD_SAFE_MODE"] = "strict"
    channel.run(channel.alert())
    channel.run(channel.alert())

    assert not team.heard()
    assert sum("slack-draft" not in each.labels for each in github.issues()) == 1


def test_trace_follows_a_message_to_its_issue(channel, team, slack, github, onrecord):
    ts = channel.run(team.say())

    assert github.issues()[0].html_url in onrecord("trace", slack.permalink("C1", ts)).stdout


def test_two_forms_with_the_same_answers_are_two_requests(channel, github):
    form = "*Access* submission from <@U1>\n\n*What do you need?*\nA laptop\n\n*Urgency*\nHigh"
    first, _ = (channel.alert(text=form, app="Access") for _ in range(2))
    channel.run(first)

    assert len(github.issues()) == 2


def test_the_bridge_starts_few_runs_for_a_flood_and_a_persons_at_once(channel, team, slack, github):
    bridge = SteppedBridge(team.env, slack)
    for n in range(8):
        bridge.send(slack.message_event("C1", channel.alert(f"web-{n}")))
    for ts in (team.say(by="UBOT"), team.say(subtype="channel_join"), team.say()):
        bridge.send(slack.message_event("C1", ts))
    assert len(github.dispatches) == 4

    team.dispatched(github.dispatches[-1])
    assert [REPORT in each.title for each in github.issues()] == [True]

    bridge.wait(400)
    [late] = github.dispatches[4:]
    team.dispatched(late)  # The first three have not run, as if it had displaced them.
    assert len(github.issues()) == 9


def test_the_sweep_starts_one_run_for_each_author_and_none_for_what_came_before(
    channel, team, github, onrecord, tmp_path
):
    sweep, team.env["ONRECORD_INSTALLED_AT"] = Sweeps(github, onrecord, tmp_path), "2020-01-01T00:00Z"
    channel.set(file_every_message=False)
    team.say("Chatter from before", ts=f"{time.time() - 3600:.6f}")
    sweep()
    channel.set()
    later = (f"{time.time() + n:.6f}" for n in range(1, 5))
    for text in (CPU.format("web-1", 91), CPU.format("web-1", 92), "[RESOLVED] DiskFull"):
        team.say(text, by=None, bot_id="B2", ts=next(later))
    team.say(ts=next(later))

    assert len(sweep.and_runs().keys) == len(github.issues()) == 2
    assert not [key for key in sweep().keys if "slack-message" in key]


def test_catch_up_finds_the_messages_that_no_event_brought(channel, team, slack, github, onrecord):
    first, _ = channel.alert(), channel.alert("web-2")
    env = {"ONRECORD_INSTALLED_AT": "2020-01-01T00:00Z", "ONRECORD_SWEEP_HOURS": "1"}

    bridge = Bridge(onrecord, slack, team.env | env)
    try:
        wait_for(lambda: bridge.logged("caught up"))
        bridge.wait_until_delivered()
    finally:
        bridge.stop()

    assert [each.inputs for each in github.dispatches] == [channel.inputs(first)]


def test_an_event_file_starts_the_authors_run(channel, team, slack, github, onrecord, tmp_path):
    ts = channel.alert()
    (tmp_path / "event.json").write_text(json.dumps(slack.message_event("C1", ts)))

    result = onrecord("dry-run", "event.json", "--job", "event-files")

    assert channel.inputs(ts)["thread_ts"] in result.stdout


def test_init_subscribes_to_messages_for_a_channel_that_files_them(onrecord, tmp_path):
    (tmp_path / ".github").mkdir()
    (tmp_path / ".github/onrecord.toml").write_text("[channels.C1]\nfile_every_message = true\n")

    onrecord("init", "--yes", "--no-postback", "--channel", "C1", "--user", "*", "--source", "acme/tools@v1")

    assert "message.channels" in (tmp_path / ".github/onrecord-slack-app.json").read_text()


def test_a_run_that_is_killed_after_any_write_ends_with_one_issue_and_one_comment(tmp_path):
    def prepare(team, slack, github):
        team.env["ONRECORD_CHANNELS"] = json.dumps({"C1": {"file_every_message": True}})
        first, _ = (team.say(CPU.format("web-1", value), by=None, bot_id="B2") for value in (91, 95))
        inputs = inputs_for(Message.from_api("C1", slack.message("C1", first))).model_dump()
        run = SimpleNamespace(event_name="workflow_dispatch", payload={"inputs": inputs})
        return lambda: team.dispatched(run)

    for slack, github in broken_runs("killed-after", tmp_path, prepare):
        assert [len(each.comments) for each in github.issues()] == [1]
        assert len(slack.posts) == 2
