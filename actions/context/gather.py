"""Finds the Slack messages that are about each open issue."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from actions.shared.thread_record import cited_on
from onrecord.audience import may_copy_text, may_report_on
from onrecord.github.issue_references import IssueReferences, without_prefix
from onrecord.github.source import GitHubSource, trusted_marker
from onrecord.github.strangers import Strangers
from onrecord.keys.triggers import ReactionKey
from onrecord.language.render import render_messages
from onrecord.language.rendered_message import RenderedMessage
from onrecord.records import labels
from onrecord.records.github import Issue
from onrecord.records.slack import Message, is_outsider, ts_order
from onrecord.settings import Settings
from onrecord.slack.activity import Thread
from onrecord.slack.source import SlackSource

BY_THREAD = "thread"


@dataclass(frozen=True)
class Match:
    message: Message
    # How it names the issue, or BY_THREAD for a reply under a message that does.
    matched_by: str
    permalink: str
    is_new: bool
    # Both are None where nothing may be copied.
    rendered: RenderedMessage | None
    channel_name: str | None


@dataclass(frozen=True)
class IssueContext:
    issue: Issue
    # Oldest first.
    matches: Sequence[Match]


class IssueId(NamedTuple):
    repository: str
    number: int


class IssueMention(NamedTuple):
    issue: IssueId
    message: Message
    matched_by: str


class OpenIssues:
    """Those of one repository."""

    def __init__(self, github: GitHubSource, settings: Settings) -> None:
        self.github, self.strangers = github, Strangers(github)
        self.is_private = github.repository().private
        self.by_number = {
            each.number: each for each in github.open_issues() if not each.has_label(labels.DRAFT)
        }
        self.naming = IssueReferences(
            github.repository().full_name, settings.github_server_url, self.by_number.values()
        )


class Mentions:
    def __init__(
        self, settings: Settings, slack: SlackSource, repositories: Mapping[str, OpenIssues]
    ) -> None:
        self._settings, self._slack, self._repositories = settings, slack, repositories
        # By channel, with its own repository first.
        self._files_into = cache(lambda id: [name.lower() for name in settings.repositories_for(id)])

    def in_thread(self, thread: Thread) -> Iterator[IssueMention]:
        channel = self._slack.channel(thread[0].channel_id)
        for mention in _matches(thread, self._named_in, self._slack):
            home = self._repositories[mention.issue.repository]
            issue = home.by_number.get(mention.issue.number)
            may_be_told = may_report_on(
                channel, repository_is_private=home.is_private, settings=self._settings
            )
            if issue and may_be_told and not (issue.locked or _was_filed_from(thread, issue, home.github)):
                yield mention

    def context_of(self, named: IssueId, mentions: Iterable[IssueMention]) -> IssueContext:
        home = self._repositories[named.repository]
        issue = home.strangers.left_out_of(home.by_number[named.number])
        is_cited, is_private = cited_on(issue, home.github), home.is_private
        settings, slack, matches = self._settings, self._slack, []
        mentions = sorted(mentions, key=lambda each: ts_order(each.message.ts))
        copied = {
            channel.id: channel.public_name
            for channel in map(slack.channel, {each.message.channel_id for each in mentions})
            if may_copy_text(channel, repository_is_private=is_private, settings=settings)
        }
        quoted = [each.message for each in mentions if each.message.channel_id in copied]
        texts = iter(render_messages(quoted, slack, settings, repository_is_private=is_private))
        for _, message, matched_by in mentions:
            rendered = next(texts) if message.channel_id in copied else None
            permalink = rendered.permalink if rendered else slack.permalink(message)
            is_new, channel_name = not is_cited(message), copied.get(message.channel_id)
            matches.append(Match(message, matched_by, permalink, is_new, rendered, channel_name))
        return IssueContext(issue, matches)

    def _named_in(self, message: Message) -> dict[IssueId, str]:
        """A title counts only in the repositories that the channel files into, and only if one has it."""
        files_into = self._files_into(message.channel_id)
        named: dict[IssueId, str] = {}
        for name, home in self._repositories.items():
            found = home.naming.issues_in(message, is_home=name.lower() == files_into[0])
            for number, matched_by in found.items():
                if matched_by != "title" or name.lower() in files_into:
                    named[IssueId(name, number)] = matched_by
        if len(named) < 2:
            return named
        titles = {each: self._title_of(each) for each, matched_by in named.items() if matched_by == "title"}
        shared = {each for each, title in titles.items() if list(titles.values()).count(title) > 1}
        return {each: matched_by for each, matched_by in named.items() if each not in shared}

    def _title_of(self, named: IssueId) -> str:
        return without_prefix(self._repositories[named.repository].by_number[named.number].title).casefold()


def _matches(
    thread: Thread, named_in: Callable[[Message], Mapping[IssueId, str]], slack: SlackSource
) -> Iterator[IssueMention]:
    subject: list[IssueId] = []
    for message in thread:
        named = named_in(message)
        # Asked last, since it costs a call.
        if not (named or subject) or _is_from_outside(message, slack):
            continue
        if message.ts == message.root_ts:
            subject = list(named)
        # An app's notification repeats the record, but it gives its replies their subject.
        if message.is_from_bot:
            continue
        if named:
            yield from (IssueMention(issue, message, matched_by) for issue, matched_by in named.items())
        elif len(subject) == 1:
            yield IssueMention(subject[0], message, BY_THREAD)


def _is_from_outside(message: Message, slack: SlackSource) -> bool:
    """A guest, someone from another organisation, or someone whom Slack does not describe."""
    if message.user_id is None:
        return False
    user = slack.user(message.user_id)
    if user is None:
        return not message.is_from_bot
    return user.is_guest or is_outsider(user, slack.identity())


def _was_filed_from(thread: Thread, issue: Issue, github: GitHubSource) -> bool:
    """Its title is that thread's own words, and the thread reaches it by reactions and by sync."""
    marker = trusted_marker(issue, github)
    key = ReactionKey.parse(marker.key) if marker else None
    return key is not None and any((each.channel_id, each.ts) == (key.channel_id, key.ts) for each in thread)
