"""Runs the bridge under granian: a small supervisor, and one process that does all the work."""

import gc
import multiprocessing
import os
import socket
import sys
import threading
from collections.abc import Callable
from functools import partial
from importlib import import_module
from multiprocessing.connection import Connection
from typing import Any

from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from bridge.required_settings import check_settings, missing_credentials
from onrecord.core.errors import InputError, OnrecordError
from onrecord.core.logs import configure_logging, log
from onrecord.settings import Settings

# An ack waits for the disk, and those that wait together share one flush.
REQUEST_THREADS = 32


def serve(settings: Settings, host: str, port: int) -> None:
    check_settings(settings)
    address, port = _free_address(host, port)
    url = f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"
    problems, report = multiprocessing.Pipe(duplex=False)
    gc.freeze()  # Or the worker's collector would touch, and so copy, what the two processes share.
    try:
        granian_at(address, port, settings.drain_seconds).serve(
            target_loader=partial(_load, settings, url, report), wrap_loader=False
        )
    except SystemExit:
        if problems.poll():
            raise problems.recv() from None
        raise


def granian_at(address: str, port: int, drain_seconds: float) -> Any:
    return Granian(
        "onrecord",
        address=address,
        port=port,
        interface=Interfaces.WSGI,
        http=HTTPModes.http1,
        websockets=False,
        blocking_threads=REQUEST_THREADS,
        workers_kill_timeout=round(drain_seconds) + 5,
        log_level=LogLevels.error,
        # With no handlers of its own, its lines join our JSON log.
        log_dictconfig={"handlers": {}, "loggers": {}},
    )


def _free_address(host: str, port: int) -> tuple[str, int]:
    """Granian would share a port with another bridge, and each would silently get some of the events."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as probe:
            return probe.getsockname()[0], probe.getsockname()[1]
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Change --host or --port."
        ) from None


def _load(settings: Settings, url: str, report: Connection) -> Callable[..., Any]:
    threading.Thread(target=_die_with_supervisor, daemon=True).start()
    from bridge.service import Service  # Here, so that the supervisor does not hold it in memory too.

    import_module("onrecord.github.client")  # Or acks would wait while the first delivery loads it.
    configure_logging(settings.log_level)
    try:
        service = Service(settings)
    except OnrecordError as error:
        report.send(InputError(str(error)))
        sys.exit(1)
    service.start()
    threading.Thread(target=_drain_at_exit, args=[service.stop]).start()
    for name in missing_credentials(settings):
        log.warning(f"{name} is not set. Triggers are stored, and wait until it is.")
    log.info("listening", extra={"url": url, "delivery": settings.delivery})
    gc.freeze()  # All that is loaded by now stays, so no ack need wait while it is searched for garbage.
    gc.set_threshold(10_000)  # The command's own is for a short job, and would let garbage pile up.
    return service.app


def _drain_at_exit(drain: Callable[[], None]) -> None:
    """WSGI has no hook for shutting down, but the main thread ends when granian has stopped serving."""
    threading.main_thread().join()
    drain()
    log.info("stopped")


def _die_with_supervisor() -> None:
    """After a `kill -9` of the supervisor, an orphan would keep the port from the next start."""
    if supervisor := multiprocessing.parent_process():
        supervisor.join()
        os._exit(1)
