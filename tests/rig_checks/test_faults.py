"""Faults hit the chosen call, and store or do not as their names say."""

import pytest
import requests


def create_issue(github, timeout=10):
    url, headers = f"{github.api_url}/repos/acme/app/issues", {"Authorization": f"token {github.token}"}
    try:
        return requests.post(url, json={"title": "Hi"}, headers=headers, timeout=timeout).status_code
    except requests.Timeout:
        return "timeout"
    except requests.ConnectionError:
        return "dropped"


def post(slack):
    return requests.post(
        f"{slack.api_url}chat.postMessage", {"token": slack.token, "channel": "C1", "text": "Hi"}
    )


@pytest.mark.parametrize(
    ("kind", "outcome", "stored"),
    [
        ("status", 500, 0),
        ("stored-502", 502, 1),
        ("drop-before", "dropped", 0),
        ("drop-after", "dropped", 1),
        ("rate-limit", 429, 0),
        ("secondary-limit", 403, 0),
        ("primary-limit", 403, 0),
    ],
)
def test_a_fault_hits_once(github, kind, outcome, stored):
    github.fail(kind, on="POST */issues")
    assert (create_issue(github), len(github.issues())) == (outcome, stored)
    assert create_issue(github) == 201


def test_a_hang_holds_up_no_other_call(github):
    fault = github.fail("hang")
    assert create_issue(github, timeout=0.2) == "timeout"
    assert create_issue(github) == 201
    assert len(fault.hits) == len(github.issues()) == 1


def test_slack_can_store_a_post_and_report_an_error_until_it_recovers(slack):
    slack.add_channel("C1")
    slack.fail("stored-internal-error", on="chat.*", times=None)
    assert [post(slack).json()["error"] for _ in range(2)] == ["internal_error"] * 2
    slack.recover()
    assert post(slack).json()["ok"]
    assert len(slack.posts) == 3


def test_one_count_runs_across_both_fakes_and_callbacks_surround_the_call(slack, github, faults):
    slack.add_channel("C1")
    counts = []

    def count(call):
        counts.append(len(github.issues()))

    faults.add(nth=3, before=count, after=count)
    create_issue(github)
    post(slack)
    assert create_issue(github) == 201
    assert counts == [1, 2]
