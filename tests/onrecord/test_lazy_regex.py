import re
from importlib import import_module

import pytest

from onrecord.core import lazy_regex as lazy
from tests.rig import ROOT


def test_every_lazy_regex_compiles(monkeypatch):
    """A mistake in one would otherwise show only when some text first reaches it."""
    for package in ("actions", "bridge", "onrecord", "safe_outputs"):
        for file in (ROOT / package).rglob("*.py"):
            if "lazy_regex(" in file.read_text(encoding="utf-8"):
                import_module(".".join(file.relative_to(ROOT).with_suffix("").parts))
    lazy.compile_all()

    monkeypatch.setattr(lazy, "_ALL", [])
    lazy.lazy_regex("(")
    with pytest.raises(re.error):
        lazy.compile_all()
