"""A decision as a pull request to the folder of decision records."""

import json
from pathlib import Path

import pytest

from tests.rig.breaking import broken_runs
from tests.rig.hub import MOBILE
from tests.rig.stepped_bridge import SteppedBridge
from tests.rig.sweeps import Sweeps

DECIDED = "We decided to use Postgres for billing"
ON = {"ONRECORD_DECISIONS_FOLDER": "docs/adr"}


@pytest.fixture(autouse=True)
def _on(team):
    team.env |= ON


def decide(team, text=DECIDED, **options):
    ts = team.say(text, channel=options.get("channel", "C1"))
    result = team.mark(ts, "decision", **options)
    assert result.exit_code == 0, result.stdout + result.stderr
    return ts


def record_in(pull):
    git = pull.repo.git
    [added] = git.head(pull.pull["head"]).files.items() - git.head("main").files.items()
    return added[0], added[1].decode()


def merge(github, pull):
    pull.pull["merged"] = True
    github.add_files(dict([record_in(pull)]), repo=pull.repo)
    github.set_state(pull, "closed", None, "maintainer")


def on_its_event(onrecord, pull):
    event = onrecord.event("pull_request", {"number": pull.number, "pull_request": {"number": pull.number}})
    assert onrecord("run", "--job", "postbacks", env=event).exit_code == 0


def test_it_is_proposed_and_the_thread_hears_once_that_it_is_merged(team, github, onrecord):
    root = team.say("Which database should billing use? MySQL has no transactional DDL", by="U2")
    ts = team.say(DECIDED, root)
    assert team.mark(ts, "decision").exit_code == 0
    [pull] = github.pulls()
    path, text = record_in(pull)

    merge(github, pull)
    on_its_event(onrecord, pull)
    on_its_event(onrecord, pull)
    team.run(ts, "decision")

    assert (github.issues(), github.pulls()) == ([], [pull])
    assert path == "docs/adr/0001-use-postgres-for-billing.md"
    assert text.startswith("# 1. Use Postgres for billing\n")
    assert DECIDED in text.partition("## Decision")[2]
    assert "transactional DDL" in text.partition("## Decision")[0]
    proposed, merged = team.heard()
    assert pull.html_url in proposed
    assert pull.html_url in merged
    assert "was merged" in merged


def test_closing_and_reopening_are_told_as_such(team, github, onrecord):
    decide(team)
    [pull] = github.pulls()

    for change in (github.close, github.reopen):
        change(pull.number)
        on_its_event(onrecord, pull)

    assert "without being merged" in team.heard()[1]
    assert "proposed again" in team.heard()[2]


@pytest.mark.parametrize(
    ("names", "heading", "name", "start"),
    [
        ("0001-a.md 0008-b.md 0008-b-img01.png README.md", "# 8. B", "0009-use-postgres.md", "# 9. Use"),
        ("0000-a.md 0011-b.md adr-template.md", "# B", "0012-use-postgres.md", "# Use"),
        ("adr000-template.md adr015-b.md index.md", "# ADR015: B", "adr016-use-postgres.md", "# ADR016: Use"),
        ("ADR-9_a.md ADR-10_b.md", "# ADR 10 - B", "ADR-11_use_postgres.md", "# ADR 11 - Use"),
        ("003-a.md 999-template.md", "# 2024 plans", "004-use-postgres.md", "# Use"),
        ("0004.md", "# B", "0005.md", "# Use"),
        ("20200924-a.md 20241217-b.md template.md", "# B", "20260601-use-postgres.md", "# Use"),
        ("2024-12-17-b.md", "# B", "2026-06-01-use-postgres.md", "# Use"),
        ("use-postgres.md README.md", "# B", "use-postgres-2.md", "# Use"),
        ("README.md template.md", "# B", "0001-use-postgres.md", "# 1. Use"),
    ],
)
def test_it_is_named_and_headed_as_the_folders_others_are(team, github, clock, names, heading, name, start):
    clock.set("2026-06-01T10:00:00Z")
    github.add_files({f"docs/adr/{each}": f"{heading}\n" for each in names.split()})

    decide(team, "Use Postgres")

    path, text = record_in(github.pulls()[0])
    assert (path, text[: len(start)]) == (f"docs/adr/{name}", start)


def test_two_at_once_get_two_numbers(team, github, slack, onrecord):
    other = team.say("We decided to drop MySQL")
    slack.react("C1", other, "U2", "pushpin")
    event = team.event_for(other, "decision")
    Path("other.json").write_text(Path(event["GITHUB_EVENT_PATH"]).read_text())
    event["GITHUB_EVENT_PATH"] = str(Path("other.json").resolve())
    github.fail("pass", on="POST */git/refs", before=lambda _: onrecord.spawn("run", env=event).finish())

    decide(team)

    paths = [record_in(pull)[0] for pull in github.pulls()]
    assert [(path[9:13], "mysql" in path) for path in paths] == [("0001", True), ("0002", False)]


@pytest.mark.parametrize("how", ["killed-after", "drop-after"])
def test_it_is_written_once_wherever_the_run_breaks(how, tmp_path):
    def prepare(team, slack, github):
        slack.react("C1", ts := team.say(DECIDED), "U2", "pushpin")
        return lambda: team.run(ts, "decision", **ON)

    for slack, github in broken_runs(how, tmp_path, prepare):
        [pull], [_] = github.pulls(), slack.posts
        assert "decision-candidate" in pull.labels
        assert list(github.repo.git.refs) == ["refs/heads/main", "refs/heads/onrecord/decision-1"]


@pytest.mark.parametrize("folders", [("docs/adr", None), (None, "docs/adr"), ("docs/adr", "docs/adr")])
def test_with_no_reply_to_go_by_a_changed_setting_records_nothing_twice(team, github, folders):
    team.env["SLACK_POSTBACK_ENABLED"] = "false"
    ts = decide(team, ONRECORD_DECISIONS_FOLDER=folders[0])

    assert team.run(ts, "decision", ONRECORD_DECISIONS_FOLDER=folders[1]).exit_code == 0

    assert len(github.pulls() + github.issues()) == 1


def test_a_public_repository_gets_only_a_link(team, github):
    github.repo.private = False

    decide(team)

    [pull] = github.pulls()
    everything = f"{pull.title} {pull.body} {record_in(pull)} {github.repo.git.commits}".lower()
    assert "postgres" not in everything
    assert "the text stays in slack" in everything


def test_outsiders_get_no_link_and_hear_only_of_a_merge(team, slack, github, onrecord):
    slack.add_channel("C1", "acme-globex", ext_shared=True)
    decide(team)
    [pull] = github.pulls()

    for change in (github.close, github.reopen, lambda _: merge(github, pull)):
        change(pull.number)
        on_its_event(onrecord, pull)

    assert team.heard() == [
        "Thank you. We have passed this on to the team.",
        "Thank you. We have added this to our records.",
    ]


def test_one_that_is_reviewed_is_not_committed_until_it_is_sent(team, github, onrecord):
    decide(team, ONRECORD_REVIEW_REACTIONS="decision")
    [draft] = github.issues()
    assert list(github.repo.git.refs) == ["refs/heads/main"]

    github.edit_body(draft.number, draft.body.replace("None recorded.", "MySQL goes."))
    assert team.on(github.comment(draft.number, "/send", by="maintainer")).exit_code == 0

    [pull] = github.pulls()
    assert "MySQL goes." in record_in(pull)[1]
    assert pull.html_url in team.heard()[-1]
    merge(github, pull)
    on_its_event(onrecord, pull)
    assert "was merged" in team.heard()[-1]


def test_strict_safe_mode_holds_what_the_thread_would_hear(team, github):
    decide(team, ONRECORD_SAFE_MODE="strict")

    [draft], [pull] = github.issues(), github.pulls()
    assert team.heard() == []
    assert pull.html_url in draft.body


def test_the_sweep_finds_a_merge(team, github, onrecord, tmp_path):
    sweeps = Sweeps(github, onrecord, tmp_path)
    team.env["ONRECORD_INSTALLED_AT"] = "2020-01-01T00:00:00Z"
    decide(team)
    assert sweeps().keys == []

    merge(github, github.pulls()[0])
    sweeps.and_runs()

    assert "was merged" in team.heard()[1]
    assert sweeps().keys == []


def test_polling_finds_a_merge_in_a_hubs_other_repository(hub, team, slack, github):
    bridge = SteppedBridge(hub.env | {"SLACK_SIGNING_SECRET": slack.signing_secret}, slack)
    bridge.poll()
    decide(team, channel="C2")
    bridge.poll()
    assert github.dispatches == []

    merge(github, pull := github.pulls(MOBILE)[0])
    bridge.poll()
    [dispatch] = github.dispatches

    assert team.dispatched(dispatch).exit_code == 0
    assert pull.html_url in team.heard()[1]
    assert "was merged" in team.heard()[1]


@pytest.mark.graphql
def test_forgetting_withdraws_it_and_says_what_git_keeps(team, github):
    decide(team)
    [pull] = github.pulls()

    assert team.on(github.comment(pull.number, "/forget", by="maintainer")).exit_code == 0

    assert "postgres" not in f"{pull.title} {pull.body} {team.heard()}".lower()
    assert (pull.state, list(github.repo.git.refs)) == ("closed", ["refs/heads/main"])
    assert "until GitHub Support purges it" in pull.comments[-1].body


@pytest.mark.graphql
def test_forgetting_the_threads_issue_owns_up_to_a_merged_record(team, github):
    ts, issue = team.file(DECIDED)
    team.mark(ts, "decision")
    merge(github, pull := github.pulls()[0])

    assert team.on(github.comment(issue.number, "/forget", by="maintainer")).exit_code == 0

    assert "postgres" not in f"{pull.title} {pull.body}".lower()
    assert "merged still has the text" in issue.comments[-1].body


@pytest.mark.graphql
def test_forgetting_says_so_if_the_branch_cannot_be_deleted(team, github):
    decide(team)
    [pull] = github.pulls()
    github.fail("status", status=403, on="DELETE */git/refs/*")

    assert team.on(github.comment(pull.number, "/forget", by="maintainer")).exit_code == 1

    assert "proposed decision record" in pull.comments[-1].body
    assert "which is deleted" not in pull.comments[-1].body


def test_a_dry_run_plans_it_and_its_news(onrecord, faults):
    said = {"channel_id": "C1", "message_ts": "1780329600.000100", "text": DECIDED}
    said["reactions"] = [{"name": "pushpin", "users": ["U2"]}]
    Path("a.json").write_text(json.dumps({"messages": [said]}))
    [record, _] = onrecord("dry-run", "a.json", "--format", "json").json["planned"]
    marker = f"<!-- onrecord:v1 key={record['key']} thread=C1:{said['message_ts']} -->"
    pull = {"number": 1, "body": marker, "state": "closed", "pull_request": {"merged_at": "2026-06-01"}}
    Path("a.json").write_text(json.dumps({"messages": [said], "issues": [pull]}))

    news = onrecord("dry-run", "a.json", "--job", "postbacks").stdout

    assert (record["type"], record["folder"]) == ("propose_decision", "docs/adr")
    assert DECIDED in onrecord("dry-run", "a.json").stdout
    assert "was merged" in news
    assert faults.calls == []


@pytest.mark.parametrize("folder", [".github/workflows", "../x", "docs/../.github", "/etc"])
def test_the_folder_must_be_an_ordinary_one(team, folder):
    result = team.mark(team.say(DECIDED), "decision", ONRECORD_DECISIONS_FOLDER=folder)

    assert result.exit_code == 2
    assert "a folder such as docs/adr" in result.stderr
