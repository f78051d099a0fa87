"""An edit to the settings takes effect with no restart, and a bad one changes nothing."""

import os
from contextlib import closing
from pathlib import Path

import pytest

from bridge.inbox import Inbox
from bridge.reloading.fixed import with_fixed_kept
from bridge.reloading.watcher import SettingsWatcher
from onrecord.settings import Settings
from onrecord.settings.loading import load_settings
from tests.rig.bridge import wait_for

FILE = Path(".github/onrecord.toml")
ONE = 'slack_allowed_channel_ids = ["C1"]\n'
TWO = 'slack_allowed_channel_ids = ["C1", "C2"]\n'


@pytest.fixture(autouse=True)
def settings_file(team, slack, env):
    slack.add_channel("C2", "mobile")
    del env["SLACK_ALLOWED_CHANNEL_IDS"]
    FILE.parent.mkdir()
    FILE.write_text(ONE)


def reasons(bridge):
    return bridge.get("/readyz").json()["reasons"]


def until_logged(bridge, message):
    return wait_for(lambda: bridge.logged(message), message)[-1]


def test_a_channel_and_its_repository_are_one_edit(start, reaction, github, slack):
    github.add_repo("acme/mobile")
    bridge = start(ONRECORD_DELIVERY="local", GITHUB_TOKEN=github.actions_token("acme/app", "acme/mobile"))
    FILE.write_text(TWO + '[channels.C2]\nrepository = "acme/mobile"\n')
    changed = until_logged(bridge, "settings reloaded")["changed"]
    assert changed == ["SLACK_ALLOWED_CHANNEL_IDS", "ONRECORD_CHANNELS"]
    bridge.send(reaction(channel="C2"))
    [reply] = wait_for(lambda: slack.posts)
    assert github.issues(repo="acme/mobile")[0].html_url in reply.text
    assert not github.issues()


@pytest.mark.parametrize(
    ("edit", "named"),
    [
        ("slack_allowed_channel_ids = [", "TOML"),
        (ONE + "safe_mod = true", "Did you mean safe_mode?"),
        ('slack_allowed_channel_ids = ["#mobile"]', "channel id"),
        ("mentions = false", "SLACK_ALLOWED_CHANNEL_IDS"),
        ("", "empty"),
        (None, "missing"),
    ],
)
def test_a_bad_edit_leaves_the_last_good_settings_and_says_so(start, reaction, github, edit, named):
    bridge = start()
    FILE.unlink() if edit is None else FILE.write_text(edit)
    assert named in until_logged(bridge, "settings rejected: the last good ones stay")["detail"]
    assert reasons(bridge) == ["settings-rejected"]
    bridge.send(reaction())
    wait_for(lambda: github.dispatches)
    FILE.write_text(ONE)
    wait_for(lambda: reasons(bridge) == [])


def test_a_local_job_has_the_last_good_settings_too(start, reaction, github, slack):
    bridge = start(ONRECORD_DELIVERY="local")
    FILE.write_text("[")
    wait_for(lambda: reasons(bridge))
    bridge.send(reaction())
    assert wait_for(lambda: slack.posts)
    assert len(github.issues()) == 1


def test_half_of_a_save_is_never_in_force(env, monkeypatch):
    monkeypatch.setattr(os, "environ", os.environ | env)
    settings = load_settings(os.environ)
    inbox = Inbox.open(settings)
    watcher = SettingsWatcher(settings, inbox)
    for step in (FILE.unlink, lambda: FILE.write_text(TWO[:30]), lambda: FILE.write_text(TWO)):
        step()
        watcher.look()
    assert watcher.settings is settings
    assert not watcher.reasons
    watcher.look()
    assert watcher.settings.slack_allowed_channel_ids == ("C1", "C2")
    inbox.close()


def test_what_cannot_change_says_so_and_the_rest_of_the_edit_holds(start, reaction, github):
    bridge = start()
    FILE.write_text(TWO + 'delivery = "local"')
    until_logged(bridge, "settings reloaded")
    assert bridge.logged("settings need a restart")[0]["names"] == ["ONRECORD_DELIVERY"]
    assert reasons(bridge) == ["restart-needed"]
    bridge.send(reaction(channel="C2"))
    wait_for(lambda: github.dispatches)


def test_an_edit_to_dotenv_stops_a_person_at_once(start, reaction, github, slack, env):
    del env["SLACK_ALLOWED_USER_IDS"]
    Path(".env").write_text("SLACK_ALLOWED_USER_IDS=U1,U2")
    bridge = start()
    Path(".env").write_text("SLACK_ALLOWED_USER_IDS=U1")
    until_logged(bridge, "settings reloaded")
    bridge.send(reaction(by="U2"))
    assert wait_for(lambda: slack.ephemerals)
    assert not github.dispatches


def test_a_job_in_progress_outlasts_an_edit_and_runs_once(start, reaction, github, slack):
    bridge = start(ONRECORD_DELIVERY="local")

    def edit(call):
        FILE.write_text(TWO)
        until_logged(bridge, "settings reloaded")

    github.fail("pass", on="POST */issues", before=edit)
    bridge.send(reaction())
    until_logged(bridge, "done")
    assert len(bridge.logged("waiting")) == len(github.issues()) == len(slack.posts) == 1


@pytest.fixture
def following(start, github):
    github.add_files({str(FILE): ONE})
    bridge = start()
    with closing(Inbox.open(load_settings())) as inbox:
        wait_for(lambda: inbox.bookmarks.read("pushed-settings"))
    return bridge


def test_a_push_reaches_a_bridge_elsewhere_and_outlasts_a_restart(following, start, reaction, github):
    github.add_files({str(FILE): TWO})
    until_logged(following, "settings reloaded")
    github.add_files({str(FILE): "["})
    assert until_logged(following, "settings rejected: the last good ones stay")["in"] == "acme/app"
    following.stop()
    github.fail("status", on="GET */contents/*", times=None)
    start().send(reaction(channel="C2"))
    assert wait_for(lambda: github.dispatches)
    assert FILE.read_text() == ONE


def test_the_doctor_beside_it_goes_by_the_push_too(following, github, onrecord):
    github.add_files({str(FILE): TWO})
    until_logged(following, "settings reloaded")
    checks = onrecord("doctor", "--format", "json").json["checks"]
    assert not [each for each in checks if "SLACK_ALLOWED_CHANNEL_IDS" in each["detail"]]


def test_following_a_quiet_file_costs_no_rate_limit(following, github):
    reads = wait_for(lambda: github.calls_to("GET */contents/*")[1:-1])
    assert {call.reply.status for call in reads} == {304}


def test_every_path_and_address_is_fixed_where_jobs_run_on_the_bridge():
    fields = Settings.model_fields.items()
    names = [name for name, field in fields if "Path" in str(field.annotation) or name.endswith("_url")]
    running = Settings(delivery="local")
    assert with_fixed_kept(running.model_copy(update=dict.fromkeys(names, "other")), running)[1] == names


def test_a_push_cannot_point_the_bridge_at_other_files(following, github):
    github.add_files({str(FILE): ONE + 'templates_dir = "elsewhere"'})
    assert until_logged(following, "settings need a restart")["names"] == ["ONRECORD_TEMPLATES_DIR"]
    assert not following.logged("settings reloaded")


def test_a_file_that_is_no_copy_of_the_repositorys_is_not_overruled(start, github):
    github.add_files({str(FILE): TWO})
    bridge = start()
    until_logged(bridge, "pushed settings are not in force")
    assert not bridge.logged("settings reloaded")
    assert not reasons(bridge)
