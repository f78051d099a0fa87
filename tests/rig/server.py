"""A threaded HTTP server on loopback that starts and stops at once.

It reads requests itself, since `http.server` would take longer over the headers than a fake over its answer.
"""

import contextlib
import queue
import socket
import threading
from email.message import Message
from http.client import responses


class LoopbackServer:
    """`answer(method, target, headers, body)` returns a Reply, or None to drop the connection."""

    def __init__(self, answer):
        self._answer = answer
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=512)
        self.port = self._listener.getsockname()[1]
        self.stopped = threading.Event()
        self._connections = set()
        self._waiting, self._idle = queue.SimpleQueue(), threading.Semaphore(0)
        self._thread = threading.Thread(target=self._accept, daemon=True)
        self._thread.start()

    def stop(self):
        if self.stopped.is_set():
            return
        self.stopped.set()
        socket.create_connection(("127.0.0.1", self.port)).close()  # To wake the accepting thread.
        self._thread.join()
        self._listener.close()
        self._waiting.put(None)
        for connection in list(self._connections):
            _hang_up(connection)

    def _accept(self):
        while True:
            connection, _ = self._listener.accept()
            if self.stopped.is_set():
                connection.close()
                return
            self._connections.add(connection)
            # Slack's client connects anew for each call, and a new thread would cost more than the answer.
            if not self._idle.acquire(blocking=False):
                threading.Thread(target=self._work, daemon=True).start()
            self._waiting.put(connection)

    def _work(self):
        while connection := self._waiting.get():
            try:
                self._serve(connection)
            finally:
                self._connections.discard(connection)
                _hang_up(connection)
                connection.close()
            self._idle.release()
        self._waiting.put(None)

    def _serve(self, connection):
        # Tests kill clients in mid-call.
        with contextlib.suppress(ConnectionError), connection.makefile("rb") as incoming:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            while self._exchange(incoming, connection):
                pass

    def _exchange(self, incoming, connection):
        """Whether the connection stays open."""
        if not (head := _read_head(incoming)):
            return False
        method, target, headers = head
        if headers["Expect"]:
            connection.sendall(b"HTTP/1.1 100 Continue\r\n\r\n")
        length = int(headers.get("Content-Length", 0))
        body = incoming.read(length)
        if len(body) < length or (reply := self._answer(method, target, headers, body)) is None:
            return False
        connection.sendall(_as_sent(reply))
        return headers["Connection"] != "close"


def _read_head(incoming):
    """None if the client has gone before its end."""
    lines = []
    while (line := incoming.readline().decode("latin-1")) != "\r\n":
        if not line:
            return None
        lines.append(line)
    method, target, _ = lines[0].split()
    headers = Message()
    for name, _, value in (line.partition(":") for line in lines[1:]):
        headers.set_raw(name, value.strip())
    return method, target, headers


def _as_sent(reply):
    content, headers = reply.encode()
    lines = [f"HTTP/1.1 {reply.status} {responses.get(reply.status, '')}"]
    lines += [f"{name}: {value}" for name, value in (headers | {"Content-Length": len(content)}).items()]
    return "\r\n".join([*lines, "", ""]).encode("latin-1") + content


def _hang_up(connection):
    """Closing is not enough, since a forked run holds the socket too."""
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
