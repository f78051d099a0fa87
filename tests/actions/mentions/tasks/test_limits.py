"""Long tasks, and tasks that reach a limit."""

import pytest

from tests.rig.model import reply, tokens_in, use
from tests.rig.project import BRANCH, EDIT, RUN_TEST, START

READ = use("read_file", path="notes.txt")


@pytest.fixture
def long_reads(github, env, model):
    """Each reading adds about 2,500 tokens, for a model with a known price."""
    github.add_files({"notes.txt": f"{'word ' * 20}\n" * 200})
    env |= {
        "ONRECORD_MODEL": "anthropic:claude-sonnet-5-5",
        "ONRECORD_MODEL_BASE_URL": env["ONRECORD_MODEL_BASE_URL"].removesuffix("/v1"),
    }
    model.count_tokens_by_size()


def test_a_task_of_a_hundred_long_steps_finishes_within_the_default_limits(
    team, slack, github, model, long_reads
):
    model.script(START, *[READ] * 100, EDIT, reply("Fixed."))

    team.ask("fix it")

    assert team.heard()[0] == "Fixed."
    assert b"< 3" in github.files(BRANCH)["login.py"]
    assert all(request.asks_for_caching for request in model.requests)
    sizes = [tokens_in(len(request.text)) for request in model.requests]
    assert sizes[11] - sizes[10] >= 2500
    assert max(sizes) < 160_000
    assert "Cleared to make room" in model.results[1]
    assert "word word" in model.results[100]
    assert int(slack.posts[-1].metadata["event_payload"]["tokens"]) < sum(sizes) / 5


def test_at_a_limit_a_task_saves_its_work_says_where_it_stopped_and_goes_on_when_asked(team, github, model):
    model.script(START, RUN_TEST, EDIT, *[use("read_thread")] * 9)
    root = team.mention("fix it")

    team.turn(root, ONRECORD_TASK_TOKENS="450")

    assert b"< 3" in github.files(BRANCH)["login.py"]
    assert team.heard()[0].splitlines() == [
        "I had to stop before I was done (`limit-reached`). "
        "The model was stopped at the limit in ONRECORD_TASK_TOKENS.",
        "",
        "• In this turn I changed `login.py`.",
        "• My last command, `python3 -B test_login.py`, ended with status 1. I have edited since.",
        "• My last step was `read_thread`.",
        "",
        "The work so far is kept. Ask me to go on.",
    ]

    model.script(RUN_TEST, reply("It passes."))
    team.turn(team.mention("go on", root), ONRECORD_TASK_TOKENS="450")

    assert "In this turn I changed" in model.runs[1].text
    assert "status 0" in model.results[0]
    assert "It passes." in team.heard()
    assert (len(github.issues()), len(github.pulls())) == (1, 1)


def test_near_a_limit_the_model_is_told_to_finish(team, model):
    model.script(START, *[use("read_thread")] * 21, reply("The tests are left."))

    team.ask("fix it", ONRECORD_TASK_TOKENS="2300")

    assert ["near its limit" in result for result in model.results[20:22]] == [False, True]
    assert team.heard()[0] == "The tests are left."


@pytest.mark.parametrize(
    ("limits", "stopped"), [({"TURN": "250"}, True), ({"TURN": "250", "TASK": "9000"}, False)]
)
def test_a_teams_own_limit_for_turns_holds_for_tasks_until_they_have_one(team, model, limits, stopped):
    model.script(START, EDIT, *[use("read_thread")] * 3, reply())

    team.ask("fix it", **{f"ONRECORD_{kind}_TOKENS": value for kind, value in limits.items()})

    assert ("ONRECORD_TURN_TOKENS" in team.heard()[0]) == stopped
