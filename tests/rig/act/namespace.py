"""Runs a program where the only network is loopback, and the only servers are those that the test names."""

import contextlib
import functools
import shutil
import socket
import subprocess
import sys
import threading
from pathlib import Path

from tests.rig.command import Child

UNSHARE = ["unshare", "--map-root-user", "--net"]
ENTER = [sys.executable, "-I", Path(__file__).with_name("enter.py")]


@functools.cache
def why_unavailable():
    if not shutil.which("unshare"):
        return "there is no `unshare` program (Linux only)"
    trial = subprocess.run([*UNSHARE, "true"], capture_output=True, text=True)
    return f"`unshare` said: {trial.stderr.strip()}" if trial.returncode else None


def run_isolated(argv, *, ports, env, cwd, output_stem, timeout):
    """Inside, each of `ports` leads to the same port of our own loopback."""
    ports = sorted(set(ports))
    ours, theirs = socket.socketpair()
    with ours, contextlib.ExitStack() as cleanup:
        with theirs:
            entry = [*UNSHARE, *ENTER, str(theirs.fileno()), ",".join(map(str, ports))]
            child = Child([*entry, *argv], env, output_stem, cwd, pass_fds=[theirs.fileno()])
        cleanup.callback(child.kill)
        for descriptor in socket.recv_fds(ours, 1, len(ports))[1]:
            listener = cleanup.enter_context(socket.socket(fileno=descriptor))
            cleanup.callback(_hang_up, listener)
            _in_background(_accept, listener)
        return child.finish(timeout)


def _accept(listener):
    with contextlib.suppress(OSError):
        while True:
            _in_background(_relay, listener.accept()[0])


def _relay(inner):
    with inner, contextlib.suppress(OSError), socket.create_connection(inner.getsockname()) as outer:
        for end in (inner, outer):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        requests = _in_background(_copy, inner, outer)
        _copy(outer, inner)
        requests.join()


def _copy(source, target):
    with contextlib.suppress(OSError):
        while data := source.recv(65_536):
            target.sendall(data)
    _hang_up(target)


def _hang_up(end):
    with contextlib.suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)


def _in_background(function, *args):
    thread = threading.Thread(target=function, args=args, daemon=True)
    thread.start()
    return thread
