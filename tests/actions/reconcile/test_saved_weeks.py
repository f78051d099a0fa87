"""`dry-run --job reconcile`, on the two shipped weeks and on small files."""

import json
import re

import pytest

from tests.rig import ROOT

WEEKS = [ROOT / "fixtures" / f"promises-week-{number}.json" for number in (1, 2)]
MONDAY = 1780304400  # 2026-06-01, 09:00 UTC.


@pytest.fixture
def report(onrecord, env):
    env.clear()

    def plan(*paths, **settings):
        result = onrecord("dry-run", *paths, "--job", "reconcile", "--format", "json", env=settings)
        assert result.exit_code == 0, result.stdout + result.stderr
        return "".join(each["body"] for each in result.json["planned"])

    return plan


@pytest.fixture
def talk(tmp_path):
    """One thread, a message a minute, each `(author, text)`."""

    def write(*remarks, issues=(), is_threaded=True, **parts):
        messages = [
            {"channel_id": "C1", "ts": f"{MONDAY + 60 * index}.000100", "user": user, "text": text}
            | ({"thread_ts": f"{MONDAY}.000100"} if is_threaded else {})
            for index, (user, text) in enumerate(remarks)
        ]
        (tmp_path / "talk.json").write_text(json.dumps({"messages": messages, "issues": issues, **parts}))
        return "talk.json"

    return write


def rows(body):
    return re.findall(r"^\| \*\*\d+\. (.*?)\*\*(.*)", body, re.M)


def finding_with(words, body):
    return [finding for finding, rest in rows(body) if words in rest]


def test_the_first_week_gives_all_six_findings_the_most_urgent_first(report):
    body = report(WEEKS[0])

    expected = {
        "signing key": "Promised but untracked",
        "rollback checklist": "Promised but untracked",
        "[#61]": "Tracked but stale",
        "[#72]": "Tracked but stale",
        "[#62]": "Artifact drift",
        "[#69]": "Artifact drift",
        "[#63]": "Done but still open",
        "[#68]": "Done but still open",
        "[#64]": "Missing owner or date",
        "[#65]": "Needs human clarification",
    }
    assert {words: finding_with(words, body) for words in expected} == {w: [f] for w, f in expected.items()}
    assert (priorities := re.findall(r"<br>(P\d)", body)) == sorted(priorities)
    assert all("](https://" in rest for _, rest in rows(body))
    assert "@" not in body
    assert "//github.com/larkspur/ledger/issues" not in body


def test_the_near_misses_and_a_private_channel_give_none(report):
    body = report(WEEKS[0])

    on_time, recorded, closed, kept = "#67", "#70", "#71", "auditors"
    no_commitments = ("webhook", "sandbox", "importer", "lunch", "nightly", "trip", "pricing")
    assert [
        each for each in (on_time, recorded, closed, kept, *no_commitments, "salary") if each in body
    ] == []
    assert "C0LEADS" not in body
    assert len(rows(body)) == 11


def test_in_the_second_week_a_dismissal_holds_and_the_rest_is_carried_or_resolved(report, tmp_path):
    (tmp_path / "unticked.json").write_text(WEEKS[1].read_text().replace("- [x]", "- [ ]"))

    body = report(WEEKS[1])

    assert "dashboard colours" not in body
    assert "dashboard colours" in report("unticked.json")
    assert finding_with("carried over", body).count("Tracked but stale") == 2
    assert finding_with("[#67]", body) == ["Tracked but stale"]
    assert [
        each for each in ("signing key", "[#63]", "[#64]", "[#65]", "[#68]", "[#69]") if each in body
    ] == []


@pytest.mark.parametrize(("zone", "day"), [("Pacific/Honolulu", "Mon 1 Jun"), ("Asia/Tokyo", "Tue 2 Jun")])
def test_tomorrow_is_the_authors(report, talk, zone, day):
    file = talk(("U1", "I'll send the forecast tomorrow"), users=[{"id": "U1", "tz": zone}])

    assert f"**Due {day}**" in report(file)


OWNED = {"number": 12, "title": "Invoice export hangs", "assignees": ["bo"]}


@pytest.mark.parametrize(
    ("remarks", "issue", "expected"),
    [
        (["#12 is back", "the runbook is done"], {}, []),
        (["Invoice export hangs for Acme", "filed #12"], {}, []),
        (["fixed #12", "not for me. I'll look at #12 again"], {}, []),
        (["I'll fix the invoice export"], {}, []),
        (["I'll fix the invoice export"], {"assignees": []}, ["Assign"]),
        (["I'll fix #12 by Friday"], {}, ["Set the date to Fri 5 Jun"]),
        (["I'll fix #12 by Friday"], {"body": "### Due date\n\n2026-06-05"}, []),
        (["I'll fix #12 by 6/7"], {}, ["which date"]),
        (["I'll fix #13"], {}, ["which issue"]),
        (["I'll fix #12"], {"state": "closed", "closed_at": "2026-05-01T00:00:00Z"}, ["Reopen"]),
        (["I'll fix PAY-431 by Friday"], {}, []),
        (["#12 is blocked on the vendor"], {}, ["what it waits for"]),
        (["#12 is blocked on the vendor"], {"labels": ["blocked"]}, []),
        (["blocked on the vendor", "unblocked now"], {}, []),
        (["someone needs to renew the domain"], {}, ["Find an owner"]),
        (["<@U2> please renew the domain", "on it"], {}, ["File an issue"]),
        (["on it"], {}, []),
        (["I'll do it by Friday"], {}, ["what this is about"]),
    ],
)
def test_a_thread_beside_its_issue(report, talk, remarks, issue, expected):
    found = rows(report(talk(*zip(("U1", "U2"), remarks, strict=False), issues=[OWNED | issue])))

    assert len(found) == len(expected)
    assert all(words in rest.split(" | ")[-1] for words, (_, rest) in zip(expected, found, strict=True))


def test_a_later_date_replaces_the_first_and_an_answer_may_be_outside_the_thread(report, talk):
    asked = ("U1", "can you renew the domain?")

    [(_, moved)] = rows(report(talk(asked, ("U2", "will do today"), ("U2", "sorry, I'll do it on Friday"))))
    [(_, apart)] = rows(report(talk(asked, ("U2", "will do"), is_threaded=False)))

    assert "renew the domain" in moved
    assert "Due Fri 5 Jun" in moved
    assert "renew the domain" in apart


def test_text_cannot_ping_break_the_table_tick_a_box_or_show_a_secret(report, talk):
    text = "I'll rotate xoxb-1234567890-1234567890-abcdefghijklmnopqrstuvwx | @octocat </details>\n- [x] ok"

    body = report(talk(("U1", text)))

    [(_, row)] = rows(body)
    assert len(re.findall(r"(?<!\\)\|", row)) == 4
    assert "`@octocat`" in body or "@octocat" not in body
    assert "xoxb" not in body
    assert "\n- [x]" not in body
    assert "</details>" not in body


def test_the_folded_list_takes_no_room_from_the_findings(report, talk):
    more = "word " * 70
    issues = [
        {"number": number, "title": more, "assignees": ["someone", "another"]} for number in range(1, 253)
    ]
    remarks = [(f"U{n}", f"I'll fix #{n} #{n + 1} #{n + 2} by Friday {more}") for n in range(1, 251)]
    remarks += [(f"U{n}", f"I'll have a go at the retry settings, {more[:130]}") for n in range(300, 330)]

    body = report(talk(*remarks, issues=issues, is_threaded=False, fetched_at="2026-06-08T09:00:00Z"))

    assert "more that may be only talk" in body
    assert len(rows(body)) == 40
    assert "Shortened" not in body


def test_what_does_not_fit_is_counted_and_the_next_window_reaches_it(report, talk):
    remarks = [(f"U{index}", f"I'll rewrite module{index} {'<' * 300}") for index in range(400)]

    body = report(talk(*remarks, is_threaded=False, fetched_at="2026-06-04T09:00:00Z"))

    assert len(body) < 65_536
    assert f"The other {400 - len(rows(body))} move up" in body
    assert 'ledger={"resume":"2026-06-01T00:00:00Z"' in body.splitlines()[-1]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "GMT20260601-0900.vtt",
            "WEBVTT\n\n1\n00:00:01.000 --> 00:00:02.000\nBo Li: I'll renew the domain tomorrow",
        ),
        (
            "transcripts/sync.txt",
            "Sync, June 1, 2026\r\n\r\n[00:01:05] Bo Li: I'll renew the\r\ndomain tomorrow",
        ),
        ("2026-06-01.txt", "Ana  0:03\nCan you renew the domain?\n\nBo Li  0:09\nSure, by Tuesday."),
    ],
)
def test_a_transcript_is_read_as_meeting_tools_save_it(report, tmp_path, name, text):
    (tmp_path / "transcripts").mkdir()
    (tmp_path / name).write_text(text, encoding="utf-16")

    [(_, row)] = rows(report(name))

    assert all(
        words in row for words in ("[Bo Li, Mon 1 Jun", "renew the domain", "ue Tue 2 Jun", f"{name}#L")
    )


def test_a_transcript_that_cannot_be_read_is_named_in_the_report(report, talk):
    transcripts = [{"path": "sync.txt", "text": "Bo: on it"}, {"path": "2026-06-01.vtt", "text": "hello"}]

    body = report(talk(("U1", "I'll renew the domain"), transcripts=transcripts))

    assert "sync.txt has no date" in body
    assert "2026-06-01.vtt is not WebVTT" in body
