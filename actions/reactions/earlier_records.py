"""Looks up in the write log what became of a reaction's issue or comment.

A reaction is recorded in rounds. There is a second only if the first one's record was deleted, and someone
else has reacted since, or if the reaction was taken off and put back.
The round is the ordinal in its outputs' keys.
"""

from collections.abc import Container
from typing import Literal

from actions.shared.thread_record import ThreadRecord
from onrecord.core.skips import Skip
from onrecord.github.source import GitHubSource, trusted_marker
from onrecord.keys.markers import OwnMessage
from onrecord.keys.triggers import ReactionKey, SlackThread, output_key
from onrecord.meanings import Meaning
from onrecord.reactions.requests import Ask, allowed_asks, check_ask
from onrecord.records.github import Issue
from onrecord.records.slack import Message
from onrecord.records.write_log import NO_NUMBER
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource
from onrecord.write_log import names

Fate = Literal["unlogged", "there", "moved", "deleted"]


def reply_key(key: ReactionKey, round: int) -> str:
    return output_key(str(key), "slack_post_message", round)


def latest_round(key: ReactionKey, replies: Container[str], github: GitHubSource) -> int:
    round, log = 1, github.write_log()
    while reply_key(key, round + 1) in replies or any(
        each in log for each in names.records_of(key, round + 1)
    ):
        round += 1
    return round


def was_told(key: ReactionKey, round: int, thread: SlackThread, github: GitHubSource) -> bool:
    return names.posted_in(thread, reply_key(key, round)) in github.write_log()


def fate_of(key: ReactionKey, round: int, github: GitHubSource) -> Fate:
    """An approved draft's record counts, and not the draft."""
    for name in names.records_of(key, round):
        for number in github.write_log().numbers(name):
            return _fate(name, number, github)
    return "unlogged"


def filed_by(key: ReactionKey, round: int, reply: OwnMessage, record: ThreadRecord) -> Issue | None:
    """Only an issue that this very reaction filed carries the label that says so."""
    could_have_filed = key.meaning not in (Meaning.CONTEXT, Meaning.DONE)
    issue = (
        record.issue_at(reply.github_url) if could_have_filed and "#" not in str(reply.github_url) else None
    )
    return issue if issue and record.key_of(issue) == output_key(str(key), "create_issue", round) else None


def asks_again(key: ReactionKey, message: Message, settings: Settings, slack: SlackSource) -> list[Ask]:
    """A rerun does not count as a new request."""
    is_rerun = settings.github_run_attempt not in (None, "1")
    if is_rerun or isinstance(check_ask(key, message, settings, slack), Skip):
        return []
    return allowed_asks(key, message, settings, slack)


def is_new(ask: Ask, github: GitHubSource) -> bool:
    """Slack does not say when a reaction was added, so only a new person's is known to be new."""
    log = github.write_log()
    return names.reacted(ask.key) in log and names.reacted(ask.key, ask.user_id or "") not in log


def _fate(name: str, number: int, github: GitHubSource) -> Fate:
    if number == NO_NUMBER:  # It was written in another repository.
        return "moved"
    if github.issue(number) is None:
        return "deleted" if github.was_deleted(number) else "moved"
    if not name.rpartition(":")[0].endswith(":add_comment"):
        return "there"
    markers = (trusted_marker(comment, github) for comment in github.comments(number))
    return "there" if any(marker and marker.key == name for marker in markers) else "deleted"
