"""`onrecord init` in a repository that has nothing of onrecord's."""

import json
import os
import pty
import re
import subprocess
import tomllib
from itertools import combinations
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from onrecord.settings.loading import load_settings
from onrecord_cli.features import FEATURES
from onrecord_cli.init.choices import Choices
from onrecord_cli.init.manifest import manifest_for
from tests.rig import ROOT
from tests.rig.settings import child_env
from tests.rig.tools import VENV_BIN
from tests.rig.yaml_files import load_yaml

ACCESS = ("--channel", "C0123ABCD", "--user", "*")
# Slack refuses a manifest with an event whose scope is missing.
EVENT_SCOPES = {
    "agent_session_stopped": None,
    "app_home_opened": None,
    "app_mention": "app_mentions:read",
    "channel_archive": "channels:read",
    "group_archive": "groups:read",
    "message.channels": "channels:history",
    "message.groups": "groups:history",
    "message.im": "im:history",
    "reaction_added": "reactions:read",
    "reaction_removed": "reactions:read",
}


def workflows():
    return {file.name for file in Path(".github/workflows").glob("*")}


def manifest():
    return json.loads(Path(".github/onrecord-slack-app.json").read_text())


def settings():
    return tomllib.loads(Path(".github/onrecord.toml").read_text())


def test_a_team_gets_just_the_workflows_and_scopes_of_its_features(init):
    init("--features", "Reactions, reconciler", "--no-postback", *ACCESS)

    assert workflows() == {
        "slack-reaction.yml",
        "slack-reconcile.yml",
        "slack-forget.yml",
        "slack-doctor.yml",
    }
    assert not [scope for scope in manifest()["oauth_config"]["scopes"]["bot"] if "write" in scope]
    assert manifest()["settings"]["event_subscriptions"]["bot_events"] == ["reaction_added"]
    assert settings()["slack_postback_enabled"] is False


@pytest.mark.parametrize(
    ("flags", "name"), [((), "slack-postback.yml"), (("--no-postback",), "slack-forget.yml")]
)
def test_one_workflow_obeys_forget_and_it_may_remove_images(init, flags, name):
    init("--with", "images", *flags, *ACCESS)

    assert workflows() & {"slack-postback.yml", "slack-forget.yml"} == {name}
    assert "contents: write" in Path(".github/workflows", name).read_text()


@pytest.mark.parametrize("feature", FEATURES.values(), ids=FEATURES)
def test_the_settings_written_for_a_feature_load_and_turn_it_on(init, feature):
    extra = {
        "user-groups": ["--group", "S012ABC"],
        "event-files": ["--delivery", "event_file"],
        "tasks": ["--coder", "U012ABC"],
        "code-channels": ["--coder", "U012ABC"],
    }
    init("--features", feature.name, *ACCESS, *extra.get(feature.name, []))

    loaded = load_settings()

    assert workflows() >= {*feature.workflows}
    assert loaded.slack_allowed_channel_ids == ("C0123ABCD",)
    # What these act on is the team's to name.
    if feature.asked_for and feature.name not in ("drafts", "report-backs", "every-message"):
        assert feature.asked_for(loaded)


def test_the_link_creates_the_app_of_the_manifest(init):
    printed = init("--bridge", "https://bridge.example.com/", "--with", "mentions,private-channels")

    link = urlsplit(re.search(r"https://api\.slack\.com/apps\?\S+", printed)[0])
    subscriptions = manifest()["settings"]["event_subscriptions"]
    assert json.loads(parse_qs(link.query)["manifest_json"][0]) == manifest()
    assert subscriptions["request_url"] == "https://bridge.example.com/slack/events"
    assert "message.groups" in subscriptions["bot_events"]
    assert "SLACK_SIGNING_SECRET" in printed


def test_the_handoff_key_is_private_and_neither_printed_nor_in_the_repository(init, tmp_path):
    printed = init("--with", "mentions", "--model", "openai-chat:a b")

    file = Path(re.search(r"gh secret set ONRECORD_HANDOFF_KEY < (\S+)", printed)[1])
    key = file.read_text()
    assert len(key) == 64
    assert (file.stat().st_mode & 0o777) == 0o600
    assert file.is_relative_to(tmp_path) is False
    assert key not in printed + init("--steps")
    assert file.read_text() == key
    assert "gh variable set ONRECORD_MODEL --body 'openai-chat:a b'" in printed


def test_allowlists_that_were_not_given_get_their_gh_lines(init):
    printed = init()

    assert "gh secret set SLACK_BOT_TOKEN" in printed
    assert "gh variable set SLACK_ALLOWED_CHANNEL_IDS" in printed
    assert "Nobody can use it until" in printed


def test_a_source_is_used_in_place_of_a_copy(init):
    printed = init("--source", "acme/tools@v1")

    assert "uses: acme/tools/actions/run@v1" in Path(".github/workflows/slack-reaction.yml").read_text()
    assert not Path(".github/onrecord").exists()
    assert "can be moved" in printed


def test_only_a_feature_that_needs_it_may_write_contents(init):
    def may_write():
        jobs = load_yaml(Path(".github/workflows/slack-mention.yml"))["jobs"]
        return [name for name, job in jobs.items() if job["permissions"].get("contents") == "write"]

    init("--with", "mentions")
    before = may_write()
    init("--coder", "U012ABC")

    assert (before, may_write()) == ([], ["publish"])


def test_local_delivery_installs_no_workflow_and_no_bridge_installs_the_sweep(init):
    init("--delivery", "local")
    assert (workflows(), settings()["delivery"]) == (set(), "local")

    init("--delivery", "workflow_dispatch", "--bridge", "none")
    assert "slack-sweep.yml" in workflows()
    assert "event_subscriptions" not in manifest()["settings"]


def test_from_a_subfolder_it_installs_at_the_top_of_the_clone(init):
    subprocess.run("git init -q && git remote add origin git@github.com:acme/app.git", shell=True, check=True)
    Path("src").mkdir()

    assert "GITHUB_REPOSITORY=acme/app" in init("src")
    assert "slack-reaction.yml" in workflows()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--with", "mention"], "--with: there is no feature 'mention'. Did you mean mentions?"),
        (["--channel", "#general"], "--channel: '#general' is not a channel id"),
        (["--source", "https://example.com/a/b"], "OWNER/REPO@REF"),
        (["--source", "a/b@v1\n      run: x"], "OWNER/REPO@REF"),
        (["--source", "a/b@v1", "--vendor"], "not both"),
        (["--bridge", "http://example.com"], "an https:// address"),
        (["--with", "mentions", "--no-postback"], "mentions needs postback"),
        (["--with", "tasks"], "Pass --coder"),
        (["--with", "home", "--bridge", "none"], "home needs a bridge"),
        (["--keep", "README.md"], "not one of onrecord's files"),
    ],
)
def test_a_bad_choice_names_its_fix_and_writes_nothing(init, tmp_path, flags, message):
    assert message in init(*flags, exit_code=2)
    assert list(tmp_path.iterdir()) == []


def test_a_dry_run_writes_nothing(init, tmp_path):
    assert "added     .github/workflows/slack-reaction.yml" in init("--dry-run")
    assert list(tmp_path.iterdir()) == list(Path(os.environ["HOME"]).iterdir()) == []


def test_at_a_terminal_it_asks_and_asks_again_after_a_bad_answer():
    keyboard, terminal = pty.openpty()
    answers = ["reactions context", "inbox", "intake, decision", "y", "#support", "C0123ABCD", "", "none"]
    os.write(keyboard, "".join(f"{answer}\n" for answer in answers).encode())

    command = [VENV_BIN / "onrecord", "init", "--source", "acme/tools@v1"]
    result = subprocess.run(command, stdin=terminal, env=child_env({}), capture_output=True, timeout=60)
    os.close(keyboard)
    os.close(terminal)

    assert b"'#support' is not a channel id" in result.stdout
    assert b":white_check_mark:" in result.stdout
    assert settings()["reactions"] == ["intake", "decision"]
    assert workflows() == {
        f"slack-{name}.yml" for name in ("reaction", "postback", "context", "sweep", "doctor")
    }
    assert settings()["slack_allowed_user_ids"] == ["*"]


@pytest.mark.parametrize("bridge", ["socket", "https://bridge.example.com"])
def test_any_two_features_give_a_manifest_whose_events_have_their_scopes_and_a_way_in(bridge):
    for pair in combinations(FEATURES, 2):
        made = manifest_for(Choices(features=pair, bridge=bridge))
        chosen = made["settings"]
        events = chosen.get("event_subscriptions", {}).get("bot_events", [])

        needed = {EVENT_SCOPES[event] for event in events} - {None}
        assert needed <= {*made["oauth_config"]["scopes"]["bot"]}, pair
        for part in filter(None, map(chosen.get, ("event_subscriptions", "interactivity"))):
            assert ("request_url" in part) != chosen["socket_mode_enabled"], pair


def test_the_shortcut_and_interactivity_come_with_a_bridge_and_only_then():
    shipped = load_yaml(ROOT / "workflows" / "slack-app-manifest.yml")
    default, no_bridge = manifest_for(Choices()), manifest_for(Choices(bridge="none"))

    [shortcut] = default["features"]["shortcuts"]
    assert ([shortcut], len(shortcut["name"]) <= 24) == (shipped["features"]["shortcuts"], True)
    assert default["settings"]["interactivity"]["is_enabled"]
    assert "commands" in default["oauth_config"]["scopes"]["bot"]
    assert not re.search("shortcuts|interactivity|commands", json.dumps(no_bridge))


def test_the_annotated_manifest_explains_every_scope_and_event():
    text = (ROOT / "workflows" / "slack-app-manifest.yml").read_text()

    named = set(re.findall(r"- ([\w.:]+)", text))

    assert {name for feature in FEATURES.values() for name in (*feature.scopes, *feature.events)} <= named


def test_an_agent_has_a_messages_tab_that_it_hears(init):
    init("--with", "code-channels", "--coder", "U012ABC")

    manifest = json.loads(Path(".github/onrecord-slack-app.json").read_text())

    assert manifest["features"]["app_home"]["messages_tab_enabled"] is True
    assert "message.im" in manifest["settings"]["event_subscriptions"]["bot_events"]
    assert "suggested_prompts" not in manifest["features"]["agent_view"]


@pytest.mark.parametrize(("more", "count"), [("dms", 3), ("dms,reminders", 4)])
def test_an_agent_that_takes_direct_messages_suggests_what_it_can_do(init, more, count):
    init("--with", f"code-channels,{more}", "--coder", "U012ABC")

    manifest = json.loads(Path(".github/onrecord-slack-app.json").read_text())

    prompts = manifest["features"]["agent_view"]["suggested_prompts"]
    assert [each.keys() for each in prompts] == [{"title", "message"}] * count
