"""Work on one thread grows no faster than the thread. Nothing here is timed."""

import cProfile
import itertools

import pytest

from onrecord.language.titles import RenderedMessage, summary_for

REPLIES = (
    "It happens only on Safari {n}, and Chrome is fine.",
    "As a workaround, clear the cookies of tenant {n} and retry.",
    "thanks, that helps",
    "The export of account {n} fails with a timeout too.",
)


@pytest.fixture
def long_thread(team):
    def long_thread(length, authors=("U1", "U2")):
        root, by = team.say(), itertools.cycle(authors)
        return [root, *(team.say(REPLIES[n % 4].format(n=n), root, by=next(by)) for n in range(length - 1))]

    return long_thread


def test_four_times_the_reactions_are_four_times_the_work(team, slack, github, long_thread):
    def work_for(length):
        """In calls of Python functions, which the fakes' threads do not add to."""
        thread = long_thread(length)
        for ts in thread:
            slack.react("C1", ts, "U2")
        slack.calls.clear()
        with cProfile.Profile() as profile:
            assert team.run(thread[0]).exit_code == 0
        assert len(github.issues()[-1].comments) == length - 1
        fetched = sum(len(call.reply.body["messages"]) for call in slack.calls_to("conversations.replies"))
        return sum(each.callcount for each in profile.getstats()), fetched

    work_for(5)  # It imports the job, and compiles the patterns that each kind of reply needs.
    (few_calls, few_fetched), (calls, fetched) = work_for(20), work_for(80)

    assert calls / few_calls < 4.4
    assert fetched / few_fetched < 4.4


def test_a_reply_does_not_read_a_long_thread_again(team, slack, long_thread):
    thread = long_thread(650)

    team.mark(thread[0])

    assert (len(slack.posts), len(slack.calls_to("conversations.replies"))) == (1, 4 + 1)


@pytest.mark.parametrize("fault", ["stored-502", "drop-after"])
def test_a_reply_of_unknown_outcome_is_found_among_what_is_new(team, slack, long_thread, fault):
    thread = long_thread(5)
    slack.fail(fault, on="chat.postMessage", after=lambda _: team.say("Meanwhile", thread[0]))

    assert (team.mark(thread[0]).exit_code, len(slack.posts)) == (0, 1)


@pytest.mark.parametrize(("authors", "look_ups", "pages"), [(3, 4, 0), (300, 10, 1)])
def test_an_intake_does_not_look_up_every_author(team, slack, github, long_thread, authors, look_ups, pages):
    people = [slack.add_user(f"U9{n:03}", f"Person {n}") for n in range(authors)]
    thread = long_thread(authors + 1, people)

    team.mark(thread[-1], by="U1")

    assert (len(slack.calls_to("users.info")), len(slack.calls_to("users.list"))) == (look_ups, pages)
    assert f") by Person {authors - 1} in " in github.issues()[0].body


def test_authors_are_named_where_the_list_of_people_is_refused(team, slack, github, long_thread):
    thread = long_thread(31, [slack.add_user(f"U9{n:03}", f"Person {n}") for n in range(30)])
    slack.fail("error", error="missing_argument", on="users.list", times=None)

    assert team.mark(thread[-1]).exit_code == 0
    assert ") by Person 29 in " in github.issues()[0].body


def test_a_summary_still_finds_the_cause_far_down_a_thread():
    texts = ["Login fails on Safari", *["thanks"] * 200, "The root cause is an expired signing certificate."]
    thread = [
        RenderedMessage(ts=f"{place + 1}.0", author="Ana", markdown=text, plain=text, permalink="")
        for place, text in enumerate(texts)
    ]

    assert "expired signing certificate" in summary_for(thread[0], thread)
