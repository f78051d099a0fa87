from pathlib import Path

from tests.rig.yaml_files import load_yaml


def jobs():
    files = Path(".github/workflows").iterdir()
    return [job for file in files for job in load_yaml(file)["jobs"].values()]


def test_only_the_models_jobs_may_ask_copilot_and_they_can_write_nothing_else(init):
    printed = init("--with", "mentions,context,reconciler,reports", "--coder", "U1", "--model", "copilot")
    init("--with", "dms")

    with_a_model = [job for job in jobs() if "model-api-key" in str(job)]
    assert len(with_a_model) >= 6
    assert [job for job in jobs() if "copilot-requests" in job["permissions"]] == with_a_model
    for job in with_a_model:
        assert [name for name, level in job["permissions"].items() if level != "read"] == ["copilot-requests"]
    assert "ONRECORD_MODEL_API_KEY" not in printed
    assert "gh variable set ONRECORD_MODEL" in printed


def test_another_model_takes_the_permission_away(init):
    init("--with", "mentions", "--model", "copilot:claude-sonnet-5.5")
    assert "copilot-requests" in str(jobs())

    init("--model", "anthropic:claude-sonnet-5-5")

    assert "copilot-requests" not in str(jobs())
