"""Add a report to the issue that it is the same as."""

from actions.reactions.rules.capture import Capture, Linked
from actions.reactions.rules.replies import answer, comment_on
from actions.shared.ties import Original
from safe_outputs.batch import Batch
from safe_outputs.templates.base import Link
from safe_outputs.templates.reactions import IntakeComment
from safe_outputs.templates.ties import JoinedComment, JoinedReply


def join(capture: Capture, original: Original) -> Batch:
    linked, thread = Linked.existing(original.issue), capture.context.thread
    reply = joined_reply(capture, original)
    if capture.is_second_emoji:
        return answer(capture, reply, original.issue.html_url)
    if thread in original.reported_in:
        return comment_on(capture, linked, IntakeComment(source=capture.source, copied=capture.copied))
    wording = JoinedComment(source=capture.source, copied=capture.copied, reports=reply.reports)
    return comment_on(capture, linked, wording, reply)


def joined_reply(capture: Capture, original: Original) -> JoinedReply:
    issue, repository = original.issue, capture.context.repository
    # A bare number would be read as one of the channel's own repository.
    elsewhere = capture.settings.unless_usual(repository, capture.key.channel_id)
    return JoinedReply(
        issue=Link(f"{elsewhere}#{issue.number}", issue.html_url, issue.number),
        title=original.title,
        reports=len(original.reported_in | {capture.context.thread}),
        is_closed=not issue.is_open,
    )
