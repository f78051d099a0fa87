"""Carries out clicks on an issue's card.

The change comes first, and then the credit: a comment that says who asked, and marks the click as done.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

from actions.cards.click_context import ClickContext, locate
from actions.cards.redraw import cards_of, private_card, withdrawn_card
from actions.cards.rules import LOCKED, decide, was_begun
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
    """Carries out a thread's waiting clicks on that issue. Returns how many there were."""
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
    """The same, for threads that the issue was not filed from. It costs one call for each channel."""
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
    """Carries out one click, or one change that the agent proposed for a person.

    It may be called again with the same click. A skip says why nothing was done.
    """
    if (context := _read(click, session)) is None:
        return _GONE
    if context.was_carried_out():
        return None
    if refusal := _denial(context):
        return refusal
    if click.control == Control.REMOVE_TEXT:
        if not context.is_a_repeat():
            _remove_text(context, context.key)
        return None
    if click.control == Control.UNDO_JOIN:
        return _undo_join(context)
    if isinstance(change := decide(context), Skip):
        # People tidy up after an Undo by taking their reaction off.
        is_done = context.is_a_repeat() or (click.by_reaction and was_undone(context.issue, context.github))
        return None if is_done else change
    steps = _steps(context, change)
    if not steps and context.is_a_repeat():
        return None
    if not (steps or was_begun(context) or click.description):
        return _ALREADY
    if not _publish(context, steps) or (context := _read(click, session)) is None:
        return None
    if click.control != Control.UNDO or (
        _remove_text(context, f"{click.key}:text") and tell_outsiders_of_undo(context)
    ):
        _publish(context, [AddComment(item_number=context.issue.number, wording=_credit(context))])
    return None


def _undo_join(context: ClickContext) -> Skip | None:
    """Takes a report back from the issue that it was added to. The credit, written last, unlinks them."""
    click, session = context.click, context.session
    if click.thread not in reported_in(context.issue, context.github) or _is_from_its_thread(context):
        return None if context.is_a_repeat() else _NOT_JOINED
    if context.issue.locked:
        return LOCKED
    start = len(session.report.outcomes)
    if _remove_text(context, f"{click.key}:text"):
        session.publisher.publish_quietly(withdrawn_card(click, context.issue, session))
    if _went_well(session, start) and tell_outsiders_of_undo(context):
        _publish(context, [AddComment(item_number=context.issue.number, wording=_credit(context))])
    return None


def _carry_out_and_show(click: Click, session: Session) -> Skip | None:
    """Slack cannot edit an ephemeral card, so whoever clicked on one is sent a new one."""
    start = len(session.report.outcomes)
    skip = carry_out(click, session)
    is_changed = skip is None and _went_well(session, start) and not session.publisher.is_dry
    context = _read(click, session) if is_changed else None
    if context and not _is_from_its_thread(context):
        return skip
    messages = session.slack.thread(click.channel_id, click.thread_ts) if context else ()
    if context and not any(cards_of(context.issue, messages, session.slack, context.github)):
        session.publisher.publish_quietly(
            private_card(click, context.issue, session.settings, context.github)
        )
    return skip


def _read(click: Click, session: Session) -> ClickContext | None:
    if isinstance(session, LiveSession):
        session.services.forget()
    found = locate(click.card.repository, click.card.number, session)
    return ClickContext(click, found.issue, found.github, session) if found else None


def _denial(context: ClickContext) -> Skip | None:
    """Whoever added a report to another thread's issue has an author's rights only over that report."""
    click = context.click
    is_theirs = click.control in (Control.REMOVE_TEXT, Control.UNDO_JOIN) or _is_from_its_thread(context)
    card = click.card if is_theirs else replace(click.card, author="", filed_by="")
    session = context.session
    return denial(click.control, click.user_id, card, click.channel_id, session.settings, session.slack)


def _is_from_its_thread(context: ClickContext) -> bool:
    marker = trusted_marker(context.issue, context.github)
    return marker is not None and marker.thread == context.click.thread


def _steps(context: ClickContext, change: Change) -> list[Output | Step]:
    click, issue = context.click, context.issue
    steps: list[Output | Step] = [ChangeIssue(issue=issue, change=change)] if change.left_for(issue) else []
    if (
        click.control == Control.MOVE
        and click.move_to
        and click.move_to.lower() != context.repository.lower()
    ):
        steps.append(TransferIssue(item_number=issue.number, to=click.move_to))
    key = f"{click.key}:description"
    if click.description and not (updates_in(issue.body).has(key) or context.is_a_repeat()):
        wording = AddedDescription(by=context.by, text=click.description)
        update = UpdateIssue(issue_number=issue.number, wording=wording, operation="prepend")
        steps.append(Step(update, key=key, follows=bool(steps)))
    return steps


def _credit(context: ClickContext) -> ChangeComment:
    click = context.click
    original = context.github.issue(click.same_as) if click.same_as else None
    return ChangeComment(
        by=context.by,
        control=click.control,
        added=list(click.add),
        removed=list(click.remove),
        original=original and Link.to_issue(original.number, original.html_url),
        moved_from=click.card.repository if click.move_to else None,
    )


def _remove_text(context: ClickContext, key: str) -> bool:
    start = len(context.session.report.outcomes)
    forget_for(context.click, context.by, key, context.issue, context.session)
    return _went_well(context.session, start)


def _publish(context: ClickContext, items: Sequence[Output | Step]) -> bool:
    start = len(context.session.report.outcomes)
    context.session.publisher.publish_quietly(
        Batch(context.key, items, by_rules=True, repository=context.repository)
    )
    return _went_well(context.session, start)


def _went_well(session: Session, start: int) -> bool:
    return all(each.status not in ("failed", "refused") for each in session.report.outcomes[start:])
