"""What an App's tokens may do, whose markers count, and what happens when the App may not."""

import pytest

from onrecord.records.labels import FROM_SLACK
from tests.rig import ROOT
from tests.rig.doctoring import Doctor
from tests.rig.hub import MOBILE
from tests.rig.stepped_bridge import SteppedBridge
from tests.rig.sweeps import Sweeps
from tests.rig.yaml_files import load_yaml

NO_APP = {"ONRECORD_GITHUB_APP_ID": None, "ONRECORD_GITHUB_APP_PRIVATE_KEY": None}


def writable(token):
    return {name for name, level in token.permissions.items() if level == "write"}


def test_each_token_is_for_one_repository_and_only_a_write_has_one_that_can(hub, github):
    hub.app.permissions["administration"] = "write"

    hub.file()

    assert all(len(each.repos) == 1 and "administration" not in each.permissions for each in hub.app.tokens)
    writers = [(each.repos, writable(each)) for each in hub.app.tokens if writable(each)]
    assert writers == [({MOBILE}, {"issues", "pull-requests"})]
    reads = (call for call in github.calls if not call.is_write and call.token in github.tokens)
    assert not any(writable(github.tokens[call.token]) for call in reads)


def test_the_stage_that_gathers_has_no_token_that_writes(hub, team, slack, onrecord, model):
    slack.react("C2", ts := team.say(channel="C2"), "U2", "inbox_tray")
    event = team.event_for(ts, channel="C2") | {"ONRECORD_HANDOFF_KEY": "k" * 32}

    assert onrecord("gather", "gathered.sealed", env=event).exit_code == 0

    assert hub.app.tokens
    assert not any(map(writable, hub.app.tokens))


@pytest.mark.parametrize("file", sorted((ROOT / "workflows").glob("slack-*.yml")), ids=lambda file: file.stem)
def test_the_key_goes_to_the_jobs_that_have_slacks_token_and_never_to_the_models(file):
    for job in map(str, load_yaml(file).get("jobs", {}).values()):
        assert ("APP_PRIVATE_KEY" in job) == ("SLACK_BOT_TOKEN" in job)
        assert not ("APP_PRIVATE_KEY" in job and "MODEL_API_KEY" in job)


@pytest.mark.parametrize(("before", "after"), [(NO_APP, {}), ({}, NO_APP)], ids=["added", "removed"])
def test_what_was_written_before_the_switch_still_counts(hub, team, github, before, after):
    ts, issue = team.file(**before)

    team.run(ts, **after)
    team.on(github.close(issue.number), **after)

    assert github.issues() == [issue]
    assert ["closed" in each for each in team.heard()] == [False, True]


def test_another_apps_marker_does_not_count(hub, team, github):
    _, issue = team.file()
    copy = github.add_issue("Copy", issue.body, by="other-app[bot]", labels=[FROM_SLACK])

    assert "not-from-slack" in team.on(github.close(copy.number)).stdout


def uninstall(app):
    app.repos.remove(MOBILE)
    return lambda: app.repos.add(MOBILE)


def only_read(app, permission="issues"):
    app.permissions[permission] = "read"
    return lambda: app.permissions.update({permission: "write"})


FAULTS = pytest.mark.parametrize(
    ("fault", "said"), [(uninstall, "not installed"), (only_read, "lacks a permission")]
)


@FAULTS
def test_a_request_waits_for_the_app_and_its_thread_is_told_once(hub, team, github, tmp_path, fault, said):
    mend, ts = fault(hub.app), team.say(channel="C2")

    failures = [team.mark(ts, channel="C2", GITHUB_OUTPUT=tmp_path / "output").exit_code for _ in range(2)]
    mend()
    team.run(ts, channel="C2")

    [issue], (notice, link) = github.issues(MOBILE), team.heard()
    assert (failures, said in notice, issue.html_url in link) == ([1, 1], True, True)
    assert "retry-after=0" in (tmp_path / "output").read_text()  # So the bridge delivers it again.


@FAULTS
def test_the_sweep_finds_a_request_that_waited(hub, team, github, onrecord, tmp_path, fault, said):
    mend, ts = fault(hub.app), team.say(channel="C2")
    team.mark(ts, channel="C2")
    sweeps = Sweeps(github, onrecord, tmp_path)
    sweeps.and_runs(ONRECORD_INSTALLED_AT="2020-01-01")

    mend()
    sweeps.and_runs(ONRECORD_INSTALLED_AT="2020-01-01")

    [issue], (notice, link) = github.issues(MOBILE), team.heard()
    assert (said in notice, issue.html_url in link) == (True, True)


def test_among_customers_only_the_person_who_reacted_is_told_why_it_waits(hub, team, slack):
    slack.channel("C2").info["is_ext_shared"] = True
    uninstall(hub.app)

    team.mark(team.say(channel="C2"), channel="C2")

    [private] = slack.ephemerals
    assert (team.heard(), "not installed" in private.text) == (["I am working on it."], True)


def test_a_repository_that_lacks_the_app_holds_up_no_other_in_its_channel(
    hub, team, slack, github, onrecord, tmp_path, env
):
    env["ONRECORD_ROUTES"] = f'{{"mobile": {{"emoji": ["iphone"], "repository": "{MOBILE}"}}}}'
    uninstall(hub.app)
    for emoji in ("inbox_tray", "iphone", "iphone", "iphone"):
        slack.react("C1", team.say(), "U2", emoji)

    Sweeps(github, onrecord, tmp_path).and_runs(ONRECORD_INSTALLED_AT="2020-01-01")

    assert (len(github.issues()), sum("not installed" in each for each in team.heard())) == (1, 3)


def test_a_message_that_is_filed_with_no_reaction_waits_too(hub, team, github, onrecord, tmp_path, env):
    env["ONRECORD_CHANNELS"] = f'{{"C2": {{"repository": "{MOBILE}", "file_every_message": true}}}}'
    env["ONRECORD_INSTALLED_AT"] = "2020-01-01"
    mend, sweeps = uninstall(hub.app), Sweeps(github, onrecord, tmp_path)
    sweeps()
    team.say(channel="C2")
    sweeps.and_runs()

    mend()
    sweeps.and_runs()

    [issue], (notice, link) = github.issues(MOBILE), team.heard()
    assert ("not installed" in notice, issue.html_url in link) == (True, True)


def test_the_maintainers_hear_once_of_a_command_that_waits(hub, team, slack, github, env, clock):
    slack.add_channel("C9", "maintainers")
    env |= {"ONRECORD_MAINTAINERS_CHANNEL_ID": "C9", "SLACK_ALLOWED_CHANNEL_IDS": "C1,C2,C9"}
    _, issue = hub.file()
    github.comment(issue.number, "/ask Which version?", by="maintainer", repo=MOBILE)
    mend = only_read(hub.app)
    clock.advance(3600)  # The tokens that filed it have expired.

    failures = [hub.post_back(issue.number).exit_code for _ in range(2)]
    mend()
    hub.post_back(issue.number)

    [told] = [each.text for each in slack.posts if each.channel == "C9"]
    assert (failures, MOBILE in told, "needs-more-info" in issue.labels) == ([1, 1], True, True)
    assert sum("Which version?" in each for each in team.heard()) == 1


def test_the_bridge_keeps_a_request_that_it_may_not_deliver(hub, team, slack, github, env):
    mend, bridge = only_read(hub.app, "actions"), SteppedBridge(env, slack)
    bridge.send(slack.react("C2", team.say(channel="C2"), "U2", "inbox_tray"))
    bridge.wait(600)

    mend()
    bridge.wait(600)

    [notice], [dispatch] = team.heard(), github.dispatches
    assert ("lacks a permission" in notice, dispatch.repo) == (True, "acme/app")


@pytest.mark.parametrize(("has_install", "host"), [(False, "acme/app"), (True, MOBILE)])
def test_runs_start_in_the_hub_unless_the_repository_has_its_own_install(
    hub, team, slack, github, env, has_install, host
):
    if has_install:
        github.add_workflow(ROOT / "workflows" / "slack-reaction.yml", repo=MOBILE)
    bridge = SteppedBridge(env, slack)

    bridge.send(slack.react("C2", team.say(channel="C2"), "U2", "inbox_tray"))
    [dispatch] = github.dispatches
    own_token = NO_APP | {"GITHUB_TOKEN": github.actions_token(MOBILE)} if has_install else {}
    team.dispatched(dispatch, GITHUB_REPOSITORY=host, **own_token)

    assert (dispatch.repo, len(github.issues(MOBILE))) == (host, 1)


def test_the_sweep_leaves_a_repository_with_its_own_install_alone(
    hub, team, slack, github, onrecord, tmp_path
):
    github.add_workflow(ROOT / "workflows" / "slack-reaction.yml", repo=MOBILE)
    slack.react("C2", team.say(channel="C2"), "U2", "inbox_tray")

    assert Sweeps(github, onrecord, tmp_path)(ONRECORD_INSTALLED_AT="2020-01-01").keys == []


@pytest.mark.parametrize("place", ["bridge", "job"])
def test_doctor_finds_a_missing_installation_and_a_missing_permission(
    hub, slack, github, env, onrecord, place
):
    doctor = Doctor(slack, github, env, onrecord)
    hub.add_repo("acme/web", installed=False)
    only_read(hub.app)

    seen = doctor("--place", place)

    assert seen.says("github-token", "failed", "cannot reach acme/web", "Install the App")
    assert seen.says("hub", "failed", "acme/mobile, the App lacks Issues: read and write", "App's settings")


@pytest.mark.parametrize("name", ["slack-draft.yml", "slack-forget.yml"])
def test_doctor_finds_a_workflow_that_cannot_take_another_repositorys_command(
    hub, slack, github, env, onrecord, name
):
    env["ONRECORD_SAFE_MODE_CHANNEL_IDS"] = "C2"
    doctor = Doctor(slack, github, env, onrecord)
    doctor.install(name)
    doctor.edit(name, "  workflow_dispatch:", "  workflow_call:")

    assert doctor("--place", "job").says(
        "workflows", "failed", f"{name} in acme/app has no workflow_d", "Add"
    )


def test_doctors_advice_for_one_public_repository_would_not_publish_every_channel(
    hub, slack, github, env, onrecord
):
    hub.mobile.private = False

    seen = Doctor(slack, github, env, onrecord)("--place", "job")

    assert seen.says("repository", "warning", "acme/mobile is public", "for each channel")
    assert "its runs" not in str(seen.findings)


def test_doctor_passes_a_hub_whose_other_repository_is_empty(hub, slack, github, env, onrecord):
    seen = Doctor(slack, github, env, onrecord)("--place", "job")

    assert (seen.statuses("hub"), seen.having("failed")) == ({"passed"}, set()), seen.output
