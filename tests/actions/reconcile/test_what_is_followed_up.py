"""Which promises reach the report, and how urgently. All messages and people here are made up."""

import json
import re

import pytest

from tests.rig.reconciliations import ticked

MONDAY = 1780304400  # 2026-06-01, 09:00 UTC.
FIX = "We plan to release a fix for the lost webhooks by Wednesday"
QUESTION = "Why does my import hang?"


@pytest.fixture
def report(onrecord, env, tmp_path):
    """The report on one thread, that Friday. Each remark is its minute, author and text."""
    env.clear()

    def plan(*remarks, settings=None, **parts):
        thread = {"channel_id": "C1", "thread_ts": f"{MONDAY}.000100"}
        messages = [
            thread | {"ts": f"{MONDAY + 60 * at}.000100", "user": u, "text": t} for at, u, t in remarks
        ]
        week = {"messages": messages, "fetched_at": "2026-06-05T12:00:00Z", **parts}
        (tmp_path / "week.json").write_text(json.dumps(week))
        result = onrecord(
            "dry-run", "week.json", "--job", "reconcile", "--format", "json", env=settings or {}
        )
        assert result.exit_code == 0, result.stderr
        return "".join(each["body"] for each in result.json["planned"])

    return plan


@pytest.fixture
def rows(report):
    return lambda *remarks, **parts: re.findall(r"^\| \*\*.*", report(*remarks, **parts), re.M)


@pytest.mark.parametrize(
    "text",
    [
        "I'll fix the coffee subscription page by Tuesday",
        "I'll refund Zanzibar Ltd by tomorrow",
        "I'll countersign Acme's order on Thursday",
        "I'll add the lunch menu endpoint",
        "I'll migrate the wedding registry",
        "I'll open a PR for the retry logic",
        "I can open an issue and a PR",
        "I can review that one too",
        "Thanks all. I'll follow up with tickets for the move",
        "I'll open a PR once the runners are back",
        "Blocked on <@U2> for the firewall rule",
        "We've killed the referral feature",
        "I'll investigate the slow invoices query",
        "<@U2> please renew the domain",
        "I'll rotate the staging keys",
        "Will chase legal about the DPA",
        "Leave the vendor contract with me",
        "I'll try to send a fix for the importer later today",
        "I can probably open a PR for the docs tomorrow",
    ],
)
def test_work_is_a_finding_whatever_it_is_about(rows, text):
    assert len(rows((0, "U1", text))) == 1


@pytest.mark.parametrize(
    "text",
    [
        "let me ask the billing team",
        "Nice additions, I'll merge them",
        "I'll tidy that up then",
        "We will adjust the limits as we go",
        "I should have more time for the importer next week",
        "Let's close the planning for tonight",
        "I'll check the dashboard now",
        "Otherwise we will hit the quota on the larger tenants",
        "I can call the parser twice and compare the trees",
        "I'll rewrite the whole monolith in Fortran by Friday :joy:",
        "I'll order the pizza for Thursday",
        "I'm writing a parser for our own markup",
        "Tally will send the events to the queue",
        "The handler drops out of scope once the channel closes",
        "<@UBOT> assign the export bug to Bo",
        "<@UBOT> remind me, I'll send the forecast tomorrow",
    ],
)
def test_talk_is_no_finding(rows, text):
    assert rows((0, "U1", text)) == []


@pytest.mark.parametrize(
    ("later", "count"),
    [
        ((900, "U1", "The fix has been released in 4.1, please upgrade"), 0),
        ((900, "U2", "We have released 4.1 with that fix"), 0),
        ((900, "U1", "Here you go: <https://example.test/notes/4.1>"), 0),
        ((900, "U1", "Sorry, the webhook retry queue is still being rewritten"), 1),
        ((900, "U2", "Any news about those webhooks?"), 1),
        ((1, "U1", "Background: <https://example.test/incident>"), 1),
    ],
)
def test_a_promise_is_settled_by_what_keeps_it_and_nothing_less(rows, later, count):
    assert len(rows((0, "U1", FIX), later)) == count


@pytest.mark.parametrize(
    ("asked", "answer", "count"),
    [
        ("<@U2> could you write up the outage?", "Sure", 1),
        ("Do we have a volunteer for the billing migration?", "I can do that", 1),
        ("We need to rethink the billing tiers", "ok", 0),
        ("<@U3> could you write up the outage?", "Sounds good", 0),
        ("Could you quickly post the billing dashboard?", "Sure", 0),
    ],
)
def test_a_bare_yes_is_a_promise_only_where_work_was_asked_of_its_author(rows, asked, answer, count):
    assert len(rows((0, "U1", asked), (1, "U2", answer))) == count


def test_the_first_thing_to_do_is_no_deadline(rows):
    assert "Tue 2 Jun" in rows((0, "U1", "I'll renew the domain first thing"))[0]
    assert "Tue 2 Jun" not in rows((0, "U1", "First thing we need is the domain, I'll renew the domain"))[0]


def test_an_answer_is_owed_until_it_is_given(rows):
    thread = [(0, "U1", QUESTION), (5, "U2", "We'll look into it and get back to you")]

    assert len(rows(*thread)) == 1
    assert rows(*thread, (90, "U2", "Your file has an unclosed quote in row 40")) == []


def test_a_plain_promise_in_somebody_elses_thread_is_a_finding(rows):
    assert len(rows((0, "U1", "Acme were billed twice"), (5, "U2", "I'll refund the second charge"))) == 1


def test_work_is_not_settled_by_talking_of_something_else(rows):
    thread = [(0, "U1", QUESTION), (5, "U2", "I'll open a PR to fix the parser")]

    assert len(rows(*thread, (90, "U2", "The streaming option needs version four"))) == 1
    assert rows(*thread, (90, "U2", "<https://github.com/acme/app/pull/7>")) == []


def test_what_may_be_only_talk_is_listed_apart_and_plain_talk_is_not(report):
    body = report(
        (0, "U1", FIX),
        (5, "U2", "I'll have a go at the retry settings"),
        (6, "U3", "I'll check the dashboard now"),
        (7, "U4", "Otherwise we will hit the quota on the larger tenants"),
    )

    findings, _, listed = body.partition("<summary>1 more that may be only talk</summary>")
    assert "**1 finding.**" in findings
    assert "retry settings" in listed
    assert "retry settings" not in findings
    assert "dashboard" not in body
    assert "quota" not in body


def test_the_list_has_only_links_where_text_may_not_be_copied(report):
    never = {"ONRECORD_CHANNELS": '{"C1": {"copy_text": "never"}}'}

    body = report((0, "U1", FIX), (5, "U2", "I'll have a go at the retry settings"), settings=never)

    assert "1 more that may be only talk" in body
    assert "retry" not in body


def test_a_passing_remark_does_not_take_the_place_of_a_promise(rows):
    [row] = rows((0, "U1", FIX), (5, "U1", "I guess we will see how it goes"))

    assert "lost webhooks by Wednesday" in row


def test_whoever_was_helped_owes_only_what_they_offer_in_return(rows):
    thread = [(0, "U1", QUESTION), (5, "U2", "<@U1> please enable the streaming parser")]

    assert rows(*thread, (6, "U1", "Thanks, I'll change my config")) == []
    assert len(rows(*thread, (6, "U1", "Thanks, I'll open a PR for the streaming docs"))) == 1


def test_a_guests_promise_counts_only_where_guests_are_colleagues(rows):
    promise, users = (
        (0, "U1", "I'll send the signed order by Thursday"),
        [{"id": "U1", "is_restricted": True}],
    )

    assert rows(promise, users=users) == []
    assert (
        len(rows(promise, users=users, settings={"ONRECORD_CHANNELS": '{"C1": {"audience": "team"}}'})) == 1
    )


def test_p1_takes_an_open_issue_or_someone_who_asked(rows):
    issues = [{"number": 12, "title": "Export hangs"}]

    [unasked] = rows((0, "U1", "I'll renew the domain tomorrow"))
    [asked] = rows((0, "U2", "Can you renew the domain?"), (1, "U1", "will do tomorrow"))
    [tracked] = rows((0, "U1", "I'll fix #12 tomorrow"), issues=issues)

    assert [re.search(r"P\d", each)[0] for each in (unasked, asked, tracked)] == ["P2", "P1", "P1"]


def test_a_mapped_person_is_shown_by_their_login_and_not_mentioned(rows):
    people = {"ONRECORD_PEOPLE": '{"U1": "@octocat"}'}

    [row] = rows((0, "U1", "I'll renew the domain"), users=[{"id": "U1", "name": "Ana"}], settings=people)

    assert "[octocat, Mon 1 Jun]" in row
    assert "File an issue for octocat" in row
    assert "@" not in row


def test_a_finding_is_not_resolved_by_its_owners_chatter(report, rows):
    promise = (0, "U1", "I can probably update the examples")
    chatter = [
        (900 + minute, "U1", "Here is the thing that I found in the old ones, it was in #7")
        for minute in range(12)
    ]
    earlier = [{"number": 90, "user": "github-actions[bot]", "body": report(promise)}]

    assert rows(promise, *chatter) == []
    assert len(rows(promise, *chatter, issues=earlier, fetched_at="2026-06-12T12:00:00Z")) == 1


KEYS, NEXT_WEEK = "I'll rotate the staging keys", "2026-06-12T12:00:00Z"
OVERDUE, PUT_OFF = "**Was due Wed 3 Jun**", "**Due Fri 5 Jun**, put off from Wed 3 Jun"
ASIDES = {
    "I'll try to get to it": OVERDUE,
    "I'll try to do it by Friday": PUT_OFF,
    "I hope to get to the staging keys on Friday": PUT_OFF,
    "I can probably release the webhooks fix next week": "**Due Fri 12 Jun**, put off from Wed 3 Jun",
    "I'll try to do it today": OVERDUE,
    "I'll check now": OVERDUE,
    "I'll do it lol": OVERDUE,
    "I'll do it on Friday lol": OVERDUE,
}


def a_week_after(body):
    return {"issues": [{"number": 90, "user": "github-actions[bot]", "body": body}], "fetched_at": NEXT_WEEK}


@pytest.mark.parametrize(("aside", "due"), ASIDES.items())
def test_an_aside_keeps_a_promise_and_can_only_put_off_its_date(rows, aside, due):
    promise = FIX if "webhooks" in aside else f"{KEYS} by Wednesday"

    [row] = rows((0, "U1", promise), (90, "U1", aside))

    assert f"“{promise}”" in row
    assert f"{due} |" in row


def test_a_date_that_was_put_off_in_another_thread_holds_in_the_next_week(report):
    said = [f"{KEYS} by Wednesday", "I'll try to rotate the staging keys by June 19"]
    messages = [
        {"channel_id": "C1", "ts": f"{MONDAY + 7200 * n}.000100", "user": "U1", "text": text}
        for n, text in enumerate(said)
    ]

    body = report(messages=messages, **a_week_after(report(messages=messages)))

    assert "**Due Fri 19 Jun**, put off from Wed 3 Jun" in body


@pytest.mark.parametrize("aside", list(ASIDES)[:3])
def test_an_aside_does_not_undo_a_tick(report, rows, aside):
    promise = (0, "U1", f"{KEYS} by Wednesday")
    first = ticked(report(promise), "staging")

    assert rows(promise, (7000, "U1", aside), **a_week_after(first)) == []


@pytest.mark.parametrize("aside", ["I'll try to do it today", "I guess we will see how the weather goes"])
def test_done_is_about_the_promise_and_not_the_aside_after_it(rows, aside):
    assert rows((0, "U1", f"{KEYS} by Wednesday"), (5, "U1", aside), (90, "U1", "done")) == []


def test_putting_off_an_answer_is_not_giving_it(rows):
    thread = [(0, "U1", QUESTION), (5, "U2", "I'll investigate the import hang by Wednesday")]

    assert len(rows(*thread, (900, "U2", "I hope to get to the import hang soon"))) == 1


@pytest.mark.parametrize("again", ["I'll do it", "I'll do it on Friday", "I'll rotate the staging keys soon"])
@pytest.mark.parametrize("promise", [KEYS, "I'll countersign the staging order"])
def test_a_promise_that_is_made_again_is_carried_over_and_not_resolved(report, promise, again):
    first = report((0, "U1", promise))

    body = report((0, "U1", promise), (7000, "U1", again), **a_week_after(first))

    assert "1 carried over, 0 resolved" in body


def test_a_finding_that_now_scores_as_talk_is_listed_and_not_resolved(report):
    body = report((0, "U1", "I'll check the dashboard now"), **a_week_after(report((0, "U1", KEYS))))

    assert "resolved" not in body
    assert "dashboard" in body.partition("may be only talk")[2]


def test_a_rerun_does_not_count_as_resolved_what_is_only_listed(report):
    remark = (0, "U1", "I'll check the dashboard now")
    week = a_week_after(report((0, "U1", KEYS))) | {"settings": {"ONRECORD_RECONCILE_DAYS": "7"}}
    second = report(remark, **week)
    week["issues"].append({"number": 91, "user": "github-actions[bot]", "body": second})

    assert "dashboard" in second
    assert report(remark, **week) == ""
    assert "dashboard" not in report(remark, **week | {"fetched_at": "2026-06-19T12:00:00Z"})


def test_a_second_run_finds_nothing_new_in_the_same_messages(report):
    promises = (0, "U1", "Blocked on legal for the terms. I can probably update the examples")
    chatter = [
        (900 + minute, "U1", "Here is the thing that I found in the old ones, it was in #7")
        for minute in range(12)
    ]
    issues = [{"number": 7, "title": "Terms of use"}]
    earlier = {"number": 90, "user": "github-actions[bot]", "body": report(promises, *chatter, issues=issues)}

    assert report(promises, *chatter, issues=[*issues, earlier]) == ""


@pytest.mark.parametrize(
    ("later", "count"), [("Refunded", 0), ("ok, I've refunded them :+1:", 0), ("Refunded?", 1), ("Asked", 1)]
)
def test_its_own_verb_in_the_past_tense_keeps_a_promise(rows, later, count):
    thread = [(0, "U1", "Acme was charged twice"), (5, "U2", "I'll refund them today")]

    assert len(rows(*thread, (20, "U2", later))) == count


def test_running_a_meeting_is_no_promise(rows):
    said = [
        "I'll start with sales and then we'll go to support.",
        "I'm going to keep this short.",
        "I'll draft the FAQ.",
        "I'll walk you through the contract on Thursday.",
        "I'll hand it back to Bo.",
        "I'll stop the recording.",
    ]
    text = "\n".join(f"Speaker {number}: {each}" for number, each in enumerate(said))

    found = rows((0, "U1", "hello"), transcripts=[{"path": "2026-06-01.txt", "text": text}])

    assert sorted(re.search("“(.*?)”", each)[1] for each in found) == said[2:4]
