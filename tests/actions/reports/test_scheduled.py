"""Scheduled reports, live against the fakes. The shipped fixtures hold each report's full text."""

import json
import re
from datetime import UTC, datetime, timedelta

import pytest

from tests.rig import ROOT, project
from tests.rig.github.api.runs import scheduled_run
from tests.rig.model import reply

MONDAY_MORNING = ROOT / "fixtures" / "monday-morning.json"
WORKFLOW = ROOT / "workflows" / "slack-reports.yml"


def ago(days):
    return datetime.now(UTC) - timedelta(days=days)


def a_day_passes(page, slack):
    page.repo.milestones.clear()  # The write log has it as today's.
    slack.delete("C1", slack.posts[0].ts)
    page.body = re.sub(r"(?<=:)[0-9-]{10}(?=:create_)", str(ago(1).date()), page.body)


def attention(page):
    section = page.body.partition("## Needs attention")[2].partition("\n## ")[0]
    return [re.sub(r"\[(.*?)\]\(.*?\)", r"\1", line[2:]) for line in section.splitlines() if line[:2] == "- "]


@pytest.fixture
def reports(onrecord):
    return lambda **env: onrecord("run", "--job", "reports", env=env)


@pytest.fixture
def request_(github):
    return github.add_issue("Export fails", labels=["from-slack"], at=ago(5))


def test_no_report_is_on_until_it_is_named(reports, faults):
    result = reports()

    assert result.exit_code == 0
    assert "no-reports" in result.stdout
    assert faults.calls == []


def test_github_comes_first_then_the_named_channels_and_a_rerun_writes_nothing(
    reports, turn_on, request_, github, slack, faults
):
    turn_on({"intake-digest": {"channels": "C1, C2"}})

    statuses = [reports().exit_code for _ in range(2)]

    writes = [call.name for call in faults.calls if call.is_write]
    assert statuses == [0, 0]
    assert writes == [
        "POST /repos/acme/app/issues",
        "chat.postMessage",
        "chat.postMessage",
        "POST /repos/acme/app/milestones",
    ]
    assert [post.channel for post in slack.posts] == ["C1", "C2"]
    blocks = slack.posts[0].blocks
    assert [block["type"] for block in blocks] == ["header", "section", "section", "section", "context"]
    assert github.issues()[-1].html_url in blocks[-1]["elements"][0]["text"]


@pytest.mark.parametrize("options", [{}, pytest.param({"category": "Ideas"}, marks=pytest.mark.graphql)])
def test_the_next_report_says_what_changed(reports, turn_on, request_, github, slack, posted, options):
    turn_on({"intake-digest": options})
    pages = (
        github.discussions
        if options
        else lambda: [each for each in github.issues() if "Digest" in each.title]
    )
    reports()
    a_day_passes(pages()[0], slack)
    github.label(request_.number, "triaged")
    for title in ("Old and unseen", "Older"):
        github.add_issue(title, labels=["from-slack"], at=ago(4))

    assert [reports().exit_code for _ in range(2)] == [0, 0]

    first, second = pages()
    assert attention(second)[0] == "#3 Old and unseen — waiting for 4 days **(new)**"
    assert first.html_url in second.body
    assert re.search(r"Ageing: 1 → 2\.\n• No longer in need of attention: <\S+\|#1>", posted("C1")[-1])
    assert options or (first.state, second.state) == ("closed", "open")


def test_a_pasted_marker_cannot_stand_for_a_report(reports, turn_on, github):
    turn_on({"intake-digest": {}})
    github.add_issue("Mine", f"<!-- onrecord:v1 key=report:intake-digest:{ago(0).date()}:create_issue:1 -->")

    reports()

    assert len(github.issues()) == 2


def test_a_title_pings_nobody_and_a_long_report_fits(reports, turn_on, github, slack):
    turn_on({"intake-digest": {}})
    for _ in range(60):
        github.add_issue("<!channel> @here <@U1> " + "&" * 200, labels=["from-slack"], at=ago(5))

    assert reports().exit_code == 0

    [post], page = slack.posts, github.issues()[-1]
    sections = [block["text"] for block in post.blocks if block["type"] == "section"]
    assert not re.search("<[!@]", json.dumps([post.text, post.blocks]))
    assert all(section["verbatim"] for section in sections)
    assert len(post.text) <= 3000
    assert page.html_url in post.text
    assert attention(page)[-1] == "and 10 more"
    assert " @here" not in page.body


def test_safe_mode_holds_the_summary_and_a_channel_without_free_text_gets_a_link(
    reports, turn_on, request_, team, github, posted, env
):
    turn_on({"intake-digest": {"channels": "C1 C2"}})
    env |= {"ONRECORD_SAFE_MODE": "on", "ONRECORD_NO_FREE_TEXT_CHANNEL_IDS": "C2"}
    reports()
    _, page, draft = github.issues()
    assert (posted("C1"), posted("C2")) == ([], [f"This report is ready:\n<{page.html_url}>"])

    team.on(github.comment(draft.number, "/send", by="maintainer"))
    reports()

    [text] = posted("C1")
    assert "Export fails" in text
    assert len(github.issues()) == 3


def test_a_channel_that_was_not_reached_gets_the_page_as_it_was_written(
    reports, turn_on, request_, github, slack, posted
):
    turn_on({"intake-digest": {"channels": "C1 C2"}})
    slack.fail("error", error="not_in_channel", on="chat.postMessage")
    failed = reports()
    github.close(request_.number)

    assert (failed.exit_code, reports().exit_code) == (1, 0)

    [late], [_], [notice] = posted("C1"), posted("C2"), posted("C9")
    assert "Export fails — waiting for 5 days" in late
    assert notice == "The report `intake-digest` ran, but not all of it went out: `not_in_channel`."


def test_a_failed_report_stops_no_other_and_the_maintainers_are_told_once(
    reports, turn_on, github, posted, onrecord
):
    turn_on({"launch-readiness": {"milestone": "v9"}, "workflow-health": {}, "intake-digest": {}})
    github.fail("status", on="GET */actions/workflows", times=None)

    result, _ = reports(GITHUB_RUN_ID="77"), reports()
    onrecord("run", "--job", "report-watch", env={"ONRECORD_REPORT_LATE_HOURS": "0"})

    assert result.exit_code == 2
    assert "There is no milestone 'v9'" in result.stderr
    assert [text.partition(". See")[0] for text in posted("C9")] == [
        "The report `launch-readiness` failed: `bad-input`",
        "The report `workflow-health` failed: `github-unavailable`",
    ]
    assert "/actions/runs/77" in posted("C9")[0]
    assert len(posted("C1")) == 1


def test_the_watch_tells_once_of_a_report_whose_run_never_happened(onrecord, turn_on, posted):
    turn_on({"intake-digest": {}, "standup-prep": {}})
    onrecord("run", "--job", "intake-digest")

    for _ in range(2):
        assert onrecord("run", "--job", "report-watch").exit_code == 0

    [notice] = posted("C9")
    assert notice.startswith("The report `standup-prep` was due on ")


@pytest.mark.parametrize(
    ("added", "conclusion", "notices"), [(0, None, 0), (9, "success", 0), (9, "cancelled", 1), (9, None, 1)]
)
def test_a_report_that_was_turned_on_after_it_was_due_is_not_missed(
    onrecord, turn_on, github, posted, added, conclusion, notices
):
    github.repo.created_at = ago(added).timestamp()  # The fake's workflows are as old as their repository.
    github.add_workflow(WORKFLOW)
    if conclusion:
        scheduled_run(github, WORKFLOW.name).finish(conclusion)
    turn_on({"intake-digest": {"days": f"{ago(2):%a}"}})

    assert (onrecord("run", "--job", "report-watch").exit_code, len(posted("C9"))) == (0, notices)


@pytest.mark.parametrize(("conclusion", "is_logged"), [("success", False), ("failure", True)])
def test_a_summary_that_someone_deleted_stays_deleted(reports, turn_on, github, slack, conclusion, is_logged):
    turn_on({"intake-digest": {}})
    github.add_workflow(WORKFLOW)
    first = scheduled_run(github, WORKFLOW.name)
    reports()
    first.finish(conclusion)
    if not is_logged:
        github.forget_the_write_log()
    first.ended_at = github.clock.now()
    slack.delete("C1", slack.posts[0].ts)

    assert (reports().exit_code, len(slack.calls_to("chat.postMessage"))) == (0, 1)


def test_a_report_is_not_late_within_its_grace(onrecord, turn_on):
    turn_on({"standup-prep": {"days": "weekdays"}})
    arguments = ("dry-run", MONDAY_MORNING, "--job", "report-watch", "--format", "json")

    plans = [onrecord(*arguments, env={"ONRECORD_REPORT_LATE_HOURS": hours}).json for hours in ("7", "6")]

    assert [len(plan["planned"]) for plan in plans] == [0, 1]


def test_a_launch_has_its_descendants_and_blockers_and_no_title_from_elsewhere(reports, turn_on, github):
    turn_on({"launch-readiness": {"parent": "#1"}})
    launch, child, grandchild, outside = (
        github.add_issue(title) for title in ("Go", "API", "Auth", "Contract")
    )
    secret = github.add_issue("Buy Zanzibar", labels=["blocker"], repo=github.add_repo("acme/board"))
    for issue, parent in ((child, launch), (grandchild, child), (secret, launch)):
        github.set_parent(issue, parent)
    grandchild.blocked_by.append(outside)
    child.blocked_by.append(grandchild)

    reports(GITHUB_TOKEN=github.actions_token("acme/app", "acme/board"))

    page = github.issues()[-1]
    assert attention(page) == [
        "#1 Go — blocked, 0 of 3 closed",
        "`acme/board#1` — a blocker",
        "#3 Auth — waits for `#4`, no owner",
    ]
    assert "Zanzibar" not in page.body


@pytest.mark.parametrize(
    ("due_in", "fields", "verdict"),
    [
        (-2, {"assignees": ["ana"]}, "overdue, 0 of 1 closed"),
        (3, {}, "at risk, 0 of 1 closed"),
        (3, {"assignees": ["ana"]}, "in progress, 0 of 1 closed"),
        (-2, {"state": "closed"}, "ready, 1 of 1 closed"),
    ],
)
def test_a_review_by_label_judges_only_that_labels_work(
    reports, turn_on, github, posted, due_in, fields, verdict
):
    turn_on({"gtm": {"kind": "launch-readiness", "title": "GTM", "labels": "gtm"}})
    milestone = {"number": 1, "title": "v2", "due_on": f"{ago(-due_in):%Y-%m-%d}T07:00:00Z"}
    github.add_issue("Pricing page", labels=["gtm"], milestone=milestone, **fields)
    github.add_issue("Migration", labels=["blocker"], milestone=milestone)

    reports()

    assert github.issues()[-1].title.startswith("[GTM] ")
    assert posted("C1")[0].split("\n\n")[1] == f"v2: {verdict}."


def test_standup_and_workflow_health_read_pull_requests_and_runs(reports, turn_on, github):
    turn_on({"standup-prep": {}, "workflow-health": {}})
    github.add_pull("Shipped", merged=True, by="ana")
    for title, fields in (("Waiting", {}), ("Sketch", {"draft": True}), ("Bump", {"by": "dependabot[bot]"})):
        github.add_pull(title, at=ago(4), **fields)
    for conclusion in ("success", "failure", "skipped", "cancelled", "timed_out", "something_new"):
        scheduled_run(github, "slack-reaction.yml").finish(conclusion)
    scheduled_run(github, "slack-postback.yml").created_at = ago(2).timestamp()

    reports()

    standup, health = github.issues()
    assert attention(standup) == ["#2 Waiting — quiet for 4 days, octocat"]
    assert "Shipped — merged, ana" in standup.body
    assert [re.sub(r" since [^,]+", "", line) for line in attention(health)] == [
        "Slack reaction — failing, 3 runs in a row",
        "Slack post-back — stuck, a run has not finished after 2 days",
    ]


@pytest.mark.parametrize(
    ("days", "zone", "due"),
    [("Mon", "UTC", "06-01"), ("mon", "America/Los_Angeles", "05-25"), ("Tuesdays, fri-sat", "UTC", "05-30")],
)
def test_the_period_follows_the_teams_days_and_time_zone(onrecord, turn_on, days, zone, due):
    turn_on({"weekly-status": {"days": days}})

    result = onrecord(
        "dry-run",
        MONDAY_MORNING,
        "--job",
        "reports",
        "--format",
        "json",
        env={"ONRECORD_REPORT_TIMEZONE": zone},
    )

    assert result.json["planned"][0]["title"] == f"[Weekly Status] 2026-{due}"


@pytest.mark.parametrize(
    ("reports_", "fix"),
    [
        ({"intake-digest": {"days": "0 9 * * 1"}}, "Write daily, weekdays"),
        ({"intake-digest": {"channel": "C1"}}, "The keys are: channels"),
        ({"intake": {}}, "use one of: intake-digest"),
    ],
)
def test_a_mistake_in_the_settings_is_named_with_its_fix(reports, turn_on, reports_, fix):
    turn_on(reports_)

    result = reports()

    assert result.exit_code == 2
    assert "ONRECORD_REPORTS" in result.stderr
    assert fix in result.stderr


def test_a_number_in_a_title_is_quoted_without_stray_backticks(reports, turn_on, github, posted):
    turn_on({"intake-digest": {}})
    github.add_issue("[Slack Intake] Same crash as `#4`", labels=["from-slack"], at=ago(9))

    assert reports().exit_code == 0

    assert "Same crash as `#4` " in github.issues()[-1].body
    assert "Same crash as #4 " in posted("C1")[0]


def test_the_digest_names_an_owner_and_counts_no_task(reports, turn_on, team, github, env, model, request_):
    project.set_up(github, env)
    model.script(project.START, reply())
    team.ask("fix it")
    request_.assignees.append("maintainer")
    turn_on({"intake-digest": {}})

    reports()

    page = github.issues()[-1]
    assert "[Task]" in github.issue(2).title
    assert "**1 request is waiting" in page.body
    assert attention(page) == ["#1 Export fails — waiting for 5 days, assigned to maintainer"]


def test_a_quiet_day_is_told_plainly(reports, turn_on, github):
    turn_on({"weekly-status": {}, "workflow-health": {}})

    reports()

    status, health = github.issues()
    assert re.search(r"Covers \w+ \d+ \w+ \d{4}\.", status.body)
    assert "Nothing ran." in health.body
