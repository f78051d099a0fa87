"""Read-only queries on the inbox."""

import os
import time
from collections.abc import Collection
from datetime import UTC, datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Row, and_, bindparam, func, or_, select

from bridge.inbox.database import Database, address_for
from bridge.inbox.tables import installation, triggers
from bridge.inbox.trigger import AUTHOR_GROUP, UNFINISHED, State, Trigger
from onrecord.core.errors import InputError
from onrecord.settings import Settings

row = triggers.c
_NEEDING_ATTENTION = (*UNFINISHED, State.FAILED)
# Built once, since each idle queue asks every second.
_ONE_DUE = (
    select(row.id)
    .where(row.state == bindparam("state"), row.repository == bindparam("repository"))
    .where(row.due_at <= bindparam("now"))
    .limit(1)
)


class Tally(NamedTuple):
    triggers: int = 0
    oldest: float | None = None
    setbacks: int = 0


class InboxReader:
    def __init__(self, database: Database) -> None:
        self.database = database

    @staticmethod
    def for_inspection(settings: Settings) -> "InboxReader":
        """A one-off reader that neither creates nor migrates the inbox.

        It may not see what is written after this.
        """
        database = Database(address_for(settings), read_only=True)
        if database.file and not os.access(database.file, os.R_OK):
            remedy = "Run this where the bridge runs, or set ONRECORD_DATABASE_URL."
            raise InputError(f"There is none to read at {database.file}. {remedy}")
        return InboxReader(database)

    def close(self) -> None:
        self.database.engine.dispose()

    def listing(self, states: Collection[State] = tuple(State), most: int | None = None) -> list[Trigger]:
        """Newest first."""
        return self._newest(row.state.in_(states), most=most)

    def about(self, channel_id: str, message_ts: str) -> list[Trigger]:
        """Oldest first."""
        return self._newest(row.channel_id == channel_id, row.message_ts == message_ts)[::-1]

    def asked_by(self, user_id: str, kind: str, *, most: int) -> list[Trigger]:
        """The person's triggers, newest first, without those that were skipped."""
        return self._newest(row.user_id == user_id, row.kind == kind, row.state != State.SKIPPED, most=most)

    def alike(self, trigger: Trigger, *columns: str) -> list[Trigger]:
        """The other triggers with the same values in these columns, oldest first."""
        return self._newest(*_like(trigger, columns), row.id != trigger.id)[::-1]

    def in_thread_of(self, trigger: Trigger) -> list[Trigger]:
        return self.alike(trigger, "channel_id", "thread_ts", "kind")

    def has_due(self, state: State, repository: str) -> bool:
        with self.database.reading() as connection:
            found = connection.scalar(
                _ONE_DUE, {"state": state, "repository": repository, "now": time.time()}
            )
        return found is not None

    def is_overtaken(self, trigger: Trigger, *alike_in: str) -> bool:
        """Whether a trigger with the same values in these columns had a later run, which covers this one."""
        since = max(trigger.received_at, trigger.delivered_at or 0)
        has_run = row.state.in_([State.RUNNING, State.DONE])
        # An author's run goes on from its own message, and so covers no earlier one.
        covers = [row.message_ts <= trigger.message_ts] if AUTHOR_GROUP in trigger.payload else []
        return self._has_any(has_run, row.delivered_at > since, *covers, *_like(trigger, alike_in))

    def knows(self, key: str, *, since: float = 0) -> bool:
        """Whether the work was taken up since then, or dropped on purpose.

        One person's denial settles nothing, and nor does leaving the work to a later run.
        """
        has_a_run = and_(row.state != State.SKIPPED, row.code.is_distinct_from("overtaken"))
        return self._has_any(
            row.key == key, or_(and_(has_a_run, row.received_at >= since), row.code == "dropped")
        )

    def latest_run(self, key: str) -> int | None:
        """The latest run, whoever requested it."""
        with self.database.reading() as connection:
            run_id: int | None = connection.scalar(select(func.max(row.run_id)).where(row.key == key))
        return run_id

    def installed_at(self) -> datetime:
        with self.database.reading() as connection:
            return datetime.fromtimestamp(connection.execute(select(installation.c.at)).scalar_one(), UTC)

    def tallies(self) -> dict[State, Tally]:
        """Counts of the states that may need attention. A reply that waits on purpose needs none."""
        counting = select(row.state, func.count(), func.min(row.received_at), func.sum(row.setbacks))
        needing = (row.state.in_(_NEEDING_ATTENTION), row.code.is_distinct_from("paced"))
        with self.database.reading() as connection:
            found = connection.execute(counting.where(*needing).group_by(row.state))
            counted = {State(state): Tally(*rest) for state, *rest in found}
        return dict.fromkeys(_NEEDING_ATTENTION, Tally()) | counted

    def repositories(self) -> set[str]:
        """The repositories of the triggers that may still need work."""
        named = select(row.repository).distinct().where(row.state.in_(_NEEDING_ATTENTION))
        with self.database.reading() as connection:
            return set(connection.scalars(named))

    def _newest(self, *conditions: ColumnElement[bool], most: int | None = None) -> list[Trigger]:
        newest = select(triggers).where(*conditions).order_by(row.received_at.desc(), row.id.desc())
        with self.database.reading() as connection:
            return list(map(trigger_in, connection.execute(newest.limit(most))))

    def _has_any(self, *conditions: ColumnElement[bool]) -> bool:
        with self.database.reading() as connection:
            return connection.scalar(select(row.id).where(*conditions).limit(1)) is not None


def _like(trigger: Trigger, columns: Collection[str]) -> list[ColumnElement[bool]]:
    return [row[name] == getattr(trigger, name) for name in columns]


def trigger_in(found: Row[Any]) -> Trigger:
    return Trigger(**{**found._asdict(), "state": State(found.state)})
