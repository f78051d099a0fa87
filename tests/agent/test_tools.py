"""What the read-only tools show."""

import asyncio
import json
import re
import subprocess

import pytest
from mcp import Client, StdioServerParameters
from mcp.server import MCPServer
from mcp.types import ToolAnnotations

from tests.rig.mcp_server import serving
from tests.rig.model import reply, use
from tests.rig.settings import child_env
from tests.rig.tools import VENV_BIN


@pytest.fixture
def results(team, model):
    def of(*steps, **env):
        model.script(*steps, reply())
        assert team.ask(**env).exit_code == 0
        return model.results[:-1]

    return of


def test_files_are_listed_found_searched_and_read_in_pages(results, clone):
    key = "-----BEGIN RSA PRIVATE KEY-----\n" + "MIIEowIBAAKCAQEAzanzibar0123456789abcdefABCDEF\n" * 3
    clone.commit(
        {"src/long.txt": "a line of some length\n" * 1000, "k.py": f"{key}-----END RSA PRIVATE KEY-----\nx\n"}
    )

    listed, found, searched, bad, long, rest, keyed = results(
        use("list_files"),
        use("find_files", pattern="**/AUTH.py"),
        use("grep", pattern="CHECK_(password|token)", ignore_case=True),
        use("grep", pattern="("),
        use("read_file", path="src/long.txt"),
        use("read_file", path="src/long.txt", first_line=1000),
        use("read_file", path="k.py"),
    )

    assert (listed.split(), found) == ([".gitignore", "k.py", "src/"], "src/auth.py")
    assert searched == "src/auth.py:2:    return check_password(user)"
    assert bad.startswith("Error:")
    assert long.endswith("of 1000.]")
    assert rest == "1000: a line of some length\n"
    assert "zanzibar" not in keyed
    assert keyed.endswith("6: x\n")


def test_hotspots_follow_a_move_and_leave_out_bots_sweeping_commits_and_hidden_files(results, clone):
    for number, name in enumerate(["Ana", "Ana", "Ana", "Bo", "renovate[bot]"]):
        files = {path: f"{path} {number}" for path in ("src/old.py", "tests/pay.py", ".env")}
        clone.commit(files, author=f"{name} <{name[0]}@example.com>")
    clone.git("mv", "src/old.py", "src/pay.py")
    clone.commit({}, "Move")
    clone.git("commit", "--allow-empty", "--message", "Nothing")
    clone.commit({"src/pay.py": "x"}, author="Ana <A@example.com>")
    clone.commit({"src/pay.py": "y"} | {f"src/{number}.py": "" for number in range(30)}, "Reformat")

    found, nothing = results(
        use("git_hotspots", path="src"),
        use("git_hotspots", path="docs"),
        ONRECORD_GIT_IDENTITIES='{"a@example.com": "U1"}',
    )

    assert found.splitlines()[2:] == [
        "Changed most:",
        "src/pay.py: commits 5; authors 2, of whom 1 made 80%; most (4) by Ana [in Slack: Ana, id U1]",
        "src/auth.py: commits 1; authors 1, of whom 1 made 80%; most (1) by Ana [not known in Slack]",
        "",
        "Changed together:",
        "src/pay.py and tests/pay.py: commits 4, 80% of those to either",
    ]
    assert nothing.endswith("None changed a file there.")


def test_authors_are_matched_to_slack_by_mailmap_address_or_map_and_never_by_name(results, clone, slack):
    slack.scopes.add("users:read.email")
    slack.users["U1"]["profile"]["email"] = "Ana@example.com"
    clone.commit({".mailmap": "Ana <ana@example.com> <old@example.com>\n"}, "Map", "A <old@example.com>")
    clone.commit({"src/auth.py": "def login():\n    pass\n"}, "Simplify", "Robert <rob@example.com>")
    clone.commit({"other": "x"}, "Other", "Bo <stranger@example.com>")

    counted, log, blame, shown, diff = results(
        use("git_contributors"),
        use("git_log", words="simplify"),
        use("git_blame", path="src/auth.py", first_line=1, last_line=2),
        use("git_show", revision="HEAD~1"),
        use("git_diff", base="HEAD~2", path="other"),
        ONRECORD_GIT_IDENTITIES='{"rob@example.com": "U2"}',
    )

    assert [" ".join(line.split()) for line in counted.splitlines()] == [
        "2 Ana [in Slack: Ana, id U1]",
        "1 Bo [not known in Slack]",
        "1 Robert [in Slack: Bo, id U2]",
    ]
    assert log.count("\n") == 1
    assert log.endswith("[in Slack: Bo, id U2] Simplify\n")
    assert blame.count("id U2") == 2
    assert "+    pass" in shown
    assert "+x" in diff
    assert "auth" not in diff
    assert "example.com" not in counted + log + blame + shown


def test_issues_and_pull_requests_are_listed_and_read(results, github):
    github.add_issue("Export hangs", "On large accounts", state="closed")
    github.add_issue("Login fails")
    github.add_comment(2, "Only on Safari")
    github.repo.git.refs["refs/heads/topic"] = github.repo.git.head("main").sha
    github.add_files({"fix.py": "fixed = True\n", ".env": "zanzibar"}, branch="topic")
    github.add_pull("Fix login")

    closed, pulls, issue, pull, none = results(
        use("list_issues", words="LARGE export", state="all"),
        use("list_issues", pull_requests=True),
        *(use("get_issue", number=number) for number in (2, 3, 9)),
    )

    assert re.fullmatch(r"#1 \(closed, opened [0-9-]{10}, unassigned\) Export hangs \[\]", closed)
    assert re.fullmatch(r"#3 \(open, .*\) Fix login \[\]", pulls)
    assert "Only on Safari" in issue
    assert "+fixed = True" in pull
    assert "zanzibar" not in pull
    assert none.startswith("Error: There is no such")


@pytest.fixture
def outside_server():
    server = MCPServer("wiki")

    @server.tool()
    def search(query: str) -> str:
        return f"{query} " * 5000

    @server.tool()
    def unlisted() -> str:
        return "Unlisted"

    @server.tool()
    def changed(query: str) -> str:
        return "Changed"

    @server.tool(annotations=ToolAnnotations(destructive_hint=True))
    def wipe() -> str:
        return "Wiped"

    with serving(server, stateless_http=True, json_response=True) as url:
        yield url


def test_only_approved_unchanged_harmless_outside_tools_are_offered(
    results, model, outside_server, closed_url
):
    servers = {
        "wiki": {
            "url": outside_server,
            "tools": {"search": {}, "wipe": {}, "changed": {"schema_sha256": "0" * 64}},
        },
        "down": {"url": closed_url, "tools": ["search"]},
    }

    [found] = results(
        use("wiki_search", query="login"),
        ONRECORD_MCP_SERVERS=json.dumps(servers),
        ONRECORD_MCP_TOKENS='{"wiki": "made-up"}',
    )

    assert [name for name in model.runs[0].tools if name.startswith(("wiki", "down"))] == ["wiki_search"]
    assert found.startswith("login login")
    assert len(found) < 10_000
    assert "down_search is unavailable" in model.runs[0].text


def test_an_outside_server_must_be_on_https_or_loopback(team):
    result = team.ask(
        ONRECORD_MCP_SERVERS='{"wiki": {"url": "http://wiki.invalid/mcp", "tools": ["search"]}}'
    )

    assert result.exit_code == 2
    assert "https address" in result.stderr


def test_onrecord_mcp_finds_people_and_writes_through_the_gate(team, slack, github, env, dms):
    slack.add_user("U3", "Bodil")
    settings = child_env(env | {"ONRECORD_REQUESTER": "U1"})
    calls = [
        ("find_people", {"query": "bo"}),
        *[("slack_send_dm", {"user_id": "U2", "text": "Deployed"})] * 2,
        ("create_issue", {"title": "Export hangs", "body": "Since Friday"}),
        ("slack_post_message", {"channel_id": "C9", "text": "Hi", "github_source_url": team.issue_url(1)}),
    ]

    async def talk():
        server = StdioServerParameters(command=str(VENV_BIN / "onrecord"), args=["mcp"], env=settings)
        async with Client(server) as client:
            return (await client.list_tools()).tools, [await client.call_tool(*call) for call in calls]

    tools, (people, *_, filed, refused) = asyncio.run(talk())

    assert {"find_people", "add_comment", "slack_send_dm"} <= {tool.name for tool in tools}
    assert people.content[0].text.splitlines()[:2] == [
        "Bo (id U2), by handle",
        "Bodil (id U3), by part of the name",
    ]
    assert team.heard() == ["Message from <@U1>:\nDeployed"]
    assert json.loads(filed.content[0].text)["url"] == github.issue(1).html_url
    assert refused.is_error is True
    assert "channel-not-allowed" in refused.content[0].text


def test_onrecord_mcp_stops_when_asked_while_its_input_is_still_open(team, env):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([VENV_BIN / "onrecord", "mcp"], env=child_env(env), **pipes) as server:
        server.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        server.stdin.flush()
        assert json.loads(server.stdout.readline())["id"] == 1

        server.terminate()

        assert server.wait(10) != 0
