"""The most urgent findings of the latest reconciliation, without those that were dismissed since."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from markdown_it import MarkdownIt

from actions.reconcile.gather.history import EarlierReport, History, week_at
from actions.reconcile.gather.report_state import Shown
from actions.reports.findings import Figure, Findings, Reading
from actions.reports.phrases import line_for, so_many
from actions.reports.visible_activity import Covered
from actions.shared.earlier_reports import LOOK_BACK
from actions.shared.phrases import count, day_name
from safe_outputs.templates.base import Link
from safe_outputs.templates.reconciler import FindingKind
from safe_outputs.templates.reports import Line

DAYS = "monday"
_FEWEST_SHOWN = 3
_NAMES: dict[FindingKind, str] = {
    "untracked": "Promised but untracked",
    "stale": "Tracked but stale",
    "drift": "Artifact drift",
    "done_but_open": "Done but still open",
    "missing": "Missing owner or date",
    "unclear": "Needs human clarification",
}


def find(reading: Reading) -> Findings:
    found = reading.activity.from_each(lambda each: _latest(each, reading))
    if not found:
        notice = "Add slack-reconcile.yml to the workflows, and run Commitment Reconciler."
        return Findings("There is no recent reconciliation.", [], "Nothing was compared.", notice=notice)
    rows = sorted((row for each in found for row in each.rows), key=lambda row: row[0].priority)
    # Few are P1, and the post should still name some.
    first = max(sum(row.priority == 1 for row, _ in rows), _FEWEST_SHOWN)
    counts = sum((each.counts for each in found), Counter[FindingKind]())
    return Findings(
        headline=headline(counts.total(), [row for row, _ in rows]),
        attention=[line for _, line in rows[:first]],
        news=_news(found, reading),
        sections={
            "Less urgent": [line for _, line in rows[first:]],
            "Evidence, follow-ups and dismissing": [each.page for each in found],
        },
        figures={kind: Figure(name, counts[kind]) for kind, name in _NAMES.items()},
        terms="Urgent means that work which is tracked or was asked for is overdue, nearly due or blocked.",
        notice=" ".join(dict.fromkeys(each.notice for each in found if each.notice)),
    )


@dataclass(frozen=True)
class _Latest:
    page: Line
    rows: list[tuple[Shown, Line]]
    counts: Counter[FindingKind]
    new: int
    notice: str


def _latest(repository: Covered, reading: Reading) -> Iterator[_Latest]:
    github, week = repository.github, week_at(reading.now.astimezone(reading.period.zone))
    history = History.among(github.own_issues(reading.now - LOOK_BACK), week, github)
    if not history.reports:
        return
    report, before = history.reports[0], history.reports[1].boxes if history.reports[1:] else {}
    rows, counts = report.saved_state.for_slack(history.dismissed)
    page = line_for(report.issue)
    whose = f" in {repository.name}" if reading.activity.has_others else ""
    yield _Latest(
        page,
        [(row, _line(row, report.captions.get(each, ""), report, repository)) for each, row in rows.items()],
        counts,
        len(rows.keys() - before.keys()),
        gap_in(report)
        if history.current
        else f"The latest reconciliation{whose} is of the week of {day_name(report.week)}.",
    )


def _news(found: Sequence[_Latest], reading: Reading) -> str:
    with_news = [each for each in found if each.new or len(found) == 1]
    told = (
        f"{reading.in_full(each.page.link).label} has {count(each.new, 'new finding')}." for each in with_news
    )
    return " ".join(told) or "There are no new findings."


def gap_in(report: EarlierReport) -> str:
    return "The reconciler has not read all of Slack yet." if report.saved_state.places.behind else ""


def headline(total: int, shown: Sequence[Shown]) -> str:
    urgent = sum(row.priority == 1 for row in shown)
    if total == 0:
        return "No commitment needs following up."
    if total == 1:
        return f"1 commitment needs following up{', and it is urgent' if urgent else ''}."
    at_least = "at least " if 0 < urgent == len(shown) < total else ""
    return f"{total} commitments need following up, and {at_least}{so_many(urgent, 'is', 'are')} urgent."


def _line(row: Shown, caption: str, report: EarlierReport, repository: Covered) -> Line:
    note = _NAMES[row.kind].lower()
    if row.issue and (issue := repository.issue(row.issue)):
        return line_for(issue, note)
    label, url, words = _parts(caption)
    link = Link(label if row.is_quotable and label else "A message", url or report.issue.html_url)
    return Line(link=link, title=words if row.is_quotable else "", note=note)


def _parts(caption: str) -> tuple[str, str, str]:
    """The label and the address of its first link, and the words after that."""
    texts, url = [""], ""
    for token in MarkdownIt().parseInline(caption)[0].children or ():
        if token.type.startswith("link_") and len(texts) < 3:
            url = url or str(token.attrs.get("href", ""))
            texts.append("")
        else:
            texts[-1] += token.content
    return (texts[1], url, texts[2].strip()) if len(texts) == 3 else ("", "", "")
