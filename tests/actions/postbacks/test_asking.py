"""`/ask`, `/slack`, and the answers that come back."""

import pytest

from onrecord.keys.markers import metadata_for
from tests.rig.breaking import BREAKS, broken_runs

WAITING = ["needs-more-info", "slack-needs-info-postback-sent"]


@pytest.fixture
def filed(team, slack):
    root, issue = team.file()
    slack.posts.clear()
    return root, issue


@pytest.fixture
def catch_up(onrecord):
    event = onrecord.event("workflow_dispatch", {"inputs": {"key": "slack-postback", "issue": "1"}})
    return lambda **env: onrecord("run", env=event | env)


@pytest.fixture
def write(team, github):
    return lambda body, **env: team.on(github.comment(1, body, by="maintainer"), **env)


def ours(issue):
    return [each.body for each in issue.comments if each.body.startswith("<!-- onrecord")]


def test_ask_sends_its_question_as_text_and_adds_the_label(team, github, filed, write, catch_up):
    _, issue = filed
    github.label(1, "triaged")
    github.label(1, "needs-more-info")

    write("/ask Which **version** of Safari? <!channel>")
    catch_up()

    [text] = team.heard()
    assert "needs more information. maintainer asks:" in text
    assert "Which *version* of Safari? &lt;!channel&gt;" in text
    assert "A reply here is copied to the issue." in text
    assert set(WAITING) <= set(issue.labels)
    assert ours(issue) == []


@pytest.mark.parametrize("how", BREAKS)
def test_an_ask_that_breaks_at_any_call_is_sent_once_and_labelled(how, tmp_path):
    def prepare(team, slack, github):
        team.file()
        slack.posts.clear()
        event = github.comment(1, "/ask Which version?", by="maintainer")
        return lambda: team.on(event)

    for slack, github in broken_runs(how, tmp_path, prepare):
        [post] = slack.posts
        assert "Which version?" in post.text
        assert set(WAITING) <= set(github.issue(1).labels)


def test_the_label_alone_relays_no_comment_and_the_issue_is_told_once_how_to_ask(team, github, clock, filed):
    _, issue = filed
    for _ in range(2):
        clock.advance(60)
        github.comment(1, "Is this customer even paying?", by="maintainer")
        event = github.label(1, "needs-more-info", by="maintainer")
        team.on(event)
        team.on(event)
        github.unlabel(1, "needs-more-info")

    first_text, second_text = team.heard()
    assert "paying" not in first_text
    assert "paying" not in second_text
    [hint] = ours(issue)
    assert "start a comment with `/ask`" in hint


def test_a_question_after_the_label_still_arrives(team, github, filed, write):
    team.on(github.label(1, "needs-more-info", by="maintainer"))

    write("/ask Please send the console log.")

    first_text, second_text = team.heard()
    assert "console log" not in first_text
    assert "console log" in second_text


def test_a_label_that_was_taken_off_stays_off_until_the_next_question(team, github, clock, filed, write):
    _, issue = filed
    write("/ask Which version?")
    clock.advance(60)
    team.on(github.unlabel(1, "needs-more-info"))
    assert "needs-more-info" not in issue.labels
    clock.advance(60)

    write("/ask\r\n\r\nIn a private window too?")

    first_text, second_text = team.heard()
    assert "private window" not in first_text
    assert "private window" in second_text
    assert "needs-more-info" in issue.labels


def test_an_ask_with_no_question_sends_nothing_and_says_how(team, filed, write):
    write("/ask")

    assert team.heard() == []
    [body] = ours(filed[1])
    assert "`/ask Which" in body


def test_a_strangers_ask_does_nothing(team, github, filed):
    team.on(github.comment(1, "/ask What is your password?", by="stranger"))

    assert team.heard() == []
    assert "needs-more-info" not in filed[1].labels


def test_slack_works_without_sync_and_asks_for_no_answer(team, filed, write, catch_up):
    root, issue = filed
    write("/slack A fix is on its way")
    team.say("Thanks", root)
    catch_up()

    [text] = team.heard()
    assert "A fix is on its way" in text
    assert ours(issue) == []


@pytest.mark.parametrize("command", ["/ask", "/slack"])
@pytest.mark.parametrize(
    ("setting", "reason"),
    [
        ({"ONRECORD_NO_FREE_TEXT_CHANNEL_IDS": "C1"}, "fixed wording only"),
        ({"SLACK_ALLOWED_CHANNEL_IDS": "C1,C2", "SLACK_WRITE_CHANNEL_IDS": "C2"}, "SLACK_WRITE_CHANNEL_IDS"),
    ],
)
def test_a_refusal_is_told_once_on_the_issue_and_not_in_the_channel(
    team, filed, write, catch_up, command, setting, reason
):
    _, issue = filed

    write(f"{command} Which version?", **setting)
    assert catch_up(**setting).exit_code == 0

    assert team.heard() == []
    [notice] = ours(issue)
    assert reason in notice
    assert "needs-more-info" not in issue.labels


def test_the_label_still_works_after_a_refused_ask(team, github, env, filed, write):
    env["ONRECORD_NO_FREE_TEXT_CHANNEL_IDS"] = "C1"
    write("/ask Which version?")

    team.on(github.label(1, "needs-more-info", by="maintainer"))

    [text] = team.heard()
    assert "needs more information before it can go on" in text
    assert len(ours(filed[1])) == 1


@pytest.mark.parametrize("sync", ["true", "false"])
@pytest.mark.parametrize("who", [{}, {"guest": True}, {"outsider": True}])
def test_anyones_answer_reaches_the_issue_once(team, slack, env, filed, write, catch_up, who, sync):
    (root, issue), env["ONRECORD_SYNC_THREADS"] = filed, sync
    slack.add_user("U9", "Kim", **who)
    write("/ask Which version?")
    team.say("Safari 18.1", root, by="U9")
    team.say("Build passed", root, by=None, bot_id="B9")

    catch_up()
    catch_up()

    [answer] = ours(issue)
    assert "**Kim**" in answer
    assert "> Safari 18.1" in answer


def test_an_answer_that_may_not_be_copied_is_a_link(team, slack, github, env, write, catch_up):
    slack.add_channel("C2", "acme", ext_shared=True)
    slack.add_user("U9", "Kim", outsider=True)
    github.repo.private, env["SLACK_ALLOWED_CHANNEL_IDS"] = False, "C2"
    team.mark(root := team.say(channel="C2"), channel="C2")
    issue = github.issue(1)
    write("/ask Which account?")
    team.say("Globex", root, by="U9", channel="C2")

    catch_up()

    assert "A question from the team:" in team.heard()[-1]
    [answer] = ours(issue)
    assert "/archives/C2/" in answer
    assert "Globex" not in answer
    assert "Kim" not in answer


def test_replies_count_from_the_question_until_the_label_is_taken_off(
    team, github, clock, filed, write, catch_up
):
    root, issue = filed
    team.say("before", root)
    write("/ask Which version?")
    for text in ("first", "second"):
        clock.advance(7200)
        team.say(text, root)
    clock.advance(60)
    github.unlabel(1, "needs-more-info")
    clock.advance(60)
    team.say("after", root)

    catch_up()

    copied = "".join(ours(issue))
    assert [word for word in ("before", "first", "second", "after") if f"> {word}" in copied] == [
        "first",
        "second",
    ]


def test_a_late_answer_reaches_an_issue_that_was_closed_meanwhile(
    team, github, clock, filed, write, catch_up
):
    root, issue = filed
    write("/ask Which version?")
    clock.advance(86_400)
    team.on(github.close(1, "not_planned"))
    clock.advance(86_400)
    team.say("Sorry, I was away. 18.1", root)

    catch_up()

    [body] = ours(issue)
    assert "18.1" in body


def test_a_question_that_the_last_release_sent_is_not_sent_again_and_copies_nothing(
    team, slack, github, filed, catch_up
):
    root, issue = filed
    github.label(1, "needs-more-info", by="maintainer")
    key = f"slack-postback:1:needs-more-info:{issue.events[-1].id}:question:slack_post_message:1"
    team.say(
        "Which version?", root, by=slack.bot_user_id, bot_id=slack.bot_id, metadata=metadata_for(key, None)
    )
    team.say("Between us: ask Globex", root)

    catch_up()

    assert team.heard() == []
    assert ours(issue) == []


def test_the_answer_to_a_reviewed_question_comes_back(team, github, env, filed, write, catch_up):
    root, issue = filed
    github.repo.private, env["ONRECORD_SAFE_MODE"] = False, "on"
    write("/ask Which version?")
    assert "needs-more-info" not in issue.labels
    team.on(github.comment(2, "/send", by="maintainer"))
    assert set(WAITING) <= set(issue.labels)
    team.say("18.1", root)

    catch_up(ONRECORD_SAFE_MODE="off", ONRECORD_COPY_TEXT="always")

    [text] = team.heard()
    assert "Which version?" in text
    [body] = ours(issue)
    assert "18.1" in body


@pytest.mark.parametrize("command", ["/ask", "/slack"])
@pytest.mark.parametrize(
    "hidden",
    [
        "<!-- They never pay -->",
        "On Tue, Jun 2, 2026 at 9:48 AM Bo ***@***.***> wrote:\n\n> They never pay",
        "On Tue, Jun 2, 2026 at 9:48 AM Bo <\nnotifications@github.com> wrote:\n\n> They never pay",
        "> On 2 Jun 2026, at 17:51, Bo wrote:\n>\n> They never pay",
        "Am Di., 2. Juni 2026 um 09:48 Uhr schrieb Bo <\n***@***.***>:\n\n> They never pay",
        "________________________________\nFrom: Bo ***@***.***>\nSent: Tuesday\n\nThey never pay",
        "-----Original Message-----\nFrom: Bo\n\nThey never pay",
        "Le mar. 2 juin 2026 à 09:48, Bo Lind\nof Acme ***@***.***> a écrit :\n\n> They never pay",
        "> They never pay\n>\n> —\n> Reply to this email directly, or <https://github.com/notifications/u>",
        "—\nYou are receiving this because you were mentioned.",
        "Sent from my iPhone",
        "[//]: # (They never pay)",
        "-- \nBo, who never pays",
    ],
)
def test_what_github_hides_of_a_comment_is_not_sent(team, filed, write, command, hidden):
    write(f"{command} Which version?\n\n{hidden}".replace("\n", "\r\n"))

    [text] = team.heard()
    assert [line for line in text.splitlines() if line.startswith(">")] == ["> Which version?"]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ('<img width="6" alt="Login" src="https://github.com/a/1" />', "Login (https://github.com/a/1)"),
        ("<video src='https://github.com/a/2'></video>", "Video (https://github.com/a/2)"),
        (
            '<a href="https://github.com/a/3"><img src="https://e.test/x"></a>',
            "Image (https://github.com/a/3)",
        ),
        ("<details><summary>Log</summary>\n<pre><code>a\nb</code></pre></details>", "Log\n>\n```\na\nb\n```"),
        ("one<br>two <B>now</B>, <kbd>F5</kbd>", "one\n> two *now*, `F5`"),
        ("<ul><li>one</li><li>two</li></ul>", "• one\n> • two"),
        ("Is ``<br>`` a List<String>?", "`&lt;br&gt;` a List&lt;String&gt;?"),
        ("a <b> tag", "a &lt;b&gt; tag"),
        ("~~~\n<b>a</b>\n~~~", "&lt;b&gt;a&lt;/b&gt;"),
    ],
)
def test_html_arrives_as_github_shows_it(team, filed, write, written, shown):
    write(f"/ask Is this it?\n\n{written}")

    [text] = team.heard()
    assert shown in text
    assert text.count("&lt;") == shown.count("&lt;")


def test_an_answer_typed_into_the_quoted_mail_is_sent(team, filed, write):
    write(
        "/ask See below\n\nOn Tue, Jun 2, 2026 at 9:48 AM Bo ***@***.***> wrote:\n\n> They never pay\n\n"
        "Which version?\n\n> Reply to this email directly, or <https://github.com/notifications/unsubscribe>"
    )

    [text] = team.heard()
    assert [line for line in text.splitlines() if line.startswith("> ")] == [
        "> See below",
        "> Which version?",
    ]


def test_a_quote_and_code_that_the_maintainer_typed_are_sent(team, filed, write):
    write("/ask On Monday you wrote:\n\n> It fails\n\nIs `<!-- ad -->` in the page?")

    [text] = team.heard()
    assert "It fails" in text
    assert "!-- ad --" in text
    assert "in the page?" in text


def test_an_answer_takes_the_label_off_and_lets_the_triage_result_through(
    team, github, filed, write, catch_up
):
    root, issue = filed
    write("/ask Which browser?")
    team.on(github.label(1, "triaged", by="maintainer"))
    assert len(team.heard()) == 1

    team.say("Safari 17", root)
    for _ in range(2):
        catch_up()
        assert "needs-more-info" not in issue.labels
        [_, triaged] = team.heard()
        assert "triaged" in triaged
        assert "needs-more-info" not in triaged


def test_what_follows_a_first_answer_is_still_copied(team, clock, filed, write, catch_up):
    root, issue = filed
    write("/ask Which browser?")
    for text in ("I will find out", "Safari 17"):
        team.say(text, root)
        catch_up()
        clock.advance(2 * 86_400)

    assert len(ours(issue)) == 2


@pytest.mark.parametrize("by", ["the label", "another question"])
def test_an_old_answer_does_not_end_a_new_wait(team, github, clock, filed, write, catch_up, by):
    root, issue = filed
    write("/ask Which browser?")
    team.say("Safari", root)
    catch_up()
    clock.advance(60)

    team.on(github.label(1, "needs-more-info", by="maintainer")) if by == "the label" else write(
        "/ask Version?"
    )
    catch_up()
    assert "needs-more-info" in issue.labels

    team.say("17", root)
    catch_up()
    assert "needs-more-info" not in issue.labels


def test_the_team_cannot_answer_for_a_customer(team, slack, github, write, catch_up):
    slack.add_user("U5", "Olu", outsider=True)
    slack.channel("C1").info["is_ext_shared"] = True
    team.mark(root := team.say(by="U5"))
    write("/ask Which browser?")

    team.say("Olu, could you tell us?", root)
    catch_up()
    assert "needs-more-info" in github.issue(1).labels

    team.say("Safari", root, by="U5")
    catch_up()
    assert "needs-more-info" not in github.issue(1).labels
