"""`onrecord init`, run again."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest

from tests.rig import ROOT

WORKFLOW = Path(".github/workflows/slack-reaction.yml")
SETTINGS = Path(".github/onrecord.toml")
STATE_FILE = Path(".github/onrecord-init.json")


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new, 1))


def everything():
    return {file: file.read_bytes() for file in Path().rglob("*") if file.is_file()}


@pytest.fixture
def next_release(monkeypatch, tmp_path_factory):
    """The reaction workflow as the command ships it, for a test to change."""
    data = tmp_path_factory.mktemp("release")
    shutil.copytree(ROOT / "workflows", data / "workflows")
    monkeypatch.setattr("onrecord_cli.init.workflows.shipped", lambda name: data / name)
    return data / "workflows" / WORKFLOW.name


def test_with_nothing_new_it_remembers_the_choices_and_changes_nothing(init):
    init("--vendor", "--with", "context", "--channel", "C0123ABCD")
    before = everything()

    assert init("--vendor").strip() == "Everything is up to date."
    assert everything() == before


def test_an_upgrade_shows_its_difference_and_keeps_an_edit_elsewhere_in_the_file(init, next_release):
    init()
    edit(WORKFLOW, "name: Slack reaction", "name: Ours")
    edit(next_release, "timeout-minutes: 15", "timeout-minutes: 20")

    printed = init()

    assert "-    timeout-minutes: 15\n    +    timeout-minutes: 20" in printed
    assert "name: Ours" in WORKFLOW.read_text()
    assert "timeout-minutes: 20" in WORKFLOW.read_text()
    assert "Everything is up to date." in init()


def test_an_upgrade_says_what_the_token_needs_and_to_move_the_source(init, next_release):
    init()
    assert "--source" not in init("--with", "context")
    edit(next_release, "timeout-minutes: 15", "timeout-minutes: 20")

    printed = init()

    assert "onrecord init --source acme/tools@COMMIT" in printed
    assert "Its GitHub token needs Actions: read and write; Issues: read; Pull requests: read" in printed
    edit(next_release, "timeout-minutes: 20", "timeout-minutes: 25")
    assert "@COMMIT" not in init("--source", f"acme/tools@{'b' * 40}")


def test_a_long_difference_is_shown_only_by_a_dry_run(init, next_release):
    init()
    edit(next_release, "permissions: {}", "# New\n" * 40 + "permissions: {}")

    assert init("--dry-run").count("+# New") == 40
    printed = init()

    assert f"{WORKFLOW}: 40 lines added, 0 removed" in printed
    assert "# New" not in printed


@pytest.mark.parametrize(("flag", "minutes"), [("--keep", 5), ("--overwrite", 20)])
def test_an_edit_of_the_same_line_stands_until_the_team_decides(init, next_release, flag, minutes):
    init()
    edit(WORKFLOW, "timeout-minutes: 15", "timeout-minutes: 5")
    edit(next_release, "timeout-minutes: 15", "timeout-minutes: 20")

    for _ in range(2):
        assert f"--overwrite {WORKFLOW} or --keep {WORKFLOW}" in init("--yes", exit_code=1)
        assert "timeout-minutes: 5\n" in WORKFLOW.read_text()
    init(flag, WORKFLOW)

    assert "Everything is up to date." in init()
    assert f"timeout-minutes: {minutes}\n" in WORKFLOW.read_text()


def test_a_file_that_was_there_before_the_first_run_is_not_overwritten(init):
    WORKFLOW.parent.mkdir(parents=True)
    WORKFLOW.write_text("name: Ours\n")

    assert f"conflict  {WORKFLOW}" in init(exit_code=1)
    assert WORKFLOW.read_text() == "name: Ours\n"


def test_windows_line_ends_and_a_byte_order_mark_are_no_edit(init, next_release):
    init()
    for file in (WORKFLOW, SETTINGS, STATE_FILE):
        file.write_text(file.read_text(), "utf-8-sig", newline="\r\n")
    edit(next_release, "timeout-minutes: 15", "timeout-minutes: 20")

    assert f"updated   {WORKFLOW}" in init()


def test_a_feature_that_is_taken_away_loses_its_workflow_unless_that_was_edited(init):
    context, reconciler = WORKFLOW.with_name("slack-context.yml"), WORKFLOW.with_name("slack-reconcile.yml")
    init("--with", "context,reconciler")
    edit(reconciler, "name: ", "name: Our ")

    init("--without", "context,reconciler", exit_code=1)

    assert not context.exists()
    assert reconciler.exists()


def test_the_teams_settings_and_comments_survive_a_new_feature(init):
    SETTINGS.parent.mkdir()
    ours = '# Ask us first\nSLACK_ALLOWED_CHANNEL_IDS = "C1, C2"\n\n[channels.C1]\nlabels = ["bug"]\n'
    SETTINGS.write_text(ours)

    init()
    init("--with", "sync,reports")

    settings = tomllib.loads(SETTINGS.read_text())
    assert set(ours.splitlines()) <= set(SETTINGS.read_text().splitlines())
    assert settings["sync_threads"] is True
    assert settings["channels"] == {"C1": {"labels": ["bug"]}}
    assert settings["reports"] == {"intake-digest": {"channels": []}}


def test_a_switch_that_the_team_turned_off_stays_off(init):
    init()
    edit(SETTINGS, "slack_postback_enabled = true", "slack_postback_enabled = false")

    init("--with", "context")

    assert tomllib.loads(SETTINGS.read_text())["slack_postback_enabled"] is False


def test_postback_outlasts_the_feature_that_brought_it(init):
    init("--features", "reactions,mentions")

    init("--without", "mentions")

    assert tomllib.loads(SETTINGS.read_text())["slack_postback_enabled"] is True


def test_moving_to_a_source_removes_the_copy_and_leaves_the_teams_own_files(init):
    init("--vendor")
    Path(".github/onrecord/notes.txt").write_text("Ours")

    init("--source", "acme/tools@v1")

    assert [file.name for file in Path(".github/onrecord").rglob("*")] == ["notes.txt"]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ({"version": "99.0.0"}, "Upgrade yours"),
        ({"format": 2}, "If a newer onrecord wrote it"),
        ({"digests": {".github/../README.md": "0"}}, "a path in .github"),
    ],
)
def test_a_record_that_cannot_be_trusted_changes_nothing(init, damage, message):
    init()
    STATE_FILE.write_text(json.dumps(json.loads(STATE_FILE.read_text()) | damage))
    before = everything()

    assert message in init("--with", "context", exit_code=2)
    assert everything() == before


def test_a_link_out_of_the_repository_is_not_followed(init, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    Path(".github").symlink_to(outside)

    assert "leads out of the repository" in init(exit_code=2)
    assert list(outside.iterdir()) == []
