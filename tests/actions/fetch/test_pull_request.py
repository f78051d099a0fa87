import json
from pathlib import Path

import pytest

from safe_outputs.outputs import output_types

BRANCH, PATH = "sample-data/slack-fixture", "slack-fixtures/today.json"


@pytest.fixture
def fetch(onrecord, github):
    return lambda *more, **env: onrecord("fetch", "--pull-request", "--output", PATH, *more, env=env)


def proposed(github):
    return [message["text"] for message in json.loads(github.files(BRANCH)[PATH])["messages"]]


def test_fetches_share_one_labelled_pull_request_and_a_rerun_writes_nothing(fetch, github, slack, say):
    first = say("first", emoji="memo")
    opened = fetch()
    slack.delete("C1", first)
    say("second", emoji="memo")
    fetch()
    writes = len(github.writes)
    again = fetch()

    [pull] = github.pulls()
    assert opened.stdout.strip() == again.stdout.strip() == pull.html_url
    assert (list(pull.labels), proposed(github)) == (["ai:slack-fixture"], ["first", "second"])
    assert (again.exit_code, len(github.writes)) == (0, writes)
    assert PATH not in github.files()
    assert not Path(PATH).exists()


@pytest.mark.parametrize("call", ["POST */git/refs", "PUT */contents/*", "POST */pulls", "POST */labels"])
@pytest.mark.parametrize("fault", ["stored-502", "drop-before"])
def test_a_write_of_unknown_outcome_is_made_once(fetch, github, say, call, fault):
    say("hello", emoji="memo")
    before = len(github.repo.git.commits)
    failure = github.fail(fault, on=call)

    assert fetch().exit_code == 0

    [pull] = github.pulls()
    assert (len(failure.hits), len(github.repo.git.commits) - before) == (1, 1)
    assert (list(pull.labels), proposed(github)) == (["ai:slack-fixture"], ["hello"])


def test_a_rerun_opens_the_pull_request_that_was_forbidden_before(fetch, github, slack, say):
    gone = say("first", emoji="memo")
    github.fail("status", status=403, on="POST */pulls")
    forbidden = fetch()
    slack.delete("C1", gone)
    say("second", emoji="memo")

    assert (forbidden.exit_code, fetch().exit_code) == (1, 0)
    assert "allow GitHub Actions to create pull requests" in forbidden.stderr
    assert (len(github.pulls()), proposed(github)) == (1, ["first", "second"])


def test_what_was_turned_down_is_not_offered_again_from_the_old_branch(fetch, github, slack, say):
    regretted = say("regretted", emoji="memo")
    fetch()
    github.close(github.pulls()[0].number)
    slack.delete("C1", regretted)
    say("fine", emoji="memo")

    assert fetch().exit_code == 0
    assert ([pull.state for pull in github.pulls()], proposed(github)) == (["closed", "open"], ["fine"])


def test_a_merged_fixture_is_added_to_and_not_offered_twice(fetch, github, say):
    say("first", emoji="memo")
    fetch()
    github.add_files({PATH: github.files(BRANCH)[PATH]})
    github.close(github.pulls()[0].number)

    assert (fetch().exit_code, len(github.pulls())) == (0, 1)
    say("second", emoji="memo")
    assert (fetch().exit_code, len(github.pulls()), proposed(github)) == (0, 2, ["first", "second"])


def test_a_fixture_of_over_a_megabyte_is_added_to(fetch, github, say):
    long = "x" * 2**20
    github.add_files({PATH: json.dumps({"messages": [{"channel_id": "C1", "ts": "1.0", "text": long}]})})
    say("new", emoji="memo")
    assert (fetch().exit_code, proposed(github)) == (0, [long, "new"])


def test_a_change_made_during_the_fetch_is_not_overwritten(fetch, github, say):
    say("first", emoji="memo")
    fetch()
    say("second", emoji="memo")
    theirs = json.dumps({"messages": [{"channel_id": "C1", "ts": "1.0", "text": "theirs"}]})
    github.fail("pass", on="PUT *", before=lambda _: github.add_files({PATH: theirs}, branch=BRANCH))

    assert (fetch().exit_code, proposed(github)) == (1, ["theirs"])
    assert (fetch().exit_code, proposed(github)) == (0, ["theirs", "first", "second"])


@pytest.mark.parametrize("arguments", [["--pull-request"], []])
def test_a_public_repository_is_refused_even_where_text_may_be_copied(
    onrecord, github, slack, say, arguments
):
    github.repo.private = False
    say("hello", emoji="memo")
    result = onrecord("fetch", *arguments, env={"ONRECORD_COPY_TEXT": "always"})
    assert (result.exit_code, github.writes, slack.calls) == (1, [], [])
    assert "public-repository" in result.stderr
    assert not Path("slack-fixtures").exists()


@pytest.mark.parametrize(("rule", "text"), [("auto", ""), ("always", "hello")])
def test_allow_public_still_leaves_text_to_the_copy_rule(fetch, github, say, rule, text):
    github.repo.private = False
    say("hello", emoji="memo")
    assert (fetch("--allow-public", ONRECORD_COPY_TEXT=rule).exit_code, proposed(github)) == (0, [text])


def test_a_quiet_day_opens_nothing(fetch, github, say):
    say("lunch?")
    result = fetch()
    assert (result.exit_code, github.writes) == (0, [])
    assert "nothing-to-capture" in result.stderr


def test_no_agent_can_ask_for_a_commit():
    assert "propose_fixture" not in output_types()
