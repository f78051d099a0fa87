"""Writes what the rules propose for one thread and repository."""

from contextlib import nullcontext
from dataclasses import replace

from actions.reactions.earlier_records import reply_key
from actions.reactions.every_message.filer import MessageFiler
from actions.reactions.left_out import left_out
from actions.reactions.rules import propose_reactions
from actions.reactions.thread_context import ThreadContext
from actions.runtime.session import Session
from onrecord.keys.triggers import ReactionKey
from onrecord.meanings import Meaning
from onrecord.records import labels
from onrecord.write_log import names
from safe_outputs.batch import Batch, Step
from safe_outputs.outputs.base import Worded
from safe_outputs.templates.base import Link


def publish_thread(context: ThreadContext, session: Session, filer: MessageFiler | None = None) -> None:
    with filer.tracking(context) if filer else nullcontext(context) as joined:
        context = _with_images_copied(joined, session)
        context = replace(context, told_of=_told_of(context, session))
        start = len(session.report.outcomes)
        session.carry_out(propose_reactions(context, session.settings, session.model))
    outcomes = session.report.outcomes[start:]
    if not any(each.went_wrong for each in outcomes):
        _log_additions(context, session)
    session.carry_out(left_out(context, outcomes, session))
    for original in context.originals.values():
        if original.issue.has_label(labels.FROM_SLACK):  # Its card counts the threads.
            from actions.cards.redraw import redraw_now  # Few jobs need it.

            redraw_now(context.repository, original.issue.number, session)


def _told_of(context: ThreadContext, session: Session) -> set[ReactionKey]:
    """By an earlier run, or by this one for another repository or form."""
    posts = (each for each in session.report.outcomes if each.status in ("written", "planned"))
    told = {*context.replied, *(each.key or "" for each in posts)}
    keys = (key for key in map(ReactionKey.parse, told) if key and key.meaning == Meaning.INTAKE)
    return {key for key in keys if key.ts in context.times and reply_key(key, 1) in told}


def _log_additions(context: ThreadContext, session: Session) -> None:
    """With post-back off, nothing else shows that a further emoji has been handled."""
    log, settings = session.publisher.log, session.settings
    if log is None or Meaning.INTAKE in settings.reviewed_in(context.thread.channel_id):
        return
    on_record = recorded(context, session)
    for request in context.requests:
        if request.ask.key.meaning == Meaning.INTAKE and request.ask.key not in on_record:
            log.note(names.added(request.ask.key), context.repository)


def _with_images_copied(context: ThreadContext, session: Session) -> ThreadContext:
    """Copies the thread's images to GitHub, before the issues and comments that show them are written.

    An image that cannot be copied fails the run, but stays a link and holds up no issue.
    """
    if not context.images:
        return context
    batches = (each for each in propose_reactions(context, session.settings) if isinstance(each, Batch))
    steps = (step for batch in batches for step in batch.items if isinstance(step, Step))
    wordings = (step.item.wording for step in steps if isinstance(step.item, Worded))
    shown = {leaf.url for each in wordings if each for leaf in each.leaves() if isinstance(leaf, Link)}
    copied = []
    for image in (image for image in context.images if image.url in shown):
        batch = Batch(
            image.copy.path,
            [image.copy],
            by_rules=True,
            repository=context.repository,
            copies_from=(context.thread.channel_id,),
        )
        if session.publisher.publish_quietly(batch)[0].status not in ("refused", "failed"):
            copied.append(image)
    return replace(context, images=copied)


def recorded(context: ThreadContext, session: Session) -> set[ReactionKey]:
    """The requests that have an issue or a comment, from this run or an earlier one."""
    made = (each.key for each in session.report.outcomes if each.made.number)
    keys = {*context.filed, *context.comments, *made}
    requests = context.requests
    return {
        each.ask.key for each in requests if keys.intersection(names.records_of(each.ask.key, each.round))
    }
