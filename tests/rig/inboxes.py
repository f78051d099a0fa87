"""Fixtures for the bridge's inbox, which tests/conftest.py offers to every test."""

import contextlib
import functools
import os
import secrets
import sqlite3
import tempfile
import time
from pathlib import Path

import psycopg
import pytest

from bridge.inbox import Inbox, InboxReader
from bridge.inbox.database import Database, address_for
from bridge.inbox.tables import installation
from onrecord.settings import Settings

# Read now: the clean environment hides it from the tests.
POSTGRES_URL = os.environ.get("ONRECORD_TESTS_POSTGRES_URL")


@pytest.fixture
def postgres(env):
    """Makes the inbox a new PostgreSQL database, and gives its address."""
    if not POSTGRES_URL:
        pytest.skip("PostgreSQL is missing: run .ci/with-postgres make test")
    name = f"inbox_{secrets.token_hex(6)}"
    with psycopg.connect(POSTGRES_URL, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
    env["ONRECORD_DATABASE_URL"] = f"{POSTGRES_URL.rpartition('/')[0]}/{name}"
    return env["ONRECORD_DATABASE_URL"]


@pytest.fixture(params=["sqlite", "postgres"])
def store(request, env, tmp_path):
    """Runs the test on each kind of inbox."""
    if request.param == "postgres":
        return request.getfixturevalue("postgres")
    env["ONRECORD_DATABASE_URL"] = f"sqlite:///{tmp_path / 'inbox.db'}"
    return env["ONRECORD_DATABASE_URL"]


@pytest.fixture
def inbox(env):
    """Gives the triggers as dicts, newest first. Tests poll this, so it does not go through the command."""

    @functools.cache
    def reader():
        return InboxReader(Database(address_for(Settings(database_url=env.get("ONRECORD_DATABASE_URL")))))

    yield lambda: [vars(trigger) for trigger in reader().listing()]
    if reader.cache_info().currsize:
        reader().close()


def copy_an_empty_inbox(settings):
    """Where SQLite's file is not there yet. Its migrations would take longer than many a test."""
    file = Database(address_for(settings, make_folder=True)).file
    if file and not file.exists():
        file.write_bytes(_empty_inbox())
        with contextlib.closing(sqlite3.connect(file, isolation_level=None)) as copy:
            copy.execute(f"UPDATE {installation.name} SET at = ?", [time.time()])


@functools.cache
def _empty_inbox():
    with tempfile.TemporaryDirectory() as folder:
        Inbox(f"sqlite:///{folder}/inbox.db").close()
        return Path(folder, "inbox.db").read_bytes()
