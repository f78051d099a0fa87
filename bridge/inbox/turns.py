"""Limits of so many in so long. They are stored, so that they hold across restarts and replicas."""

import time

from sqlalchemy import func, select

from bridge.inbox.database import Database
from bridge.inbox.tables import turns


class Turns:
    def __init__(self, database: Database) -> None:
        self._database = database

    def take(self, name: str, *, most: int, seconds: float) -> int | None:
        """A turn that lasts `seconds`, unless `most` of that name are taken."""
        now = time.time()
        taken = select(func.count()).where(turns.c.name == name, turns.c.ends_at > now)
        with self._database.writing(alone_for=name) as connection:
            if connection.execute(taken).scalar_one() >= most:
                return None
            taking = turns.insert().values(name=name, ends_at=now + seconds).returning(turns.c.id)
            return int(connection.execute(taking).scalar_one())

    def give_back(self, turn: int) -> None:
        with self._database.writing() as connection:
            connection.execute(turns.delete().where(turns.c.id == turn))

    def wait(self, name: str, *, most: int) -> float:
        """Seconds until a turn is free."""
        latest_first = select(turns.c.ends_at).where(turns.c.name == name).order_by(turns.c.ends_at.desc())
        with self._database.reading() as connection:
            ends_at: float | None = connection.scalar(latest_first.offset(most - 1).limit(1))
        return max(0, (ends_at or 0) - time.time())

    def hold(self, name: str, seconds: float) -> None:
        """Take a turn whether or not one is free."""
        with self._database.writing() as connection:
            connection.execute(turns.insert().values(name=name, ends_at=time.time() + seconds))

    def prune(self) -> None:
        with self._database.writing() as connection:
            connection.execute(turns.delete().where(turns.c.ends_at < time.time()))
