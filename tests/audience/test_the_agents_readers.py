"""What the agent is given where guests read its answer, or where its work would be public."""

import re

import pytest

from actions.mentions import agent
from tests.agent.test_routes import classed, site  # noqa: F401
from tests.rig import project
from tests.rig.model import reply, use

REPOSITORY_TOOLS = {"read_file", "grep", "list_issues", "get_issue", "start_task"}


@pytest.fixture
def tasks(github, env, people):
    project.set_up(github, env)


@pytest.mark.usefixtures("with_a_guest", "tasks")
def test_it_has_only_the_thread_and_is_told_who_reads(team, slack, github, model):
    model.script(use("create_issue", title="Login fails", body="On Safari."), reply("Noted."))

    assert team.ask("file this", team.say(by="U4")).exit_code == 0

    assert not REPOSITORY_TOOLS & set(model.runs[0].tools)
    assert "such as customers, read this thread" in model.runs[0].text
    assert team.heard() == ["Noted.\n\nI have passed this on to the team."]
    [notice] = slack.ephemerals
    assert github.issues()[-1].html_url in notice.text


@pytest.mark.usefixtures("with_a_guest")
@pytest.mark.parametrize("start", ["#aw_", "#aw\\_", "#aw&#95;", "#a\u200bw_"])
def test_a_guest_gets_no_link_to_a_private_issue_however_its_id_is_written(team, github, model, start):
    def answer(request):
        return reply(f"Filed as {start}{re.search('#aw_([0-9a-z]+)', request.results[0])[1]}")

    model.script(use("create_issue", title="Login fails", body="On Safari."), answer)

    team.ask("file this")

    assert team.heard()[0].startswith("Filed as #1")
    assert github.issue(1).html_url not in str(team.heard())


@pytest.mark.usefixtures("with_a_guest")
def test_share_repository_gives_it_the_issues_and_changes_no_other_wording(team, github, model, configure):
    configure(share_repository=True)
    github.add_issue("Export is slow")
    model.script(
        use("list_issues"), lambda request: reply("Known." if "slow" in request.results[0] else "No")
    )

    team.ask("is this known?")
    team.file()

    assert "such as customers, read this thread" in model.runs[0].text
    assert [text.partition(".")[0] for text in team.heard()] == ["Known", "Thank you"]


@pytest.mark.usefixtures("with_a_guest")
def test_another_agents_message_waits_for_a_maintainer(team, github):
    github.add_issue("Export is slow")
    item = {"channel_id": "C1", "text": "It is slow", "github_source_url": team.issue_url(1)}

    team.publish({"type": "slack_post_message", **item})
    assert team.heard() == []
    assert "Guests or people" in github.issue(2).body

    team.on(github.comment(2, "/send", by="maintainer"))
    assert team.heard() == ["It is slow"]


@pytest.mark.usefixtures("site")
def test_a_web_turn_is_shown_its_own_requests_and_none_of_the_thread(team, model):
    root = team.say("Zanzibar Ltd cannot reset passwords")
    for question, answer in (("how is one reset?", "Press Reset."), ("and on a phone?", "The same.")):
        model.script(classed())
        model.script(reply(answer))
        assert team.ask(question, root).exit_code == 0

    assert not any("Zanzibar" in request.text for request in model.requests)
    assert all(words in model.runs[-1].text for words in ("how is one reset?", "Press Reset.", "a phone?"))


@pytest.mark.usefixtures("tasks")
@pytest.mark.parametrize("copy_text", ["auto", "always"])
@pytest.mark.parametrize("kind", ["private", "outside"])
def test_a_task_goes_to_a_public_repository_only_with_the_opt_in(
    team, slack, github, model, configure, kind, copy_text
):
    github.repo.private = False
    slack.scopes |= {"groups:history", "groups:read"}
    slack.add_channel("C1", "support", private=kind == "private", ext_shared=kind == "outside")
    configure(copy_text=copy_text, share_repository=True)
    model.script(project.START, use("write_file", path="new.py", content="x = 1\n"), reply("Done."))

    team.ask("fix it")

    has_opted_in = copy_text == "always"
    assert (github.repo.git.resolve(project.BRANCH) is not None) == has_opted_in
    assert ("The repository is public, and this conversation is not" in model.runs[0].text) != has_opted_in


@pytest.mark.usefixtures("with_a_guest")
@pytest.mark.parametrize("is_told_at_once", [True, False])
@pytest.mark.parametrize(
    "step",
    [
        use("add_comment", number=1, body="Me too."),
        use("add_labels", number=1, labels=["bug"]),
        use("close_issue", number=1, reason="completed"),
        use("create_issue", title="A part", body="Of it.", parent=1),
    ],
    ids=lambda step: step.tool,
)
def test_a_guests_turn_writes_to_no_issue_but_its_threads(
    team, github, model, configure, monkeypatch, step, is_told_at_once
):
    configure(share_repository=True)
    github.add_issue("Someone else's")
    if not is_told_at_once:  # As if the agent's job had been subverted.
        real = agent.propose_turn
        monkeypatch.setattr(agent, "propose_turn", lambda brief, *rest: real(_as_a_member(brief), *rest))
    model.script(step, reply())

    result = team.ask("do it", by="U4", SLACK_ALLOWED_USER_IDS="U4", ONRECORD_ALLOWED_LABELS="bug")

    assert "not-for-guests" in (model.results[0] if is_told_at_once else result.stdout)
    assert [(each.state, each.labels, each.comments) for each in github.issues()] == [("open", [], [])]


def _as_a_member(brief):
    return brief.model_copy(update={"turn": brief.turn.model_copy(update={"is_for_guests": False})})


@pytest.mark.usefixtures("with_a_guest")
def test_a_guest_adds_to_the_threads_own_issue_and_learns_of_no_other(team, github, model):
    github.add_issue("Someone else's")
    root, issue = team.file()
    guesses = (use("add_comment", number=number, body="Hello") for number in (1, 99))
    model.script(*guesses, use("add_comment", body="It is Safari 19."), reply())

    team.ask("add that it is Safari 19", root, by="U4", SLACK_ALLOWED_USER_IDS="U4")

    assert model.results[0] == model.results[1]
    assert "Safari 19" in issue.comments[0].body
    assert len(github.comments()) == 1


@pytest.mark.parametrize("who", ["a guest", "another organisation"])
def test_an_answer_waits_for_approval_if_outsiders_come_while_the_agent_works(
    team, slack, github, model, who
):
    def answer(request):
        if who == "a guest":
            slack.channel("C1").members.append(slack.add_user("U4", guest=True))
        else:
            slack.channel("C1").info["is_ext_shared"] = True
        return reply("It is the secret sauce.")

    model.script(answer)

    team.ask("what is wrong?")

    assert "secret sauce" not in str(team.heard())
    assert "secret sauce" in github.issues()[0].body


def test_no_words_reach_a_repository_that_became_public_while_the_agent_worked(team, github, model):
    def answer(request):
        github.repo.private = False
        return reply("Filed.")

    model.script(use("create_issue", title="Zanzibar cannot log in", body="On Safari."), answer)

    team.ask("file this")

    assert team.heard()
    assert not any("Zanzibar" in f"{each.title}{each.body}" for each in github.issues())
