"""Works out which changes to an issue should be posted to its thread."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from actions.postbacks.gather import IssueAndThread
from onrecord.cards.controls import Control
from onrecord.cards.credits import Credit
from onrecord.decisions import proposes_a_decision
from onrecord.records import labels
from onrecord.records.github import IssueEvent
from safe_outputs.templates import postbacks as wording
from safe_outputs.templates.base import Link
from safe_outputs.templates.decisions import DecidedReply

_NOT_A_RESULT = {
    labels.FROM_SLACK,
    labels.TRIAGE_NEEDED,
    labels.TRIAGED,
    labels.NEEDS_MORE_INFO,
    *labels.RESERVED,
}


@dataclass(frozen=True)
class News:
    # The end of its key.
    subject: str
    at: datetime | None
    wording: wording.NewsReply
    # Added once the reply is posted.
    labels: tuple[str, ...] = ()
    # Though there is no such reply: an older system leaves only that label.
    was_told: bool = False
    is_a_command: bool = False


def news_of(state: IssueAndThread) -> Iterator[News]:
    issue = state.issue
    link = state.link(issue.html_url)
    reopened = _latest(state.events, "reopened")
    if proposes_a_decision(issue):
        news = _decided(state, link, reopened)
        yield from (each for each in news if issue.is_merged or not state.is_outside())
        return
    if issue.is_open and reopened:
        again = wording.StateReply(issue=link, state="reopened", title=state.title)
        yield News(f"reopened:{reopened.id}", reopened.created_at, again)
    if duplicate := _duplicate(state, link, reopened):
        yield duplicate
    elif not issue.is_open:
        if reopened or not _was_undone(state):
            yield _closed(state, link, reopened)
    elif state.tie:
        return
    elif issue.has_label(labels.NEEDS_MORE_INFO) and not state.is_answered:
        yield from _needs_info(state, link)
    elif issue.has_label(labels.TRIAGED):
        first = _latest(state.events[::-1], "labeled", labels.TRIAGED) or _UNRECORDED
        results = sorted(name for name in issue.labels if name.casefold() not in _NOT_A_RESULT)
        sent = labels.TRIAGE_POSTBACK_SENT
        reply = wording.TriagedReply(issue=link, labels=results)
        subject = f"triaged:{first.id}"
        # Outsiders would get the same sentence for each of the thread's issues.
        is_a_repeat = not state.was_posted(subject) and any(":triaged:" in key for key in state.posted)
        was_told = _labelled_since(first, sent, state) or (is_a_repeat and state.is_outside())
        yield News(subject, first.created_at, reply, (sent,), was_told)


# Saved files may hold an issue's state without its events.
_UNRECORDED = IssueEvent(id=0, event="")


def _decided(state: IssueAndThread, link: Link, reopened: IssueEvent | None) -> Iterator[News]:
    if not state.issue.is_open:
        closed = _latest(state.events, "closed") or _UNRECORDED
        # It can be merged only once, so that needs no event to tell it apart.
        subject = "merged" if state.issue.is_merged else f"closed:{closed.id}"
        reply = DecidedReply(issue=link, state="merged" if state.issue.is_merged else "closed")
        yield News(subject, closed.created_at, reply)
    elif reopened:
        yield News(f"reopened:{reopened.id}", reopened.created_at, DecidedReply(issue=link, state="reopened"))


def _was_undone(state: IssueAndThread) -> bool:
    """The card shows that. "We do not plan to work on it" would be untrue."""
    return any(each and each.control == Control.UNDO for each in map(Credit.parse, state.commented))


def _duplicate(state: IssueAndThread, link: Link, reopened: IssueEvent | None) -> News | None:
    """Labelling and closing are often both done, and the thread gets one reply for the two."""
    issue, epoch = state.issue, reopened.id if reopened else 0
    labelled = _latest(state.events, "labeled", labels.DUPLICATE) or _UNRECORDED
    if not issue.is_open and issue.state_reason == "duplicate":
        event = _latest(state.events, "closed") or _UNRECORDED
    elif issue.has_label(labels.DUPLICATE) and labelled.id >= epoch:
        event = labelled
    else:
        return None
    original = state.original
    # If this was posted before the original was known, it is posted once more.
    plain = f"duplicate:{epoch}{f':{issue.id}' * state.is_routed}"
    subject = f"{plain}:original" if original else plain
    reply = wording.DuplicateReply(issue=link, original=original, title=state.title)
    is_a_follow_up = state.was_posted(plain) and not state.was_posted(subject)
    # Outsiders are not told of the original, so they would get the same sentence twice.
    was_told = is_a_follow_up and state.is_outside()
    return News(
        subject, event.created_at, reply, () if state.tie else (labels.TRIAGE_POSTBACK_SENT,), was_told
    )


def _closed(state: IssueAndThread, link: Link, reopened: IssueEvent | None) -> News:
    closed = _latest(state.events, "closed") or _UNRECORDED
    subject, is_done = f"closed:{closed.id}", state.issue.state_reason != "not_planned"
    is_new = not state.was_posted(subject)
    pull = _fix(state, reopened) if is_done and is_new else None
    reply = wording.StateReply(
        issue=link,
        state="completed" if is_done else "not_planned",
        title=state.title,
        pull=pull,
        is_partial=is_new and state.is_outside() and _is_only_a_part(state, is_done=is_done),
    )
    return News(subject, closed.created_at, reply)


def _is_only_a_part(state: IssueAndThread, *, is_done: bool) -> bool:
    """Outsiders are not told which issue has closed, so the news must hold for the thread's others too."""
    return any(
        each.is_open or (not is_done and each.state_reason == "completed") for each in state.siblings()
    )


def _fix(state: IssueAndThread, reopened: IssueEvent | None) -> Link | None:
    """A pull request from before the issue was reopened did not fix it."""
    since = reopened and reopened.created_at
    merged = [
        each
        for each in state.pulls()
        if each.is_merged and not (since and each.closed_at and each.closed_at < since)
    ]
    return Link.to_issue(merged[-1].number, merged[-1].html_url) if merged else None


def _needs_info(state: IssueAndThread, link: Link) -> Iterator[News]:
    """For the label alone. With an `/ask`, the question is the news."""
    labelled = _latest(state.events, "labeled", labels.NEEDS_MORE_INFO) or _UNRECORDED
    last_wait = _latest(state.events, "unlabeled", labels.NEEDS_MORE_INFO) or _UNRECORDED
    for each in state.comments:
        asked_at, ended_at = each.comment.created_at, last_wait.created_at
        is_asked = each.command == "ask" and each.by_writer and each.text and not state.was_refused(each)
        if is_asked and not (
            asked_at and ended_at and asked_at <= ended_at and state.was_posted(each.subject)
        ):
            return
    subject, sent = f"needs-info:{labelled.id}", labels.NEEDS_INFO_POSTBACK_SENT
    reply = wording.NeedsInfoReply(issue=link, replies_reach_the_issue=not state.issue.locked)
    older = f"needs-more-info:{labelled.id}"
    was_told = any(map(state.was_posted, (older, f"{older}:question"))) or (
        not state.was_posted(subject) and _labelled_since(labelled, sent, state)
    )
    yield News(subject, labelled.created_at, reply, (sent,), was_told)


def _labelled_since(event: IssueEvent, label: str, state: IssueAndThread) -> bool:
    marked = _latest(state.events, "labeled", label) or _UNRECORDED
    return state.issue.has_label(label) and marked.id >= event.id


def _latest(events: Sequence[IssueEvent], kind: str, label: str = "") -> IssueEvent | None:
    alike = (
        event for event in reversed(events) if (event.event, (event.label or "").casefold()) == (kind, label)
    )
    return next(alike, None)
