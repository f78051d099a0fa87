"""Finds the thread replies that an issue lacks, and the copies that are out of date."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from actions.shared.thread_record import cited_on, forgotten_on, written_by_us
from onrecord.audience import may_copy_text
from onrecord.github.source import GitHubSource
from onrecord.keys.markers import Marker, permalinks_in
from onrecord.language.render import conversation, render_messages
from onrecord.language.rendered_message import RenderedMessage
from onrecord.postbacks.replies import AskedQuestion, is_a_persons_reply, is_synced_reply
from onrecord.records import labels
from onrecord.records.github import Comment, Issue, IssueEvent
from onrecord.records.slack import SLACK_ID, TIMESTAMP, Message, is_of_the_team, time_of, ts_order
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource

DELETED = "deleted"
_COPY = re.compile(rf"slack-sync:({SLACK_ID}):({TIMESTAMP}):add_comment:1")
_VERSION = re.compile(rf"^<!-- onrecord:v1 version=({TIMESTAMP}|{DELETED}) -->\r?$", re.MULTILINE)
_READ_TO = re.compile(rf"^<!-- onrecord:v1 read=({TIMESTAMP}) -->\r?$", re.MULTILINE)
# People answer in several messages.
_ONE_ANSWER = timedelta(hours=1)
# We take the label off at the first reply, which may only say that someone will find out.
_MORE_ANSWERS = timedelta(days=7)
# A reply is read a moment before its copy is written.
_COPYING_TIME = timedelta(minutes=1)


@dataclass(frozen=True)
class Reply:
    ts: str
    permalink: str
    # None where nothing may be copied.
    rendered: RenderedMessage | None
    # The ts of its last edit, or DELETED.
    version: str | None = None


@dataclass(frozen=True)
class OutdatedCopy:
    comment: Comment
    marker: Marker
    reply: Reply


@dataclass(frozen=True)
class Replies:
    issue: Issue
    messages: Sequence[Message]
    settings: Settings
    slack: SlackSource
    github: GitHubSource

    def synced(self, since: datetime) -> list[Message]:
        """Those that came after the thread was read for filing. What that left out stays out."""
        said = conversation(self.messages, self.slack)
        if read_to := _READ_TO.findall(self.issue.body):
            said = [each for each in said if ts_order(each.ts) > ts_order(read_to[-1])]
        elif self.issue.created_at:
            since = max(since, self.issue.created_at - _COPYING_TIME)
        recent = (each for each in said if time_of(each.ts) >= since)
        return [each for each in recent if is_synced_reply(each, self.settings, self.slack)]

    def answers(self, question: AskedQuestion, events: Sequence[IssueEvent]) -> list[Message]:
        """The replies until the team stops waiting.

        The first answer always counts, since it was asked for.
        """
        after = filter(question.may_be_answered_by, conversation(self.messages, self.slack))
        replies = [each for each in after if is_a_persons_reply(each, self.slack)]
        ends = (self._end_by(each) for each in events if each.event == "closed" or ends_the_wait(each))
        end = min((at for at in ends if at and at >= question.asked_at.replace(microsecond=0)), default=None)
        if end is None or not replies:
            return replies
        end = max(end, time_of(replies[0].ts) + _ONE_ANSWER)
        return [each for each in replies if time_of(each.ts) <= end]

    def _end_by(self, event: IssueEvent) -> datetime | None:
        is_by_an_answer = ends_the_wait(event) and self.github.is_ours(event.actor)
        return event.created_at and event.created_at + _MORE_ANSWERS * is_by_an_answer

    def settle(self, answers: Sequence[Message], reported_ts: str) -> bool:
        """Whether these answer a question. What a customer is asked, the team cannot answer."""
        reporter = next((each for each in self.messages if each.ts == reported_ts), None)
        if reporter and reporter.user_id and not reporter.is_from_bot and not self._is_the_teams(reporter):
            return not all(map(self._is_the_teams, answers))
        return bool(answers)

    def _is_the_teams(self, message: Message) -> bool:
        return is_of_the_team(self.slack.user(message.user_id or ""), self.slack.identity())

    def missing(self, wanted: Sequence[Message]) -> list[Reply]:
        is_cited = cited_on(self.issue, self.github)
        new = {each.ts: each for each in wanted if not is_cited(each)}
        return self._worded([new[ts] for ts in sorted(new, key=ts_order)])

    def outdated(self, channel_id: str, fresh_since: datetime) -> Iterator[OutdatedCopy]:
        by_ts = {each.ts: each for each in self.messages if not each.is_deleted}
        forgotten = forgotten_on(self.issue, self.github)
        for comment, marker in written_by_us(self.issue, self.github):
            found = _COPY.fullmatch(marker.key)
            if not (isinstance(comment, Comment) and found and found[1] == channel_id):
                continue
            ts, copied = found[2], next(reversed(_VERSION.findall(comment.body)), None)
            if message := by_ts.get(ts):
                is_forgotten = message.is_forgotten or (channel_id, ts) in forgotten
                if _was_edited_since(message, comment, copied) and not is_forgotten:
                    yield OutdatedCopy(comment, marker, self._worded([message])[0])
            # A workspace's retention takes the oldest messages first, and that is nobody's second thought.
            elif copied != DELETED and (
                time_of(ts) >= fresh_since or any(ts_order(each) < ts_order(ts) for each in by_ts)
            ):
                permalink = permalinks_in(comment.body).get((channel_id, ts), "")
                yield OutdatedCopy(comment, marker, Reply(ts, permalink, None, DELETED))

    def _worded(self, messages: Sequence[Message]) -> list[Reply]:
        slack, settings, is_private = self.slack, self.settings, self.github.repository().private
        rendered: Sequence[RenderedMessage | None] = [None] * len(messages)
        channel = slack.channel(messages[0].channel_id) if messages else None
        if channel and may_copy_text(channel, repository_is_private=is_private, settings=settings):
            rendered = render_messages(messages, slack, settings, repository_is_private=is_private)
        return [
            Reply(message.ts, slack.permalink(message), words, message.edited_ts)
            for message, words in zip(messages, rendered, strict=True)
        ]


def _was_edited_since(message: Message, copy: Comment, version: str | None) -> bool:
    if message.edited_ts in (None, version):
        return False
    if version or copy.created_at is None:
        return True
    # An older copy names no version, though it may hold an edit that came before it.
    return time_of(message.edited_ts or message.ts) > copy.created_at - _COPYING_TIME


def ends_the_wait(event: IssueEvent) -> bool:
    return event.event == "unlabeled" and (event.label or "").casefold() == labels.NEEDS_MORE_INFO
