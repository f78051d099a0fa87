"""Writes what the agent proposed, or replies with why nothing was written."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from actions.mentions.status import try_to_publish
from actions.mentions.tasks.last_message import notes_on_untold_task
from actions.mentions.tasks.publish import TaskTurn
from actions.mentions.turn.batch import batch_for, closing_batch, notes_on
from actions.mentions.turn.brief import Turn
from actions.mentions.turn.parts import withdrawals
from actions.mentions.turn.proposal import Proposal
from actions.mentions.turn.task_work import TaskWork
from actions.runtime.session import LiveSession, Session
from onrecord.conversation.keys import closing_key
from onrecord.slack.source import SlackSource
from safe_outputs.notices import run_link
from safe_outputs.refusals import Refusal
from safe_outputs.report import Outcome
from safe_outputs.templates.base import Link, SlackTemplate
from safe_outputs.templates.conversations import HelpReply, TurnFailedNotice
from safe_outputs.templates.general import FailureNotice, RefusalNotice
from safe_outputs.templates.reactions import HeldReply


def publish_turn(turn: Turn, proposal: Proposal, slack: SlackSource, session: Session) -> None:
    """The last write marks the turn's messages as answered, even on failure, unless a retry could help."""
    run, notes = run_link(session.settings), notes_on(proposal, session.settings)
    if problem := proposal.problem:
        failure = Outcome("failed", turn.key, "agent", problem.code, problem.detail)
        if not failure.may_pass:
            notes |= notes_on_untold_task(turn, ())
            told = _close(turn, TurnFailedNotice(code=problem.code, run=run), "failed", notes, session)
            failure = replace(failure, is_final=told)
        session.report.add(failure)
        return
    outcomes = _publish(turn, proposal, slack, session)
    notes |= notes_on_untold_task(turn, outcomes)
    refused = sorted({each.code or "" for each in outcomes if each.status == "refused"})
    failed = [each for each in outcomes if each.status == "failed"]
    if refused:
        _close(turn, RefusalNotice(codes=refused, run=run), "refused", notes, session)
    elif failed and not any(each.may_pass for each in failed) and not is_closed_by(turn, outcomes):
        _close(turn, FailureNotice(code=failed[0].code or "", run=run), "failed", notes, session)
    elif not failed and outcomes[-1].redirected_from:
        draft = outcomes[-1].made
        _close(turn, HeldReply(draft=Link(draft.label, draft.url or "")), "held", notes, session)


def offer_help(turn: Turn, session: Session) -> None:
    wording = HelpReply.for_channel(turn.thread.channel_id, session.settings, has_model=False)
    session.publisher.publish_quietly(closing_batch(turn, wording, "help", {}))


def is_closed_by(turn: Turn, outcomes: Iterable[Outcome]) -> bool:
    start = closing_key(turn.thread.channel_id, turn.consumes)
    return any(each.status == "written" and (each.key or "").startswith(start) for each in outcomes)


def _publish(turn: Turn, proposal: Proposal, slack: SlackSource, session: Session) -> Sequence[Outcome]:
    # An earlier try may have filed the task, and left this one nothing to do but to tell of it.
    work = proposal.work or (TaskWork() if turn.task and turn.opens_the_task else None)
    try:
        if not proposal.answer.strip():
            raise Refusal("invalid-item", "The agent's proposal has no answer.")
        batch = batch_for(turn, proposal, session.settings, lambda id: _name_of(id, slack))
        if work:
            return TaskTurn(turn, proposal, work, batch, session).publish()
    except Refusal as refusal:
        return [session.report.add(Outcome("refused", turn.key, "item", refusal.code, refusal.detail))]
    if isinstance(session, LiveSession):
        try_to_publish(withdrawals(turn, batch), session.services)
    return session.publisher.publish_quietly(batch)


def _name_of(user_id: str, slack: SlackSource) -> str:
    user = slack.user(user_id)
    return (user and user.name) or user_id


def _close(turn: Turn, wording: SlackTemplate, subject: str, notes: dict[str, str], session: Session) -> bool:
    notes = {name: value for name, value in notes.items() if name != "asked"}
    notice = replace(closing_batch(turn, wording, subject, notes), tells_of_trouble=True)
    return session.publisher.publish_quietly(notice)[0].status not in ("failed", "refused")
