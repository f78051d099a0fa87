"""No backlog, limit or bad channel starves a request."""

import time

import pytest

from actions.sweep import call_limits
from onrecord.scanning.budget import BudgetLimits
from tests.rig.clock import ago
from tests.rig.reminding import SETTINGS, Reminding
from tests.rig.team import key_of

BOT = "github-actions[bot]"


@pytest.fixture(autouse=True)
def _unchecked(github):
    github.check = False  # Checking each of a thousand answers against GitHub's schema takes a minute.


@pytest.fixture
def bulk_edit(team, github):
    """So many old issues, which were all changed just now."""

    def edited(count):
        for number in range(count):
            ts = team.say("An old bug", ts=ago(days=200, minutes=number))
            marker = f"<!-- onrecord:v1 key={key_of(ts)}:create_issue:1 thread=C1:{ts} -->"
            issue = github.add_issue(
                "Bug", marker, by=BOT, at=ts, labels=["from-slack", "slack-postback-sent"]
            )
            issue.updated_at = int(time.time())
        return github.issues()[-count:]

    return edited


@pytest.fixture
def threads(team, slack, env):
    """So many, spread over three channels and the last two days. Gives the reply in the oldest."""
    channels = ["C1", slack.add_channel("C2"), slack.add_channel("C3")]
    env["SLACK_ALLOWED_CHANNEL_IDS"] = ",".join(channels)

    def talked(count):
        for number in range(count):
            channel, minutes = channels[(count - 1 - number) % 3], 10 + number * 2880 / count
            root = team.say(channel=channel, ts=ago(minutes=minutes))
            reply = team.say("Me too", root, channel=channel, ts=ago(minutes=minutes - 1))
        return reply

    return talked


def checked(swept):
    return {call.name for call in swept.calls if call.name.endswith("/events")}


def test_after_a_bulk_edit_requests_go_first_and_the_backlog_drains(team, slack, github, sweep, bulk_edit):
    root, asked = team.file()
    team.on(github.comment(asked.number, "/ask Which device?", by="maintainer"))
    team.say("An iPad", root)
    _, unsent = team.file("Export times out")
    github.comment(unsent.number, "/slack We are on it", by="maintainer")
    _, closed = team.file("Search is slow")
    github.close(closed.number, "completed")
    bulk_edit(250)
    slack.react("C1", new := team.say("A new bug"), "U2")

    first, *later = [sweep.and_runs() for _ in range(3)]

    assert (first.keys[0], first.keys[-1]) == (key_of(new), "slack-postback:3")
    assert sorted(first.keys[1:-1]) == ["slack-postback:1", "slack-postback:2"]
    second, third = later
    assert "more-to-do" in first.stdout
    assert "more-to-do" in second.stdout
    assert "more-to-do" not in third.stdout
    assert len(set().union(*map(checked, (first, *later)))) == len(github.issues())
    assert max(each.count("github") for each in (first, *later)) <= 300


def test_a_bulk_close_is_told_over_several_sweeps_and_no_issue_is_started_twice(github, sweep, bulk_edit):
    for issue in bulk_edit(100):
        github.close(issue.number, "completed")

    swept = [sweep() for _ in range(2)]

    assert sorted(key for each in swept for key in each.keys) == sorted(
        f"slack-postback:{n + 1}" for n in range(100)
    )
    assert max(each.count("github") for each in swept) <= 300


def test_no_setting_lets_a_sweep_spend_more_than_its_share_of_github(team, slack, sweep):
    for _ in range(320):
        slack.react("C1", team.say(), "U2")

    first, second = (sweep(ONRECORD_DISPATCH_PER_HOUR="1000") for _ in range(2))

    assert first.count("github") <= 300
    assert len({*first.keys, *second.keys}) == len(first.keys + second.keys) == 320


def test_a_recent_reaction_starts_early_and_the_oldest_thread_is_reached_later(team, slack, sweep, threads):
    slack.react("C1", oldest := threads(450), "U2")
    root = team.say(channel="C3", ts=ago(hours=1))
    slack.react("C3", recent := team.say(under=root, channel="C3", ts=ago(minutes=50)), "U2")

    swept = [sweep.and_runs() for _ in range(3)]

    assert swept[0].slack_calls_before(recent) < 20
    assert [each.keys for each in swept] == [[key_of(recent, channel="C3")], [], [key_of(oldest)]]
    assert max(each.count("slack") for each in swept) < 220


def test_threads_that_were_all_read_take_turns_to_be_read_again(slack, sweep, threads):
    oldest = threads(230)
    assert "more-to-do" in sweep().stdout
    assert "more-to-do" not in sweep().stdout
    slack.react("C1", oldest, "U2")

    assert key_of(oldest) in [key for _ in range(4) for key in sweep().keys]


def test_a_sweep_that_runs_out_of_time_says_so_and_loses_nothing(team, slack, sweep, monkeypatch):
    slack.react("C1", ts := team.say(), "U2")
    with monkeypatch.context() as slow:
        slow.setattr(call_limits, "WHOLE", BudgetLimits(750, 270, minutes=0))
        cut_short = sweep()

    assert cut_short.keys == []
    assert "more-to-do" in cut_short.stdout
    assert sweep().keys == [key_of(ts)]


def test_a_rate_limit_ends_the_sweep_at_once_and_it_saves_its_position(team, slack, github, sweep):
    for _ in range(5):
        slack.react("C1", team.say(), "U2")
    limit = github.fail(
        "primary-limit", on=lambda _: len(github.dispatches) >= 2, times=None, retry_after=2400
    )

    limited = sweep()
    limit.clear()

    assert (limited.exit_code, len(limited.keys), len(limit.hits), len(sweep().keys)) == (1, 2, 1, 3)


def test_an_unreadable_channel_widens_only_its_own_window(team, slack, github, sweep, env):
    env["SLACK_ALLOWED_CHANNEL_IDS"] = f"{slack.add_channel('C2', member=False)},C1"
    [last_success] = [run for run in github.extra["scheduled_runs"] if run.conclusion]
    last_success.created_at -= 20 * 86_400
    slack.react("C2", missed := team.say(channel="C2", ts=ago(days=19)), "U2")
    slack.react("C1", new := team.say(), "U2")

    first, second = sweep.and_runs(), sweep()
    slack.channel("C2").info["is_member"] = True

    listings = (call.params for call in second.calls if call.name == "conversations.history")
    days = {each["channel"]: round((time.time() - float(each["oldest"])) / 86_400) for each in listings}
    assert first.exit_code == 1
    assert "not_in_channel" in first.stdout
    assert first.keys == [key_of(new)]
    assert days == {"C1": 10, "C2": 27}
    assert sweep().keys == [key_of(missed, channel="C2")]


def test_issues_in_an_unreadable_channel_hold_up_no_other(team, slack, github, sweep, env, bulk_edit):
    env["SLACK_ALLOWED_CHANNEL_IDS"] = f"C1,{slack.add_channel('C2')}"
    team.mark(team.say(channel="C2"), channel="C2")
    github.label(1, "triaged", by=BOT)
    github.issue(1).updated_at -= 60
    for issue in bulk_edit(120):
        issue.labels.append("triaged")
    slack.channel("C1").info["is_member"] = False

    assert [sweep().keys, sweep().keys] == [[], ["slack-postback:1"]]


def test_many_reminders_take_turns(team, slack, github, sweep, env):
    env |= SETTINGS | {"ONRECORD_REMINDERS_PER_PERSON": "30"}
    reminding = Reminding(team, slack, github)
    for number in range(55):
        reminding.set(
            f"!remind me in 2 days to water fern {number}", by=f"U{1 + number % 2}", GITHUB_RUN_ID="1"
        )
    reminding.run()
    slack.delete("C1", reminding.ts)

    assert [sweep().keys, sweep().keys] == [[], ["slack-reminders"]]
