"""Finds the issue that a report joins, in place of having one of its own."""

from collections.abc import Collection, Sequence

from actions.shared.thread_record import ThreadRecord
from actions.shared.ties import Original, original_at
from onrecord.keys.markers import OwnMessage
from onrecord.keys.triggers import ReactionKey
from onrecord.meanings import Meaning
from onrecord.records.slack import Message
from onrecord.related.same_as import claimed_original


def originals_of(
    reports: Collection[str], messages: Sequence[Message], replies: Sequence[OwnMessage], record: ThreadRecord
) -> dict[str, Original]:
    """By each report's ts: the one that it names, or else the one that its thread has joined."""
    github, settings = record.github, record.settings
    repository, found = github.repository().full_name, {}
    joined = (
        [issue.number for issue in record.linked_from(filter(_tells_of_a_join, replies))] if reports else []
    )
    for message in (each for each in messages if each.ts in reports):
        said = claimed_original(message, repository, settings.github_server_url)
        number = said or max(joined, default=None)
        if number and (original := original_at(number, github, message.channel_id, settings)):
            found[message.ts], joined = original, [original.issue.number]
    return found


def _tells_of_a_join(reply: OwnMessage) -> bool:
    """It links to a comment."""
    key = ReactionKey.parse(reply.key)
    return key is not None and key.meaning == Meaning.INTAKE and "#" in str(reply.github_url)
