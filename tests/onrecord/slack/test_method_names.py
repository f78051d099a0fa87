"""Only onrecord/slack/ names Slack's methods, and only its writer names those that write."""

import ast
from functools import cache

import pytest
from slack_sdk import WebClient

from tests.rig.slack.fake import METHODS
from tests.rig.source import nodes_of, texts

WRITER = "onrecord/slack/writer.py"
# With `api_call`, which takes any name.
SDK_METHODS = {name for name in dir(WebClient) if "_" in name[1:] and not name.startswith("_")}


def methods_in(source):
    """Each as Slack spells it, whether it is there as text or as a method of slack-sdk."""
    found = set()
    for node in nodes_of(source):
        if isinstance(node, ast.Attribute) and node.attr in SDK_METHODS:
            found.add(node.attr.replace("_", "."))
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and "_" not in node.value:
            found |= {node.value} if node.value.replace(".", "_") in SDK_METHODS else set()
    return found


@cache
def methods_by_file():
    found = {path: methods_in(text) for path, text in texts().items()}
    return {path: methods for path, methods in found.items() if methods}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('client.read("users.info", user=user_id)', {"users.info"}),
        ("client.send(WebClient.chat_delete, ts=ts)", {"chat.delete"}),
        ("web.api_call(name)", {"api.call"}),
        ('"""Unlike chat.postMessage."""; open("users.json")', set()),
    ],
)
def test_a_method_is_found_however_it_is_called(source, expected):
    assert methods_in(source) == expected


def test_no_slack_method_is_named_outside_the_slack_folder():
    outside = {
        path: used for path, used in methods_by_file().items() if not path.startswith("onrecord/slack/")
    }

    assert outside == {}


def test_every_write_is_in_the_writer():
    """An import contract keeps the writer to the gate. A method that the fake lacks counts as a write."""
    reads = {name for name, method in METHODS.items() if not method.write}

    assert {path for path, used in methods_by_file().items() if used - reads} == {WRITER}
