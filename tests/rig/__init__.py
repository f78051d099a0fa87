"""Fakes and harnesses for the tests and benchmarks. README.md in this folder is the guide."""

from tests.rig.clock import Clock
from tests.rig.faults import Faults
from tests.rig.github.fake import FakeGitHub
from tests.rig.settings import product_env
from tests.rig.slack.fake import FakeSlack
from tests.rig.tools import ROOT, need

__all__ = ["ROOT", "Clock", "FakeGitHub", "FakeSlack", "Faults", "need", "product_env"]
