"""Every thread that is tied to an issue hears once that it was closed or reopened."""

from functools import partial

import pytest

from tests.rig.breaking import broken_runs
from tests.rig.cards import Card
from tests.rig.team import REPORT

pytestmark = pytest.mark.graphql
SECRET = "Zanzibar Ltd cannot pay their invoice"


def heard_in(slack, ts, saying="Fixed"):
    return [post.text for post in slack.posts if post.thread_ts == ts and saying in post.text]


def duplicate(team, github, of, text=SECRET):
    ts, issue = team.file(text)
    assert team.on(github.close(issue.number, duplicate_of=of)).exit_code == 0
    return ts, issue


@pytest.mark.parametrize("from_slack", [True, False])
def test_each_hears_once_of_the_fix_and_of_the_reopening(team, slack, github, from_slack):
    threads = [team.file()[0]] if from_slack else []
    original = github.issue(1) if from_slack else github.add_issue(REPORT)
    threads += [team.say("same as #1"), team.say("Some background on #1"), duplicate(team, github, 1)[0]]
    team.mark(threads[-3])
    team.mark(threads[-2], "context")
    team.mark(team.say("More background", threads[-3]), "context")
    pull = github.add_pull("Set the cookie", "Fixes #1", merged=True)

    for change in (github.close, github.reopen):
        event = change(1)
        assert [team.on(event).exit_code, team.on(event).exit_code] == [0, 0]

    assert "slack-linked" in original.labels
    for ts in threads:
        [fixed], [reopened] = heard_in(slack, ts), heard_in(slack, ts, "reopened")
        assert pull.html_url in fixed
        assert fixed.endswith(REPORT)
        assert reopened.endswith(REPORT)


def test_other_news_and_commands_stay_with_the_thread_that_it_was_filed_from(team, slack, github):
    team.file()
    team.mark(joined := team.say("same as #1"))
    github.close(1)
    github.reopen(1)
    github.comment(1, "/slack Ana, we are on it", by="maintainer")

    team.on(github.label(1, "triaged"))

    assert len(heard_in(slack, joined, "")) == 2


def test_a_duplicates_report_is_added_to_the_original_once_and_stays_deleted(team, github):
    _, original = team.file()
    _, issue = duplicate(team, github, 1)
    team.on(github.label(issue.number, "duplicate"))

    [comment] = original.comments
    assert "Reported in 2 Slack threads" in comment.body
    assert SECRET in comment.body
    github.delete_comment(comment)
    team.on(github.unlabel(issue.number, "duplicate"))
    assert not original.comments


@pytest.mark.parametrize("order", [[(3, 2), (2, 1)], [(2, 1), (3, 2)]])
def test_a_chain_is_followed_in_either_order(team, slack, github, order):
    github.add_issue("Login")
    github.add_issue("Safari")
    ts, _ = team.file()
    for number, original in order:
        team.on(github.close(number, duplicate_of=original))

    team.on(github.close(1, "not_planned"))

    assert len(heard_in(slack, ts, "Not fixed")) == 1


def test_two_that_are_duplicates_of_each_other_end(team, github):
    team.file()
    duplicate(team, github, 1)

    assert team.on(github.close(1, duplicate_of=2)).exit_code == 0
    assert [len(each.comments) for each in github.issues()] == [1, 1]


def test_a_duplicate_that_was_reopened_hears_no_more_of_the_original(team, slack, github):
    github.add_issue("Login")
    ts, issue = duplicate(team, github, 1)
    team.on(github.reopen(issue.number))

    team.on(github.close(1))

    assert not heard_in(slack, ts)


def test_what_came_before_the_tie_is_no_news(team, slack, github, clock):
    github.add_issue("Login")
    github.close(1)
    reopened = github.reopen(1)
    clock.advance(60)
    ts, _ = duplicate(team, github, 1)

    team.on(reopened)

    assert not heard_in(slack, ts, "reopened")


@pytest.mark.parametrize("number", [1, 2])
def test_forget_on_either_reaches_the_added_report(team, github, number):
    original = github.add_issue("Login")
    duplicate(team, github, 1)

    team.on(github.comment(number, "/forget", by="maintainer"))

    assert "Zanzibar" not in "".join(each.body for each in original.comments)


def test_words_that_a_person_took_out_of_the_duplicate_are_not_copied_again(team, github):
    original = github.add_issue("Login")
    _, issue = team.file(SECRET)
    github.edit_body(2, issue.body.replace("Zanzibar Ltd", "A customer"))

    team.on(github.close(2, duplicate_of=1))

    assert "Zanzibar" not in original.comments[0].body


@pytest.mark.parametrize("trouble", ["left", "locked", "down"])
@pytest.mark.parametrize("bad", [0, 1])
def test_one_bad_thread_holds_up_no_other(team, slack, github, env, trouble, bad):
    channels = ["C2" if each == bad else "C1" for each in range(3)]
    slack.add_channel("C2", "sales")
    env["SLACK_ALLOWED_CHANNEL_IDS"] = "C1,C2"
    threads = [
        team.say(text, channel=each)
        for text, each in zip([REPORT, "same as #1", "dupe of #1"], channels, strict=True)
    ]
    for ts, channel in zip(threads, channels, strict=True):
        team.mark(ts, channel=channel)
    if trouble == "locked":
        slack.channel("C2").locked_threads.add(threads[bad])
    else:
        fault = {"kind": "error", "error": "not_in_channel"} if trouble == "left" else {"kind": "status"}
        slack.fail(**fault, on=lambda call: call.params.get("channel") == "C2", times=None)

    team.on(event := github.close(1))

    assert [len(heard_in(slack, ts)) for ts in threads] == [each != bad for each in range(3)]
    slack.recover()
    team.on(event)
    assert [len(heard_in(slack, ts)) for ts in threads] == [
        each != bad or trouble != "locked" for each in range(3)
    ]


def test_outsiders_hear_no_title_and_no_pull_request(team, slack, github):
    slack.channel("C1").info["is_ext_shared"] = True
    github.add_issue(SECRET)
    github.add_pull("Set the cookie", "Fixes #1", merged=True)
    team.mark(team.say("same as #1"))

    team.on(github.close(1))

    assert [text.split(".")[0] for text in team.heard()] == ["Thank you", "We have marked this as done"]


def test_a_note_that_was_reviewed_ties_its_thread_too(team, slack, github, env):
    env["ONRECORD_REVIEW_REACTIONS"] = "context"
    original = github.add_issue("Login")
    team.mark(ts := team.say("Some background on #1"), "context")
    assert not original.labels
    team.on(github.comment(2, "/send", by="maintainer"))

    team.on(github.close(1))

    assert (original.labels, len(heard_in(slack, ts))) == (["slack-linked"], 1)


def test_a_join_that_is_killed_after_any_write_is_finished_once(tmp_path):
    def prepare(team, slack, github):
        github.add_issue("Login")
        slack.react("C1", ts := team.say("same as #1"), "U2")
        return lambda: team.run(ts)

    for slack, github in broken_runs("killed-after", tmp_path, prepare):
        [original] = github.issues()
        assert (len(original.comments), original.labels, len(slack.posts)) == (1, ["slack-linked"], 1)


def test_a_duplicate_that_is_killed_after_any_write_is_added_once(tmp_path):
    def prepare(team, slack, github):
        github.add_issue("Login")
        event = github.close(team.file()[1].number, duplicate_of=1)
        return lambda: team.on(event)

    for slack, github in broken_runs("killed-after", tmp_path, prepare):
        assert (len(github.issue(1).comments), github.issue(1).labels, len(slack.posts)) == (
            1,
            ["slack-linked"],
            2,
        )


def test_a_tie_outlasts_a_transfer(hub, team, slack, github):
    github.add_issue("Login")
    ts, _ = duplicate(team, github, 1)
    for title in ("Dark mode", "Has the duplicate's number"):
        github.add_issue(title, repo="acme/mobile")
    moved = github.transfer(1, "acme/mobile")
    github.close(moved.number, repo="acme/mobile")

    hub.post_back(moved.number, repo="acme/mobile")

    assert len(heard_in(slack, ts)) == 1


def test_a_duplicate_of_another_repositorys_issue_is_added_there(hub, team, slack, github):
    original = github.add_issue("Login", repo="acme/mobile")
    ts, issue = team.file(SECRET)
    github.set_duplicate(issue, original, "maintainer")
    team.on(github.close(issue.number, "duplicate"))
    github.close(1, repo="acme/mobile")

    hub.post_back(1, repo="acme/mobile")

    assert "acme/app#1" in original.comments[0].body
    assert len(heard_in(slack, ts)) == 1


@pytest.mark.parametrize("by", ["joining", "a duplicate"])
def test_the_first_threads_card_counts_a_report_at_once(team, slack, github, by):
    team.file()
    card = Card(team, slack)

    team.mark(team.say("same as #1")) if by == "joining" else duplicate(team, github, 1)

    assert "2 threads" in card.facts


def labelled(github, number, duplicate_of):
    github.comment(number, f"Duplicate of #{duplicate_of}", by="maintainer")
    return github.label(number, "duplicate", by="maintainer")


@pytest.mark.parametrize(
    ("first", "by_label", "seconds"), [(2, False, 30), (3, False, 30), (3, True, 30), (3, False, 0)]
)
def test_two_links_of_a_chain_marked_at_once_add_each_report_once(
    team, github, onrecord, clock, first, by_label, seconds
):
    clock.advance(1)
    original = team.file()[1]
    for text in ("The export hangs", "No invoice arrives"):
        team.file(text)
    mark = partial(labelled, github) if by_label else github.close
    events = {number: mark(number, duplicate_of=number - 1) for number in (2, 3)}
    clock.advance(seconds)
    # The other's whole run comes between this one's look for its comment and its write.
    env = onrecord.event("issues", events[5 - first]) | {"TMPDIR": "."}
    other = []
    github.fail(
        "pass",
        on="POST */issues/1/comments",
        before=lambda _: other.append(onrecord.spawn("run", env=env).finish()),
    )

    assert team.on(events[first]).exit_code == 0

    assert (len(other), len(original.comments)) == (1, 2)


@pytest.mark.parametrize("seconds", [0, 5])
def test_a_report_reaches_the_end_of_a_chain_that_grows_as_it_is_added(team, github, clock, seconds):
    clock.advance(1)
    original, middle = team.file()[1], github.add_issue("The export hangs")
    last, events = team.file("No invoice arrives")[1], []

    def mark_the_middle(_):
        events.append(labelled(github, middle.number, original.number))
        clock.advance(seconds)

    github.fail("pass", on="POST */issues/2/comments", before=mark_the_middle)
    team.on(github.close(last.number, duplicate_of=middle.number))
    assert len(original.comments) == bool(seconds)

    team.on(events[0])
    assert len(original.comments) == 1


def test_a_joins_run_leaves_no_older_title_on_the_card(team, slack, github):
    _, original = team.file()
    slack.fail("pass", on="chat.update", before=lambda _: setattr(original, "title", "Renamed"))

    team.mark(team.say("same as #1"))

    assert slack.posts[0].text.endswith("Renamed")
