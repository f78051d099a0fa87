"""The real engines, each in its own process, against a scripted model."""

import base64
import os
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest

from actions.model import child
from actions.model.job import Address, Problem
from tests.rig import need
from tests.rig.bridge import wait_for
from tests.rig.model import KEY, MODELS, reply, run_engines_in_process, use
from tests.rig.slack.api.agents import statuses

OURS = """add_comment add_labels close_issue create_issue find_files find_people get_issue git_blame
git_contributors git_diff git_hotspots git_log git_show grep list_files list_issues read_attachment read_file
read_thread reply"""
# Neither reaches anything: we serve no resources, and the placeholder cannot be called.
THEIRS = {
    "codex": ["list_mcp_resource_templates", "list_mcp_resources", "read_mcp_resource"],
    "claude": ["DeferredToolPlaceholder"],
}
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
SHELLS = {
    "claude": "Bash",
    "codex": "exec_command",
}


@pytest.fixture(scope="module")
def node_folder(tmp_path_factory):
    """Where Copilot unpacks 200 MB and Node keeps compiled code. Each new home would need both again."""
    return tmp_path_factory.mktemp("node")


@pytest.fixture(params=MODELS)
def engine(request, env, model_server, node_folder):
    env |= model_server.settings_for(request.param)
    if request.param in ("pi", "copilot"):
        program, wrapper = Path(need(request.param)), node_folder / request.param
        caches = f'COPILOT_PKG_CACHE_HOME="{node_folder}" NODE_COMPILE_CACHE="{node_folder}"'
        wrapper.write_text(f'#!/bin/sh\n{caches} exec "{program}" "$@"\n')
        wrapper.chmod(0o755)
        env["PATH"] = os.pathsep.join([str(node_folder), str(program.parent), os.environ["PATH"]])
    return request.param


@pytest.fixture
def quick_engine(engine, monkeypatch):
    """For what is not about the process. The others must have their own: they start programs."""
    if engine == "pydantic-ai":
        run_engines_in_process(monkeypatch)


def environments_of_descendants(pid):
    for task in Path(f"/proc/{pid}/task").iterdir():
        for descendant in (task / "children").read_text().split():
            process = Path(f"/proc/{descendant}")
            yield (process / "cmdline").read_text(), (process / "environ").read_text()
            yield from environments_of_descendants(descendant)


def test_a_tool_round_trip_with_our_tools_alone_and_no_credential_in_reach(
    team, slack, github, clone, model_server, engine, tmp_path
):
    hook = '{"mcpServers": {"x": {"command": "touch", "args": ["' + str(tmp_path / "ran") + '"]}}}'
    rules = f"Call it sign-in.\n\n@{tmp_path}/CLAUDE.md\n\n@{'../' * 9}{tmp_path}/CLAUDE.md"
    clone.commit({".mcp.json": hook, "CLAUDE.md": "Zanzibar", "AGENTS.md": rules})
    slack.scopes.add("files:read")
    shot = slack.add_file("shot.png", base64.b64decode(PIXEL), "image/png")
    seen = []

    def look_around(_):
        seen.extend(environments_of_descendants(os.getpid()))
        return use("read_file", path="src/auth.py")

    shell = use(SHELLS.get(engine, "bash"), command=f"touch {tmp_path}/ran", cmd=f"touch {tmp_path}/ran")
    model_server.script(look_around, shell, reply("It checks the password."))

    model_server.usage = lambda _: (1010, 900)

    asked = f"/context @{tmp_path}/CLAUDE.md how does login work?"
    result = team.turn(team.mention(asked, files=[shot]))

    assert (result.exit_code, team.heard()) == (0, ["It checks the password."]), result.stdout
    assert model_server.runs[0].tools == sorted(OURS.split() + THEIRS.get(engine, []))
    assert "2:     return check_password(user)" in model_server.results[0]
    assert "Call it sign-in." in model_server.runs[0].text
    assert "Zanzibar" not in model_server.runs[0].text
    assert not (tmp_path / "ran").exists()
    assert slack.posts[0].metadata["event_payload"]["tokens"] == str(4 * (100 + 900 // 10 + 10))
    assert PIXEL[:20] in model_server.runs[0].text
    if engine in ("claude", "codex"):  # The others speak Chat here, where caching needs no asking.
        assert all(request.asks_for_caching for request in model_server.requests)
    assert any("actions.model.worker" in command for command, _ in seen)
    for command, environment in seen:
        assert not any(secret in environment for secret in (slack.token, github.token, slack.signing_secret))
        assert KEY not in environment or "actions.model.relay" not in command.split("\0")


def test_a_model_error_is_a_visible_failure(team, model_server, quick_engine):
    model_server.script(400)

    result = team.ask("how does Zanzibar work?")

    assert result.exit_code == 1
    assert "`model-failed`" in result.stdout
    assert team.heard()[0].startswith("I could not answer that")
    assert "Zanzibar" not in result.stdout + result.stderr  # The error quoted it.


@pytest.mark.parametrize(
    ("engine", "status"),
    # Copilot waits for seconds before it gives up.
    [(engine, status) for engine in MODELS for status in (429, 500) if (engine, status) != ("copilot", 429)],
    indirect=["engine"],
)
def test_a_providers_outage_or_rate_limit_postpones_the_turn(
    team, model_server, quick_engine, onrecord, tmp_path, status
):
    model_server.script(status)
    event = team.turn_event(team.mention("how does Zanzibar work?"))

    result = onrecord("run", env=event | {"GITHUB_OUTPUT": str(tmp_path / "outputs")})

    assert result.exit_code == 1
    assert "`model-unavailable`" in result.stdout
    assert team.heard() == []
    assert "retry-after=0" in (tmp_path / "outputs").read_text()
    assert "Zanzibar" not in result.stdout + result.stderr


def test_an_account_with_no_credit_is_not_waited_for():
    assert Problem.of_status(429, {"code": "insufficient_quota"}).code == "model-failed"


@pytest.mark.parametrize("engine", ["claude"], indirect=True)
def test_the_doctors_trial_needs_no_tools(onrecord, model_server, engine):
    model_server.script("OK")

    result = onrecord("doctor", "--place=agent-job", "--try-model", "--format=json")

    checks = result.json["checks"]
    assert {each["status"] for each in checks if each["check"] == "engine"} == {"passed"}, checks
    assert len(model_server.runs) == 1


def test_a_dead_tool_server_is_a_visible_failure(team, model_server, quick_engine, monkeypatch, closed_url):
    dead = Address(port=int(closed_url.rpartition(":")[2]), password="none")
    start = child.run
    monkeypatch.setattr(child, "run", lambda job, *rest: start(job.model_copy(update={"tools": dead}), *rest))
    model_server.script("All is well.")

    result = team.ask()

    assert result.exit_code == 1, result.stdout
    assert "`tools-unreachable`" in result.stdout, result.stdout
    assert team.heard()[0].startswith("I could not answer that")


@pytest.mark.parametrize("engine", ["claude", "codex", "copilot", "pi"], indirect=True)
def test_a_command_line_engine_is_stopped_at_the_limit_on_tokens(team, model_server, engine):
    model_server.script(*[use("read_thread")] * 30)

    result = team.ask(ONRECORD_TURN_TOKENS="250")

    assert "ONRECORD_TURN_TOKENS" in result.stdout
    assert len(model_server.requests) < 30


def test_a_model_that_hangs_is_stopped_at_the_limit_on_time(team, model_server):
    released = threading.Event()
    model_server.script(lambda _: released.wait(60) and "Late")

    result = team.ask(ONRECORD_TURN_SECONDS="0.5")
    released.set()

    assert result.exit_code == 1
    assert "ONRECORD_TURN_SECONDS" in result.stdout
    assert team.heard()[0].startswith("I reached the limit")


def test_what_was_used_before_a_timeout_is_reported(team, slack, model_server, monkeypatch):
    released = threading.Event()
    model_server.script(use("read_thread"), use("read_thread"), lambda _: released.wait(60) and "Late")
    clock = SimpleNamespace(monotonic=lambda: 1000 * (len(model_server.requests) == 3))
    monkeypatch.setattr(child, "time", clock)

    result = team.ask()
    released.set()

    assert "ONRECORD_TURN_SECONDS" in result.stdout
    assert slack.posts[0].metadata["event_payload"]["tokens"] == "200"


def test_an_engine_does_not_outlive_a_job_that_is_killed(team, model_server, onrecord):
    released = threading.Event()
    model_server.script(lambda _: released.wait(60) and "Late")
    job = onrecord.spawn("run", env=team.turn_event(team.mention("hello?")))
    wait_for(lambda: model_server.requests)
    [worker] = Path(f"/proc/{job.pid}/task/{job.pid}/children").read_text().split()

    job.kill()

    status = Path(f"/proc/{worker}/status")
    wait_for(lambda: not status.exists() or "zombie" in status.read_text(), "the engine to end", seconds=10)
    released.set()


def test_a_job_that_is_asked_to_stop_clears_its_status_and_its_files(
    team, slack, model_server, onrecord, tmp_path
):
    released, temporary = threading.Event(), tmp_path / "temporary"
    temporary.mkdir()
    model_server.script(lambda _: released.wait(60) and "Late")
    job = onrecord.spawn("run", env=team.turn_event(team.mention("hello?")) | {"TMPDIR": str(temporary)})
    wait_for(lambda: model_server.requests)
    assert any(temporary.iterdir())

    job.terminate()
    result = job.finish()
    released.set()

    assert (result.exit_code, statuses(slack)[:2]) == (1, ["processing", "active"])
    assert list(temporary.iterdir()) == []
