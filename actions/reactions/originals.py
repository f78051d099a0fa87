"""Finds the issue that a report joins, in place of having one of its own."""

from collections.abc import Collection, Sequence

from actions.shared.thread_record import ThreadRecord
from actions.shared.ties import Original, has_left, original_at
from onrecord.keys.markers import OwnMessage
from onrecord.keys.triggers import ReactionKey, SlackThread
from onrecord.meanings import Meaning
from onrecord.records.slack import Message
from onrecord.related.same_as import claimed_original


def originals_of(
    reports: Collection[str],
    thread: SlackThread,
    messages: Sequence[Message],
    replies: Sequence[OwnMessage],
    record: ThreadRecord,
) -> dict[str, Original]:
    """By each report's ts: the one that it names, or else the one that its thread has joined."""
    github, settings = record.github, record.settings
    repository, found = github.repository().full_name, {}
    joins = list(filter(_tells_of_a_join, replies)) if reports else []
    undone = [each for each in joins if was_taken_back(each, thread, record)]
    mistaken = {key.ts for each in undone if (key := ReactionKey.parse(each.key))}
    joined = [issue.number for issue in record.linked_from(each for each in joins if each not in undone)]
    for message in (each for each in messages if each.ts in reports):
        said = message.ts not in mistaken and claimed_original(
            message, repository, settings.github_server_url
        )
        number = said or max(joined, default=None)
        if number and (original := original_at(number, github, message.channel_id, settings)):
            found[message.ts], joined = original, [original.issue.number]
    return found


def was_taken_back(reply: OwnMessage, thread: SlackThread, record: ThreadRecord) -> bool:
    """Whether it tells of a join that has been undone."""
    issue = record.issue_at(reply.github_url) if _tells_of_a_join(reply) else None
    return issue is not None and has_left(thread, issue, record.github)


def _tells_of_a_join(reply: OwnMessage) -> bool:
    """It links to a comment."""
    key = ReactionKey.parse(reply.key)
    return key is not None and key.meaning == Meaning.INTAKE and "#" in str(reply.github_url)
