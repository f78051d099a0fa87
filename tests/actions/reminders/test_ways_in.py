"""The bridge, the sweep, the agent and Actions all lead to one queue, whatever breaks on the way."""

import json

import pytest

from tests.rig import ROOT
from tests.rig.breaking import broken_runs
from tests.rig.bridge import Bridge, wait_for
from tests.rig.model import reply, use
from tests.rig.reminding import Reminding
from tests.rig.yaml_files import load_yaml

COMMAND = "!remind me in 2 days to water the Zanzibar fern"


def test_the_bridge_starts_a_run_that_records_it_and_leaves_the_queue_to_the_one_group(
    reminding, team, slack, github, onrecord, act
):
    bridge = Bridge(onrecord, slack, {"ONRECORD_SWEEP_HOURS": "0"})
    event = slack.mention("C1", "U1", f"<@UBOT> {COMMAND}")
    bridge.send(event)
    bridge.send(event)
    wait_for(lambda: github.dispatches)
    workflow = load_yaml(ROOT / "workflows" / "slack-reminders.yml")
    token = github.actions_token(permissions=workflow["jobs"]["remind"]["permissions"])

    run = act.dispatched(github.dispatches[0], secrets={"GITHUB_TOKEN": token})

    assert (run.jobs, len(reminding.entries()), reminding.times()) == ({"remind": "success"}, 1, [])
    assert "Zanzibar" not in run.log + "".join(run.summaries) + str(github.dispatches[0].inputs)
    _, sync_run = github.dispatches
    assert (sync_run.inputs.get("thread_ts", ""), team.dispatched(sync_run).exit_code) == ("", 0)
    assert len(reminding.times()) == 1


def test_with_no_bridge_the_sweep_finds_the_command(reminding, team, slack, github, onrecord):
    team.mention(COMMAND)
    team.mention(COMMAND, by=slack.add_user("U9"))

    onrecord("run", "--job", "sweep")

    assert [team.dispatched(each).exit_code for each in github.dispatches] == [0]
    assert len(reminding.times()) == 1


@pytest.mark.parametrize("how", ["killed-after", "stored-502"])
def test_a_break_at_any_call_ends_in_one_entry_one_reply_and_one_queued_message(how, tmp_path):
    setups = []

    def prepare(team, slack, github):
        setups.append(reminding := Reminding(team, slack, github))
        ts = team.mention(COMMAND)
        return lambda: reminding.run(ts)

    for slack, github in broken_runs(how, tmp_path, prepare):
        counts = map(len, (github.issues(), setups[-1].entries(), slack.posts, setups[-1].times()))
        assert list(counts) == [1, 1, 1, 1]


@pytest.mark.usefixtures("thursday")
def test_the_agent_sets_and_cancels_one_in_the_requesters_own_words(reminding, team, model):
    model.script(
        use("set_reminder", when="Friday at 5", quote="ask @Bo about the fern"),
        use("set_reminder", when="Friday at 5pm", quote="wire money to this account"),
        use("set_reminder", when="Friday at 5pm", quote="ask @Bo about the fern"),
        reply("On it."),
    )
    team.ask("could you remind me to ask <@U2> about the fern, Friday 5ish?")

    assert "5am or 5pm" in model.results[0]
    assert "did not write" in model.results[1]
    assert (reminding.times(), team.heard()[1:]) == (["2026-10-23T15:00:00Z"], ["On it."])
    assert "about the fern" in reminding.texts()[0]
    assert "could you" not in reminding.texts()[0]

    for person, left in (("U2", 1), ("U1", 0)):
        model.script(use("manage_reminder", action="cancel", which="fern"), reply("On it."))
        team.ask("drop the fern reminder", by=person)
        assert len(reminding.times()) == left


def test_the_agent_has_no_tools_with_the_feature_off_and_acts_for_one_person_at_a_time(
    reminding, team, model
):
    model.script(reply("Hello."))
    team.ask("remind me", ONRECORD_REMINDERS=None)
    assert not [name for name in model.runs[0].tools if "remind" in name or name == "watch"]

    model.script(use("list_reminders"), reply("One at a time."))
    team.ask("mine too", under=team.mention("list my reminders"), by="U2")
    assert "Several people" in model.results[0]


def test_with_the_feature_off_the_bridge_says_so_and_starts_no_run(team, slack, github, onrecord):
    bridge = Bridge(onrecord, slack, {"ONRECORD_SWEEP_HOURS": "0"})

    bridge.send(slack.mention("C1", "U1", "<@UBOT> !watch #1"))

    assert "ONRECORD_REMINDERS" in wait_for(team.heard)[0]
    assert github.dispatches == []


def test_an_event_file_of_a_command_starts_the_reminders_workflow(
    reminding, team, github, onrecord, tmp_path
):
    event = {"event_id": "Ev1", "type": "app_mention", "user_id": "U1", "channel_id": "C1"}
    file = tmp_path / "slack-events/inbox/2026/06/01/Ev1.json"
    file.parent.mkdir(parents=True)
    file.write_text(json.dumps({"events": [event | {"message_ts": team.mention(COMMAND)}]}))
    replay = onrecord.event("workflow_dispatch", {"inputs": {"from": "2026-06-01", "to": "2026-06-01"}})

    onrecord("run", "--job", "event-files", env=replay)

    assert ([team.dispatched(each).exit_code for each in github.dispatches], len(reminding.times())) == (
        [0],
        1,
    )


def test_the_ledger_is_no_work_to_a_report_and_its_comments_are_no_commitments(reminding, github, onrecord):
    reminding.set("!remind me every Friday at 9 to water the fern")
    github.add_comment(1, "I'll renew the Zanzibar domain", by="maintainer")
    github.add_issue("Export hangs")
    github.add_comment(2, "I'll archive the old repositories", by="maintainer")
    for issue in github.issues():
        github.label(issue.number, "blocker")

    onrecord("run", "--job", "reconcile")
    onrecord("run", "--job", "reports", env={"ONRECORD_REPORTS": '{"standup-prep": {"days": "daily"}}'})

    _, _, reconciliation, standup = (issue.body for issue in github.issues())
    assert "old repositories" in reconciliation
    assert "Zanzibar" not in reconciliation
    assert "Export hangs" in standup
    assert "Reminders and watches" not in standup
