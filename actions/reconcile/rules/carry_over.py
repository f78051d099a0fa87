"""Builds the state that a report carries over to the next one."""

from collections.abc import Callable, Sequence
from itertools import chain, islice

from actions.reconcile.gather.from_slack import thread_of
from actions.reconcile.gather.from_transcripts import meeting_of
from actions.reconcile.gather.history import History
from actions.reconcile.gather.remarks import Remark
from actions.reconcile.gather.report_state import Expired, ReportState
from actions.reconcile.gather.window import midnight
from actions.reconcile.rules.commitments import Commitment
from actions.reconcile.rules.week import Week

# An issue's body holds their ids. For any more, the next run's window reaches back instead.
_MOST_CARRIED = 250
# An issue's body holds them.
_MOST_EXPIRED = 40


def state_for(commitments: Sequence[Commitment], week: Week) -> ReportState:
    """`commitments` has the most urgent first."""
    window, opinions, earlier = week.window, week.opinions, week.window.saved_state
    kept = {
        source_key: ids for source_key, ids in earlier.carried.items() if source_key in week.missed_threads
    }
    carried = {source_key: list(ids) for source_key, ids in kept.items()}
    room = max(0, _MOST_CARRIED - sum(map(len, kept.values())))
    # A request in another thread is needed too, or "will do" would answer nothing.
    remarks = list(dict.fromkeys(remark for each in commitments for remark in _needed(each)))
    for remark in remarks[:room]:
        carried.setdefault(_source_key(remark), []).append(remark.id)
    left_behind = [each.at for each in remarks[room:]]
    if earlier.has_more and not week.is_whole:
        left_behind.append(window.since)
    kinds = {
        each: earlier.opinions[each] for ids in kept.values() for each in ids if each in earlier.opinions
    }
    return ReportState(
        resume=midnight(min([window.now, *left_behind]).astimezone(window.now.tzinfo)),
        places=week.positions,
        carried=carried,
        has_more=bool(left_behind),
        oldest_comment=min(
            (each.at for each in remarks[:room] if _source_key(each) == "comments"), default=None
        ),
        opinions=kinds | {each.id: signal.kind for each in remarks[:room] if (signal := opinions.get(each))},
    )


def reported_in(state: ReportState) -> Callable[[Commitment], bool]:
    """A carried message may hold other commitments than the one that it was carried for."""
    remarks = set(chain(*state.carried.values()))
    rows = set(chain(state.shown, state.listed, *state.echoes.values()))
    return lambda each: each.remark.id in remarks and (not each.is_one_of_several or each.is_among(rows))


def _needed(commitment: Commitment) -> list[Remark]:
    is_apart = (
        commitment.about is commitment.conversation.follows or commitment.conversation.source == "comment"
    )
    return [*filter(None, (commitment.remark, commitment.about if is_apart else None, commitment.put_off_in))]


def _source_key(remark: Remark) -> str:
    if remark.message:
        return thread_of(remark.message)
    return "comments" if remark.address.startswith("comment:") else meeting_of(remark)


def expired_findings(week: Week, history: History) -> dict[str, Expired]:
    """Findings whose message has passed Slack's retention limit. They do not count as resolved.

    By id, newest first. Each stays until its issue is closed, or until the week after its tick.
    """
    new: dict[str, Expired] = {}
    for report in history.reports:
        for id, row in report.saved_state.shown.items():
            # A finding's id begins with its remark's.
            if place := next((week.expired[each] for each in week.expired if id.startswith(each)), None):
                new.setdefault(
                    id, Expired(kind=row.kind, place=place, report=report.issue.number, issue=row.issue)
                )
        if not report.saved_state.places.behind:  # One that could not read everything may lack the row.
            break
    dismissed = history.dismissed - (history.current.ticked if history.current else set())
    left = (
        (id, each)
        for id, each in (new | history.saved_state.expired).items()
        if id not in dismissed and (each.issue is None or each.issue in week.open_issues)
    )
    return dict(islice(left, _MOST_EXPIRED))
