"""Rules for a reaction that an earlier run handled, wholly or in part. Nothing is filed again."""

from collections.abc import Iterator
from dataclasses import replace

from actions.reactions.rules.capture import Capture, Linked
from actions.reactions.rules.replies import fields_step
from actions.reactions.rules.steps import (
    batch_of,
    card_for,
    commented_step,
    filed_reply,
    joined_reply,
    joined_step,
    mark_as_told,
    reply_step,
)
from actions.reactions.thread_context import ThreadContext
from onrecord.core.skips import Skip
from onrecord.keys.triggers import DRAFT_SUFFIX, ReactionKey
from onrecord.records import labels
from onrecord.records.github import Issue
from safe_outputs.batch import Batch
from safe_outputs.outputs.slack_post_ephemeral import SlackPostEphemeral
from safe_outputs.templates.base import Link
from safe_outputs.templates.reactions import (
    DeletedNotice,
    HeldReply,
)

# The run does not know which of those who reacted has just done so again.
_MOST_TOLD = 5


def already_recorded(capture: Capture) -> Batch | Skip | None:
    """GitHub has it and the thread has no reply: an earlier run stopped halfway, or post-back was off."""
    context = capture.context
    issue_key, comment_key = capture.request.key_of("create_issue"), capture.request.key_of("add_comment")
    if issue := context.filed.get(issue_key):
        if issue.has_label(labels.POSTBACK_SENT) or issue.html_url in context.moved:
            return _done(capture.key)
        link = Link.to_issue(issue.number, issue.html_url)
        reply = reply_step(
            capture, filed_reply(capture, link, issue.title), link.url, card_for(capture, issue)
        )
        steps = fields_step(capture, Linked.existing(issue), is_its_own=True)
        reply = replace(reply, follows=bool(steps))
        return batch_of(capture, *steps, reply, mark_as_told(issue.number, follows=True))
    if comment_key in context.comments:
        issue, url = context.comments[comment_key]
        told = commented_step(capture, Link.to_issue(issue.number, url), url, issue)
        if (original := context.originals.get(capture.key.ts)) and original.issue.number == issue.number:
            told = joined_step(capture, joined_reply(capture, original), url, issue)
        return batch_of(capture, told)
    if draft := context.filed.get(issue_key + DRAFT_SUFFIX) or context.filed.get(comment_key + DRAFT_SUFFIX):
        link = Link.to_issue(draft.number, draft.html_url)
        reply = reply_step(capture, HeldReply(draft=link), link.url)
        return batch_of(capture, reply) if draft.is_open else _done(capture.key)
    return None


def repaired_label(key: ReactionKey, issue: Issue | None, context: ThreadContext) -> Batch | Skip:
    if issue is None or issue.has_label(labels.POSTBACK_SENT):
        return _done(key)
    return Batch(str(key), [mark_as_told(issue.number)], by_rules=True, repository=context.repository)


def not_written_again(context: ThreadContext) -> Iterator[Batch]:
    """A private notice, since whoever deleted the record may want nothing more posted."""
    if (repeat := context.repeat) is None:
        return
    for ask in repeat.asks[-_MOST_TOLD:]:
        wording = DeletedNotice(
            emoji=ask.emoji, message=Link("this message", repeat.permalink), was_undone=repeat.was_undone
        )
        notice = SlackPostEphemeral(channel_id=ask.key.channel_id, user_id=ask.user_id or "", wording=wording)
        yield Batch(
            f"{ask.key}:deleted:{ask.user_id}", [notice], by_rules=True, repository=context.repository
        )


def _done(key: ReactionKey) -> Skip:
    return Skip(code="already-written", detail="This reaction is on the record.", key=str(key))
