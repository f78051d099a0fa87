"""All messages and people here are made up."""

import inspect
import re
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from onrecord.language.titles import RenderedMessage, excerpt_for, ranking, summary_for, title_for
from onrecord.language.titles.subject import discussion_of
from onrecord.language.titles.title import choices_for
from onrecord.markup.from_slack import Names, author_of, form_fields, subject_of, to_markdown, to_plain
from onrecord.records.slack import Message

THREADS = tomllib.loads(Path(__file__).with_name("wording_threads.toml").read_text(encoding="utf-8"))
NAMES = Names(users={"U1": "Priya Shah", "U2": "Tom"})


def said(place, **fields):
    message = Message(channel_id="C1", ts=f"{place + 1}.000100", **fields)
    return RenderedMessage(
        ts=message.ts,
        author=author_of(message, NAMES),
        markdown=to_markdown(message, NAMES, may_quote=lambda _: True),
        plain=to_plain(message, NAMES, may_quote=lambda _: True),
        permalink="https://example.slack.com/archives/C1/p1",
        is_bot=message.is_from_bot,
        file_names=tuple(file["name"] for file in message.files),
        fields=form_fields(message, NAMES),
        subject=subject_of(message, NAMES),
    )


def thread_of(*texts):
    return [said(place, text=text, author_name="Ana") for place, text in enumerate(texts)]


def title_of(*texts, **options):
    thread = thread_of(*texts)
    return title_for(thread[-1], thread, **options)


@pytest.mark.parametrize("name", THREADS)
def test_a_messy_thread_gets_the_expected_wording(name):
    expected = THREADS[name]
    thread = [said(place, **fields) for place, fields in enumerate(expected["messages"])]
    focus = thread[expected["focus"]]
    assert title_for(focus, thread) == expected["title"]
    assert summary_for(focus, thread) == expected["summary"]
    assert excerpt_for(focus, thread) == [thread[place] for place in expected["excerpt"]]


@pytest.mark.parametrize(
    "text",
    [
        "v2.3 login crash",
        "Morning report is late",
        "Hi-res images are blurry",
        "Open issues are not listed",
        "Create issue button does nothing",
        "Thank you page returns 404",
        "Team settings page is blank",
        "Hello World template fails to build",
        "OK button is cut off",
        "No emails arrive",
        "iOS app drains the battery",
        "Upgrade @types/node to 22",
        "We should not log card numbers",
        "Checkout → payment step hangs",
        "Signup form doesn't ask which plan you want",
        "We never check if the token is expired",
        "Recently viewed items are missing",
        "Any user can delete another team's invoices",
        "What's new dialog crashes on Android",
        "My Tasks page is blank",
        "We decided to keep the date but start with twenty accounts",
        "Getting started page has a broken link",
        "Reply is missing from the ticket view",
        "Apply the coupon before tax",
        "Only the owner can download invoices",
        "We added an error page for expired links",
        "Не работает вход через Google",
        "لا يعمل تسجيل الدخول",
    ],
)
def test_words_that_only_look_like_filler_stay(text):
    assert title_of(text) == text


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("<@U1> <@U2> Checkout is down", "Checkout is down"),
        ("<@U0UNKNOWN> file a bug: uploads stall at 99%", "Uploads stall at 99%"),
        ("<@U2> please file this: search ignores accents", "Search ignores accents"),
        ("Hi Tom, could you please add a dark theme? Thanks!", "Add a dark theme"),
        ("login is broken, can someone take a look? :pray:", "Login is broken"),
        ("`kubectl` hangs on the new cluster", "kubectl hangs on the new cluster"),
        (
            "R&amp;D page shows <https://e.test|old data> in <#C7|sales>",
            "R&D page shows old data in a channel",
        ),
        ("<https://e.test/status?x=1>", "Link from Ana: e.test/status"),
        (":+1:", "Slack message from Ana"),
        ("", "Slack message from Ana"),
    ],
)
def test_a_title_is_only_the_point(text, title):
    assert title_of(text) == title


@pytest.mark.parametrize(
    "reply",
    [
        "+1",
        "same here",
        "me too!",
        "this ^",
        "can we track this?",
        "<@U2> file this",
        "seeing this on Safari too",
        ":eyes:",
    ],
)
def test_a_reply_with_no_subject_takes_the_threads(reply):
    assert (
        title_of("invoices print without totals", "thanks, looking", reply) == "Invoices print without totals"
    )


@pytest.mark.parametrize(
    ("text", "title"),
    [
        (
            "Uploads work in Chrome, but Safari rejects every PNG over 2 MB",
            "Safari rejects every PNG over 2 MB",
        ),
        ("We're using the Go client behind a proxy. Token refresh hangs.", "Token refresh hangs"),
        ("Demo went well. They badly need audit logs in the admin area", "Need audit logs in the admin area"),
        ("Does anyone know how to rotate the webhook secret?", "How to rotate the webhook secret?"),
        (
            "Hi, I got this error. I'm restoring a backup to a new region",
            "Error when restoring a backup to a new region",
        ),
        ("I'm Ana from Sales. Quotes show the wrong currency", "Quotes show the wrong currency"),
        (
            "Hej allihopa, hur mår ni? Exporten kraschar varje natt sedan i måndags",
            "Exporten kraschar varje natt sedan i måndags",
        ),
        ("Merhaba arkadaşlar, fatura sayfası açılmıyor", "Fatura sayfası açılmıyor"),
        ("大家好，我是小王。后台导出报表的时候一直转圈。", "后台导出报表的时候一直转圈"),
        (
            "The weekly usage report counts every retried request twice for the larger tenants, which makes "
            "their invoices too high and has already led to three complaints",
            "Weekly usage report counts every retried request twice for the larger tenants",
        ),
        (
            "Sync is stuck\n```12:00:01 INFO no errors so far\n12:00:02 INFO retry after ERROR: 5```",
            "Sync is stuck",
        ),
        (
            "I know that Ledger keeps receipts. I wanted to check if there is a bulk export for refunds.",
            "Is there a bulk export for refunds?",
        ),
        ("There's a problem with the payout schedule page", "Problem with the payout schedule page"),
        (
            'How can I solve this error "Card was declined by the issuer." I am new to this',
            "Error: Card was declined by the issuer",
        ),
        (
            '```{"level":"info","msg":"sync started now"}\n{"level":"error","msg":"replica slot is gone"}```',
            "replica slot is gone",
        ),
        (
            "The v1 ledger endpoint returns only the totals. What should I use instead?",
            "v1 ledger endpoint returns only the totals",
        ),
        ("anyone know if exports are broken", "Are exports broken?"),
        ("anyone else seeing checkout errors", "Checkout errors"),
        (
            "When I log in with google it is fine. When I log in with SSO I get an error",
            "When I log in with SSO I get an error",
        ),
        ("namaste team, otp not coming on airtel numbers", "Otp not coming on airtel numbers"),
        (
            "[INFO] BUILD FAILURE\n[ERROR] Failed to resolve the billing plugin",
            "Failed to resolve the billing plugin",
        ),
        ("Billing service won't start\n```Restart=on-failure```", "Billing service won't start"),
        ("```INFO failed over to replica\nERROR disk full on /data```", "disk full on /data"),
        ("```\x1b[31mTypeError: cart is null\x1b[0m```", "TypeError: cart is null"),
        ("```[1;31mTypeError: cart is null[0m```", "TypeError: cart is null"),
        ("Alert on rate(errors[1m]) never fires", "Alert on rate(errors[1m]) never fires"),
    ],
)
def test_a_title_is_the_clause_that_states_the_problem_or_the_request(text, title):
    assert title_of(text) == title


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("I'm trying to connect the warehouse. How do I do that?", "How to connect the warehouse?"),
        ("I'm trying to import a 2 GB backup but it just hangs. Any ideas?", "Cannot import a 2 GB backup"),
        ("I'd like to export the audit log as CSV. Auditors ask for it.", "Export the audit log as CSV"),
        ("We need to add an issue template for crash reports", "Add an issue template for crash reports"),
        ("I wonder if it's possible to pause a report", "Is it possible to pause a report?"),
        ("Can we refund a charge on a deleted account?", "Can we refund a charge on a deleted account?"),
        ("We agreed to postpone the launch. I'll tell the press team.", "We agreed to postpone the launch"),
    ],
)
def test_a_goal_becomes_a_question_a_failure_or_a_request_by_what_else_is_said(text, title):
    assert title_of(text) == title


def choices_of(text):
    """No weights can choose a false title that is never offered."""
    thread = thread_of(text)
    return [each.lower() for each in choices_for(discussion_of(thread[0], thread), 120)]


@pytest.mark.parametrize(
    "text",
    [
        "We'd like to export failed payments to csv",
        "we need to show a clearer error when the card is expired",
        "I want to catch TimeoutError in the payment hooks",
        "When I log in with google everything is fine. I get an error with SSO",
        "I tried to export the report and it worked. Then I got an error on the billing page",
        "I'm importing our contacts. The billing page fails",
        "We are upgrading to the team plan. It ran without errors. I don't get any errors now",
        "I need to download last year's invoices but I'm on holiday until monday",
        "I'm importing the contact list\n```Imported 420 rows, 0 errors, failed: 0```",
        'customer says "love the new dashboard" and wants a dark mode',
    ],
)
def test_no_failure_is_made_up(text):
    assert not [each for each in choices_of(text) if re.match(r"cannot |\w*error(?: when|:)", each)]


@pytest.mark.parametrize(
    ("text", "false"),
    [
        ("we should probably not send the renewal email", "probably not send the renewal email"),
        ("we could delete inactive accounts, but legal says no", "delete inactive accounts"),
        ("should we drop support for old browsers?", "drop support for old browsers"),
        ("pdf export works for admins, just not for guests", "pdf export works for admins"),
        ("the mobile app doesn't crash when I open settings, only in billing", "mobile app doesn't crash"),
        (
            "when I use google I land on the dashboard. when I use SSO I get an error",
            "error when i use google i land on the dashboard",
        ),
        ("we resolved the issue with duplicate invoices", "issue with duplicate invoices"),
    ],
)
def test_no_cut_changes_what_was_said(text, false):
    assert false not in choices_of(text)


def test_an_aside_that_limits_the_claim_stays():
    text = "Refunds work (except for amex) for all customers on the new checkout flow since tuesday's release"
    assert title_of(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "the trial converts to a paid plan, even if the customer never added a card?",
        "A declined card locks the account, right?",
        "is card billing down or is it just me",
    ],
)
def test_a_question_stays_a_question(text):
    assert {each[-1] for each in choices_of(text)} == {"?"}


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        (
            "ring the customer about the failed enterprise renewal on +1 415 (mobile) 555 0134 before friday",
            "415 555",
        ),
        ("ring +1 415 (mobile) 555 0134", "555"),
        ("deploy fails with gh```p_" + "Zq7x" * 9, "Zq7x"),
        ('I get the error "could not find *my file* in the bucket"', "*"),
    ],
)
def test_a_title_shows_no_markup_and_joins_nothing_private(text, hidden):
    assert hidden not in title_of(text)


def test_every_weight_is_of_a_feature_that_the_code_still_has():
    source = inspect.getsource(ranking)
    groups = {feature.partition(":")[0].removeprefix("topics_") for feature in ranking.weights()}
    shapes = {feature.removeprefix("has:") for feature in ranking.weights() if feature.startswith("has:")}
    assert {name for name in groups | shapes if name not in source} == set()


def test_the_error_in_its_authors_reply_supplies_what_a_message_lacks():
    thread = thread_of("I'm upgrading the staging cluster", "```KeyError: 'region'```")
    assert title_for(thread[0], thread) == "KeyError: 'region' when upgrading the staging cluster"


def test_a_short_decision_keeps_its_own_words_and_takes_the_threads_subject():
    assert title_of("Name for the new tier", "we go with Plus") == "Name for the new tier: we go with Plus"


def test_a_reply_with_its_own_subject_keeps_it():
    assert title_of("invoices print without totals", "the refund form crashes") == "Refund form crashes"


def test_an_alert_that_starts_with_a_comma_survives_the_smallest_limit():
    alert = said(0, text=", hi", bot_id="B1")
    assert summary_for(alert, [alert], limit=1) == "…"


def test_an_automatic_file_name_is_not_a_title():
    screenshot = said(0, author_name="Ana", files=[{"name": "Screenshot 2026-03-02 at 10.14.55.png"}])
    assert title_for(screenshot, [screenshot]) == "Screenshot from Ana"


@pytest.mark.parametrize("limit", range(12, 20))
def test_no_cut_falls_inside_an_emoji(limit):
    family = "👨‍👩‍👧"
    title = title_of(f"表示が崩れる{family * 10}画面", limit=limit)
    assert title.replace(family, "") == "表示が崩れる…"


@pytest.mark.parametrize("limit", [30, 40, 50, 200])
def test_no_cut_leaves_part_of_a_secret(limit):
    [message] = thread_of("deploy fails with ghp_" + "Zq7x" * 9 + " as the token")
    assert "Zq7x" not in title_for(message, [message], limit) + summary_for(message, [message], limit)


def test_a_short_excerpt_holds_the_focus_its_source_and_the_root_first():
    thread = thread_of("Release thread", "```FATAL: disk full```", "search returns stale prices", "this ^")
    assert excerpt_for(thread[3], thread, most=3) == [thread[0], thread[2], thread[3]]
    assert excerpt_for(thread[3], thread, most=1) == [thread[3]]


WORDS = [
    "hi",
    "thanks",
    "+1",
    "<@U1>",
    "login",
    "fails",
    "```",
    "KeyError:",
    "https://e.test",
    "語",
    "🔥",
    "1.",
    *"\n,.?:-*",
]
texts = st.lists(st.sampled_from(WORDS), max_size=10).map(" ".join)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(st.tuples(texts, st.sampled_from([None, "B1"])), min_size=1, max_size=3), st.integers(1, 80))
def test_wording_is_never_empty_and_keeps_to_its_limit(messages, limit):
    thread = [said(place, text=text, bot_id=bot_id) for place, (text, bot_id) in enumerate(messages)]
    for line in (title_for(thread[-1], thread, limit), summary_for(thread[-1], thread, limit)):
        assert 0 < len(line.strip()) <= limit
        assert "\n" not in line
    assert {thread[0], thread[-1]} <= set(excerpt_for(thread[-1], thread))


@pytest.mark.parametrize("greeting", ["Guten Morgen zusammen,", "Hallo Team,", "Moin!"])
def test_a_greeting_is_skipped_by_its_shape(greeting):
    title = title_of(f"{greeting} der Export der Rechnungen funktioniert seit gestern nicht mehr")

    assert title == "Der Export der Rechnungen funktioniert seit gestern nicht mehr"
