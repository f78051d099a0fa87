from pathlib import Path

from tests.rig.yaml_files import load_yaml


def workflow(name):
    return load_yaml(Path(f".github/workflows/slack-{name}.yml"))


def test_only_this_feature_gets_its_permissions_and_it_adds_no_file(init):
    Path("doc/adr").mkdir(parents=True)
    init()
    before = {file: file.read_text() for file in Path(".github/workflows").iterdir()}
    assert "pull_request" not in workflow("postback")[True]
    assert workflow("reaction")["jobs"]["record"]["permissions"]["contents"] == "read"

    init("--with", "decisions")

    jobs = workflow("reaction")["jobs"]
    assert [jobs["record"]["permissions"][name] for name in ("contents", "pull-requests")] == ["write"] * 2
    assert jobs["improve"]["permissions"]["contents"] == "read"
    assert workflow("postback")[True]["pull_request"] == {"types": ["closed", "reopened"]}
    assert 'decisions_folder = "doc/adr"' in Path(".github/onrecord.toml").read_text()
    assert set(Path(".github/workflows").iterdir()) == before.keys()

    init("--without", "decisions")

    assert {file: file.read_text() for file in before} == before
    assert "decisions_folder" not in Path(".github/onrecord.toml").read_text()
