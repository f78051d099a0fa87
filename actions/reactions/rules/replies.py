"""Builds a reaction's batch: a write to GitHub, then a Slack reply that links to it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from actions.reactions.rules.capture import Capture, Linked
from actions.reactions.thread_context import ThreadContext
from actions.shared.model_titles import AskedLater, Subject, around
from actions.shared.ties import Original
from onrecord.core.skips import Skip
from onrecord.github.issue_references import with_prefix
from onrecord.keys.triggers import DRAFT_SUFFIX, ReactionKey, digest
from onrecord.meanings import Meaning
from onrecord.reactions.needs_issue import NO_ISSUE
from onrecord.reactions.requests import notes_for
from onrecord.records import labels
from onrecord.records.github import Issue
from onrecord.related.ties import TYING
from safe_outputs.batch import Batch, Step
from safe_outputs.cards import Card
from safe_outputs.outputs.add_comment import AddComment
from safe_outputs.outputs.add_labels import AddLabels
from safe_outputs.outputs.create_issue import CreateIssue
from safe_outputs.outputs.set_issue_fields import SetIssueFields
from safe_outputs.outputs.slack_post_ephemeral import SlackPostEphemeral
from safe_outputs.outputs.slack_post_message import SlackPostMessage
from safe_outputs.templates.base import Earlier, GitHubTemplate, Link, SlackTemplate
from safe_outputs.templates.reactions import (
    CommentedReply,
    DeletedNotice,
    FiledReply,
    HeldReply,
    MovedNotice,
    WhichIssueNotice,
)
from safe_outputs.templates.ties import JoinedReply

_REVIEW = "This reaction is set to be reviewed."
# The run does not know which of those who reacted has just done so again.
_MOST_TOLD = 5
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
    reply = _reply(capture, _filed(capture, Earlier(name), title), name, _card(capture, Earlier(name)))
    return _batch(capture, Step(issue), reply, _mark_as_told(name, follows=True))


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
            _reply(capture, HeldReply(draft=Earlier(name)), name),
        )
    else:
        step, told = Step(record, key=key), _reply(capture, ProposedReply(pull=Earlier(name)), name)
    batch = _batch(capture, told)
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
    told = _commented(capture, Earlier(name), name, linked.issue)
    if joined and linked.issue:
        told = _joined(capture, joined, name, linked.issue)
    return _batch(capture, *_mark_as_tied(capture, linked), Step(comment), told)


def answer(capture: Capture, wording: SlackTemplate, source: str) -> Batch:
    return _batch(capture, _reply(capture, wording, source))


def add_to(capture: Capture, linked: Linked) -> Batch:
    """For a further emoji on a message that is on the record there."""
    if capture.has_moved(linked) and capture.moved_to(linked) is None:
        return _out_of_reach(capture, linked)
    steps = fields_step(capture, linked)
    source = linked.issue.html_url if linked.issue else str(linked.number)
    if linked.issue and not steps:
        wording = _filed(capture, linked.link, linked.issue.title)
        return answer(capture, wording, source)
    reply = _commented(capture, linked.link, source, linked.issue)
    return _batch(capture, *steps, replace(reply, follows=bool(steps)))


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
    return replace(_batch(capture), items=[_reply(capture, wording, None)], key=f"{capture.key}:{reason}")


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


def already_recorded(capture: Capture) -> Batch | Skip | None:
    """GitHub has it and the thread has no reply: an earlier run stopped halfway, or post-back was off."""
    context = capture.context
    issue_key, comment_key = capture.request.key_of("create_issue"), capture.request.key_of("add_comment")
    if issue := context.filed.get(issue_key):
        if issue.has_label(labels.POSTBACK_SENT) or issue.html_url in context.moved:
            return _done(capture.key)
        link = Link.to_issue(issue.number, issue.html_url)
        reply = _reply(capture, _filed(capture, link, issue.title), link.url, _card(capture, issue))
        steps = fields_step(capture, Linked.existing(issue), is_its_own=True)
        reply = replace(reply, follows=bool(steps))
        return _batch(capture, *steps, reply, _mark_as_told(issue.number, follows=True))
    if comment_key in context.comments:
        issue, url = context.comments[comment_key]
        told = _commented(capture, Link.to_issue(issue.number, url), url, issue)
        if (original := context.originals.get(capture.key.ts)) and original.issue.number == issue.number:
            told = _joined(capture, joined_reply(capture, original), url, issue)
        return _batch(capture, told)
    if draft := context.filed.get(issue_key + DRAFT_SUFFIX) or context.filed.get(comment_key + DRAFT_SUFFIX):
        link = Link.to_issue(draft.number, draft.html_url)
        reply = _reply(capture, HeldReply(draft=link), link.url)
        return _batch(capture, reply) if draft.is_open else _done(capture.key)
    return None


def repaired_label(key: ReactionKey, issue: Issue | None, context: ThreadContext) -> Batch | Skip:
    if issue is None or issue.has_label(labels.POSTBACK_SENT):
        return _done(key)
    return Batch(str(key), [_mark_as_told(issue.number)], by_rules=True, repository=context.repository)


def _done(key: ReactionKey) -> Skip:
    return Skip(code="already-written", detail="This reaction is on the record.", key=str(key))


def _held(capture: Capture, item: CreateIssue | AddComment) -> Batch:
    name = temporary_id(capture.key)
    return _batch(capture, Step(item, hold=_REVIEW), _reply(capture, HeldReply(draft=Earlier(name)), name))


def _filed(capture: Capture, link: Link | Earlier, title: str) -> FiledReply:
    return FiledReply(
        meaning=capture.key.meaning,
        issue=link,
        title=title,
        repository=capture.settings.unless_usual(capture.context.repository, capture.key.channel_id),
        is_further=capture.is_further,
    )


def joined_reply(capture: Capture, original: Original) -> JoinedReply:
    # A bare number would be read as one of the channel's own repository.
    elsewhere = capture.settings.unless_usual(capture.context.repository, capture.key.channel_id)
    issue = original.issue
    return JoinedReply(
        issue=Link(f"{elsewhere}#{issue.number}", issue.html_url, issue.number),
        title=original.title,
        reports=len(original.reported_in | {capture.context.thread}),
        is_closed=not issue.is_open,
        is_further=capture.is_further,
    )


def _joined(capture: Capture, wording: JoinedReply, source: str, issue: Issue) -> Step:
    is_its_own = issue in capture.context.filed.values()
    return _reply(
        capture, wording, source, None if is_its_own else replace(_card(capture, issue), is_joined=True)
    )


def _commented(capture: Capture, link: Link | Earlier, source: str, issue: Issue | None) -> Step:
    is_closed = issue is not None and not issue.is_open
    return _reply(
        capture, CommentedReply(meaning=capture.key.meaning, comment=link, is_closed=is_closed), source
    )


def _reply(capture: Capture, wording: SlackTemplate, source: str | None, card: Card | None = None) -> Step:
    return Step(SlackPostMessage.in_thread(capture.context.thread, wording, source, card))


def _card(capture: Capture, issue: Issue | Earlier) -> Card:
    request = capture.request
    likely = next((each.issue.number for each in capture.related if each.likely), 0)
    return Card(issue, capture.context.thread, request.author_id, request.filer_id, likely=likely)


def _mark_as_told(number: int | str, *, follows: bool = False) -> Step:
    return Step(AddLabels(item_number=number, labels=(labels.POSTBACK_SENT,)), follows=follows)


def _mark_as_tied(capture: Capture, linked: Linked) -> list[Step]:
    """Before the comment, so that no run can stop between the two and leave a thread that will not hear."""
    issue = linked.issue
    if issue is None or issue in capture.context.filed.values() or capture.key.meaning not in TYING:
        return []
    label = AddLabels(item_number=issue.number, repo=capture.moved_to(linked), labels=(labels.TIED,))
    return [] if issue.has_label(labels.TIED) else [Step(label)]


def temporary_id(key: ReactionKey) -> str:
    return f"aw_{digest(str(key))}"


def _batch(capture: Capture, *steps: Step) -> Batch:
    context, notes = capture.context, notes_for(capture.request.ask)
    return Batch(
        str(capture.key),
        [replace(step, key=capture.request.key_of(step.item.name), notes=notes) for step in steps],
        by_rules=True,
        thread=context.thread,
        repository=context.repository,
        requesters=tuple(filter(None, [capture.request.ask.user_id])),
    )
