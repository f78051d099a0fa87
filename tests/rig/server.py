"""A threaded HTTP server on loopback that starts and stops at once.

It reads requests itself, since `http.server` would take longer over the headers than a fake over its answer.
"""

import contextlib
import socket
import threading
from http.client import responses


class LoopbackServer:
    """`answer(method, target, headers, body)` returns a Reply, or None to drop the connection.

    The names of the headers are in lower case.
    """

    def __init__(self, answer):
        self._answer = answer
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=512)
        self._listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self.port = self._listener.getsockname()[1]
        self.stopped = threading.Event()
        self.connections_accepted = 0
        self._connections, self._spare_threads = set(), 0
        self._lock = threading.Lock()
        self._add_thread()

    def stop(self):
        with self._lock:
            self.stopped.set()
            self._answer = lambda *_: None  # Or the fake and all its state would wait for the collector.
            for each in (self._listener, *self._connections):
                _hang_up(each)
            self._listener.close()

    def _add_thread(self):
        # With a copy of its own, since the number of a closed socket goes to the next server.
        threading.Thread(target=self._work, args=[self._listener.dup()], daemon=True).start()

    def _work(self, listener):
        """Each thread accepts for itself, since Slack's client connects anew for each call."""
        with listener:
            while connection := self._accept(listener):
                with connection, contextlib.suppress(ConnectionError):  # Tests kill clients in mid-call.
                    try:
                        self._serve(connection)
                    finally:
                        with self._lock:
                            self._connections.discard(connection)
                        _hang_up(connection)
                with self._lock:
                    self._spare_threads += 1

    def _accept(self, listener):
        try:
            connection, _ = listener.accept()
        except OSError:
            if self.stopped.is_set():
                return None
            raise
        with self._lock:
            if self.stopped.is_set():
                return connection.close()
            self._connections.add(connection)
            self.connections_accepted += 1
            if self._spare_threads:
                self._spare_threads -= 1
            else:
                self._add_thread()
        return connection

    def _serve(self, connection):
        while request := _read_request(connection):
            if (reply := self._answer(*request)) is None:
                return
            connection.sendall(_as_sent(reply))
            if request[2].get("connection") == "close":
                return


def _read_request(connection):
    """None if the client has gone before its end."""
    received = b""
    while b"\r\n\r\n" not in received:
        if not (more := connection.recv(65_536)):
            return None
        received += more
    head, _, body = received.partition(b"\r\n\r\n")
    first, *lines = head.decode("latin-1").split("\r\n")
    headers = {name.lower(): value.strip() for name, _, value in (line.partition(":") for line in lines)}
    if "expect" in headers:
        connection.sendall(b"HTTP/1.1 100 Continue\r\n\r\n")
    while (missing := int(headers.get("content-length", 0)) - len(body)) > 0:
        if not (more := connection.recv(missing, socket.MSG_WAITALL)):
            return None
        body += more
    return *first.split()[:2], headers, body


def _as_sent(reply):
    content, headers = reply.encode()
    lines = [f"HTTP/1.1 {reply.status} {responses.get(reply.status, '')}"]
    lines += [f"{name}: {value}" for name, value in (headers | {"Content-Length": len(content)}).items()]
    return "\r\n".join([*lines, "", ""]).encode("latin-1") + content


def _hang_up(connection):
    """Closing is not enough, since a forked run holds the socket too."""
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
