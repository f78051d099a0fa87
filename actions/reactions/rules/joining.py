"""Add a report to the issue that it is the same as."""

from actions.reactions.rules.capture import Capture, Linked
from actions.reactions.rules.replies import answer, comment_on
from actions.reactions.rules.steps import joined_reply
from actions.shared.ties import Original
from safe_outputs.batch import Batch
from safe_outputs.templates.reactions import IntakeComment
from safe_outputs.templates.ties import JoinedComment


def join(capture: Capture, original: Original) -> Batch:
    linked, thread = Linked.existing(original.issue), capture.context.thread
    reply = joined_reply(capture, original)
    if capture.is_second_emoji:
        return answer(capture, reply, original.issue.html_url)
    if thread in original.reported_in:
        return comment_on(capture, linked, IntakeComment(source=capture.source, copied=capture.copied))
    wording = JoinedComment(source=capture.source, copied=capture.copied, reports=reply.reports)
    return comment_on(capture, linked, wording, reply)
