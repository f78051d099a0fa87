"""File what a person submitted in the form, or add it to the issue that they chose."""

from dataclasses import dataclass, replace
from functools import cached_property

from actions.reactions.forms import fill
from actions.reactions.rules.already_handled import already_recorded
from actions.reactions.rules.capture import Capture, Linked
from actions.reactions.rules.replies import comment_on, file_issue
from actions.reactions.rules.steps import joined_reply
from onrecord.cards.requests import Submission
from onrecord.cards.rights import settable_labels
from onrecord.core.skips import Skip
from onrecord.language.rendered_message import RenderedMessage
from onrecord.records import labels
from onrecord.routes.fields import WantedFields
from onrecord.routes.issue_forms import IssueForm
from onrecord.settings.routes import IssueFields
from onrecord.settings.values import distinct
from safe_outputs.batch import Batch
from safe_outputs.templates.reactions import FormIssue, FormSection, Similar
from safe_outputs.templates.requests import TypedComment, TypedIssue


@dataclass(frozen=True)
class Submitted(Capture):
    submission: Submission

    @cached_property
    def subject(self) -> str:
        return self.submission.title

    @property
    def wanted(self) -> WantedFields:
        """The form showed the route's labels and assignees, so what was taken off there stays off."""
        chosen, fields = self.submission, self.submission.fields(self.settings)
        wanted = WantedFields() if fields == IssueFields() else super().wanted
        if chosen.labels is not None:
            shown = settable_labels(fields.labels, self.settings)
            kept = (label for label in wanted.labels if label not in shown)
            wanted = replace(wanted, labels=distinct((*kept, *settable_labels(chosen.labels, self.settings))))
        return wanted if chosen.assignees is None else replace(wanted, assignees=chosen.assignees)


def propose_submitted(capture: Submitted) -> Batch | Skip:
    proposal = already_recorded(capture) or _new(capture)
    return replace(proposal, title_is_meant=True) if isinstance(proposal, Batch) else proposal


def _new(capture: Submitted) -> Batch:
    typed, source, copied = capture.submission, capture.source, capture.copied
    # If it is unchanged from the form's suggestion, it would appear twice.
    is_the_copy = capture.focus is not None and capture.focus.markdown.strip() == typed.description
    description = "" if is_the_copy else typed.description
    if original := capture.context.originals.get(typed.message_ts):
        reply = joined_reply(capture, original)
        comment = TypedComment(
            source=source,
            copied=copied,
            description=description or ("" if copied else typed.title),
            reports=reply.reports,
        )
        return comment_on(capture, Linked.existing(original.issue), comment, reply)
    similar = [Similar.of(match) for match in capture.related]
    prefix, read_to = capture.settings.title_prefix_in(typed.channel_id), capture.read_to
    form = capture.routing.form(capture.routes) if typed.fields(capture.settings).form else None
    if not isinstance(form, IssueForm):
        wording = TypedIssue(
            source=source, copied=copied, description=description, similar=similar, read_to=read_to
        )
        return file_issue(capture, prefix, wording, [labels.TRIAGE_NEEDED])
    filled = FormIssue(
        source=source, copied=copied, similar=similar, read_to=read_to, sections=_sections(form, typed)
    )
    return file_issue(capture, form.title_prefix or prefix, filled, [labels.TRIAGE_NEEDED])


def _sections(form: IssueForm, typed: Submission) -> list[FormSection]:
    """From the description alone, which stands whole in one of them or else above them."""
    text = typed.description or typed.title
    said = RenderedMessage(ts=typed.message_ts, author="", markdown=text, plain=text, permalink="")
    sections = fill(form, said, [said], typed.repository).sections
    is_whole = any(each.answer == text for each in sections)
    return sections if is_whole else [FormSection(label="Description", answer=text), *sections]
