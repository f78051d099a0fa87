"""Turns commitments into findings, the most urgent first."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta

from actions.reconcile.gather.trackers import Tracker
from actions.reconcile.rules.commitments import Commitment
from actions.reconcile.rules.compare import Judge
from actions.reconcile.rules.find_issue import IssueMatch
from actions.reconcile.rules.follow_up import standing_of
from safe_outputs.templates.reconciler import FINDING_OF, FindingKind, Reason

_SOON = timedelta(days=2)
# These are facts about an issue, so one finding says it however many people did.
_ONE_FOR_AN_ISSUE: tuple[FindingKind, ...] = ("stale", "done_but_open", "missing")
_KINDS = tuple(dict.fromkeys(FINDING_OF.values()))


@dataclass(slots=True)
class Finding:
    reason: Reason
    priority: int
    is_overdue: bool
    commitment: Commitment
    match: IssueMatch
    trackers: Sequence[Tracker]
    # Others that come to the same thing.
    echoes: list[Commitment] = field(default_factory=list)

    @property
    def kind(self) -> FindingKind:
        return FINDING_OF[self.reason]

    @property
    def commitments(self) -> list[Commitment]:
        return [self.commitment, *self.echoes]


@dataclass(frozen=True)
class Reconciled:
    # One for each commitment.
    findings: list[Finding]
    waiting: list[Commitment]
    # Promises that may be only talk, the likeliest first.
    less_likely: list[Finding]


def reconcile(
    matches: Mapping[Commitment, IssueMatch], judge: Judge, was_reported: Callable[[Commitment], bool]
) -> Reconciled:
    """`matches` is oldest first."""
    findings: list[Finding] = []
    less_likely: list[Finding] = []
    waiting = []
    for commitment, match in matches.items():
        standing = standing_of(commitment, match, was_reported)
        if standing == "talk":
            continue
        verdict = judge.verdict(commitment, match)
        if verdict == "waiting":
            waiting += [commitment] if standing == "finding" else []
        elif verdict != "settled":
            priority, is_overdue = _priority(verdict, commitment, match, judge), judge.is_overdue(commitment)
            finding = Finding(verdict, priority, is_overdue, commitment, match, judge.candidates(match))
            (findings if standing == "finding" else less_likely).append(finding)
    # Whoever promises more work on an issue does not think that it is done, and the other way round.
    last_word = {
        match.numbers: each
        for each, match in matches.items()
        if each.kind != "completion" and not each.is_loose
    }
    findings = [each for each in findings if not _was_overtaken(each, last_word)]
    done = {each.match.numbers for each in findings if each.kind == "done_but_open"}
    outdated = [each for each in findings if each.commitment.is_work and each.match.numbers in done]
    waiting += [each.commitment for each in outdated]
    kept = (each for each in findings if not (each.commitment.is_work and each.match.numbers in done))
    repeated = {each.commitment.repeats for each in findings}
    less_likely = [each for each in less_likely if each.commitment not in repeated]
    less_likely.sort(key=lambda each: -each.commitment.matters)
    return Reconciled(sorted(kept, key=_urgency), waiting, less_likely)


def _was_overtaken(finding: Finding, last_word: Mapping[tuple[int, ...], Commitment]) -> bool:
    later = last_word.get(finding.match.numbers) if finding.kind == "done_but_open" else None
    return later is not None and later.remark.at >= finding.commitment.remark.at


def _priority(reason: Reason, commitment: Commitment, match: IssueMatch, judge: Judge) -> int:
    """P1 takes a sign that it matters and is not done: an open issue, or someone who asked for it."""
    kind, due = FINDING_OF[reason], commitment.due
    if kind == "done_but_open" or reason == "no_subject":
        return 3
    is_pressing = commitment.kind == "blocker_handoff" or (due and due <= judge.now.date() + _SOON)
    is_awaited = not commitment.is_loose and judge.is_overdue(commitment) and commitment.was_asked_for
    if is_awaited or (is_pressing and judge.candidates(match) and kind != "unclear"):
        return 1
    return 2 if commitment.days or kind in ("stale", "drift") or reason == "no_issue" else 3


def _urgency(finding: Finding) -> tuple[int, date, int, float]:
    commitment = finding.commitment
    due = commitment.days[0] if commitment.days and commitment.kind != "completion" else date.max
    return finding.priority, due, _KINDS.index(finding.kind), commitment.remark.at.timestamp()


def merged(findings: Iterable[Finding]) -> list[Finding]:
    """Leave out what is dismissed first, or it would take a new promise about the same issue with it."""
    first: dict[object, Finding] = {}
    for finding in findings:
        is_of_an_issue = finding.trackers and finding.kind in _ONE_FOR_AN_ISSUE
        key = (finding.kind, finding.trackers[0].issue.number) if is_of_an_issue else finding.commitment
        if first.setdefault(key, finding) is not finding:
            first[key].echoes.append(finding.commitment)
    return list(first.values())
