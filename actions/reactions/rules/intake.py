"""File the message as an issue, or add it to its thread's, or to the one that it is the same as."""

from dataclasses import replace

from actions.reactions.rules.capture import Capture
from actions.reactions.rules.earlier_message import go_to_earlier
from actions.reactions.rules.joining import join
from actions.reactions.rules.replies import add_to, comment_on, fields_step, file_issue, point_to_draft
from onrecord.records import labels
from onrecord.routes.issue_forms import IssueForm
from safe_outputs.batch import Batch
from safe_outputs.templates.reactions import FormIssue, IntakeComment, IntakeIssue, Similar


def propose(capture: Capture) -> Batch:
    if issue := capture.thread_issue():
        if capture.is_second_emoji:
            return add_to(capture, issue)
        batch = comment_on(capture, issue, IntakeComment(source=capture.source, copied=capture.copied))
        steps = [] if capture.needs_review else fields_step(capture, issue)
        return replace(batch, items=[*steps, *batch.items])
    if draft := capture.thread_draft():
        return point_to_draft(capture, draft)
    if original := capture.context.originals.get(capture.key.ts):
        return join(capture, original)
    if (earlier := capture.context.join) and earlier.ts == capture.key.ts:
        return go_to_earlier(capture, earlier)
    return _file(capture)


def _file(capture: Capture) -> Batch:
    similar = [Similar.of(match) for match in capture.related]
    form = capture.routing.form(capture.routes)
    prefix, read_to = capture.settings.title_prefix_in(capture.key.channel_id), capture.read_to
    if not isinstance(form, IssueForm):
        wording = IntakeIssue(source=capture.source, copied=capture.copied, similar=similar, read_to=read_to)
        return file_issue(capture, prefix, wording, [labels.TRIAGE_NEEDED])
    from actions.reactions.forms import fill  # Few jobs need it.

    filled = fill(form, capture.focus, capture.readable, capture.context.repository)
    # /forget finds a copy by its link to the message.
    copied = capture.copied_with(filled.drawn_from)
    wording = FormIssue(
        source=capture.source, copied=copied, similar=similar, read_to=read_to, sections=filled.sections
    )
    return file_issue(capture, form.title_prefix or prefix, wording, [labels.TRIAGE_NEEDED])
