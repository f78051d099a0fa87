"""Carries out what people ask of an issue from Slack.

The change comes first, and then the comment that credits it. That comment is the record that a click is done.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

from actions.cards.redraw import cards_of, private_card, withdrawn_card
from actions.cards.rules import LOCKED, decide, was_begun
from actions.cards.situation import Situation, locate
from actions.cards.tell_outsiders import tell_outsiders_of_undo
from actions.forget.command import forget_for
from actions.runtime.session import LiveSession, Session
from actions.shared.requests import carry_out_requests
from actions.shared.ties import reported_in
from onrecord.access.allowlists import channel_denial
from onrecord.cards.controls import Control
from onrecord.cards.credits import was_undone
from onrecord.cards.recorded import outstanding
from onrecord.cards.requests import Click
from onrecord.cards.rights import denial
from onrecord.core.errors import tolerating
from onrecord.core.skips import Skip
from onrecord.github.source import trusted_marker
from onrecord.keys.triggers import SlackThread
from onrecord.slack.failures import OUT_OF_REACH
from safe_outputs.batch import Batch, Step
from safe_outputs.editing.bodies import updates_in
from safe_outputs.outputs.add_comment import AddComment
from safe_outputs.outputs.base import Output
from safe_outputs.outputs.change_issue import Change, ChangeIssue
from safe_outputs.outputs.transfer_issue import TransferIssue
from safe_outputs.outputs.update_issue import UpdateIssue
from safe_outputs.templates.base import Link
from safe_outputs.templates.cards import AddedDescription, ChangeComment

_GONE = Skip(code="target-not-found", detail="The issue was deleted, or has moved out of my reach.")
_NOT_JOINED = Skip(code="not-possible", detail="The issue no longer has a report from this thread.")
_ALREADY = Skip(code="not-possible", detail="The issue is like that already.")


def carry_out_clicks(repository: str, number: int, thread: SlackThread, session: Session) -> int:
    """All that are recorded in a thread for that issue. Returns how many it dealt with."""
    return carry_out_requests(
        thread,
        session,
        Click,
        partial(_carry_out_and_show, session=session),
        is_mine=lambda click: click.card.names(repository, number),
    )


def carry_out_stray_clicks(
    repository: str, number: int, threads: Collection[SlackThread], session: Session
) -> None:
    """From threads other than the one that the issue names. It costs one call for each channel."""
    settings = session.settings
    for channel_id in sorted(
        {each.channel_id for each in threads if not channel_denial(each.channel_id, settings)}
    ):
        with tolerating(*OUT_OF_REACH):
            waiting = dict.fromkeys(
                each.thread for each in outstanding(session.slack.scheduled(channel_id), settings)
            )
            for thread in filter(threads.__contains__, waiting):
                carry_out_clicks(repository, number, thread, session)


def carry_out(click: Click, session: Session) -> Skip | None:
    """For anything that acts for a person, and runs in the issue's concurrency group.

    It may be called again with the same click. A skip says why nothing was done.
    """
    if (now := _read(click, session)) is None:
        return _GONE
    if now.was_carried_out():
        return None
    if refusal := _denial(now):
        return refusal
    if click.control == Control.REMOVE_TEXT:
        if not now.is_a_repeat():
            _remove_text(now, now.key)
        return None
    if click.control == Control.UNDO_JOIN:
        return _undo_join(now)
    if isinstance(change := decide(now), Skip):
        # People tidy up after an Undo by taking their reaction off.
        is_done = now.is_a_repeat() or (click.by_reaction and was_undone(now.issue, now.github))
        return None if is_done else change
    steps = _steps(now, change)
    if not steps and now.is_a_repeat():
        return None
    if not (steps or was_begun(now) or click.description):
        return _ALREADY
    if not _publish(now, steps) or (now := _read(click, session)) is None:
        return None
    if click.control != Control.UNDO or (
        _remove_text(now, f"{click.key}:text") and tell_outsiders_of_undo(now)
    ):
        _publish(now, [AddComment(item_number=now.issue.number, wording=_credit(now))])
    return None


def _undo_join(now: Situation) -> Skip | None:
    """The credit is what ends the thread's tie to the issue."""
    click, session = now.click, now.session
    if click.thread not in reported_in(now.issue, now.github) or _is_from_its_thread(now):
        return None if now.is_a_repeat() else _NOT_JOINED
    if now.issue.locked:
        return LOCKED
    start = len(session.report.outcomes)
    if _remove_text(now, f"{click.key}:text"):
        session.publisher.publish_quietly(withdrawn_card(click, now.issue, session))
    if _went_well(session, start) and tell_outsiders_of_undo(now):
        _publish(now, [AddComment(item_number=now.issue.number, wording=_credit(now))])
    return None


def _carry_out_and_show(click: Click, session: Session) -> Skip | None:
    """A private card cannot be changed in place, so whoever used one gets a new one."""
    start = len(session.report.outcomes)
    skip = carry_out(click, session)
    is_changed = skip is None and _went_well(session, start) and not session.publisher.is_dry
    now = _read(click, session) if is_changed else None
    if now and not _is_from_its_thread(now):
        return skip
    messages = session.slack.thread(click.channel_id, click.thread_ts) if now else ()
    if now and not any(cards_of(now.issue, messages, session.slack, now.github)):
        session.publisher.publish_quietly(private_card(click, now.issue, session.settings, now.github))
    return skip


def _read(click: Click, session: Session) -> Situation | None:
    if isinstance(session, LiveSession):
        session.services.forget()
    found = locate(click.card.repository, click.card.number, session)
    return Situation(click, found.issue, found.github, session) if found else None


def _denial(now: Situation) -> Skip | None:
    """Having reported an issue that was filed from another thread gives a right to one's own words only."""
    click = now.click
    is_theirs = click.control in (Control.REMOVE_TEXT, Control.UNDO_JOIN) or _is_from_its_thread(now)
    card = click.card if is_theirs else replace(click.card, author="", filed_by="")
    session = now.session
    return denial(click.control, click.user_id, card, click.channel_id, session.settings, session.slack)


def _is_from_its_thread(now: Situation) -> bool:
    marker = trusted_marker(now.issue, now.github)
    return marker is not None and marker.thread == now.click.thread


def _steps(now: Situation, change: Change) -> list[Output | Step]:
    click, issue = now.click, now.issue
    steps: list[Output | Step] = [ChangeIssue(issue=issue, change=change)] if change.left_for(issue) else []
    if click.control == Control.MOVE and click.move_to and click.move_to.lower() != now.repository.lower():
        steps.append(TransferIssue(item_number=issue.number, to=click.move_to))
    key = f"{click.key}:description"
    if click.description and not (updates_in(issue.body).has(key) or now.is_a_repeat()):
        wording = AddedDescription(by=now.by, text=click.description)
        update = UpdateIssue(issue_number=issue.number, wording=wording, operation="prepend")
        steps.append(Step(update, key=key, follows=bool(steps)))
    return steps


def _credit(now: Situation) -> ChangeComment:
    click = now.click
    original = now.github.issue(click.same_as) if click.same_as else None
    return ChangeComment(
        by=now.by,
        control=click.control,
        added=list(click.add),
        removed=list(click.remove),
        original=original and Link.to_issue(original.number, original.html_url),
        moved_from=click.card.repository if click.move_to else None,
    )


def _remove_text(now: Situation, key: str) -> bool:
    start = len(now.session.report.outcomes)
    forget_for(now.click, now.by, key, now.issue, now.session)
    return _went_well(now.session, start)


def _publish(now: Situation, items: Sequence[Output | Step]) -> bool:
    start = len(now.session.report.outcomes)
    now.session.publisher.publish_quietly(Batch(now.key, items, by_rules=True, repository=now.repository))
    return _went_well(now.session, start)


def _went_well(session: Session, start: int) -> bool:
    return all(each.status not in ("failed", "refused") for each in session.report.outcomes[start:])
