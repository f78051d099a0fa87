"""A pytest plugin that keeps the interpreter's own costs down in a long run. It changes no test."""

import functools
import gc
import sys
import typing

import pytest

if sys.version_info < (3, 12):  # Later ones cache this. requests needs it nine times for each call.
    typing._get_protocol_attrs = functools.cache(typing._get_protocol_attrs)


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config):
    run = config.pluginmanager.subset_hook_caller("pytest_cmdline_main", [sys.modules[__name__]])
    return run(config=config)


# Python maps a block for each 16 kB of frames, and unmaps it on return: millions of times in a run.
# One very large frame makes it map a block with room for all the others.
pytest_cmdline_main.__code__ = pytest_cmdline_main.__code__.replace(co_stacksize=2**16)


def pytest_collection():
    gc.disable()  # Collecting tests makes millions of objects that stay, and little garbage.


def pytest_collection_finish():
    gc.freeze()
    gc.set_threshold(100_000)  # Like the command, a test makes little garbage.
    gc.enable()


def pytest_runtest_logfinish():
    gc.collect(1)  # Or much of a test's garbage grows old and stays, and each fork copies its page tables.


def pytest_sessionfinish():
    gc.freeze()  # Or pytest spends seconds on collecting what is about to go anyway.
