"""Compares a commitment with the issue that tracks it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from actions.language.commitments.completions import ends_the_work
from actions.reconcile.gather.trackers import Tracker
from actions.reconcile.rules.commitments import Commitment
from actions.reconcile.rules.find_issue import IssueMatch
from actions.reconcile.rules.topics import title_topics, topics_in
from safe_outputs.templates.reconciler import Reason

# "waiting" is tracked and on time, so it is looked at again next week. "settled" is not.
Verdict = Reason | Literal["waiting", "settled"]

_RECORDS_A_CHANGE = re.compile(
    r"~~|scope|drop|cut|defer|postpon|no longer|instead|moved|removed|added|update|block|wait|hand",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Judge:
    now: datetime
    quiet: timedelta
    trackers: Mapping[int, Tracker | None]

    def verdict(self, commitment: Commitment, match: IssueMatch) -> Verdict:
        if match.by == "elsewhere":
            return "settled"
        if any(number not in self.trackers for number in match.numbers):
            return "waiting"
        trackers = self.candidates(match)
        if commitment.kind == "completion":
            return _if_done(commitment, match, trackers[0]) if len(trackers) == 1 else "settled"
        if not trackers:
            return "unknown_issue" if match.numbers else _if_untracked(commitment)
        if not trackers[0].issue.is_open:
            return _if_closed(commitment, match, trackers[0])
        if len(trackers) > 1:
            return "several_issues"
        if commitment.is_work:
            return self._if_promised(commitment, trackers[0])
        return self._if_changed(commitment, trackers[0])

    def candidates(self, match: IssueMatch) -> list[Tracker]:
        """Open issues, or else open pull requests, or else whatever is closed."""
        known = [tracker for number in match.numbers if (tracker := self.trackers.get(number))]
        still_open = [each for each in known if each.issue.is_open]
        return [each for each in still_open if each.issue.pull_request is None] or still_open or known

    def is_overdue(self, commitment: Commitment) -> bool:
        return bool(commitment.days) and commitment.days[-1] < self.now.astimezone(commitment.zone).date()

    def _if_promised(self, commitment: Commitment, tracker: Tracker) -> Verdict:
        issue, due = tracker.issue, commitment.due
        if self.is_overdue(commitment):
            return "overdue"
        if len(commitment.days) > 1:
            return "unclear_date"
        if due and tracker.due and due > tracker.due:
            return "later_date"
        if not due and self._is_quiet(commitment, tracker):
            return "quiet"
        lacks_date = due and not tracker.due and commitment.conversation.issue_number != issue.number
        if issue.pull_request is not None or (issue.assignees and not lacks_date):
            return "waiting"
        return "no_date" if issue.assignees else "no_assignee_or_date" if lacks_date else "no_assignee"

    def _if_changed(self, commitment: Commitment, tracker: Tracker) -> Verdict:
        if commitment.kind == "scope_change":
            return "settled" if _is_recorded(commitment, tracker) else "scope_not_recorded"
        is_labelled = any("block" in label.lower() for label in tracker.issue.labels)
        if not (is_labelled or _is_recorded(commitment, tracker)):
            return "blocker_not_recorded"
        if self._is_quiet(commitment, tracker):
            return "quiet"
        return "waiting" if is_labelled or self.now - commitment.remark.at < self.quiet else "settled"

    def _is_quiet(self, commitment: Commitment, tracker: Tracker) -> bool:
        """An issue with a date that is still to come is on time."""
        if commitment.is_work and tracker.due and tracker.due >= self.now.date():
            return False
        last = max(commitment.remark.at, tracker.issue.updated_at or commitment.remark.at)
        return self.now - last >= self.quiet


def _if_untracked(commitment: Commitment) -> Verdict:
    if not commitment.topics:
        return "no_subject"
    if commitment.kind == "scope_change":
        return "scope_of_what"
    if commitment.kind == "action_item" and not commitment.owner:
        return "nobody"
    return "unclear_date" if len(commitment.days) > 1 else "no_issue"


def _if_closed(commitment: Commitment, match: IssueMatch, tracker: Tracker) -> Verdict:
    issue = tracker.issue
    was_closed = issue.closed_at is not None and issue.closed_at < commitment.remark.at
    is_about_it = match.by == "name" and issue.pull_request is None and commitment.is_work
    return "already_closed" if was_closed and is_about_it else "settled"


def _if_done(commitment: Commitment, match: IssueMatch, tracker: Tracker) -> Verdict:
    issue, said_at = tracker.issue, commitment.remark.at
    if not issue.is_open or issue.pull_request is not None or (tracker.reopened_at or said_at) > said_at:
        return "settled"
    # In an issue's thread, "the runbook is done" is about a part of the work.
    is_a_part = (
        match.by == "thread" and commitment.topics and commitment.topics.isdisjoint(title_topics(issue))
    )
    if commitment.is_reaction:
        return "settled" if is_a_part or match.by == "title" else "marked_done"
    is_newer = (issue.created_at or said_at) > said_at
    return (
        "settled" if is_a_part or is_newer or not ends_the_work(commitment.statement.lower()) else "said_done"
    )


def _is_recorded(commitment: Commitment, tracker: Tracker) -> bool:
    """Whether the issue itself has recorded it since: by a link, in similar words, or as its milestone."""
    issue, remark = tracker.issue, commitment.remark
    if commitment.conversation.issue_number == issue.number:
        return True
    if issue.milestone and f" to {issue.milestone.title.lower()}" in commitment.statement.lower():
        return True
    texts = [each.body for each in tracker.comments if (each.created_at or remark.at) >= remark.at]
    if (issue.updated_at or remark.at) >= remark.at:
        # A description that merely lists the thing is what has drifted.
        texts += [
            line for line in issue.body.replace("~~", " ~~ ").splitlines() if _RECORDS_A_CHANGE.search(line)
        ]
    cited = f"/p{remark.message.ts.replace('.', '')}" if remark.message else remark.url
    wanted = commitment.topics - title_topics(issue) or commitment.topics
    return any(
        cited in text or (wanted and 2 * len(wanted & topics_in(text.replace("~", ""), None)) >= len(wanted))
        for text in texts
    )
