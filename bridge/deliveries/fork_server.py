"""The bridge's side of `onrecord_cli.fork_server`, the process that local jobs are forked from."""

import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection

from onrecord.core.errors import Unavailable
from onrecord.settings import Settings

# With -I, a folder named `bridge` or `actions` in the working directory is not imported.
_COMMAND = (sys.executable, "-I", "-m", "onrecord_cli.fork_server")


class ForkedJob:
    """The job sends its process id, and at its end its exit status. If it is killed, the pipe just closes."""

    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe
        self._pid: int = pipe.recv()

    def wait(self, seconds: float) -> int | None:
        with self._pipe, suppress(EOFError, OSError):
            if self._pipe.poll(seconds):
                return int(self._pipe.recv())
            self._signal(signal.SIGKILL)
        return None

    def terminate(self) -> None:
        self._signal(signal.SIGTERM)

    def _signal(self, number: int) -> None:
        with suppress(OSError):
            if not self._pipe.poll():  # Once it has ended, another process may have its id.
                os.kill(self._pid, number)


class ForkServer:
    def __init__(self) -> None:
        self._environment = dict(os.environ)
        self._lock = threading.RLock()
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        """Starts the server, or restarts one that has died. It does not wait for the server's imports."""
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self.stop()
                self._requests, theirs = socket.socketpair()
                with theirs:
                    # A job's stderr joins our log. Its stdout may quote Slack, so it is dropped.
                    self._process = subprocess.Popen(
                        _COMMAND, env=self._environment, stdin=theirs.fileno(), stdout=subprocess.DEVNULL
                    )

    def stop(self) -> None:
        """Jobs that are running go on."""
        with self._lock:
            if self._process:
                self._requests.close()
                self._process.kill()
                self._process.wait()
                self._process = None

    def run(self, settings: Settings, variables: Mapping[str, str]) -> ForkedJob:
        ours, theirs = Pipe()
        try:
            with self._lock, theirs:
                self.start()
                socket.send_fds(self._requests, [b"."], [theirs.fileno()])
            ours.send((settings, variables))
            return ForkedJob(ours)
        except (EOFError, OSError):
            ours.close()
            raise Unavailable("job-unavailable", "No job could be started. The log may say why.") from None
