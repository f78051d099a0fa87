"""Context, the reconciler, reports, report-backs and reminders, in a hub."""

import json
import re
from dataclasses import replace

import pytest

from tests.rig.github.api.runs import scheduled_run
from tests.rig.hub import MOBILE
from tests.rig.reminding import Reminding

DIGEST = {"ONRECORD_REPORTS": json.dumps({"standup-prep": {"channels": "C1", "days": "daily"}})}
ROUTED = {"ONRECORD_ROUTES": json.dumps({"mobile": {"emoji": ["iphone"], "repository": MOBILE}})}


@pytest.fixture
def job(onrecord):
    return lambda name, **env: onrecord("run", "--job", name, env=env)


def bodies(issue):
    return " ".join(comment.body for comment in issue.comments)


def test_a_bare_number_means_the_channels_own_repository_and_each_thread_is_read_once(
    team, github, slack, job
):
    here, there = (
        github.add_issue("Export hangs", number=12),
        github.add_issue("Crash", number=12, repo=MOBILE),
    )
    root = team.say("#12 is back on the web")
    team.say("acme/mobile#12 needs a new build", root)
    team.say("#12 happens on tablets too", channel="C2")

    first = job("context")
    threads_read = len(slack.calls_to("conversations.replies"))
    second = job("context")

    assert (first.exit_code, second.exit_code, threads_read) == (0, 0, 1)
    assert (len(here.comments), len(there.comments)) == (1, 1)
    said = ("back on the web", "new build", "tablets")
    assert [each in bodies(here) for each in said] == [True, False, False]
    assert [each in bodies(there) for each in said] == [False, True, True]


def test_context_goes_to_the_private_repository_and_not_to_the_public_one(team, hub, github, job):
    hub.add_repo("acme/site", private=False)
    public, private = (github.add_issue("Crash", number=12, repo=name) for name in ("acme/site", MOBILE))
    team.say("acme/site#12 and acme/mobile#12 have one cause")

    assert job("context").exit_code == 0
    assert (len(public.comments), len(private.comments)) == (0, 1)


@pytest.mark.parametrize("name", ["context", "reconcile", "reports"])
@pytest.mark.parametrize("trouble", ["not installed", "issues off"])
def test_a_bad_repository_holds_up_no_other_and_the_maintainers_are_told_once(
    team, hub, github, env, job, posted, name, trouble
):
    hub.add_repo("acme/old", installed=trouble != "not installed").has_issues = trouble != "issues off"
    env |= DIGEST | {"ONRECORD_ALLOWED_REPOSITORIES": f"acme/old,{MOBILE}"}
    github.add_issue("Crash", number=12, labels=["blocked"], repo=MOBILE)
    team.say("#12 is back", channel="C2")
    team.say("I'll write the migration guide by Friday", channel="C2")

    assert job(name).exit_code == 1
    job(name)

    written = {"context": github.issue(12, MOBILE).comments, "reconcile": github.issues(MOBILE)[1:]}
    [notice] = posted("C9")
    assert len(written.get(name, github.issues())) == 1
    assert "acme/old" in notice
    assert ("Install the App" if trouble == "not installed" else "issues are off") in notice


def test_each_commitment_is_in_the_report_of_just_one_repository(team, github, env, job):
    env |= ROUTED
    github.add_issue("Offline sync loses drafts", number=12, repo=MOBILE)
    team.say("I'll write the migration guide by Friday")
    team.say("I'll fix offline sync loses drafts by Friday")
    team.say("I'll renew the signing certificate by Friday", channel="C2")

    assert [job("reconcile").exit_code for _ in range(2)] == [0, 0]

    [here], [_, there] = github.issues(), github.issues(MOBILE)
    said = ("migration guide", "offline sync", "signing certificate")
    assert [each in here.body for each in said] == [True, False, False]
    assert [each in there.body for each in said] == [False, True, True]


def test_a_public_repositorys_reconciliation_has_nothing_of_the_others(team, hub, github, job, tmp_path):
    hub.add_repo("acme/site", private=False)
    for name, promise in (("acme/site", "update the footer"), (MOBILE, "call Zanzibar Ltd")):
        github.add_issue("Chore", repo=name)
        github.add_comment(1, f"I'll {promise} by Friday", by="maintainer", repo=name)
    team.say("I'll send Zanzibar Ltd the quote for acme/site#1 by Friday")
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "call.vtt").write_text(
        "WEBVTT\n\n00:00:01.000 --> 00:00:04.000\n<v Ana>I'll invoice Zanzibar Ltd by Friday.\n"
    )

    assert job("reconcile", ONRECORD_TRANSCRIPTS_DIR="notes").exit_code == 0

    public = github.issues("acme/site")[-1].body
    assert "update the footer" in public
    assert "Zanzibar" not in public
    assert "Zanzibar" in github.issues(MOBILE)[-1].body


def test_the_highlights_give_news_only_of_the_repositories_that_have_some(team, github, job, posted):
    github.add_issue("Offline sync loses drafts", labels=["blocker"])
    team.say("We're blocked on #1 until Apple answers")
    team.say("I'll renew the signing certificate by Friday", channel="C2")
    job("reconcile")
    highlights = {"reconciler-highlights": {"channels": "C1", "days": "daily"}}

    job("reports", ONRECORD_REPORTS=json.dumps(highlights))

    assert "Reconciliation" in github.issues()[1].title
    assert "• acme/mobile#1 has 1 new finding.\n" in posted("C1")[-1]


def test_one_digest_says_whose_number_is_meant(github, job, posted):
    github.add_issue("Export hangs", number=12, labels=["blocked"])
    there = github.add_issue("Crash on launch", number=12, labels=["blocked"], repo=MOBILE)

    assert job("reports", **DIGEST).exit_code == 0

    [summary], page = posted("C1"), github.issues()[-1].body
    assert "2 blocked items" in summary
    assert "|acme/app#12> Export hangs" in summary
    assert f"<{there.html_url}|acme/mobile#12> Crash on launch" in summary
    assert f"]({there.html_url}) Crash on launch" in page
    assert github.issues(MOBILE) == [there]


def test_workflow_health_says_whose_workflow_is_failing(github, job, posted):
    for name, conclusion in (("acme/app", "success"), (MOBILE, "failure")):
        github.add_workflow("name: CI\non: push\njobs: {}", "ci.yml", repo=name)
        scheduled_run(github, "ci.yml", "push", repo=name).finish(conclusion)
    reports = {"workflow-health": {"channels": "C1", "days": "daily"}}

    assert job("reports", ONRECORD_REPORTS=json.dumps(reports)).exit_code == 0

    [summary] = posted("C1")
    assert re.search(rf"<[^|]*/{MOBILE}/actions/runs/\d+\|{MOBILE}\W+CI>.*failing", summary), summary
    assert "1 is failing" in summary


def test_a_launch_is_each_repositorys_milestone_of_that_title(github, job, posted):
    for name in ("acme/app", MOBILE):
        github.add_issue("Ship it", labels=["blocker"], milestone={"number": 1, "title": "v2"}, repo=name)
    reports = {"launch-readiness": {"channels": "C1", "days": "daily", "milestone": "v2"}}

    assert job("reports", ONRECORD_REPORTS=json.dumps(reports)).exit_code == 0

    [summary] = posted("C1")
    assert all(
        each in summary for each in ("Of 2 launches", "acme/app: v2", "acme/mobile: v2", "acme/mobile#1")
    )


def test_a_public_hubs_digest_has_nothing_of_a_private_repository(hub, github, job):
    github.repo.private = False
    hub.add_repo("acme/site", private=False)
    hub.add_repo("acme/unseen", installed=False)
    for name in ("acme/site", MOBILE):
        github.add_issue("Crash", labels=["blocked"], by="maintainer", repo=name)

    job("reports", **DIGEST)

    [page] = github.issues()
    assert all(each in page.body for each in ("1 blocked item", "acme/site", "leaves out 1 repository"))
    assert not any(each in page.body for each in ("mobile", "unseen"))


@pytest.mark.parametrize("name", ["context", "reconcile", "reports"])
def test_a_public_hubs_log_summary_and_receipt_have_nothing_of_a_private_repository(
    team, hub, github, job, tmp_path, name
):
    github.repo.private = False
    hub.add_repo("acme/unseen", installed=False)
    github.add_issue("Zanzibar crash", number=98765, repo=MOBILE)
    team.say("I'll fix #98765 by Friday", channel="C2")
    summary, receipt = tmp_path / "summary.md", tmp_path / "receipt.jsonl"
    github.add_workflow("on: workflow_dispatch", "scheduled.yml")
    run = {"GITHUB_RUN_ID": scheduled_run(github, "scheduled.yml").id, "GITHUB_ACTIONS": "true"}

    result = job(name, **DIGEST, **run, GITHUB_STEP_SUMMARY=summary, ONRECORD_RECEIPT_FILE=receipt)

    shown = result.stdout + result.stderr + summary.read_text() + receipt.read_text()
    assert "written" in shown
    assert [each for each in ("mobile", "unseen", "Zanzibar", "98765") if each in shown] == []


def test_the_sweep_reports_back_on_another_repositorys_run_once(github, job, posted):
    github.add_workflow("name: Audit\non: workflow_dispatch", "audit.yml", repo=MOBILE)
    run = scheduled_run(github, "audit.yml")
    run.dispatch = replace(run.dispatch, repo=MOBILE)
    page = github.add_issue("Two findings", "Both are minor.", by="github-actions[bot]", repo=MOBILE)
    run.artifacts = {
        "onrecord-receipt": {"r.jsonl": json.dumps({"type": "create_issue", "number": page.number})}
    }
    run.finish()
    mapped = {"SLACK_ARTIFACT_CHANNEL_MAP": json.dumps({"Audit": "C1"})}

    assert [job("sweep", **mapped).exit_code for _ in range(2)] == [0, 0]

    assert posted("C1") == [f"*acme/mobile: Two findings*\n\nBoth are minor.\n<{page.html_url}>"]


@pytest.fixture
def reminding(team, slack, github, env):
    env["GITHUB_RUN_ID"] = "7"
    return Reminding(team, slack, github)


@pytest.mark.parametrize(("channel", "target"), [("C2", "#1"), ("C1", "acme/mobile#1"), ("C1", "mobile#1")])
def test_a_watch_on_another_repositorys_issue_labels_it_and_tells_of_its_closing(
    reminding, github, channel, target
):
    issue = github.add_issue("Crash", repo=MOBILE)
    reminding.set(f"!watch {target}", channel=channel)
    reminding.run()
    assert issue.labels == ["slack-watched"]
    github.close(1, repo=MOBILE)

    assert [reminding.run().exit_code for _ in range(2)] == [0, 0]

    assert reminding.private() == [f"<{issue.html_url}|acme/mobile#1> is closed. You asked me to tell you."]
    assert issue.labels == []


@pytest.mark.parametrize("target", ["#1", "this", "issue#1 closed"])
def test_a_watch_in_a_thread_is_on_that_threads_issue(reminding, hub, team, github, target):
    github.add_issue("The channel's own first")
    root = team.say()
    hub.route(root)
    team.mention(f"!watch {target}", root)

    reminding.run(root)

    assert "when acme/mobile#1 is closed" in team.heard()[-1]


@pytest.mark.parametrize("by_id", [True, False])
def test_reminders_are_listed_and_cancelled_from_any_channel(reminding, by_id):
    id = reminding.set("!remind me tomorrow at 9 to call Zanzibar", channel="C2")
    reminding.run()
    listed = reminding.say("!reminders")
    assert (id in listed, "Zanzibar" in listed, len(reminding.times())) == (True, False, 1)

    reminding.say(f"!reminders cancel {id if by_id else 'Zanzibar'}")
    reminding.run()

    assert reminding.times() == []


def test_words_that_fit_reminders_of_two_ledgers_cancel_neither(reminding, hub):
    hub.add_repo("acme/old", installed=False)
    hub.env["ONRECORD_CHANNELS"] = json.dumps(
        {"C2": {"repository": MOBILE}, "C9": {"repository": "acme/old"}}
    )
    ids = [reminding.set("!remind me tomorrow at 9 to call Bo", channel=each) for each in ("C1", "C2")]

    assert f"any of {', '.join(ids)}" in reminding.say("!reminders cancel call Bo")


@pytest.mark.parametrize("command", ["!reminders", "!reminders pause Zanzibar", "!reminders cancel mobile#1"])
def test_an_outside_channel_is_shown_nothing_of_another_channels_reminders(reminding, slack, github, command):
    github.add_issue("Crash", repo=MOBILE)
    reminding.set("!remind me tomorrow at 9 to call Zanzibar", channel="C2")
    reminding.set("!watch #1", channel="C2")
    slack.channel("C1").info["is_ext_shared"] = True

    assert reminding.say(command) == "I have answered privately."


def test_a_public_ledger_names_no_private_repository_that_a_persons_token_reaches(reminding, github, env):
    del env["ONRECORD_GITHUB_APP_ID"], env["ONRECORD_GITHUB_APP_PRIVATE_KEY"]
    env["GITHUB_TOKEN"] = github.actions_token("acme/app", MOBILE)
    github.repo.private = False
    github.add_issue("Crash", repo=MOBILE)

    assert "is private" in reminding.say("!watch mobile#1")
    assert github.issues() == []


def test_a_public_ledger_takes_no_watch_on_a_private_repository(reminding, github):
    github.repo.private = False
    github.add_issue("Crash", repo=MOBILE)

    assert "is private" in reminding.say("!watch acme/mobile#1")
    assert github.issues() == []
