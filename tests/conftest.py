"""Fixtures for every test. tests/rig/README.md is the guide."""

import itertools
import logging
import os
import re
import signal
import socket

import pytest
from hypothesis import HealthCheck, settings

from tests.rig import Clock, FakeGitHub, FakeSlack, Faults, product_env
from tests.rig.act.harness import Act
from tests.rig.command import Command
from tests.rig.github.graph import needs_schema
from tests.rig.hub import Hub
from tests.rig.inboxes import inbox, postgres, store  # noqa: F401
from tests.rig.model import FakeModel, run_engines_in_process
from tests.rig.team import Team
from tests.rig.tools import GRAPHQL_SCHEMA, need_file

pytest_plugins = ["tests.rig.speed"]

# Read now: the clean environment hides it from the tests.
SKIPS_FAIL = os.environ.get("ONRECORD_TESTS_NO_SKIP") == "1"
SETTING_PREFIXES = ("SLACK_", "GITHUB_", "GH_", "ONRECORD_", "AGENT_", "RUNNER_", "OPENAI_", "ANTHROPIC_")
_NUMBERS = itertools.count()

settings.register_profile(
    "onrecord", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("onrecord")


def pytest_configure(config):
    logging.getLogger().addHandler(logging.lastResort)  # Or a library's `basicConfig` would add a noisy one.
    # A shell's background job ignores Ctrl-C, and so would the children that tests send it to.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    config.addinivalue_line("markers", "graphql: needs GitHub's GraphQL schema, which .ci/tools fetches")
    config.addinivalue_line("markers", "act: runs a whole workflow; `make test-workflows` runs these")


def pytest_itemcollected(item):
    if "act" in item.fixturenames:
        item.add_marker("act")


def pytest_runtest_setup(item):
    if item.get_closest_marker("graphql"):
        need_file(GRAPHQL_SCHEMA)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _fail_if_skipped((yield))


def _fail_if_skipped(report):
    if SKIPS_FAIL and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"ONRECORD_TESTS_NO_SKIP=1 allows no skip. {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session")
def closed_url():
    """An address that refuses connections. The port is held, so that no other program can take it."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{holder.getsockname()[1]}"


@pytest.fixture
def tmp_path(request, tmp_path_factory):
    """pytest's own would list the folders of all earlier tests to find a free number."""
    name = re.sub(r"\W", "_", request.node.name)[:30]
    return tmp_path_factory.mktemp(f"{name}-{next(_NUMBERS)}", numbered=False)


@pytest.fixture(autouse=True)
def _clean_environment(monkeypatch, tmp_path, closed_url):
    for name in list(os.environ):
        if name.startswith(SETTING_PREFIXES) or name.lower().endswith("_proxy") or name in ("CI", "COLUMNS"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "127.0.0.1")  # Or each call would search the environment for a proxy.
    monkeypatch.setenv("SLACK_API_URL", f"{closed_url}/api/")
    monkeypatch.setenv("GITHUB_API_URL", closed_url)
    monkeypatch.setenv("GITHUB_GRAPHQL_URL", f"{closed_url}/graphql")
    home = _beside(tmp_path, "home")
    monkeypatch.setenv("HOME", str(home))
    for kind in ("state", "config", "cache", "data"):
        monkeypatch.setenv(f"XDG_{kind.upper()}_HOME", str(home / kind))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The seconds that a paced job would have slept. Its clock moves by nothing else."""
    slept = []
    monkeypatch.setattr("onrecord.slack.pacing.sleep", slept.append)
    monkeypatch.setattr("onrecord.slack.pacing.monotonic", lambda: sum(slept))
    return slept


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def faults():
    return Faults()


@pytest.fixture
def slack(faults, clock):
    yield from _serve(FakeSlack(faults, clock))


@pytest.fixture
def github(faults, clock, request):
    fake = FakeGitHub(faults, clock)
    yield from _serve(fake)
    # CI always has the schema, so only a fresh clone would show a missing mark otherwise.
    if fake.calls_to(needs_schema) and not request.node.get_closest_marker("graphql"):
        pytest.fail("This test reaches GraphQL: mark it `graphql`", pytrace=False)


def _serve(fake):
    with fake:
        yield fake
    if violations := fake.take_violations():
        pytest.fail("\n".join(dict.fromkeys(violations)), pytrace=False)


@pytest.fixture
def env(slack, github):
    return product_env(slack, github)


@pytest.fixture
def onrecord(env, tmp_path):
    command = Command(env, _beside(tmp_path, "command"))
    yield command
    command.close()


@pytest.fixture
def team(slack, github, env, onrecord):
    return Team(slack, github, env, onrecord)


@pytest.fixture
def hub(team, slack, github, onrecord):
    return Hub(team, slack, github, onrecord)


@pytest.fixture
def model_server(env):
    """A scripted model, which the default engine is set to use."""
    with FakeModel() as fake:
        env |= fake.settings_for("pydantic-ai")
        yield fake


@pytest.fixture
def model(model_server, monkeypatch):
    """The same, and an in-process command runs the engine in-process too, which saves seconds of imports."""
    run_engines_in_process(monkeypatch)
    return model_server


@pytest.fixture
def act(slack, github, env, tmp_path):
    return Act(slack, github, env, _beside(tmp_path, "act"))


def _beside(tmp_path, purpose):
    """The rig keeps its files out of tmp_path, so that a test finds its working directory empty."""
    folder = tmp_path.with_name(f"{purpose}-{tmp_path.name}")
    folder.mkdir()
    return folder
