"""A report that says it is the same as an issue is added to that one."""

import pytest

from onrecord.records.slack import Message
from onrecord.related.same_as import claimed_original

SERVER = "https://github.com"
URL = f"{SERVER}/acme/app/issues/4"
AGAIN = "Zanzibar Ltd cannot log in either, same as #1"


def number_in(text):
    return claimed_original(Message.from_api("C1", {"ts": "1.000001", "text": text}), "acme/app", SERVER)


@pytest.mark.parametrize(
    "text",
    [
        "same as #4",
        "Login doesn't work for me. Same as #4.",
        "Login is not working, same as #4",
        "Export is broken again same as issue 4",
        "This is exactly the same bug as #4",
        "Seeing the same as acme/app#4 (on Firefox)",
        "Can anyone help? It's a *duplicate of #4*",
        f"dupe of <{URL}>",
        f"Dup of <{URL}#issuecomment-1|the Safari one>",
        f"same as {URL}.",
    ],
)
def test_these_say_so(text):
    assert number_in(text) == 4


@pytest.mark.parametrize(
    "text",
    [
        "not the same as #4",
        "This isn’t a dupe of #4",
        "I don't think it's the same as #4",
        "same as #4?",
        f"dupe of <{URL}>?",
        "is this the same as #4",
        "similar to #4",
        "Maybe, a duplicate of #4",
        "almost the same as #4",
        "same as #4 but on Android",
        "Please do the same as #4 on the billing page",
        "The colour should be the same as #4",
        "#7 is a dupe of #4",
        "same as #4 or #5",
        "same as #4. No, same as #5",
        "&gt; same as #4\nNo, this one is new",
        "The log says `duplicate of #4`",
        "same as other/repo#4",
        f"dupe of {SERVER}/other/repo/issues/4",
        "same as #4f4f4f",
    ],
)
def test_these_do_not(text):
    assert number_in(text) is None


def test_it_is_added_once_and_the_original_counts_the_threads(team, slack, github):
    _, original = team.file()
    second, third = team.say(AGAIN), team.say(f"dupe of <{original.html_url}>")

    for ts in (second, second, third):
        assert team.mark(ts).exit_code == 0

    assert github.issues() == [original]
    two, three = (each.body for each in original.comments)
    assert "Reported in 2 Slack threads" in two
    assert "Zanzibar" in two
    assert "Reported in 3 Slack threads" in three
    assert [post.thread_ts for post in slack.posts[1:]] == [second, third]
    assert "2 threads have now reported it" in team.heard()[1]
    team.on(github.label(1, "bug"))
    assert "3 threads" in str(slack.message("C1", slack.posts[0].ts)["blocks"])


@pytest.mark.parametrize("what", ["missing", "a pull request", "locked"])
def test_it_is_filed_where_there_is_nothing_to_join(team, github, what):
    if what != "missing":
        github.add_issue("Login", locked=True) if what == "locked" else github.add_pull("Login")

    _, issue = team.file(AGAIN)

    assert "Zanzibar" in issue.body
    assert not github.comments()


def test_a_run_that_stopped_before_its_reply_adds_nothing_twice(team, slack, github):
    original, ts = github.add_issue("Login"), team.say(AGAIN)
    slack.fail("status", on="chat.postMessage", times=None)
    team.mark(ts)
    slack.recover()

    assert team.run(ts).exit_code == 0
    assert (len(original.comments), len(team.heard()), github.issues()) == (1, 1, [original])


def test_more_from_a_thread_that_has_joined_goes_to_the_original(team, github):
    original = github.add_issue("Login")
    team.mark(root := team.say(AGAIN))

    team.mark(team.say("It also happens on Firefox", root))

    assert github.issues() == [original]
    assert "More from the Slack thread" in original.comments[1].body


@pytest.mark.graphql
def test_naming_a_duplicate_joins_its_original(team, github):
    duplicate, original = github.add_issue("Login"), github.add_issue("Safari")
    github.close(1, duplicate_of=2)

    team.mark(team.say(AGAIN))

    assert (len(duplicate.comments), len(original.comments)) == (0, 1)


def test_a_public_issue_gets_only_a_link_and_slack_no_strangers_title(team, github):
    github.repo.private = False
    original = github.add_issue("Buy Timbuktu coins", by="passer-by")

    team.mark(team.say(AGAIN))
    team.on(github.close(1))

    assert "Zanzibar" not in original.comments[0].body
    assert len(team.heard()) == 2
    assert "Timbuktu" not in "".join(team.heard())


def test_a_report_joins_an_issue_in_another_of_the_hubs_repositories(hub, team, github):
    original = github.add_issue("Login", repo="acme/mobile")

    team.mark(team.say(f"same as {original.html_url}"))
    github.close(1, repo="acme/mobile")
    hub.post_back(1, repo="acme/mobile")

    assert (len(original.comments), github.issues()) == (1, [])
    assert team.heard()[-1].startswith("Fixed")


def test_forget_takes_the_title_out_of_the_thread_that_joined(team, slack, github):
    team.file("Zanzibar is down")
    team.mark(ts := team.say("same as #1"))
    team.on(github.close(1))

    team.on(github.comment(1, "/forget", by="maintainer"))

    replies = [each["text"] for each in slack.messages("C1") if each.get("thread_ts") == ts != each["ts"]]
    assert len(replies) == 2
    assert "Zanzibar" not in "".join(replies)


def test_forget_reaches_it(team, github):
    original = github.add_issue("Login")
    team.mark(team.say(AGAIN))

    team.on(github.comment(1, "/forget", by="maintainer"))
    team.on(github.close(1))

    assert "Zanzibar" not in original.comments[0].body
    assert team.heard()[-1].startswith("Fixed")
