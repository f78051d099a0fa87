"""Acks a second beside an idle Bolt app. Every event is new, signed, and on disk before its ack."""

import asyncio
import contextlib
import itertools
import json
import os
import socket
import sqlite3
import statistics
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import requests

from benchmarks.measuring import ONRECORD, report
from bridge.inbox import Inbox
from tests.rig import ROOT, FakeGitHub, FakeSlack, product_env
from tests.rig.bridge import wait_for
from tests.rig.command import Child, Command
from tests.rig.settings import child_env
from tests.rig.team import Team

CONNECTIONS, EVENTS, ROUNDS, OLD_ROWS = 32, 6000, 5, 1_000_000
numbers = itertools.count()


@dataclass
class Round:
    rate: float
    latencies: list[float]
    megabytes: float
    processor_seconds: float


def signed_requests(slack, team, count):
    for _ in range(count):
        ts = team.say(ts=f"{1_780_000_000 + next(numbers)}.000100")
        body, headers = slack.sign(json.dumps(slack.react("C1", ts, "U2")).encode())
        lines = [f"{name}: {value}" for name, value in (headers | {"Content-Length": len(body)}).items()]
        yield "\r\n".join(["POST /slack/events HTTP/1.1", "Host: bench", *lines, "", ""]).encode() + body


async def load(port, prepared):
    """Acks a second, and each one's seconds."""
    waiting, latencies = iter(prepared), []

    async def connection():
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for request in waiting:
            sent = time.perf_counter()
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            assert head.startswith(b"HTTP/1.1 200"), head
            assert b"content-length: 0" in head.lower(), head
            latencies.append(time.perf_counter() - sent)
        writer.close()

    started = time.perf_counter()
    await asyncio.gather(*(connection() for _ in range(CONNECTIONS)))
    return len(latencies) / (time.perf_counter() - started), latencies


def one_round(command, env, slack, team, folder):
    """Each server runs alone, so that the bridge's queue costs its peer nothing."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    warm_up, prepared = (list(signed_requests(slack, team, count)) for count in (200, EVENTS))
    server = Child([*command, str(port)], child_env(env), folder / "server", folder)
    try:
        wait_for(lambda: answers(port))
        asyncio.run(load(port, warm_up))
        before = processor_seconds(server.pid)
        rate, latencies = asyncio.run(load(port, prepared))
        return Round(rate, latencies, megabytes(server.pid), processor_seconds(server.pid) - before)
    finally:
        server.kill()


def answers(port):
    with contextlib.suppress(requests.ConnectionError):
        return requests.get(f"http://127.0.0.1:{port}/healthz").ok


def family(pid):
    """The folders in /proc of a process and of all its descendants."""
    yield (folder := Path(f"/proc/{pid}"))
    for file in folder.glob("task/*/children"):
        for child in file.read_text().split():
            yield from family(child)


def megabytes(pid):
    """Counting shared pages once."""
    lines = (line for each in family(pid) for line in (each / "smaps_rollup").read_text().splitlines())
    return sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) * 1024 / 1e6


def processor_seconds(pid):
    stats = ((each / "stat").read_text().rpartition(")")[2].split() for each in family(pid))
    return sum(int(stat[11]) + int(stat[12]) for stat in stats) / os.sysconf("SC_CLK_TCK")  # User and system.


def inbox_with(rows, file):
    Inbox(f"sqlite:///{file}").close()
    with contextlib.closing(sqlite3.connect(file)) as connection, connection:
        connection.execute(
            """WITH RECURSIVE old(n) AS (SELECT 1 WHERE ?1 UNION ALL SELECT n + 1 FROM old WHERE n < ?1)
            INSERT INTO onrecord_triggers (key, user_id, kind, channel_id, message_ts, event_micros, payload,
                                           repository, state, received_at, due_at)
            SELECT 'slack-reaction-intake:C1:' || (1770000000 + n) || '.000100:inbox_tray', 'U2', 'reaction',
                   'C1', '1.1', 1, '{}', 'acme/app', 'done', 0, ?2 FROM old""",
            [rows, time.time() + 86_400],
        )
    return file


def stored(file):
    with contextlib.closing(sqlite3.connect(file)) as connection:
        return connection.execute("SELECT count(*) FROM onrecord_triggers").fetchone()[0]


def main(slack, github, folder):
    env = product_env(slack, github) | {"ONRECORD_SWEEP_HOURS": "0", "PYTHONPATH": ROOT}
    team = Team(slack, github, env, Command(env, folder))
    inboxes = {rows: inbox_with(rows, folder / f"{rows}.db") for rows in (0, OLD_ROWS)}
    results = {name: [] for name in ("bolt", *inboxes)}
    for _ in range(ROUNDS):
        results["bolt"].append(
            one_round([sys.executable, "-m", "benchmarks.idle_bolt"], env, slack, team, folder)
        )
        for rows, file in inboxes.items():
            settings = env | {"ONRECORD_DATABASE_URL": f"sqlite:///{file}"}
            results[rows].append(one_round([ONRECORD, "serve", "--port"], settings, slack, team, folder))
    assert all(stored(file) == rows + ROUNDS * (EVENTS + 200) for rows, file in inboxes.items())

    rate = {name: statistics.median(each.rate for each in rounds) for name, rounds in results.items()}
    p99 = statistics.quantiles([seconds for each in results[0] for seconds in each.latencies], n=100)[-1]
    print(f"Bridge, {CONNECTIONS} connections, median of {ROUNDS} interleaved rounds")
    report("Bolt: acks a second", rate["bolt"])
    report("onrecord: acks a second", rate[0])
    report("onrecord over Bolt", rate[0] / rate["bolt"], "x", at_least=1.5)
    report("onrecord: p99", p99 * 1000, "ms", at_most=100)
    report(
        "onrecord: memory of both processes", max(each.megabytes for each in results[0]), "MB", at_most=150
    )
    report("With a million old rows, over without", rate[OLD_ROWS] / rate[0], "x", at_least=0.8)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, FakeSlack() as slack, FakeGitHub(check=False) as github:
        main(slack, github, Path(name))
