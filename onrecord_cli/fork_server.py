"""Loads what jobs need once, and forks a process for each job of `local` delivery.

It runs no job itself and has no threads, so each job starts from the same clean state. The standard
library's forkserver would import from the working directory, and run the bridge's main module in each job.
"""

import gc
import os
import signal
import socket
import sys
import traceback
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path

from pydantic import BaseModel

from actions.registry import JOBS
from onrecord.core.lazy_regex import compile_all
from onrecord.core.modules import load_modules
from onrecord.keys.markers import OwnMessage
from onrecord.keys.triggers import DispatchInputs, PostbackInputs
from onrecord.records.github import Record
from onrecord_cli.__main__ import launch
from safe_outputs.templates.library import Library


def warm_up() -> None:
    for module in (
        "onrecord_cli.commands.run",
        "onrecord.github.client",
        "actions.shared.request_clearing",
        JOBS["reactions"],
        JOBS["postbacks"],
    ):
        import_module(module)
    load_modules("actions.reactions.rules")
    compile_all()
    deferred: list[type[BaseModel]] = [*Record.__subclasses__(), DispatchInputs, PostbackInputs, OwnMessage]
    for model in deferred:
        model.model_rebuild()  # Each job would otherwise build them on first use.
    Library(None).compile(
        "_byline", "_copied", "_quote", "_source", "_summary", "intake_issue", "filed_reply"
    )
    # Otherwise the collector would touch, and so copy, all of this in each job.
    gc.freeze()


def wait_to_be_a_job() -> Connection:
    """Returns only in a child. The parent ends when the bridge does."""
    requests = socket.socket(fileno=os.dup(0))
    with Path(os.devnull).open() as nothing:
        os.dup2(nothing.fileno(), 0)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # Children report to the bridge, so none is waited for.
    while pipes := socket.recv_fds(requests, 1, 1)[1]:
        if os.fork() == 0:
            requests.close()
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            os.set_inheritable(pipes[0], False)
            return Connection(pipes[0])
        os.close(pipes[0])
    sys.exit()


def run_job(bridge: Connection) -> None:
    settings, variables = bridge.recv()
    os.environ.update(variables)
    bridge.send(os.getpid())
    status = 1
    try:
        launch(["run"], settings)
    except SystemExit as ending:
        status = ending.code if isinstance(ending.code, int) else int(ending.code is not None)
    except Exception:
        traceback.print_exc()
    with suppress(OSError):  # The bridge may have been killed.
        bridge.send(status)


if __name__ == "__main__":
    # Ctrl-C reaches the bridge too, which then ends this.
    with suppress(KeyboardInterrupt):
        warm_up()
        run_job(wait_to_be_a_job())
