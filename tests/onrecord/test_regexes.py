import re
from importlib import import_module

import pytest

from onrecord.core import lazy_regex as lazy
from tests.rig.source import texts

# What an f-string puts in may be a group too.
POSSESSIVE_GROUP = re.compile(r"(?:(?<!\\)\)|\\\\\)|\{[A-Za-z_][\w.]*\}) *(?:[*+?]|\{[\w,{}]+\})\+")


def test_every_lazy_regex_compiles(monkeypatch):
    """A mistake in one would otherwise show only when some text first reaches it."""
    for path, text in texts().items():
        if "lazy_regex(" in text:
            import_module(path.removesuffix(".py").replace("/", "."))
    lazy.compile_all()

    monkeypatch.setattr(lazy, "_ALL", [])
    lazy.lazy_regex("(")
    with pytest.raises(re.error):
        lazy.compile_all()


def test_no_group_has_a_possessive_quantifier():
    """Before Python 3.11.5, `(?:ab?c)*+` keeps what a failed round had matched (CPython's gh-106052), and
    Debian 12 has 3.11.2. Write `(?>(?:ab?c)*)`. A single character, as in `[a-z]*+`, is safe."""
    faulty = ("(ab)*+", "(ab)++", "(ab)?+", "(ab){1,2}+", "( ab ) {{2,}}+", "{_PART}*+", r"(a\\)++")
    assert all(POSSESSIVE_GROUP.search(each) for each in faulty)

    lines = [(path, line) for path, text in texts().items() for line in text.splitlines()]
    assert [(name, line) for name, line in lines if "+" in line and POSSESSIVE_GROUP.search(line)] == []
