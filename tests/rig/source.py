"""The product's own Python files, for the tests that hold all of them to a rule."""

import ast
import functools

from tests.rig.tools import ROOT

PACKAGES = ("actions", "bridge", "onrecord", "onrecord_cli", "safe_outputs")


@functools.cache
def texts():
    """By each file's path from the root."""
    files = (file for package in PACKAGES for file in sorted((ROOT / package).rglob("*.py")))
    return {file.relative_to(ROOT).as_posix(): file.read_text("utf-8") for file in files}


def nodes_of(text):
    return [*ast.walk(ast.parse(text))]
