"""Paths and documents stay in onrecord/github/, and only the gate writes to the record."""

import ast
import re

import pytest

from tests.rig.source import nodes_of, texts

HOME = "onrecord/github/"
VERBS = ("GET", "POST", "PUT", "PATCH", "DELETE")
PATH_OR_DOCUMENT = re.compile(r"/repos/|\A\s*(query|mutation)\s*\w*\s*[({]")
RAW_METHODS = ("for_writing", "mutate", "query_nodes")
# By the names that a reader and its client go by.
ON_GITHUB = re.compile(r"(github|home|hub)(\(.*\))?(\.client)?$")
RAW_MODULES = re.compile(r"(github|gql|onrecord\.github\.(rest|graphql))(\.|$)")


@pytest.fixture(scope="module")
def sources():
    """The nodes of each file."""
    return {name: nodes_of(text) for name, text in texts().items()}


def imported_by(node):
    if isinstance(node, ast.ImportFrom):
        return [f"{node.module}.{each.name}" for each in node.names]
    return [each.name for each in node.names] if isinstance(node, ast.Import) else []


def is_raw(node):
    match node:
        case ast.Constant(value=str(text)):
            return bool(PATH_OR_DOCUMENT.search(text))
        case ast.Attribute(value=owner, attr=name):
            return name in RAW_METHODS or bool(
                name in ("path", "read", "read_pages", "send", "query")
                and ON_GITHUB.search(ast.unparse(owner))
            )
        case ast.Call(func=ast.Attribute(attr="send"), args=[ast.Constant(value=verb), *_]):
            return verb in VERBS
    return any(map(RAW_MODULES.match, imported_by(node)))


def files_with(sources, is_wanted, kinds):
    return {
        name
        for name, nodes in sources.items()
        if any(is_wanted(node) for node in nodes if isinstance(node, kinds))
    }


def test_no_raw_call_is_made_outside_the_github_package(sources):
    found = [
        f"{name}:{node.lineno}"
        for name, nodes in sources.items()
        if not name.startswith(HOME)
        for node in nodes
        if is_raw(node)
    ]

    assert found == [], f"Give each call a named method in {HOME}, in writer.py if it writes."


@pytest.mark.parametrize(
    "line",
    [
        'github.client.send("PUT", address, {})',
        'client.send("DELETE", address)',
        "services.github(name).client.read(address)",
        'listing = f"{self.github.path}/issues"',
        'address = f"/repos/{name}"',
        "github.query(DOCUMENT)",
        "client.mutate(DOCUMENT)",
        'DOCUMENT = "query { viewer { login } }"',
        "from github import Github",
        "from onrecord.github import rest",
    ],
)
def test_a_raw_call_is_recognised(line):
    assert any(map(is_raw, nodes_of(line)))


def test_no_module_for_reading_sends_a_write(sources):
    senders = files_with(sources, lambda node: node.attr in ("send", "mutate", "for_writing"), ast.Attribute)

    assert {name.removeprefix(HOME) for name in senders if name.startswith(HOME)} == {
        "client.py",
        "workflows.py",
        "writer.py",
    }


@pytest.mark.parametrize(
    ("name", "package"),
    [
        ("writer", "safe_outputs"),
        ("workflows.cancel_run", "bridge"),
        ("workflows.commit_event_files", "bridge"),
        ("workflows.send_dispatch", "bridge"),
    ],
)
def test_each_kind_of_write_has_one_caller(sources, name, package):
    def imports_it(node):
        return any(each.startswith(f"onrecord.github.{name}") for each in imported_by(node))

    importers = files_with(sources, imports_it, (ast.Import, ast.ImportFrom))

    assert {file.partition("/")[0] for file in importers} == {package}
