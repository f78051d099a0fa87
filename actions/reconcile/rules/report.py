"""Decides whether to file the week's issue, update it, or leave it alone."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime, time, timedelta

from actions.reconcile.gather.history import (
    EarlierReport,
    History,
    report_key,
    report_title,
)
from actions.reconcile.gather.report_state import ReportState, Shown
from actions.reconcile.rules.carry_over import expired_findings, state_for
from actions.reconcile.rules.commitments import Commitment
from actions.reconcile.rules.findings import Finding, merged
from actions.reconcile.rules.page import MOST_ROWS, only_listed, wording_of
from actions.reconcile.rules.rows import Rows
from actions.reconcile.rules.week import Week
from onrecord.core.skips import Skip
from onrecord.keys.triggers import digest
from onrecord.records import labels
from safe_outputs.batch import Batch, Step
from safe_outputs.outputs.create_issue import CreateIssue
from safe_outputs.outputs.update_issue import UpdateIssue
from safe_outputs.templates.escaping import Footer
from safe_outputs.templates.reconciler import ReconciliationReport

_MOST_ECHOES = 10


def propose_report(week: Week, history: History, rows: Rows) -> Batch | Skip:
    key, current = report_key(history.week), history.current
    found = week.reconciled.findings
    for commitment in (*_commitments([*found, *week.reconciled.less_likely]), *week.reconciled.waiting):
        commitment.keep_to(history.quoted)
    findings = merged(each for each in found if not each.commitment.is_among(history.dismissed))
    waiting = [each for each in week.reconciled.waiting if not each.is_among(history.dismissed)]
    # Unticking one of this week's brings it back.
    dismissed = [each for each in found if current and each.commitment.is_among(current.dismissed)]
    expired = expired_findings(week, history)
    if not (
        findings or waiting or expired or current or history.saved_state.carried or week.positions.behind
    ):
        return Skip(key=key, code="no-commitments", detail="Nothing that was read needs following up.")
    shown, unshown = findings[:MOST_ROWS], [*findings[MOST_ROWS:], *dismissed]
    outstanding = [*_commitments(shown), *waiting, *_commitments(unshown)]
    saved_state = state_for(outstanding, week)
    saved_state.dismissed = sorted(current.ticked) if current else []
    saved_state.expired = expired
    saved_state.listed = only_listed(week, history)
    saved_state.echoes = _echoes(shown, current)
    saved_state.counts = dict(Counter(each.kind for each in findings))
    saved_state.shown = {each.commitment.id: _shown(each, rows) for each in shown}
    wording = wording_of(week, history, rows, findings, len(waiting), expired)
    saved_state.digest = digest(repr(wording), saved_state.model_dump_json())
    return _writing(wording, saved_state, history, rows.repository.full_name)


def _writing(
    wording: ReconciliationReport, saved_state: ReportState, history: History, repository: str
) -> Batch | Skip:
    key, current = report_key(history.week), history.current
    footer = Footer("ledger", saved_state.model_dump_json(exclude_defaults=True))
    wording = wording.model_copy(update={"ledger": footer})
    # A time zone may put the week's start a day before UTC's.
    since = datetime.combine(history.week - timedelta(days=1), time.min, UTC)
    if current is None:
        filing = CreateIssue(
            title=report_title(history.week), labels=(labels.RECONCILIATION,), wording=wording
        )
        return Batch(key, [filing], by_rules=True, repository=repository, since=since)
    if current.saved_state.digest == saved_state.digest:
        return Skip(key=key, code="already-written", detail=f"#{current.issue.number} is up to date.")
    update = UpdateIssue(issue_number=current.issue.number, wording=wording, operation="replace")
    step = Step(update, key=f"{key}:update_issue:{digest(current.issue.body, saved_state.digest)}")
    return Batch(key, [step], by_rules=True, repository=repository, since=since)


def _echoes(shown: Sequence[Finding], current: EarlierReport | None) -> dict[str, list[str]]:
    earlier = current.saved_state.echoes if current else {}
    kept = {id: others for id, others in earlier.items() if current and id in current.ticked}
    return kept | {
        each.commitment.id: [echo.id for echo in each.echoes[:_MOST_ECHOES]] for each in shown if each.echoes
    }


def _shown(finding: Finding, rows: Rows) -> Shown:
    issue = finding.trackers[0].issue.number if len(finding.trackers) == 1 else None
    message = finding.commitment.remark.message
    is_private = message is not None and rows.slack.channel(message.channel_id).is_private
    # A private channel is read only if the team has opted in.
    return Shown(
        kind=finding.kind,
        priority=finding.priority,
        issue=issue,
        is_quotable=not is_private,
        is_opted_in=is_private,
    )


def _commitments(findings: Sequence[Finding]) -> list[Commitment]:
    return [commitment for each in findings for commitment in each.commitments]
