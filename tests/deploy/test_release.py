"""The release workflow and its scripts."""

import json
import os
import shutil
from pathlib import Path

from onrecord import __version__
from tests.deploy.files import RELEASE
from tests.rig import ROOT, need
from tests.rig.yaml_files import load_yaml

JOBS = load_yaml(RELEASE)["jobs"]


def test_actionlint_and_zizmor_find_nothing(tool):
    shutil.copytree(ROOT / ".github", ".github")
    tool("git", "init", "--quiet")

    linted = tool("actionlint", "-shellcheck", need("shellcheck"))
    audited = tool("zizmor", "--offline", "--persona", "pedantic", "--format", "json", ".")

    assert (linted.returncode, linted.stdout) == (0, "")
    assert json.loads(audited.stdout) == []


def test_shellcheck_finds_nothing_in_the_scripts(tool):
    result = tool("shellcheck", *(ROOT / ".ci").iterdir())

    assert (result.returncode, result.stdout) == (0, "")


def test_only_the_last_job_can_write_and_only_for_a_tag():
    writers = [name for name, job in JOBS.items() if "write" in job["permissions"].values()]

    assert writers == ["publish"]
    assert set(JOBS["publish"]["needs"]) == JOBS.keys() - {"publish"}
    assert JOBS["publish"]["if"] == "github.event_name == 'push'"


def test_a_tag_that_is_not_the_version_is_refused(tool):
    result = tool("bash", ROOT / ".ci" / "build-release", "v99.0.0")

    assert result.returncode == 1
    assert f"the tag is v99.0.0, but onrecord/__init__.py says {__version__}" in result.stderr


def test_every_file_is_published_with_its_sum(tool):
    for name in ("one.whl", "two.tar.gz"):
        Path(name).write_bytes(os.urandom(8))
    script = 'gh() { echo "$@"; }\n' + JOBS["publish"]["steps"][-1]["run"]

    called = tool("bash", "-ec", script, GITHUB_REF_NAME="v1.2.3", GITHUB_REPOSITORY="acme/app").stdout

    assert called.startswith("release create v1.2.3 one.whl two.tar.gz SHA256SUMS --repo acme/app")
    assert tool("sha256sum", "--check", "SHA256SUMS").stdout == "one.whl: OK\ntwo.tar.gz: OK\n"
