"""Builds a reaction's batch: a write to GitHub, then a Slack reply that links to it."""

from collections.abc import Sequence
from dataclasses import replace

from actions.reactions.rules.capture import Capture, Linked
from actions.reactions.rules.steps import (
    batch_of,
    card_for,
    commented_step,
    filed_reply,
    joined_step,
    mark_as_told,
    reply_step,
    temporary_id,
)
from actions.shared.model_titles import AskedLater, Subject, around
from onrecord.core.skips import Skip
from onrecord.github.issue_references import with_prefix
from onrecord.keys.triggers import DRAFT_SUFFIX
from onrecord.meanings import Meaning
from onrecord.reactions.needs_issue import NO_ISSUE
from onrecord.records import labels
from onrecord.related.ties import TYING
from safe_outputs.batch import Batch, Step
from safe_outputs.outputs.add_comment import AddComment
from safe_outputs.outputs.add_labels import AddLabels
from safe_outputs.outputs.create_issue import CreateIssue
from safe_outputs.outputs.set_issue_fields import SetIssueFields
from safe_outputs.templates.base import Earlier, GitHubTemplate, SlackTemplate
from safe_outputs.templates.reactions import (
    HeldReply,
    MovedNotice,
    WhichIssueNotice,
)
from safe_outputs.templates.ties import JoinedReply

_REVIEW = "This reaction is set to be reviewed."
_MOST_LABELS = 20


def file_issue(
    capture: Capture, prefix: str, wording: GitHubTemplate, names: Sequence[str], parent: Linked | None = None
) -> Batch:
    name, title = temporary_id(capture.key), with_prefix(prefix, capture.subject)
    wanted = capture.wanted
    issue = CreateIssue(
        title=title,
        wording=wording,
        labels=(labels.FROM_SLACK, *names, *wanted.labels)[:_MOST_LABELS],
        issue_type=wanted.issue_type,
        assignees=wanted.assignees,
        milestone=wanted.milestone,
        projects=wanted.projects,
        parent=parent.number if parent else None,
        temporary_id=name,
    )
    key = capture.request.key_of("create_issue")
    capture.planned[key + DRAFT_SUFFIX if capture.needs_review else key] = Linked.planned(name)
    if capture.needs_review:
        return _held(capture, issue)
    if isinstance(capture.model, AskedLater) and (focus := capture.focus):
        shown = around(focus, capture.whole)
        capture.model.subjects.append(Subject(key, capture.context.thread, prefix, focus, shown))
    reply = reply_step(
        capture, filed_reply(capture, Earlier(name), title), name, card_for(capture, Earlier(name))
    )
    return batch_of(capture, Step(issue), reply, mark_as_told(name, follows=True))


def propose_record(capture: Capture, wording: GitHubTemplate) -> Batch:
    """It has the key of the issue that it stands for, so that changing the setting records nothing twice."""
    # Slow to import, and few jobs get here.
    from safe_outputs.outputs.propose_decision import ProposeDecision
    from safe_outputs.templates.decisions import ProposedReply

    name, key = temporary_id(capture.key), capture.request.key_of("create_issue")
    record = ProposeDecision(
        title=with_prefix(capture.settings.decision_prefix, capture.subject),
        wording=wording,
        labels=(labels.FROM_SLACK, labels.DECISION_CANDIDATE),
        temporary_id=name,
    )
    if capture.needs_review:
        step, told = (
            Step(record, hold=_REVIEW, key=key),
            reply_step(capture, HeldReply(draft=Earlier(name)), name),
        )
    else:
        step, told = Step(record, key=key), reply_step(capture, ProposedReply(pull=Earlier(name)), name)
    batch = batch_of(capture, told)
    return replace(batch, items=[step, *batch.items])


def comment_on(
    capture: Capture, linked: Linked, wording: GitHubTemplate, joined: JoinedReply | None = None
) -> Batch:
    name = temporary_id(capture.key)
    repository = capture.moved_to(linked)
    if capture.has_moved(linked) and repository is None:
        return _out_of_reach(capture, linked)
    comment = AddComment(item_number=linked.number, repo=repository, wording=wording, temporary_id=name)
    if capture.needs_review:
        return _held(capture, comment)
    told = commented_step(capture, Earlier(name), name, linked.issue)
    if joined and linked.issue:
        told = joined_step(capture, joined, name, linked.issue)
    return batch_of(capture, *_mark_as_tied(capture, linked), Step(comment), told)


def answer(capture: Capture, wording: SlackTemplate, source: str) -> Batch:
    return batch_of(capture, reply_step(capture, wording, source))


def add_to(capture: Capture, linked: Linked) -> Batch:
    """For a further emoji on a message that is on the record there."""
    if capture.has_moved(linked) and capture.moved_to(linked) is None:
        return _out_of_reach(capture, linked)
    steps = fields_step(capture, linked)
    source = linked.issue.html_url if linked.issue else str(linked.number)
    if linked.issue and not steps:
        wording = filed_reply(capture, linked.link, linked.issue.title)
        return answer(capture, wording, source)
    reply = commented_step(capture, linked.link, source, linked.issue)
    return batch_of(capture, *steps, replace(reply, follows=bool(steps)))


def fields_step(capture: Capture, linked: Linked, *, is_its_own: bool = False) -> list[Step]:
    wanted, repository = capture.to_add_to(linked, is_its_own=is_its_own), capture.moved_to(linked)
    if not wanted or (capture.has_moved(linked) and repository is None):
        return []
    item = SetIssueFields(item_number=linked.number, repo=repository, wanted=wanted)
    return [Step(item, key=capture.request.key_of(item.name))]


def _out_of_reach(capture: Capture, linked: Linked) -> Batch:
    return _notice(capture, "issue-moved", MovedNotice(emoji=capture.request.ask.emoji, issue=linked.link))


def comment_on_the_linked_issue(capture: Capture, wording: GitHubTemplate) -> Batch | Skip:
    linked = capture.linked()
    is_clear = len(linked) == 1 and not capture.rivals
    return comment_on(capture, linked[0], wording) if is_clear else ask_which_issue(capture)


def ask_which_issue(capture: Capture) -> Batch | Skip:
    settings, candidates = capture.settings, [*(each.link for each in capture.linked()), *capture.rivals]
    if not candidates:
        return NO_ISSUE.about(capture.key)
    if not settings.posts_in(capture.key.channel_id):
        detail = (
            "The thread does not say which one issue is meant, and cannot be asked. Reply with its number."
        )
        return Skip(code="left-open", detail=detail, key=str(capture.key))
    can_file = Meaning.INTAKE in settings.reactions_in(capture.key.channel_id)
    wording = WhichIssueNotice(
        emoji=capture.request.ask.emoji,
        candidates=candidates,
        intake_emoji=settings.slack_reaction_intake[0] if can_file else None,
    )
    return _notice(capture, "several-issues", wording)


def point_to_draft(capture: Capture, draft: Linked) -> Batch:
    return _notice(capture, "awaits-draft", HeldReply(draft=draft.link))


def _notice(capture: Capture, reason: str, wording: SlackTemplate) -> Batch:
    """The notice has its own key, so the reaction is still handled once the thread has an issue."""
    return replace(
        batch_of(capture), items=[reply_step(capture, wording, None)], key=f"{capture.key}:{reason}"
    )


def _held(capture: Capture, item: CreateIssue | AddComment) -> Batch:
    name = temporary_id(capture.key)
    return batch_of(
        capture, Step(item, hold=_REVIEW), reply_step(capture, HeldReply(draft=Earlier(name)), name)
    )


def _mark_as_tied(capture: Capture, linked: Linked) -> list[Step]:
    """Before the comment, so that no run can stop between the two and leave a thread that will not hear."""
    issue = linked.issue
    if issue is None or issue in capture.context.filed.values() or capture.key.meaning not in TYING:
        return []
    label = AddLabels(item_number=issue.number, repo=capture.moved_to(linked), labels=(labels.TIED,))
    return [] if issue.has_label(labels.TIED) else [Step(label)]
