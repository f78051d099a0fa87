"""Templates for the commitment reconciler."""

from typing import Literal

from pydantic import InstanceOf

from safe_outputs.templates.base import Fields, GitHubTemplate, Link
from safe_outputs.templates.escaping import Footer, Hidden

FindingKind = Literal["stale", "untracked", "drift", "missing", "done_but_open", "unclear"]
Reason = Literal[
    "overdue",
    "quiet",
    "no_issue",
    "later_date",
    "scope_not_recorded",
    "blocker_not_recorded",
    "no_assignee",
    "no_date",
    "no_assignee_or_date",
    "nobody",
    "said_done",
    "marked_done",
    "several_issues",
    "unknown_issue",
    "already_closed",
    "unclear_date",
    "scope_of_what",
    "no_subject",
]
# In the order of the report.
FINDING_OF: dict[Reason, FindingKind] = {
    "no_issue": "untracked",
    "overdue": "stale",
    "quiet": "stale",
    "later_date": "drift",
    "scope_not_recorded": "drift",
    "blocker_not_recorded": "drift",
    "said_done": "done_but_open",
    "marked_done": "done_but_open",
    "no_assignee": "missing",
    "no_date": "missing",
    "no_assignee_or_date": "missing",
    "nobody": "missing",
    "several_issues": "unclear",
    "unknown_issue": "unclear",
    "already_closed": "unclear",
    "unclear_date": "unclear",
    "scope_of_what": "unclear",
    "no_subject": "unclear",
}


class IssueState(Fields):
    link: Link
    title: str
    assignees: list[str]
    due: str | None
    due_from: str | None
    changed: str | None


class Row(Fields):
    # Later runs know by this which finding a box stands for.
    mark: InstanceOf[Hidden]
    finding: FindingKind
    reason: Reason
    priority: int
    signal: str
    is_carried: bool
    is_overdue: bool
    source: Link
    in_slack: bool
    issues: list[IssueState]
    # The issue was matched by the words of its title.
    is_guess: bool
    # The rest is empty where text may not be copied.
    place: str | None = None
    statement: str | None = None
    about: str | None = None
    excerpt: str | None = None
    owner: str | None = None
    days: list[str] = []
    # Those that were promised, if it was put off since.
    first_days: list[str] = []


class ExpiredRow(Fields):
    """It has none of the message's words, which a retention policy may be there to remove."""

    mark: InstanceOf[Hidden]
    finding: FindingKind
    day: str
    # The last one that had its row.
    report: Link | None
    is_dismissed: bool


class Count(Fields):
    finding: FindingKind
    count: int


class ReconciliationReport(GitHubTemplate):
    name = "reconciliation_report"

    date: str
    since: str
    total: int
    urgent: int
    counts: list[Count]
    rows: list[Row]
    # Promises that may be only talk. They have no box, and are not carried over.
    less_likely: list[Row] = []
    less_likely_total: int = 0
    dismissed: list[Row]
    expired: list[ExpiredRow] = []
    previous: Link | None
    carried: int
    resolved: int
    on_track: int
    messages: int
    comments: int
    meetings: int
    used_a_model: bool
    intake_emoji: str | None
    notes: list[str]
    ledger: InstanceOf[Footer] | None = None
