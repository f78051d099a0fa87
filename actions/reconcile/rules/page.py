"""Builds the report's content: its counts, its rows, and the changes since the last one."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice

from actions.reconcile.gather.history import (
    EarlierReport,
    History,
)
from actions.reconcile.gather.report_state import Expired
from actions.reconcile.rules.findings import Finding
from actions.reconcile.rules.rows import Rows, day_shown
from actions.reconcile.rules.week import Week
from actions.shared.phrases import quiet_url
from onrecord.records.slack import time_of
from safe_outputs.templates.base import Link
from safe_outputs.templates.escaping import Hidden
from safe_outputs.templates.reconciler import FINDING_OF, Count, ExpiredRow, ReconciliationReport, Row

MOST_ROWS = 40
_MOST_DISMISSED_SHOWN = 15
_MOST_NOTES = 8
_MOST_LESS_LIKELY, _FEWEST_LESS_LIKELY = 25, 3
# Beside more than this, a full list could make the body too long, and the gate would cut rows to fit.
_ROW_CHARACTERS = 35_000


def wording_of(
    week: Week,
    history: History,
    rows: Rows,
    findings: list[Finding],
    on_track: int,
    expired: Mapping[str, Expired],
) -> ReconciliationReport:
    now, previous = week.window.now, history.previous
    seen = {finding for report in history.reports if report.week < history.week for finding in report.boxes}
    # An older one is listed if it was a finding until now, so that it does not vanish unseen.
    less_likely = [
        each
        for each in week.reconciled.less_likely
        if (each.commitment.remark.at >= week.window.since or each.commitment.is_among(seen))
        and not each.commitment.is_among(history.dismissed)
    ]
    still_found = {id for each in (*week.reconciled.findings, *less_likely) if previous for id in _ids(each)}
    gone = (
        _looked_for(previous, week) - still_found - history.dismissed - expired.keys()
        if previous and not week.positions.behind
        else set()
    )
    kinds, priorities = Counter(each.kind for each in findings), Counter(each.priority for each in findings)
    current = [
        (each.source, remark) for each in week.conversations for remark in each.remarks if remark.is_current
    ]
    read = Counter(source for source, remark in current if remark.at >= week.window.since)
    first = min((remark.at for _, remark in current), default=now)
    shown = [rows.row(each, is_carried=not seen.isdisjoint(_ids(each))) for each in findings[:MOST_ROWS]]
    listed = _MOST_LESS_LIKELY if len(repr(shown)) < _ROW_CHARACTERS else _FEWEST_LESS_LIKELY
    return ReconciliationReport(
        date=f"{now:%Y-%m-%d}",
        since=day_shown(max(first, week.window.since).astimezone(now.tzinfo).date(), now),
        total=len(findings),
        urgent=priorities[1],
        counts=[
            Count(finding=kind, count=kinds[kind])
            for kind in dict.fromkeys(FINDING_OF.values())
            if kinds[kind]
        ],
        rows=shown,
        less_likely=[rows.row(each) for each in less_likely[:listed]],
        less_likely_total=len(less_likely),
        dismissed=list(islice(_ticked_rows(week, history, rows), _MOST_DISMISSED_SHOWN)),
        expired=list(_expired_rows(expired, week, history)),
        previous=previous and Link.to_issue(previous.issue.number, quiet_url(previous.issue.html_url)),
        carried=sum(not seen.isdisjoint(_ids(each)) for each in findings if seen),
        resolved=len(gone),
        on_track=on_track,
        messages=read["slack"],
        comments=read["comment"],
        meetings=sum(each.source == "transcript" for each in week.conversations),
        used_a_model=bool(week.opinions),
        intake_emoji=next(iter(rows.settings.slack_reaction_intake), None),
        notes=list(week.notes[:_MOST_NOTES]),
    )


def only_listed(week: Week, history: History) -> list[str]:
    """The ids of the last report's findings that are now among the less likely."""
    boxes = history.previous.boxes if history.previous else {}
    return sorted({id for each in week.reconciled.less_likely for id in _ids(each) if id in boxes})


def _looked_for(previous: EarlierReport, week: Week) -> set[str]:
    """A finding whose channel is now left out is not resolved. Its id begins with its remark's."""
    left_out = tuple(
        remark
        for place, remarks in previous.saved_state.carried.items()
        if place.partition(":")[0] in week.left_out_channels
        for remark in remarks
    )
    return {finding for finding in previous.boxes if not finding.startswith(left_out)}


def _ticked_rows(week: Week, history: History, rows: Rows) -> Iterator[Row]:
    """Each keeps the id that was ticked, so that unticking it undoes just that."""
    if history.current is None:
        return
    for finding in week.reconciled.findings:
        if ticked := finding.commitment.ids & history.current.ticked:
            yield rows.row(finding).model_copy(update={"mark": Hidden("finding", min(ticked))})


def _expired_rows(expired: Mapping[str, Expired], week: Week, history: History) -> Iterator[ExpiredRow]:
    now, urls = week.window.now, {each.issue.number: each.issue.html_url for each in history.reports}
    for id, each in expired.items():
        channel_id, _, root_ts = each.place.partition(":")
        if channel_id not in week.left_out_channels:
            url = urls.get(each.report)
            yield ExpiredRow(
                mark=Hidden("finding", id),
                finding=each.kind,
                day=day_shown(time_of(root_ts).astimezone(now.tzinfo).date(), now),
                report=Link.to_issue(each.report, quiet_url(url)) if url else None,
                is_dismissed=id in history.dismissed,
            )


def _ids(finding: Finding) -> list[str]:
    """With those of the promises that it made again, which are not resolved by that."""
    return [id for last in finding.commitments for each in (last, *last.replaced) for id in each.ids]
