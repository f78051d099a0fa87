"""The fake GitHub's REST API, as PyGithub sees it."""

from datetime import UTC, datetime

import pytest
from github import Auth, Github, GithubException

from tests.rig.tools import OPENAPI, need_file

WORKFLOW = """
on:
  workflow_dispatch:
    inputs:
      key: {required: true}
      job: {type: choice, options: [a, b], default: a}
"""


def connect(github, token=None):
    pauses = {"seconds_between_requests": 0, "seconds_between_writes": 0}
    return Github(auth=Auth.Token(token or github.token), base_url=github.api_url, retry=None, **pauses)


@pytest.fixture
def repo(github):
    return connect(github).get_repo("acme/app")


def status(action, *args, **kwargs):
    with pytest.raises(GithubException) as caught:
        action(*args, **kwargs)
    return caught.value.status


def test_listing_pages_includes_pulls_and_hides_closed_issues(github, repo):
    for _ in range(40):
        github.add_issue("Open")
    github.add_pull("A pull request")
    github.add_issue("Ours", by="github-actions[bot]", state="closed", labels=["From-Slack"])
    assert [issue.number for issue in repo.get_issues()] == list(range(41, 0, -1))
    ours = repo.get_issues(state="all", creator="github-actions[bot]", labels=["from-slack"])
    assert [issue.title for issue in ours] == ["Ours"]
    assert list(connect(github).search_issues("Ours")) == []


def test_since_goes_by_the_last_change(github, repo, clock):
    clock.set("2026-01-01T00:00:00Z")
    github.add_issue("Untouched")
    github.add_issue("Commented on")
    github.comment(1, "early")
    clock.advance(86_400)
    github.comment(2, "late")
    since = datetime(2026, 1, 2, tzinfo=UTC)
    assert [issue.number for issue in repo.get_issues(since=since)] == [2]
    assert [comment.body for comment in repo.get_issues_comments(since=since)] == ["late"]


def test_oversized_text_and_locked_issues_are_refused(github, repo):
    assert status(repo.create_issue, "x" * 257) == status(repo.create_issue, "x", "x" * 65_537) == 422
    issue = repo.create_issue("x" * 256)
    issue.create_comment("first").edit("changed")
    github.issue(1).locked = True
    assert status(issue.create_comment, "second") == 403
    assert [comment.body for comment in issue.get_comments()] == ["changed"]


def test_labels_are_created_on_use_and_dropped_without_push_access(github, repo):
    repo.create_issue("Ours", labels=["new"]).add_to_labels("newer")
    reader = connect(github, github.add_user("reader", "read"))
    reader.get_repo("acme/app").create_issue("Theirs", labels=["new"])
    assert [issue.labels for issue in github.issues()] == [["new", "newer"], []]
    assert [label.name for label in repo.get_labels()] == ["new", "newer"]
    assert status(repo.create_label, "NEW", "ffffff") == 422


def test_a_token_reaches_only_what_it_was_given(github, repo):
    github.add_repo("acme/secret")
    github.add_repo("acme/open", private=False)
    actions, person = connect(github), connect(github, github.add_user("keeper", "maintain"))
    read_only = connect(github, github.actions_token(permissions={"issues": "read"}))
    assert status(connect(github, "wrong").get_repo, "acme/app") == 401
    assert status(actions.get_repo, "acme/secret") == 404
    assert status(actions.get_repo("acme/open").create_issue, "Hi") == 403
    assert status(read_only.get_repo("acme/app").create_issue, "Hi") == 403
    assert status(lambda: actions.get_user().login) == 403
    assert repo.get_collaborator_permission(person.get_user().login) == "write"


def test_peoples_acts_leave_events(github, repo):
    github.open_issue("Original")
    github.open_issue("Again")
    assert github.label(2, "triaged")["label"]["name"] == "triaged"
    assert github.close(2, duplicate_of=1)["issue"]["state_reason"] == "duplicate"
    repo.get_issue(2).edit(state="open")
    expected = ["labeled", "marked_as_duplicate", "closed", "reopened"]
    assert [event.event for event in repo.get_issue(2).get_events()] == expected
    assert [event.event for event in repo.get_issues_events()] == expected[::-1]


def test_a_sub_issue_is_named_by_id_and_has_one_parent(repo):
    parent, child = repo.create_issue("Launch"), repo.create_issue("Blocker")
    assert status(parent.add_sub_issue, child.number) == 404
    parent.add_sub_issue(child.id)
    assert status(parent.add_sub_issue, child.id) == 422
    assert [issue.number for issue in parent.get_sub_issues()] == [2]


@pytest.mark.parametrize("inputs", [{}, {"key": "k", "extra": "x"}, {"key": "k", "job": "c"}])
def test_a_dispatch_must_fit_the_workflows_inputs(github, repo, inputs):
    github.add_workflow(WORKFLOW, "job.yml")
    assert status(repo.get_workflow("job.yml").create_dispatch, "main", inputs, throw=True) == 422
    assert github.dispatches == []


def test_dispatches_are_recorded_with_their_events(github, repo):
    github.add_workflow(WORKFLOW, "job.yml")
    github.on_dispatch = (seen := []).append
    run = repo.get_workflow("job.yml").create_dispatch("main", {"key": "k"}, return_run_details=True)
    repo.create_repository_dispatch("slack", {"key": "k"})
    assert (seen[0].run_id, seen[0].payload["inputs"]) == (run.id, {"key": "k", "job": "a"})
    assert seen[1].payload["client_payload"] == {"key": "k"}


def test_a_branch_a_file_and_a_pull_request(github, repo):
    head = repo.get_git_ref("heads/main").object.sha
    repo.create_git_ref("refs/heads/fetch/1", head)
    assert status(repo.create_git_ref, "refs/heads/fetch/1", head) == 422
    assert status(repo.create_pull, "main", "fetch/1", title="Empty") == 422
    repo.create_file("a/b.json", "Add", "{}", branch="fetch/1")
    assert status(repo.create_file, "a/b.json", "Again", "{}", branch="fetch/1") == 422
    assert status(repo.update_file, "a/b.json", "Stale", "{}", "0" * 40, branch="fetch/1") == 409
    repo.create_pull("main", "fetch/1", title="Fixture")
    assert [pull.head.ref for pull in repo.get_pulls(head="acme:fetch/1")] == ["fetch/1"]
    assert [file.decoded_content for file in repo.get_contents("a", ref="fetch/1")] == [b"{}"]
    assert "a/b.json" not in github.files()


def test_what_the_openapi_file_forbids_is_a_violation(github):
    need_file(OPENAPI)
    send = connect(github).requester.requestJson
    send("POST", "/repos/acme/app/issues", input={"title": "Hi", "lables": [], "body": 1})
    send("GET", "/repos/acme/app/issues", parameters={"author": "me"})
    github.issue(1).state_reason = "bored"
    send("GET", "/repos/acme/app/issues/1")
    send("GET", "/repos/acme/app/tickets")
    violations = "\n".join(github.take_violations())
    for expected in (
        "$.lables",
        "request at $.body",
        "'author'",
        "response at $.state_reason",
        "no such route",
    ):
        assert expected in violations
