"""`onrecord simulate`, and dry runs on what it makes."""

import json
from pathlib import Path

import pytest

from actions.registry import job_names

REPORTS = {"intake-digest": {"channels": ["C0MADEUP1"], "days": "daily"}}
NEEDS = {
    "reports": {"ONRECORD_REPORTS": json.dumps(REPORTS)},
    "report-watch": {"ONRECORD_REPORTS": json.dumps(REPORTS), "ONRECORD_MAINTAINERS_CHANNEL_ID": "C0MADEUP1"},
}


@pytest.fixture(autouse=True)
def _no_settings_and_no_calls(env, faults):
    env.clear()
    yield
    assert faults.calls == []


def test_a_seed_gives_one_week_in_any_process_and_another_seed_another(onrecord):
    apart = onrecord.spawn("simulate", "--seed", "7", "--output", "a.json", env={"PYTHONHASHSEED": "1"})
    same, other = (onrecord("simulate", "--seed", seed) for seed in "78")
    apart.finish()

    assert Path("a.json").read_text() == same.stdout
    assert same.json["messages"] != other.json["messages"]
    assert same.json["note"].startswith("Made up")


@pytest.mark.parametrize("messages", [50, 2500])
def test_it_has_the_size_asked_for_and_stays_within_its_week(onrecord, messages):
    week = onrecord("simulate", "--messages", str(messages), "--issues", "9", "--end", "2026-01-05").json

    times = {float(each["message_ts"]) for each in week["messages"]}
    end = 1_767_603_600
    assert len(times) == messages
    assert end - 7 * 86_400 <= min(times) < max(times) < end
    assert sum(each["created_at"] < "2025-12-29" for each in week["issues"]) == 9


@pytest.mark.parametrize("job", job_names())
def test_even_the_smallest_week_has_work_for_every_job(onrecord, job):
    onrecord("simulate", "--messages", "50", "--output", "week.json")

    result = onrecord("dry-run", "week.json", "--job", job, "--format", "json", env=NEEDS.get(job, {}))

    assert result.exit_code == 0, result.stdout
    assert result.json["planned"], result.stdout
    assert "odd-record" not in result.stdout


def test_a_teams_own_allowlists_and_emoji_let_it_through(onrecord, env):
    env |= {"SLACK_ALLOWED_CHANNEL_IDS": "C7", "SLACK_ALLOWED_USER_IDS": "U7", "SLACK_REACTION_INTAKE": "bug"}
    onrecord("simulate", "--output", "week.json")

    plan = onrecord("dry-run", "week.json").stdout

    assert "marked `:bug:`" in plan
    assert "not-allowed" not in plan


def test_it_replaces_only_a_made_up_week(onrecord):
    Path("real.json").write_text('{"messages": []}')

    results = [onrecord("simulate", "--output", name) for name in ("a/week.json", "a/week.json", "real.json")]

    assert [each.exit_code for each in results] == [0, 0, 2]
    assert Path("real.json").read_text() == '{"messages": []}'


def test_the_default_weeks_digest_has_requests_that_need_attention(onrecord):
    onrecord("simulate", "--seed", "7", "--output", "week.json")

    assert "2 are ageing" in onrecord("dry-run", "week.json", "--job", "intake-digest").stdout
