"""A tick hides what it stood beside, all of that, and nothing else."""

import json
import re

import pytest

from tests.rig.reconciliations import ticked

MONDAY, DAY = 1780304400, 86_400  # 2026-06-01, 09:00 UTC.
ISSUE = {"number": 12, "title": "Invoice export hangs", "assignees": ["bo"]}


@pytest.fixture
def report(onrecord, env, tmp_path):
    """The body, some days after that Monday. `remarks` has each message's day, author and text."""
    env.clear()

    def plan(days, remarks, *earlier, **settings):
        messages = [
            {"channel_id": "C1", "ts": f"{MONDAY + d * DAY}.000100", "user": u, "text": t}
            for d, u, t in remarks
        ]
        reports = [
            {"number": 90 + n, "user": "github-actions[bot]", "body": b} for n, b in enumerate(earlier)
        ]
        week = {"messages": messages, "issues": [ISSUE, *reports], "fetched_at": MONDAY + days * DAY}
        (tmp_path / "week.json").write_text(json.dumps(week))
        result = onrecord("dry-run", "week.json", "--job", "reconcile", "--format", "json", env=settings)
        assert result.exit_code == 0, result.stderr
        return "".join(each["body"] for each in result.json["planned"])

    return plan


def listed(body):
    return sorted(re.findall(r"^\| \*\*.*?“(.*?)”", body, re.M))


DOMAIN, FAQ, KEYS = "I'll renew the domain.", "I'll draft the FAQ.", "I'll rotate the keys."


@pytest.mark.parametrize(
    ("edited", "left"),
    [
        (f"{KEYS} {DOMAIN} {FAQ}", [FAQ, KEYS]),
        (f"{FAQ} {DOMAIN}", [FAQ]),
        (FAQ, [FAQ]),
    ],
)
def test_a_tick_stays_with_its_sentence_when_the_message_is_edited(report, edited, left):
    first = ticked(report(1, [(0, "U1", f"{DOMAIN} {FAQ}")]), "domain")

    assert listed(report(7, [(0, "U1", edited)], first)) == left


@pytest.mark.parametrize("text", [f"{KEYS} {DOMAIN}", KEYS + " Maybe I'll renew the domain."])
def test_a_tick_from_the_last_release_keeps_to_the_sentence_that_it_quoted(report, text):
    """Its rules found only the second sentence, so that one had the message's plain id."""
    first = report(1, [(0, "U1", DOMAIN)])
    old = re.sub(r"- \[ \] (.*) <!--", rf"- [x] \1 “{text.removeprefix(KEYS).strip()}” <!--", first)

    assert listed(report(7, [(0, "U1", text)], old)) == [KEYS]


def test_a_tick_from_the_last_release_holds_for_a_promise_that_is_now_only_listed(report):
    softened = "I'll have a go at the retry settings."
    old = re.sub(r"- \[ \] (.*) <!--", rf"- [x] \1 “{softened}” <!--", report(1, [(0, "U1", DOMAIN)]))

    body = report(7, [(0, "U1", f"{KEYS} {softened}")], old)

    assert listed(body) == [KEYS]
    assert "may be only talk" not in body


def test_a_tick_covers_all_that_its_row_stood_for_but_no_later_promise(report):
    remarks = [
        (0, "U1", "I'll fix #12 today"),
        (1, "U2", "I'll test #12 today"),
        (7, "U3", "I'll ship #12 today"),
    ]
    first = report(3, remarks[:2])
    assert len(listed(first)) == 1

    assert listed(report(7, remarks[1:2], ticked(first, "fix"))) == []
    assert listed(report(9, remarks, ticked(first, "fix"), ONRECORD_RECONCILE_DAYS="14")) == [
        "I'll ship `#12` today"
    ]
    assert "1 resolved" in report(7, [(6, "U1", "hello")], first)


def test_mondays_run_begins_a_week_even_where_it_is_still_sunday(report):
    remarks, zone = [(0, "U1", DOMAIN)], {"ONRECORD_REPORT_TIMEZONE": "Pacific/Pago_Pago"}

    assert "key=slack-reconcile:2026-06-08:create_issue" in report(
        7, remarks, report(1, remarks, **zone), **zone
    )
