import pytest

from actions.sweep import call_limits
from onrecord.scanning.budget import BudgetLimits
from tests.rig import ROOT
from tests.rig.hub import MOBILE

THERE = {"repo": MOBILE, "by": "maintainer"}


def test_news_in_another_repository_is_told_once(hub, sweep, team, github):
    (_, here), (_, there) = team.file(), hub.file()
    github.close(here.number)
    github.close(there.number, **THERE)

    assert sorted(sweep.and_runs().keys) == ["slack-postback:1", f"slack-postback:{MOBILE}:1"]
    assert sweep.and_runs().keys == []
    assert sum("closed" in text for text in team.heard()) == 2


def test_forget_in_another_repository_is_obeyed_once(hub, sweep, github):
    _, issue = hub.file()
    github.comment(issue.number, "/forget", **THERE)

    assert sweep.and_runs().keys == [f"slack-postback:{MOBILE}:1"]
    assert "since the deploy" not in issue.body
    assert sweep.and_runs().keys == []


@pytest.mark.graphql
def test_a_draft_in_another_repository_is_sent(hub, sweep, team, github):
    github.add_workflow(ROOT / "workflows" / "slack-draft.yml")
    hub.env["ONRECORD_SAFE_MODE"] = "strict"
    github.comment(hub.file()[1].number, "/send", **THERE)

    assert sweep.and_runs().keys == [f"slack-drafts:{MOBILE}:2"]
    assert (github.issue(2, MOBILE).state, len(team.heard())) == ("closed", 1)


def test_repositories_take_turns_within_the_budget_and_a_bad_one_blocks_none(hub, sweep, github, monkeypatch):
    monkeypatch.setattr(call_limits, "WHOLE", BudgetLimits(slack_calls=750, github_calls=50, minutes=15))
    names = [hub.add_repo(f"acme/service-{n}").full_name for n in range(10)]
    github.fail("status", status=404, on=f"GET /repos/{names[-1]}/issues*", times=None)

    first = sweep()
    assert "more-to-do" in first.stdout
    assert len([call for call in first.calls if call in github.counted]) < 60
    for _ in range(3):
        sweep()

    assert all(github.calls_to(f"GET /repos/{name}/issues") for name in [MOBILE, *names[:-1]])
