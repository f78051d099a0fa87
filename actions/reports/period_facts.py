"""What happened in a period, as it stood at the period's end.

A question is matched to its answer by digest, minutes later. So nothing here depends on the clock, or on
what has been opened or closed since.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from actions.reports.findings import Figure, Findings, Reading
from actions.reports.periods import Period
from actions.reports.phrases import line_for, listing, owners, sentence
from actions.reports.work import blocking_label, days_left, due_words, is_done
from actions.shared.phrases import count, day_name
from onrecord.records.github import Issue, Milestone
from safe_outputs.templates.base import Link
from safe_outputs.templates.reports import Line


def period_facts(reading: Reading) -> Findings:
    period = replace(reading.period, first_day=reading.previous.day) if reading.previous else reading.period
    work = _as_at(period.end, reading.work(period.start))
    merged = [each for each in work if is_done(each) and each.is_merged]
    done = [each for each in work if is_done(each) and not each.is_merged]
    issues = [each for each in work if each.pull_request is None]
    opened = [each for each in issues if each.created_at and each.created_at >= period.start]
    blocked = [line_for(each, why, owners(each)) for each in work if (why := blocking_label(each))]
    milestones = [_milestone(each, period, reading) for each in reading.open_milestones()]
    overdue = [line for line, is_overdue in milestones if is_overdue]
    closed = sum(not each.is_open for each in issues)
    days = dict.fromkeys(map(day_name, (period.first_day, period.last_day)))
    return Findings(
        headline=_headline(len(done), len(merged), len(blocked), len(overdue)),
        attention=[*overdue, *blocked],
        news=sentence(f"{count(len(opened), 'issue')} opened, and {closed or 'none'} closed"),
        sections={
            "Milestones": [line for line, _ in milestones],
            "Issues done": [line_for(each, listing(filter(None, each.assignees))) for each in done],
            "Pull requests merged": [line_for(each, each.user or "") for each in merged],
            "Issues opened": [line_for(each, owners(each) if each.is_open else "closed") for each in opened],
        },
        figures={
            "open": Figure("Open issues", sum(each.is_open for each in issues)),
            "blocked": Figure("Blocked", len(blocked)),
        },
        covers=f"{' to '.join(days)} {period.last_day.year}",
    )


def _headline(done: int, merged: int, blocked: int, overdue: int) -> str:
    worries = ((blocked, "blocked item"), (overdue, "overdue milestone"))
    summary = listing(count(number, noun) for number, noun in worries if number)
    finished = f"{count(done, 'issue')} done and {count(merged, 'pull request')} merged"
    return sentence(f"{finished}, with {summary}" if summary else finished)


def _as_at(end: datetime, issues: Sequence[Issue]) -> list[Issue]:
    existing = (each for each in issues if each.created_at is None or each.created_at < end)
    return [_reopened(each) if each.closed_at and each.closed_at >= end else each for each in existing]


def _reopened(issue: Issue) -> Issue:
    pull_request: dict[str, str] | None = None if issue.pull_request is None else {}
    return issue.model_copy(update={"state": "open", "state_reason": None, "pull_request": pull_request})


def _milestone(milestone: Milestone, period: Period, reading: Reading) -> tuple[Line, bool]:
    """Its line, and whether it is overdue."""
    items = _as_at(period.end, reading.wanted(reading.activity.in_milestone(milestone)))
    closed = sum(not each.is_open for each in items)
    notes = (f"{closed} of {len(items)} closed", due_words(milestone, period.due_day))
    line = Line(link=Link(milestone.title, milestone.html_url), note=", ".join(filter(None, notes)))
    return line, closed < len(items) and (days_left(milestone, period.due_day) or 0) < 0
