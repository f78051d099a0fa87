"""The log itself: crashes, races, size and permissions."""

import re
from datetime import UTC, datetime

import pytest

from onrecord.github.write_log_pages import description_of
from onrecord.records.write_log import WriteLog
from tests.rig.breaking import BREAKS, broken_runs
from tests.rig.team import key_of

SAVING = "POST */milestones"


def log_of(github):
    return WriteLog(WriteLog.parse(each["description"]) for each in github.repo.milestones.values())


def add_pages(github, count, entries=1):
    """Small ones, as earlier runs would have left. Gives the names in them."""
    names = []
    for number in range(1, count + 1):
        page = WriteLog()
        for entry in range(entries):
            names.append(f"earlier {number} {entry}")
            page.add(names[-1], datetime.now(UTC))
        description = description_of(list(page.lines()), is_full=False)
        fields = {"title": f"onrecord write log {number}", "state": "closed", "description": description}
        github.repo.milestones[number] = {"number": number, **fields}
    return names


def test_it_is_a_closed_milestone_that_names_no_channel_person_or_message(team, github):
    team.file()

    [page] = github.repo.milestones.values()
    explanation, hidden = page["description"].split("\n\n")
    assert page["state"] == "closed"
    assert explanation.startswith("Leave this here.")
    assert re.fullmatch(r"<!-- onrecord:v1 written(\n\d+( [A-Za-z0-9+/]{8}(:1)?)+)+\n-->", hidden)


def test_a_page_in_its_stored_form_is_read_even_after_an_edit(team, github, env):
    env["ONRECORD_INSTALLED_AT"] = "2020-01-01T00:00Z"
    description = "Reworded\r\n\r\n<!-- onrecord:v1 written\r\n1780329600 damaged! CIXI+gUm:7\r\n-->"
    github.repo.milestones[1] = {"number": 1, "title": "onrecord write log 1", "description": description}
    github.repo.last_number = 7

    assert "deleted" in team.mark(team.say(ts="1780329600.000100")).stdout
    assert github.issues() == []


@pytest.mark.parametrize("how", BREAKS)
def test_a_run_that_breaks_at_any_call_leaves_all_logged_and_loses_no_entry_in_a_merge(how, tmp_path):
    earlier = []

    def prepare(team, slack, github):
        earlier[:] = add_pages(github, 10)
        slack.react("C1", ts := team.say(), "U2")
        earlier.append(f"{key_of(ts)}:create_issue:1")
        return lambda: team.run(ts)

    for _, github in broken_runs(how, tmp_path, prepare):
        log = log_of(github)
        assert [name for name in earlier if name not in log] == []


@pytest.mark.parametrize("posts_back", ["true", "false"])
def test_the_sweep_logs_what_a_killed_run_or_the_last_release_did_not(team, github, env, sweep, posts_back):
    env |= {"ONRECORD_SYNC_THREADS": "true", "SLACK_POSTBACK_ENABLED": posts_back}
    root, issue = team.file()
    team.say("The customer is Zanzibar Ltd", root)
    sweep()
    github.forget_the_write_log()

    assert sweep() == []
    github.delete_comment(*issue.comments)
    assert sweep() == []
    github.delete_issue(1)
    assert sweep() == []


def test_a_run_that_cannot_save_fails_and_its_next_try_saves(team, github):
    github.fail("status", on=SAVING, times=None)
    failed = team.mark(ts := team.say())
    github.recover()

    assert failed.exit_code == 1
    assert "The write log of acme/app" in failed.stdout
    assert (team.run(ts).exit_code, len(github.issues()), len(team.heard())) == (0, 1, 1)
    assert f"{key_of(ts)}:create_issue:1" in log_of(github)


def test_nothing_is_written_while_the_log_cannot_be_read(team, github):
    github.fail("status", on="GET */milestones", times=None)

    assert (team.mark(team.say()).exit_code, github.writes) == (1, [])


def test_a_token_that_may_not_keep_it_still_posts_and_the_run_says_so(team, github):
    item = {
        "type": "slack_post_message",
        "channel_id": "C1",
        "text": "Hi",
        "github_source_url": team.issue_url(1),
    }

    result = team.publish(item, GITHUB_TOKEN=github.actions_token(permissions={"contents": "read"}))

    assert (result.exit_code, len(team.heard())) == (0, 1)
    assert [each["code"] for each in result.json["skipped"]] == ["write-log-not-kept"]


def test_runs_that_save_and_merge_at_once_lose_nothing(team, slack, github, onrecord):
    names = add_pages(github, 10)
    first, second = team.say(), team.say("Export is slow")
    github.fail(on=SAVING, before=lambda _: onrecord.spawn("run", env=other).finish())
    slack.react("C1", second, "U2")
    other = team.event_for(second)

    assert team.mark(first).exit_code == 0

    log = log_of(github)
    names += [f"{key_of(ts)}:create_issue:1" for ts in (first, second)]
    assert ([name for name in names if name not in log], len(github.repo.milestones)) == ([], 2)


@pytest.mark.parametrize(("most_characters", "pages"), [(65_536, 2), (8000, 16)])
def test_small_pages_are_merged_into_as_few_as_github_takes(team, github, most_characters, pages):
    names, github.milestone_cap = add_pages(github, 10, entries=800), most_characters

    team.file()

    log = log_of(github)
    assert [name for name in names if name not in log] == []
    assert pages - 6 <= len(github.repo.milestones) <= pages
    calls = len(github.calls_to("* */milestones*"))
    team.file("Export is slow")
    assert len(github.calls_to("* */milestones*")) == calls + 2


def test_a_long_job_saves_as_it_goes(team, github, onrecord):
    for number in range(1, 26):
        github.add_issue(f"Issue {number}")
        team.say(f"#{number} is blocked")

    onrecord("run", "--job", "context")

    assert [index for index, call in enumerate(github.writes) if call.matches(SAVING)] == [20, 26]


def test_the_sweep_reads_it_once_and_saves_nothing_that_it_has(team, github, env, onrecord):
    env["SLACK_POSTBACK_ENABLED"] = "false"
    for number in range(3):
        team.file(f"Export number {number} is slow")
    github.calls.clear()

    onrecord("run", "--job", "sweep")

    assert ([call.method for call in github.calls_to("* */milestones")], github.dispatches) == (["GET"], [])


def test_gathering_for_a_model_saves_nothing(team, github, onrecord, model):
    ts, _ = team.file()
    github.forget_the_write_log()

    onrecord("gather", "gathered.sealed", env=team.event_for(ts))
    onrecord("gather", "gathered.sealed", env=team.turn_event(team.mention("why?", ts)))

    assert github.repo.milestones == {}
