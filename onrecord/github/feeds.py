"""Reads what is new in a repository's listings. GitHub does not count a call that finds a listing unchanged.

An ETag belongs to one address, so no address here holds a time. Each listing is newest first instead.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import takewhile
from typing import Any

from pydantic import BaseModel

from onrecord.github.reader import CLOCK_SKEW, GitHubReader
from onrecord.records.github import Moment

# No job posts anything older.
_LONGEST_BACKLOG = timedelta(days=30)


class Position(BaseModel):
    # When the newest entry happened, or when reading began.
    until: Moment
    etag: str | None = None
    # An entry may be listed late, so the minutes before `until` are read again. These are the ids from them.
    seen: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Feed:
    path: str
    parameters: Mapping[str, str] = field(default_factory=dict)
    # Where the entries are, if the answer is no list.
    listed_in: str | None = None
    # The field that says when an entry happened, and how long after its creation that may be.
    time_field: str = "created_at"
    longest_delay: timedelta = timedelta()

    def read(self, github: GitHubReader, position: Position, now: datetime) -> tuple[list[Any], Position]:
        """The new entries, and the position after them."""
        path = f"{github.path}/{self.path}"
        changed = github.client.read_pages_if_changed(path, position.etag, self.listed_in, **self.parameters)
        if changed is None:
            return [], position
        etag, listing = changed
        since = max(position.until - CLOCK_SKEW, now - _LONGEST_BACKLOG)
        created = takewhile(lambda each: _time(each, "created_at") >= since - self.longest_delay, listing)
        recent = [each for each in created if _time(each, self.time_field) >= since]
        times = {each["id"]: _time(each, self.time_field) for each in recent}
        until = max([position.until, *times.values()])
        seen = frozenset(id for id, time in times.items() if time >= until - CLOCK_SKEW)
        new = [each for each in recent if each["id"] not in position.seen]
        return new, Position(until=until, etag=etag, seen=seen)


def _time(entry: Any, name: str) -> datetime:
    return datetime.fromisoformat(entry[name])


EVENTS = Feed("issues/events")
COMMENTS = Feed("issues/comments", {"sort": "created", "direction": "desc"})
# With pull requests among them. Opening one is no event.
OPENED = Feed("issues", {"state": "all", "sort": "created", "direction": "desc"})
# A hosted job may take six hours.
ENDED_RUNS = Feed("actions/runs", {"status": "completed"}, "workflow_runs", "updated_at", timedelta(hours=6))
