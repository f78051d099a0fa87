"""Taking a reaction off, soon after it filed an issue."""

import pytest

from tests.rig.github.api.runs import run_of
from tests.rig.stepped_bridge import SteppedBridge
from tests.rig.team import REPORT

TAKEN_BACK = "We are no longer tracking this. If you still need help, please tell us here."


@pytest.fixture
def bridge(team, slack, env):
    return SteppedBridge(env, slack)


@pytest.fixture
def run_all(team, github):
    """Runs what the bridge has started since the last time, and gives how many runs that was."""
    done = []

    def run():
        started = github.dispatches[len(done) :]
        for dispatch in started:
            assert team.dispatched(dispatch).exit_code == 0
            run_of(github, dispatch).finish("success")
        done.extend(started)
        return len(started)

    return run


@pytest.mark.parametrize("is_outside", [False, True])
def test_within_five_minutes_it_is_an_undo(bridge, run_all, team, slack, github, clock, is_outside):
    slack.channel("C1").info["is_ext_shared"] = is_outside
    bridge.send(slack.react("C1", ts := team.say(), "U2"))
    run_all()
    clock.advance(290)
    removal = slack.unreact("C1", ts, "U2")

    bridge.send(removal)
    bridge.send(removal)

    issue = github.issue(1)
    assert (run_all(), issue.state_reason) == (1, "not_planned")
    assert "Safari" not in issue.title + issue.body
    assert team.heard()[1:] == [TAKEN_BACK] * is_outside


def test_it_waits_for_a_run_that_had_already_read_the_reaction(bridge, run_all, team, slack, github):
    bridge.send(slack.react("C1", ts := team.say(), "U2"))
    github.fail("pass", on="POST */issues", before=lambda _: bridge.send(slack.unreact("C1", ts, "U2")))
    run_all()

    bridge.wait(60)

    assert (run_all(), github.issue(1).state_reason) == (1, "not_planned")


@pytest.mark.parametrize("why", ["late", "another's stays", "filed before", "a note"])
def test_otherwise_it_starts_nothing(bridge, run_all, team, slack, github, clock, why):
    ts, emoji = team.say(), "memo" if why == "a note" else "inbox_tray"
    if why in ("filed before", "a note"):
        team.mark(ts, by="U1")
        slack.unreact("C1", ts, "U1")
        clock.advance(60)
    bridge.send(slack.react("C1", ts, "U2", emoji))
    run_all()
    if why == "another's stays":
        slack.react("C1", ts, "U1")
    clock.advance(310 if why == "late" else 10)

    bridge.send(slack.unreact("C1", ts, "U2", emoji))
    bridge.wait(600)

    assert (run_all(), github.issue(1).state) == (0, "open")


def test_each_time_that_it_is_put_back_the_report_is_filed_whole(bridge, run_all, team, slack, github, clock):
    ts = team.say()
    for act in (slack.react, slack.unreact, slack.react, slack.unreact, slack.react):
        clock.advance(200)
        bridge.send(act("C1", ts, "U2"))
        assert run_all() == 1
        bridge.wait(60)
    team.run(ts)

    assert [(each.state, REPORT in each.body) for each in github.issues()] == [
        *[("closed", False)] * 2,
        ("open", True),
    ]
    assert [REPORT in text for text in team.heard()] == [False, False, True]


def test_put_back_before_the_run_it_undoes_nothing(bridge, run_all, team, slack, github):
    bridge.send(slack.react("C1", ts := team.say(), "U2"))
    run_all()
    bridge.send(slack.unreact("C1", ts, "U2"))
    bridge.send(slack.react("C1", ts, "U2"))

    run_all()

    assert [(each.state, REPORT in each.body) for each in github.issues()] == [("open", True)]


def test_it_does_not_undo_what_the_channel_files_anyway(run_all, team, slack, github, env):
    env["ONRECORD_CHANNELS"] = '{"C1": {"file_every_message": true}}'
    bridge = SteppedBridge(env, slack)
    bridge.send(slack.react("C1", ts := team.say(), "U1"))
    run_all()

    bridge.send(slack.unreact("C1", ts, "U1"))

    assert (run_all(), github.issue(1).state) == (0, "open")


def test_nothing_more_is_copied_to_an_issue_that_was_undone(bridge, run_all, team, slack, github, onrecord):
    bridge.send(slack.react("C1", ts := team.say(), "U2"))
    run_all()
    bridge.send(slack.unreact("C1", ts, "U2"))
    run_all()
    team.say("We decided that Yokohama goes first. It is blocked on the Safari fix", ts)

    team.dispatched(github.dispatches[-1], ONRECORD_SYNC_THREADS="true")
    assert onrecord("run", "--job", "context").exit_code == 0

    assert not [each for each in github.comments() if "Safari" in each.body]
