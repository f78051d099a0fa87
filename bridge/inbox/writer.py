"""Stores, leases and updates triggers.

A lease moves `due_at` ahead and marks the row. So the work of a process that died falls due again by
itself, and a worker whose row was armed again in the meantime finds its mark gone and changes nothing.
"""

import secrets
import time
from collections.abc import Callable, Collection, Sequence
from typing import Any, Self

from sqlalchemy import URL, ColumnElement, and_, or_, select

from bridge.inbox.bookmarks import Bookmarks
from bridge.inbox.database import Database, address_for
from bridge.inbox.group_commit import GroupCommit
from bridge.inbox.limits import RateLimits
from bridge.inbox.reader import InboxReader, row, trigger_in
from bridge.inbox.tables import triggers
from bridge.inbox.threads import Threads
from bridge.inbox.trigger import THREAD_REPLY, State, Trigger
from onrecord.settings import Settings

_DAY = 86_400
# Slack may resend an event for 24 hours, and only its row tells that from a new one. The App Home tab and
# `onrecord trace` look further back.
KEPT_FOR = {State.DONE: 31 * _DAY, State.SKIPPED: 2 * _DAY, State.FAILED: 31 * _DAY}
_AFRESH = {"state": State.NEW, "setbacks": 0, "deliveries": 0, "code": None, "detail": None, "lease": None}
_FROM_THE_EVENT = (
    "key",
    "user_id",
    "kind",
    "channel_id",
    "message_ts",
    "event_micros",
    "payload",
    "repository",
)
_PRUNED_AT_ONCE = 500
_TOGETHER_SECONDS = 2
_REPLY_THREAD = row.payload[THREAD_REPLY].as_string()


class Inbox(InboxReader):
    def __init__(self, url: str | URL) -> None:
        super().__init__(Database(url))
        self.database.migrate()
        self.limits = RateLimits(self.database)
        self.threads = Threads(self.limits)
        self.bookmarks = Bookmarks(self.database)
        # Told of each state and repository in which this process has made something due.
        self.on_due: Callable[[State, str], None] = lambda state, repository: None
        self._additions = GroupCommit(self._add_all)
        insert = self.database.insert(triggers)
        renewed = ("event_micros", "payload", "repository", "received_at", "due_at")
        self._add_or_arm_again = insert.on_conflict_do_update(
            index_elements=[row.key, row.user_id],
            set_={**_AFRESH, **{name: insert.excluded[name] for name in renewed}},
            where=insert.excluded.event_micros > row.event_micros,
        )

    @classmethod
    def open(cls, settings: Settings) -> Self:
        return cls(address_for(settings, make_folder=True))

    def add(self, *added: Trigger) -> None:
        """On disk when this returns. A later event starts its trigger afresh; a repeat changes nothing."""
        self._additions.submit(added)

    def yield_to_a_burst(self) -> None:
        """Acks have priority, but a long burst still lets a step through now and then."""
        self._additions.wait_until_idle(most_seconds=1)

    def lease(
        self,
        state: State,
        repository: str,
        *,
        most: int,
        seconds: float,
        thread_reply: bool | None = None,
        from_slack: bool | None = None,
    ) -> list[Trigger]:
        """`thread_reply` selects only plain thread replies, or only the others. `from_slack` likewise."""
        which = (
            []
            if thread_reply is None
            else [_REPLY_THREAD.is_not(None) if thread_reply else _REPLY_THREAD.is_(None)]
        )
        if from_slack is not None:
            which.append(row.channel_id != "" if from_slack else row.channel_id == "")
        is_due = and_(row.state == state, row.repository == repository, row.due_at <= time.time(), *which)
        return self._lease(is_due, most, seconds)

    def lease_with(self, leased: Trigger, *, most: int, seconds: float) -> list[Trigger]:
        """The other replies in its thread. Those that were postponed together are leased together."""
        alike = (
            row.state == leased.state,
            row.repository == leased.repository,
            row.channel_id == leased.channel_id,
        )
        now = time.time()
        is_due = or_(row.due_at <= now, and_(row.lease.is_(None), row.due_at <= now + _TOGETHER_SECONDS))
        in_thread = _REPLY_THREAD.in_([leased.payload[THREAD_REPLY]])
        return self._lease(and_(*alike, in_thread, is_due, row.id != leased.id), most, seconds)

    def renew(self, leased: Collection[Trigger], seconds: float) -> None:
        with self.database.writing() as connection:
            for trigger in leased:
                connection.execute(
                    triggers.update().where(_held(trigger)).values(due_at=time.time() + seconds)
                )

    def settle(self, leased: Sequence[Trigger]) -> None:
        """Save each trigger's new state, and end its lease."""
        with self.database.writing() as connection:
            for trigger in leased:
                values = {**vars(trigger), "lease": None}
                if trigger.state in KEPT_FOR:
                    values["due_at"] = time.time() + KEPT_FOR[trigger.state]
                connection.execute(triggers.update().where(_held(trigger)).values(values))
        for trigger in leased:
            self.on_due(trigger.state, trigger.repository)

    def retry(self, key: str | None) -> int:
        """Start afresh the triggers of a key, or else all that failed."""
        now = time.time()
        chosen = row.key == key if key else row.state == State.FAILED
        return self._change(chosen, {**_AFRESH, "received_at": now, "due_at": now})

    def drop(self, key: str | None, code: str = "dropped") -> int:
        """Give up on a key, or on all that failed. Rows stay, so that no retry or catch-up revives it."""
        chosen = and_(row.key == key, row.state != State.DONE) if key else row.state == State.FAILED
        dropped = {"state": State.SKIPPED, "code": code, "detail": None, "lease": None}
        return self._change(chosen, {**dropped, "due_at": time.time() + KEPT_FOR[State.FAILED]})

    def prune(self) -> None:
        """Delete old rows a few at a time, so that no ack waits long."""
        self.limits.prune()
        expired = and_(row.state.in_(KEPT_FOR), row.due_at < time.time())
        while True:
            with self.database.reading() as connection:
                ids = connection.scalars(select(row.id).where(expired).limit(_PRUNED_AT_ONCE)).all()
            if not ids:
                return
            with self.database.writing() as connection:
                connection.execute(triggers.delete().where(row.id.in_(ids), expired))

    def _lease(self, is_due: ColumnElement[bool], most: int, seconds: float) -> list[Trigger]:
        if not self._has_any(is_due):  # An idle queue must not delay an ack.
            return []
        due = select(row.id).where(is_due).order_by(row.due_at).limit(most).with_for_update(skip_locked=True)
        with self.database.writing() as connection:
            ids = connection.scalars(due).all()
            marking = triggers.update().values(lease=secrets.token_hex(8), due_at=time.time() + seconds)
            leased = connection.execute(marking.where(row.id.in_(ids)).returning(triggers)).all()
        return sorted(map(trigger_in, leased), key=lambda trigger: trigger.received_at)

    def _add_all(self, submitted: list[Sequence[Trigger]]) -> None:
        added = [trigger for each in submitted for trigger in each]
        now = time.time()
        fresh = {"state": State.NEW, "received_at": now, "due_at": now}
        # In one order everywhere, or two replicas could each wait for a row that the other holds.
        ordered = sorted(added, key=lambda trigger: (trigger.key, trigger.user_id))
        rows = [{name: getattr(trigger, name) for name in _FROM_THE_EVENT} | fresh for trigger in ordered]
        with self.database.writing() as connection:
            connection.execute(self._add_or_arm_again, rows)
        for repository in {trigger.repository for trigger in added}:
            self.on_due(State.NEW, repository)

    def _change(self, chosen: ColumnElement[bool], values: dict[str, Any]) -> int:
        with self.database.writing() as connection:
            return connection.execute(triggers.update().where(chosen).values(values)).rowcount


def _held(trigger: Trigger) -> ColumnElement[bool]:
    return and_(row.id == trigger.id, row.lease == trigger.lease)
