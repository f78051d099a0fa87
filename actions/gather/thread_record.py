"""What GitHub already holds about a Slack thread or message."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from onrecord.github.naming import Naming
from onrecord.github.records import Comment, Issue
from onrecord.github.source import GitHubSource, issue_number_in, trusted_marker
from onrecord.messages import Message, time_of
from onrecord.settings import Settings
from onrecord.triggers import ReactionKey, SlackThread, postback_key
from onrecord.witnesses import Marker, OwnMessage, permalinks_in

# Each costs a call. Past two the answer is "several" anyway.
_MOST_NAMED = 8


def written_by_us(issue: Issue, github: GitHubSource) -> list[tuple[Issue | Comment, Marker]]:
    """Of the issue itself and its comments."""
    return [(each, marker) for each in _texts(issue, github) if (marker := trusted_marker(each, github))]


def cited_on(issue: Issue, github: GitHubSource) -> set[tuple[str, str]]:
    """The channel and ts of each message that we have linked to there. An older system left no marker."""
    ours = (each for each in _texts(issue, github) if github.is_ours(each.user))
    return {address for each in ours for address in permalinks_in(each.body)}


def forgotten_on(issue: Issue, github: GitHubSource) -> set[tuple[str, str]]:
    """The channel and ts of each message whose text was removed from there with /forget."""
    cited: set[tuple[str, str]] = set()
    forgotten: set[tuple[str, str]] = set()
    for written, marker in written_by_us(issue, github):
        cited |= permalinks_in(written.body).keys()
        if marker.key.startswith(f"{postback_key(issue.number, 'forget')}:"):
            forgotten = set(cited)
    return forgotten


def _texts(issue: Issue, github: GitHubSource) -> list[Issue | Comment]:
    return [issue, *github.comments(issue.number)]


@dataclass(frozen=True)
class Record:
    github: GitHubSource
    settings: Settings

    def issue_at(self, url: str | None) -> Issue | None:
        server_url, repository = self.settings.github_server_url, self.github.repository().full_name
        number = issue_number_in(url or "", server_url=server_url, repository=repository)
        return self.github.issue(number) if number else None

    def key_of(self, issue: Issue) -> str | None:
        marker = trusted_marker(issue, self.github)
        return marker.key if marker else None

    def linked_from(self, replies: Iterable[OwnMessage]) -> list[Issue]:
        """Our replies know of an issue at once, whereas a listing may lag."""
        return [issue for url in {reply.github_url for reply in replies} if (issue := self.issue_at(url))]

    def filed_from(
        self, thread: SlackThread, messages: Sequence[Message], replies: Iterable[OwnMessage]
    ) -> dict[str, Issue]:
        """By output key, oldest first. Drafts are among them."""
        in_thread = {message.ts for message in messages}
        candidates = [*self.github.own_issues(time_of(thread.ts)), *self.linked_from(replies)]
        filed: dict[str, Issue] = {}
        for issue in sorted(candidates, key=lambda issue: issue.number):
            if marker := trusted_marker(issue, self.github):
                key = ReactionKey.parse(marker.key)
                by_key = key is not None and key.channel_id == thread.channel_id and key.ts in in_thread
                if marker.thread == thread or by_key:
                    filed.setdefault(marker.key, issue)
        return filed

    def named_in(self, messages: Sequence[Message]) -> dict[str, list[Issue]]:
        """The issues that each message names, by its ts. Earlier messages are looked up first."""
        named: dict[str, list[Issue]] = {}
        naming = Naming(self.github.repository().full_name, self.settings.github_server_url)
        looked_up: dict[int, Issue | None] = {}
        for message in messages:
            for number in naming.issues_in(message):
                if number not in looked_up and len(looked_up) < _MOST_NAMED:
                    looked_up[number] = self.github.issue(number)
                if (issue := looked_up.get(number)) and issue.pull_request is None:
                    named.setdefault(message.ts, []).append(issue)
        return named

    def comments_on(self, issues: Iterable[Issue]) -> dict[str, tuple[Issue, str]]:
        """Our comments by output key, each with its issue and its address."""
        return {
            marker.key: (issue, comment.html_url or issue.html_url)
            for issue in {issue.number: issue for issue in issues}.values()
            for comment in self.github.comments(issue.number)
            if (marker := trusted_marker(comment, self.github))
        }
