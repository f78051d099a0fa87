"""Reports that a model writes."""

import time
from dataclasses import replace

import pytest

from actions.model.questions import Model
from actions.registry import entry_point
from actions.runtime.event import Event
from actions.runtime.session import LiveSession
from onrecord.settings.loading import load_settings
from safe_outputs.report import Report
from tests.rig.model import use

YESTERDAY = time.time() - 86_400


class Scripted(Model):
    is_set = True

    def __init__(self, **answer):
        self.answer, self.questions = answer, []

    def ask(self, instructions, text, form):
        self.questions.append((instructions, text))
        return form(**self.answer) if self.answer else None


@pytest.fixture
def write(turn_on, env, monkeypatch, tmp_path, github):
    folder = tmp_path / ".github" / "onrecord-reports"
    folder.mkdir(parents=True)
    (folder / "release-notes.md").write_text("Write release notes for customers.")
    github.add_pull("Faster export", merged=True, at=YESTERDAY)
    turn_on({"release-notes": {}})

    def write(model):
        for name, value in env.items():
            monkeypatch.setenv(name, str(value))
        session = replace(LiveSession.start(load_settings(), Report()), model=model)
        entry_point("release-notes", "run")(Event("schedule", {}), session)
        return session.report

    return write


def test_a_prompt_file_is_a_report_and_the_model_is_asked_once_a_period(write, github, posted):
    model = Scripted(body="## Shipped\n\nExport is faster. Thanks @ana!", summary="A quick week, <!here>.")

    assert [write(model).exit_status for _ in range(2)] == [0, 0]

    [(instructions, text)], [page], [post] = model.questions, github.issues(), posted("C1")
    assert instructions.endswith("for customers.")
    assert "Faster export" in text
    assert page.title[:16] == "[Release Notes] "
    assert "Export is faster. Thanks `@ana`!" in page.body
    assert "A quick week, &lt;!here&gt;." in post
    assert page.html_url in post


@pytest.mark.usefixtures("write")
def test_the_models_answer_comes_by_way_of_three_jobs_and_leaves_no_backlink(github, posted, onrecord, model):
    url = github.pulls()[0].html_url
    body = f"Export is faster: [the change]({url}), or #1."
    model.script(use("answer", body=body, summary="A quick week."))

    onrecord("gather", "asked", "--job", "reports")
    assert github.writes == []
    onrecord("propose", "asked", "answered", env={"SLACK_BOT_TOKEN": None})
    result = onrecord("run", "--job", "reports", "--proposed", "answered")

    [page], [post], [question] = github.issues(), posted("C1"), model.runs
    assert result.exit_code == 0
    assert "Faster export" in question.text
    assert "A quick week." in post
    assert f"Export is faster: the change (`{url}`), or `#1`." in page.body


def test_the_question_is_short_redacted_and_unmoved_by_what_happens_after_the_period(write, github):
    blocker = github.add_issue(f"Rotate {github.token}", labels=["blocker"], at=YESTERDAY)
    for number in range(80):
        github.add_issue(f"{number} " + "long " * 40, at=YESTERDAY)
    model = Scripted()
    github.fail("status", status=403, on="POST */issues")
    write(model)
    github.close(blocker.number)
    github.add_issue("Opened between the jobs")

    write(model)

    first, second = model.questions
    assert first == second
    assert "Rotate [redacted]" in first[1]
    assert len(first[1]) < 10_000


@pytest.mark.parametrize(
    "answer",
    [
        {"body": "See [this](https://evil.example/?d=Zanzibar).", "summary": "Fine."},
        {"body": "Fine.", "summary": "See evil.example/Zanzibar"},
    ],
)
def test_an_answer_with_a_foreign_link_is_refused_whole_and_the_facts_go_out(write, github, posted, answer):
    report = write(Scripted(**answer))

    [page], [post], [notice] = github.issues(), posted("C1"), posted("C9")
    assert [each.code for each in report.having("refused")] == ["link-not-allowed"]
    assert not any(word in page.body + post + notice for word in ("Zanzibar", "Fine."))
    assert "Faster export" in page.body
    assert "these are the plain facts" in post


def test_with_no_answer_the_plain_facts_go_out_and_say_so(write, github, posted):
    assert write(Scripted()).exit_status == 0

    assert all("The model gave no answer" in text for text in (github.issues()[0].body, posted("C1")[0]))


@pytest.mark.usefixtures("write")
def test_a_guest_who_joins_while_the_model_writes_gets_no_summary(turn_on, slack, posted, onrecord, model):
    def answer(request):
        slack.channel("C1").members.append(slack.add_user("U4", guest=True))
        return use("answer", body="Export is faster.", summary="A quick week.")

    turn_on({"standup-prep": {}, "release-notes": {}})
    model.script(answer)

    onrecord("run", "--job", "reports")

    [post] = posted("C1")
    assert len(model.runs) == 1
    assert "A quick week." not in post
