"""The parts that reactions' batches share: the Slack replies, the card, and the keys."""

from dataclasses import replace

from actions.reactions.rules.capture import Capture
from actions.shared.ties import Original
from onrecord.keys.triggers import ReactionKey, digest
from onrecord.reactions.requests import notes_for
from onrecord.records import labels
from onrecord.records.github import Issue
from safe_outputs.batch import Batch, Step
from safe_outputs.cards import Card
from safe_outputs.outputs.add_labels import AddLabels
from safe_outputs.outputs.slack_post_message import SlackPostMessage
from safe_outputs.templates.base import Earlier, Link, SlackTemplate
from safe_outputs.templates.reactions import (
    CommentedReply,
    FiledReply,
)
from safe_outputs.templates.ties import JoinedReply


def temporary_id(key: ReactionKey) -> str:
    return f"aw_{digest(str(key))}"


def batch_of(capture: Capture, *steps: Step) -> Batch:
    context, notes = capture.context, notes_for(capture.request.ask)
    return Batch(
        str(capture.key),
        [replace(step, key=capture.request.key_of(step.item.name), notes=notes) for step in steps],
        by_rules=True,
        thread=context.thread,
        repository=context.repository,
        requesters=tuple(filter(None, [capture.request.ask.user_id])),
    )


def reply_step(
    capture: Capture, wording: SlackTemplate, source: str | None, card: Card | None = None
) -> Step:
    return Step(SlackPostMessage.in_thread(capture.context.thread, wording, source, card))


def card_for(capture: Capture, issue: Issue | Earlier) -> Card:
    request = capture.request
    likely = next((each.issue.number for each in capture.related if each.likely), 0)
    return Card(issue, capture.context.thread, request.author_id, request.filer_id, likely=likely)


def filed_reply(capture: Capture, link: Link | Earlier, title: str) -> FiledReply:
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


def joined_step(capture: Capture, wording: JoinedReply, source: str, issue: Issue) -> Step:
    is_its_own = issue in capture.context.filed.values()
    return reply_step(
        capture, wording, source, None if is_its_own else replace(card_for(capture, issue), is_joined=True)
    )


def commented_step(capture: Capture, link: Link | Earlier, source: str, issue: Issue | None) -> Step:
    is_closed = issue is not None and not issue.is_open
    return reply_step(
        capture, CommentedReply(meaning=capture.key.meaning, comment=link, is_closed=is_closed), source
    )


def mark_as_told(number: int | str, *, follows: bool = False) -> Step:
    return Step(AddLabels(item_number=number, labels=(labels.POSTBACK_SENT,)), follows=follows)
