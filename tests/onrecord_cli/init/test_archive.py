"""The archive that `init` writes, and the upgrade from the copy that the last release wrote."""

import io
import os
import pty
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from onrecord_cli.features import FEATURES
from onrecord_cli.init.vendoring import ARCHIVE, VENDOR_FOLDER
from tests.rig import ROOT, need
from tests.rig.act import repository
from tests.rig.manual import example_module
from tests.rig.settings import child_env
from tests.rig.tools import VENV_BIN

COPY = Path(VENDOR_FOLDER)
LAST_RELEASE = "edba33b"


def git(*arguments):
    author = ["-c", "user.name=Tests", "-c", "user.email=tests@example.com"]
    return subprocess.check_output(["git", *author, *map(str, arguments)], stderr=subprocess.DEVNULL)


def files_in(folder="."):
    files = (file for file in Path(folder).rglob("*") if file.is_file() and ".git" not in file.parts)
    return {file.as_posix(): file.read_bytes() for file in files}


def init_from(source, folder, *flags):
    command = [sys.executable, "-B", "-m", "onrecord_cli", "init", folder, *flags]
    return subprocess.check_output(command, cwd=source, env=child_env({}), text=True)


def test_with_every_feature_there_are_25_files_and_none_for_a_linter_or_dependabot(init):
    init("--vendor", "--features", ",".join(FEATURES), "--coder", "U1")

    files = files_in()
    assert len(files) <= 25
    assert {Path(name).suffix for name in files} == {".yml", ".json", ".toml", ".ustar", ""}
    assert not [name for name in files if "lock" in name or "package" in name]
    assert {file.parent.name for file in COPY.glob("actions/*/action.yml")} == {
        file.parent.name for file in ROOT.glob("actions/*/action.yml")
    }
    assert subprocess.run([need("ruff"), "check", "--no-cache"], capture_output=True).returncode == 0


def test_event_files_leave_onrecords_own_files_at_25(init):
    features = ",".join(FEATURES.keys() - {"code-channels"})
    init("--vendor", "--features", features, "--coder", "U1", "--delivery", "event_file")

    assert len(files_in(".github")) <= 25


def test_an_action_reaches_for_nothing_beside_itself_but_the_archive():
    for name, text in repository.vendored().items():
        assert name == ARCHIVE or text.lower().count("action_path") == text.count("Unpack onrecord") == 1


def test_only_tracked_files_get_in_and_a_new_module_is_found_once_it_is_added(tmp_path):
    clone, added = repository.clone_of_product(Path("clone")), "onrecord/meanings/question.py"
    strays = ["actions/.env", "onrecord/key.pem", "actions/__pycache__/a.pyc", "requirements/made-up.txt"]
    repository.write(clone, {added: example_module(added)} | dict.fromkeys(strays, "stray"))
    script = clone / "actions/install.sh"
    script.write_bytes(script.read_bytes().replace(b"\n", b"\r\n"))

    assert f"left out  {added}" in init_from(clone, tmp_path / "team")
    assert Path("team", ARCHIVE).read_bytes() == repository.vendored()[ARCHIVE].encode()

    git("-C", clone, "add", added, "requirements/made-up.txt")
    init_from(clone, tmp_path / "team")

    files = repository.archived(Path("team", ARCHIVE).read_bytes())
    assert files.keys() - repository.archived().keys() == {added, "requirements/made-up.txt"}
    repository.write(Path("unpacked"), files)
    script = "from onrecord.core.modules import module_names; print(module_names('onrecord.meanings'))"
    assert "question" in subprocess.check_output([sys.executable, "-c", script], cwd="unpacked", text=True)


def test_the_archive_says_nothing_of_when_or_by_whom_it_was_made():
    with tarfile.open(fileobj=io.BytesIO(repository.vendored()[ARCHIVE].encode())) as archive:
        assert {(each.mtime, each.uid, each.uname, each.mode) for each in archive} == {(0, 0, "", 0o644)}


@pytest.mark.parametrize("rule", ["* text eol=crlf", "* text eol=lf", "* text=auto"])
def test_no_rule_of_the_teams_spoils_the_archive_or_leaves_an_action_out(init, tmp_path, rule):
    git("init", "team")
    repository.write(Path("team"), {".gitattributes": rule, ".gitignore": "*.tar\npublish/\n"})
    init("team", "--vendor")
    git("-C", "team", "-c", "core.autocrlf=true", "add", ".")
    git("-C", "team", "commit", "--message", "Install onrecord")
    git("-c", "core.autocrlf=true", "clone", "team", "other")

    assert git("-C", "team", "show", f"HEAD:{ARCHIVE}") == repository.vendored()[ARCHIVE].encode()
    assert init("other", "--vendor").strip() == "Everything is up to date."


def test_a_damaged_archive_is_a_conflict_and_can_be_put_back(init):
    init("--vendor")
    Path(ARCHIVE).write_bytes(b"\x1f\x8b\xff")

    assert f"--overwrite {ARCHIVE}" in init("--vendor", exit_code=1)
    init("--vendor", "--overwrite", ARCHIVE)

    assert Path(ARCHIVE).read_text() == repository.vendored()[ARCHIVE]


@pytest.fixture(scope="module")
def made_by_last_release(tmp_path_factory):
    source, team = tmp_path_factory.mktemp("release"), tmp_path_factory.mktemp("team")
    export = subprocess.run(["git", "archive", LAST_RELEASE, ":!tests"], cwd=ROOT, capture_output=True)
    if export.returncode:
        pytest.skip("This clone lacks the last release. Run: git fetch --unshallow")
    subprocess.run(["tar", "x"], input=export.stdout, cwd=source, check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(os.environ, "HOME", str(source))
        init_from(source, team, "--with", "fixtures", "--channel", "C1", "--user", "U1")
    return team


@pytest.fixture
def old_install(made_by_last_release):
    shutil.copytree(made_by_last_release, ".", dirs_exist_ok=True)
    assert len(files_in()) > 500


def test_an_upgrade_removes_the_old_copy_and_keeps_the_choices(init, old_install):
    repository.write(COPY, {"onrecord/__pycache__/services.pyc": ""})
    settings = Path(".github/onrecord.toml").read_text()

    init("--vendor")

    assert files_in(COPY).keys() == repository.vendored().keys()
    assert {file.name for file in COPY.iterdir()} == {"actions", Path(ARCHIVE).name}
    assert {file.stem for file in Path(".github/workflows").iterdir()} == {
        f"slack-{name}" for name in ("reaction", "postback", "fetch", "doctor")
    }
    assert Path(".github/onrecord.toml").read_text() == settings
    assert init("--vendor").strip() == "Everything is up to date."


@pytest.mark.parametrize("name", ["onrecord/meanings/ours.py", "actions/run/action.yml"])
def test_an_edit_of_the_old_copy_stops_the_upgrade_until_it_is_given_up(init, old_install, name):
    with (COPY / name).open("a") as file:
        file.write("# Ours\n")
    before = files_in()

    for flags in ([], ["--keep", COPY]):
        assert f"edited    {COPY / name}\n" in init("--vendor", *flags, exit_code=1)
    assert files_in() == before

    init("--vendor", "--overwrite", COPY)
    assert files_in(COPY).keys() == repository.vendored().keys()


def test_at_a_terminal_it_asks_before_it_removes_an_edit(old_install):
    (COPY / "onrecord/services.py").write_text("# Ours\n")
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"y\n")

    printed = subprocess.check_output([VENV_BIN / "onrecord", "init"], stdin=terminal, env=child_env({}))
    os.close(keyboard)
    os.close(terminal)

    assert b"Remove the copy, with those edits?" in printed
    assert files_in(COPY).keys() == repository.vendored().keys()
