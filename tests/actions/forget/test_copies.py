"""Each kind of text that onrecord writes from a message."""

import json
import time

import pytest

from tests.rig import project
from tests.rig.model import reply, use

SECRET = "Export for Zanzibar Ltd times out every night"
PROMISE = "I'll send Zanzibar Ltd the refund by Friday"
HIGHLIGHTS = json.dumps({"reconciler-highlights": {"channels": "C1", "days": "daily"}})
FILE_IT = use("create_issue", title="Zanzibar Ltd export bug", body="Zanzibar Ltd is about to sue")


def test_an_issue_and_its_synced_reply_keep_their_links_and_markers(team, github, sync, forget, holding):
    root, issue = team.file(SECRET)
    team.say("Globex is affected", root)
    sync()

    forget()

    assert issue.title.startswith("[Slack Intake] Message of 20")
    for text in (issue.body, issue.comments[0].body):
        assert text.startswith("<!-- onrecord:v1 ")
        assert "/archives/C1/" in text
    assert [holding(word) for word in ("Zanzibar", "Globex", "Ana")] == [set(), set(), set()]
    assert issue.state == "open"
    assert "from-slack" in issue.labels


@pytest.mark.parametrize("meaning", ["decision", "risk"])
def test_the_issue_of_another_reaction(team, forget, holding, meaning):
    team.file(SECRET, meaning=meaning)
    assert "#1" in holding()

    forget()

    assert holding() == set()


def test_an_issue_filed_by_a_mention(team, github, model, forget, holding):
    model.script(FILE_IT, reply("Filed."))
    team.ask("file this", team.say(SECRET))
    assert "#1" in holding()

    forget()

    assert holding() == set()
    assert "/archives/C1/" in github.issue(1).body


def test_what_the_agent_wrote_elsewhere_from_the_same_thread(team, github, model, forget, holding):
    github.add_issue("Exports are slow", "By a person")
    model.script(FILE_IT, use("add_comment", number=1, body="Zanzibar Ltd has this too"), reply())
    team.ask("file this, and note it on #1", team.say(SECRET))
    assert {"#2", "comments on #1"} <= holding()

    forget(2)

    assert (holding(), github.issue(1).body) == (set(), "By a person")


def test_an_agents_issue_from_the_thread_of_a_reaction(team, model, forget, holding):
    root, _ = team.file(SECRET)
    model.script(FILE_IT, reply("Filed."))
    team.ask("file the legal side too", root)
    assert "#2" in holding()

    forget(1)

    assert holding() == set()


@pytest.mark.parametrize("number", [1, 2], ids=["on-the-task", "on-its-pull-request"])
def test_a_task_and_its_pull_request(team, github, env, model, forget, holding, number):
    project.set_up(github, env)
    model.script(
        use("start_task", title="Fix login for Zanzibar", plan="Zanzibar Ltd is about to sue"),
        project.EDIT,
        use("create_pull_request", title="Let Zanzibar in", body="Zanzibar Ltd was locked out."),
        reply("Fixed."),
    )
    team.ask("fix login, Zanzibar Ltd is about to sue")
    assert {"#1", "#2"} <= holding()

    answer = forget(number)

    assert holding() == set()
    assert "Closes #1" in github.issue(2).body
    assert "The commits of [#2]" in answer


def test_a_task_goes_on_in_the_same_pull_request_afterwards(team, github, env, model, forget, holding):
    project.set_up(github, env)
    model.script(use("start_task", title="Fix login for Zanzibar", plan="Do it"), project.EDIT, reply())
    root = team.mention("fix login for Zanzibar")
    team.turn(root)
    forget()

    model.script(use("write_file", path="docs/login.md", content="Three tries.\n"), reply())
    result = team.ask("add a line to the docs", root)

    assert (result.exit_code, len(github.pulls()), holding()) == (0, 1, set())
    assert "docs/login.md" in github.files(project.BRANCH)
    assert "Zanzibar" not in model.runs[-1].text


@pytest.mark.graphql
@pytest.mark.parametrize("number", [1, 2], ids=["on-the-draft", "on-the-issue"])
def test_a_sent_draft_and_its_issue(team, github, env, job, onrecord, forget, holding, number):
    env["ONRECORD_REVIEW_REACTIONS"] = "intake"
    team.file(SECRET)
    job("drafts", **onrecord.event("issue_comment", github.comment(1, "/send", by="maintainer")))
    assert {"#1", "#2"} <= holding()

    forget(number)

    assert holding() == set()


@pytest.mark.graphql
def test_a_waiting_draft_is_closed_and_cannot_be_sent(team, github, env, onrecord, forget, holding):
    env["ONRECORD_REVIEW_REACTIONS"] = "intake"
    root, draft = team.file(SECRET)

    answer = forget()
    send = onrecord.event("issue_comment", github.comment(1, "/send", by="maintainer"))
    onrecord("run", "--job", "drafts", env=send)
    team.run(root)

    assert draft.state == "closed"
    assert holding() == set()
    assert "the draft, which is now closed" in answer
    assert [each for each in github.issues() if "from-slack" in each.labels] == []


def test_a_title_in_a_table_of_the_agents_answer(team, slack, model, forget, holding):
    root, issue = team.file(SECRET)
    model.script(reply(f"Here:\n\n| Issue | Title |\n|-|-|\n| [#1]({issue.html_url}) | {issue.title} |"))
    team.ask("what is filed?", root)
    answer = slack.posts[-1]
    assert "Zanzibar" in str(answer.blocks)

    forget(1)

    assert holding() == set()
    assert (answer.blocks, answer.text[:5]) == (None, "Here:")


def test_a_draft_of_the_agents_answer(team, env, model, forget, holding):
    root, _ = team.file(SECRET)
    model.script(reply("Zanzibar Ltd has too many rows."))
    team.ask("why?", root, ONRECORD_SAFE_MODE="on")
    assert "#2" in holding()

    forget(1)

    assert holding() == set()


def test_a_reconciliation_report_itself(team, job, forget, holding):
    team.say(PROMISE)
    job("reconcile")
    assert holding() == {"#1"}

    forget()
    assert holding() == set()
    job("reconcile")

    assert holding() == set()


def test_a_reconciliation_report_loses_only_that_messages_row(team, github, job, forget, holding):
    root = team.say(PROMISE)
    team.say("I'll archive the Globex repositories", by="U2")
    job("reconcile")
    team.mark(root)
    assert {"#1", "#2"} <= holding()

    forget(2)

    assert (holding(), holding("Globex")) == (set(), {"#1"})
    assert root.replace(".", "") in github.issue(1).body


def test_a_line_in_a_reconciliation_reports_folded_list(team, github, job, forget, holding):
    root = team.say("Invoices time out")
    reply = team.say("I'll have a go at the Zanzibar settings", root, by="U2")
    team.say("I'll archive the Globex repositories", by="U2")
    job("reconcile")
    assert "Zanzibar" in github.issue(1).body.partition("may be only talk")[2]
    team.mark(reply)

    forget(2)
    assert (holding(), holding("Globex")) == (set(), {"#1"})
    job("reconcile")

    assert holding() == set()


def test_a_reconciliation_row_that_quotes_the_request_it_answers(team, job, forget, holding):
    root = team.say("Can someone send Zanzibar Ltd the refund?")
    team.say("I'll do it by Friday", root, by="U2")
    job("reconcile")
    assert holding() == {"#1"}

    forget()
    job("reconcile")

    assert holding() == set()


@pytest.mark.parametrize("meaning", ["context", "risk", "done"])
def test_a_comment_on_a_persons_issue(team, github, forget, holding, meaning):
    issue = github.add_issue("Export times out", "Written by a person", number=38)
    team.mark(team.say("Zanzibar Ltd hits #38 daily"), meaning)
    assert "comments on #38" in holding()

    forget(38)

    assert holding() == set()
    assert (issue.title, issue.body) == ("Export times out", "Written by a person")


def test_a_context_comment_on_another_issue(team, github, job, forget, holding):
    github.add_issue("Add SEPA direct debit")
    root = team.say("We decided to ship #1 on Friday because Zanzibar Ltd is about to sue")
    job("context")
    team.mark(root, "decision")
    assert {"comments on #1", "#2"} <= holding()

    forget(2)
    job("context")

    assert holding() == set()


def test_a_message_that_was_forwarded_into_another_issue(team, slack, forget, holding):
    root, _ = team.file(SECRET)
    forwarded = {"is_share": True, "from_url": slack.permalink("C1", root), "text": SECRET}
    team.mark(team.say("Billing should see this", attachments=[forwarded]))
    assert "#2" in holding()

    forget(1)

    assert holding() == set()


def test_another_threads_issue_is_left_alone(team, slack, github, forget):
    root, other = team.file("Invoices for Globex are blank")
    link = slack.permalink("C1", root)
    team.file(f"{SECRET}, unlike <{link}>")
    before = (other.title, other.body)

    forget(2)

    assert (other.title, other.body) == before


def test_an_issue_that_only_links_to_the_message_is_left_alone(team, slack, forget, holding):
    root, _ = team.file(SECRET)
    team.file(f"Invoices for Globex are blank, unlike <{slack.permalink('C1', root)}>")

    forget(1)

    assert holding() == set()
    assert "#2" in holding("Globex")


@pytest.fixture
def elsewhere(team, slack, github, env):
    """A comment here and an issue in acme/other, both from one message."""
    github.add_repo("acme/other")
    github.add_issue("Export times out")
    root = team.say("Zanzibar Ltd hits #1 daily")
    team.mark(root, "context")
    env["ONRECORD_CHANNELS"] = json.dumps({"C1": {"repository": "acme/other"}})
    token = github.actions_token("acme/app", "acme/other")
    team.mark(root, "decision", GITHUB_TOKEN=token)
    return token


def test_a_copy_in_another_repository(forget, holding, elsewhere):
    assert "#1" in holding(repo="acme/other")

    answer = forget(GITHUB_TOKEN=elsewhere)

    assert holding() == set()
    assert holding(repo="acme/other") == set()
    assert "acme/other#1" in answer


@pytest.mark.usefixtures("elsewhere")
def test_a_repository_that_the_token_cannot_reach_is_named(forget, holding):
    answer = forget(exit_code=1)

    assert "comments on #1" not in holding()
    assert "Copies could not be looked for in all of [acme/other]" in answer


def test_a_public_repositorys_reply_does_not_name_another(github, forget, elsewhere):
    github.repo.private = False

    answer = forget(GITHUB_TOKEN=elsewhere)

    assert "In another repository" in answer
    assert "acme/other" not in answer


@pytest.mark.parametrize("answer", [None, "I'll do it by tomorrow"], ids=["a-promise", "a-request"])
def test_the_highlights_of_a_reconciliation(team, clock, job, forget, holding, answer):
    clock.set(time.time() - 86_400)
    root = team.say(
        "The bank called. Can someone refund Zanzibar Ltd?"
        if answer
        else "I'll refund Zanzibar Ltd by tomorrow"
    )
    if answer:
        team.say(answer, root, by="U2")
    job("reconcile")
    clock.set(time.time())
    job("reports", ONRECORD_REPORTS=HIGHLIGHTS)
    assert holding() == {"#1", "#2", "Slack"}
    team.mark(root, "decision")

    forget(3, ONRECORD_REPORTS=HIGHLIGHTS)

    assert holding() == set()
