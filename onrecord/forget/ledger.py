"""The ledger of forgotten messages: one issue, with a comment for each `/forget`.

Users' repositories hold this format.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime

from pydantic import BaseModel, ConfigDict, ValidationError

from onrecord.core.errors import ServiceError
from onrecord.github.reader import GitHubReader
from onrecord.github.source import GitHubSource, trusted_marker
from onrecord.keys.triggers import digest
from onrecord.records import labels
from onrecord.records.github import Issue, Moment
from onrecord.records.slack import time_of

LEDGER_KEY = "slack-forget:ledger"
_ENTRY = re.compile(r"<!-- onrecord:v1 forgotten=(.*) -->")


class ForgottenRecord(BaseModel):
    """It names messages by digest, since the repository may be public and the channel private."""

    model_config = ConfigDict(defer_build=True)

    at: Moment
    messages: list[str] = []
    # Each is forgotten from its start until then.
    threads: dict[str, Moment] = {}


@dataclass
class Forgotten:
    messages: set[str] = field(default_factory=set)
    threads: dict[str, datetime] = field(default_factory=dict)
    # When each message, or each thread by its root, was last asked for.
    asked: dict[str, datetime] = field(default_factory=dict)

    @classmethod
    def of(cls, entries: Iterable[ForgottenRecord]) -> "Forgotten":
        known = cls()
        for entry in entries:
            known.messages.update(entry.messages)
            for name in (*entry.messages, *entry.threads):
                known.asked[name] = max(entry.at, known.asked.get(name, entry.at))
            for name, until in entry.threads.items():
                known.threads[name] = max(until, known.threads.get(name, until))
        return known

    def __bool__(self) -> bool:
        return bool(self.messages or self.threads)

    def holds(self, channel_id: str, ts: str, root_ts: str) -> bool:
        until = self.threads.get(digest(channel_id, root_ts))
        return digest(channel_id, ts) in self.messages or (until is not None and time_of(ts) <= until)

    def asked_at(self, channel_id: str, ts: str) -> datetime | None:
        return self.asked.get(digest(channel_id, ts))


def ledgers_in(github: GitHubSource) -> list[Issue]:
    """Oldest first. Two first commands at once can each file one."""
    if not isinstance(github, GitHubReader):
        return []
    labelled = github.list_issues(labels=labels.FORGOTTEN, state="all")
    ours = [each for each in labelled if (mark := trusted_marker(each, github)) and mark.key == LEDGER_KEY]
    return ours[::-1]


def entries_in(github: GitHubSource) -> Iterator[ForgottenRecord]:
    for ledger in ledgers_in(github):
        for comment in github.comments(ledger.number):
            if (found := _ENTRY.search(comment.body)) and trusted_marker(comment, github):
                try:
                    yield ForgottenRecord.model_validate_json(found[1])
                except ValidationError:  # To pass over it would be to copy its messages again.
                    detail = f"{comment.html_url} was edited. Undo that, or delete the comment."
                    raise ServiceError("ledger-unreadable", detail) from None
