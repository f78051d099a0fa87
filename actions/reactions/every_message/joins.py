"""Says that a message is added to an earlier message's issue, and why."""

from typing import Literal, NamedTuple

from onrecord.keys.triggers import SlackThread
from onrecord.records.github import Issue


class Join(NamedTuple):
    # Of the message that joins.
    ts: str
    # "again": an alert repeats. "over": it has ended. "rest": a person continues their report.
    # "copied": the same as "rest", but the issue has that message already.
    reason: Literal["again", "over", "rest", "copied"]
    # The issue, or the temporary id of one that this run has filed.
    to: Issue | str
    is_draft: bool
    # The thread that the issue was filed from.
    thread: SlackThread | None
    # Whether the message's own thread gets a reply, counts as a report and hears of the fix.
    is_tied: bool = False
