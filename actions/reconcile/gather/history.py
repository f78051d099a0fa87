"""Reads earlier reports, whose checkboxes and hidden state are the reconciler's only memory."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property

from pydantic import ValidationError

from actions.reconcile.gather.report_state import ReportState
from actions.reconcile.gather.window import Window, midnight
from onrecord.github.reader import GitHubReader
from onrecord.github.source import GitHubSource, trusted_marker
from onrecord.records import labels
from onrecord.records.github import Issue
from onrecord.settings.reconciler import LONGEST_WINDOW_DAYS

TITLE_PREFIX = "[Commitment Reconciliation] "

_KEY = re.compile(r"slack-reconcile:([0-9]{4}-[0-9]{2}-[0-9]{2}):create_issue:1")
# A row's number, and the last quotation in its second cell: the request, if it has one.
_ROW = re.compile(r"^\| (\*\*[0-9]+)\.[^|]*\| (?:\\\||[^|\n])*: (“(?:\\\||[^|\n])*”)", re.MULTILINE)
_BOX = re.compile(r"^\s*[-*] \[([ xX])\] (.*)<!-- onrecord:v1 finding=([0-9a-f]+) -->\s*$", re.MULTILINE)
_STATE = re.compile(r"^<!-- onrecord:v1 ledger=(\{.*\}) -->\s*$", re.MULTILINE)


def report_key(week: date) -> str:
    return f"slack-reconcile:{week}"


def report_title(week: date) -> str:
    return f"{TITLE_PREFIX}Week of {week}"


def week_at(now: datetime) -> date:
    """The week's Monday. The schedule is in UTC, so its run begins a week even where it is still Sunday."""
    day = max(now.date(), now.astimezone(UTC).date())
    return day - timedelta(days=day.weekday())


@dataclass(frozen=True)
class EarlierReport:
    week: date
    issue: Issue

    @cached_property
    def saved_state(self) -> ReportState:
        try:
            return ReportState.model_validate_json((_STATE.findall(self.issue.body) or ["{}"])[-1])
        except ValidationError:  # Someone has edited it.
            return ReportState()

    @cached_property
    def boxes(self) -> dict[str, bool]:
        """Whether each finding's checkbox is ticked.

        A line that a person changed may stay beside its new one.
        """
        found = _BOX.findall(self.issue.body)
        ticked = {finding for mark, _, finding in found if mark != " "}
        return {finding: finding in ticked for _, _, finding in found}

    @cached_property
    def captions(self) -> dict[str, str]:
        """The Markdown beside each finding's box, and then the words that its row quotes."""
        words = dict(_ROW.findall(self.issue.body))
        return {
            finding: caption if "“" in caption else f"{caption} {words.get(caption.partition('.')[0], '')}"
            for _, caption, finding in _BOX.findall(self.issue.body)
        }

    @cached_property
    def ticked(self) -> set[str]:
        return {each for each in (*self.boxes, *self.saved_state.dismissed) if self.boxes.get(each, True)}

    @cached_property
    def dismissed(self) -> set[str]:
        return self.ticked.union(*(self.saved_state.echoes.get(each, ()) for each in self.ticked))


@dataclass(frozen=True)
class History:
    week: date
    # Newest first.
    reports: list[EarlierReport]
    # This week's open report by a gh-aw workflow.
    foreign: Issue | None

    @classmethod
    def among(cls, issues: Iterable[Issue], week: date, github: GitHubSource) -> "History":
        reports, foreign = {}, None
        for issue in sorted(issues, key=lambda issue: -issue.number):
            if of_week := week_reported(issue, github):
                reports[of_week] = EarlierReport(of_week, issue)
            elif issue.title == report_title(week) and issue.is_open and github.is_ours(issue.user):
                foreign = issue
        return cls(week, [reports[each] for each in sorted(reports, reverse=True) if each <= week], foreign)

    @property
    def current(self) -> EarlierReport | None:
        return next((report for report in self.reports if report.week == self.week), None)

    @property
    def previous(self) -> EarlierReport | None:
        return next((report for report in self.reports if report.week < self.week), None)

    @cached_property
    def saved_state(self) -> ReportState:
        state = next((each.saved_state for each in self.reports if each.saved_state.resume), ReportState())
        if not (state.listed and self.current and self.previous):
            return state.model_copy(update={"listed": []})
        carried = dict(state.carried)
        for place, remarks in self.previous.saved_state.carried.items():
            # A finding's id begins with its remark's.
            if any(each.startswith(tuple(remarks)) for each in state.listed):
                carried[place] = list(dict.fromkeys([*carried.get(place, ()), *remarks]))
        return state.model_copy(update={"carried": carried})

    @cached_property
    def dismissed(self) -> set[str]:
        return {finding for report in self.reports for finding in report.dismissed}

    @cached_property
    def quoted(self) -> dict[str, str]:
        """By finding. The last release quoted each one beside its box."""
        boxes = (box for report in self.reports for box in _BOX.findall(report.issue.body))
        return {finding: caption.partition("“")[2] for _, caption, finding in boxes if "“" in caption}

    def window(self, now: datetime, days: int) -> Window:
        """It begins at midnight, so that two jobs of one run read the same."""
        since = midnight(now - timedelta(days=days))
        if resume := self.saved_state.resume:
            earliest = midnight(now) - timedelta(LONGEST_WINDOW_DAYS)
            since = max(min(since, resume.astimezone(now.tzinfo)), earliest)
        return Window(since, now, self.saved_state)


def read_history(github: GitHubReader, week: date) -> History:
    """Finds reports by label, and the latest by author too, in case someone removed the label."""
    lately = github.own_issues(datetime.combine(week - timedelta(days=8), time.min, UTC))
    return History.among(
        [*github.list_issues(state="all", labels=labels.RECONCILIATION), *lately], week, github
    )


def week_reported(issue: Issue, github: GitHubSource) -> date | None:
    marker = trusted_marker(issue, github)
    found = _KEY.fullmatch(marker.key) if marker else None
    try:
        return date.fromisoformat(found[1]) if found else None
    except ValueError:
        return None
