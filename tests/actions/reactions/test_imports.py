"""Most of an intake's time goes into imports, so what it never uses stays out of them."""

import re

from actions.registry import JOBS

NOT_NEEDED = {
    *(module for job, module in JOBS.items() if job != "reactions"),
    "actions.cards.redraw",
    "actions.model.ask",
    "actions.reactions.forms",
    "actions.reactions.images",
    "actions.reactions.rules.submitted",
    "actions.shared.request_clearing",
    "actions.stages",
    "onrecord.fixture_files",
    "safe_outputs.outputs.close_issue",
    "safe_outputs.outputs.slack_remove_reaction",
    "safe_outputs.templates.context",
    "safe_outputs.templates.reports",
    "dateutil",
    "emoji_data_python",
    "gql",
    "nh3",
    "pydantic_settings",
    "yaml",
}


def test_a_plain_intake_loads_nothing_that_only_other_work_needs(onrecord, team, slack, github):
    ts = team.say()
    slack.react("C1", ts, "U2")

    result = onrecord.spawn("run", env=team.event_for(ts) | {"PYTHONVERBOSE": "1"}).finish()

    loaded = set(re.findall(r"^import '([\w.]+)'", result.stderr, re.MULTILINE))
    assert (result.exit_code, len(github.issues())) == (0, 1)
    assert JOBS["reactions"] in loaded
    assert loaded & NOT_NEEDED == set()
