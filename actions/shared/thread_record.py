"""Looks up what GitHub already holds about a Slack thread or message."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product

from onrecord.cards.credits import was_undone
from onrecord.github.issue_references import IssueReferences
from onrecord.github.source import GitHubSource, issue_number_in, trusted_marker
from onrecord.keys.markers import Marker, OwnMessage, permalinks_in
from onrecord.keys.triggers import ReactionKey, SlackThread, output_key, postback_key
from onrecord.meanings import Meaning
from onrecord.records.github import Comment, Issue
from onrecord.records.slack import Message, time_of
from onrecord.settings import Settings
from onrecord.write_log import names
from onrecord.write_log.transfers import Followed

# Each costs a call. Past two the answer is "several" anyway.
_MOST_NAMED = 8


def written_by_us(issue: Issue, github: GitHubSource) -> list[tuple[Issue | Comment, Marker]]:
    """What we wrote in the issue's body and comments."""
    return [(each, marker) for each in _texts(issue, github) if (marker := trusted_marker(each, github))]


def cited_on(issue: Issue, github: GitHubSource) -> Callable[[Message], bool]:
    """Whether we have linked to a message there, even in a text that a person has since deleted or cut."""
    # An older system left no marker.
    ours = (each for each in _texts(issue, github) if github.is_ours(each.user))
    present, log = {address for each in ours for address in permalinks_in(each.body)}, github.write_log()

    def is_cited(message: Message) -> bool:
        address = message.channel_id, message.ts
        return address in present or (bool(log) and issue.number in log.numbers(names.cited(*address)))

    return is_cited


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


class ThreadRecord:
    def __init__(
        self,
        github: GitHubSource,
        settings: Settings,
        follow: Callable[[int], Followed | None] = lambda _: None,
    ) -> None:
        self.github = github
        self.settings = settings
        self.follow = follow
        # By address, each transferred issue that was looked up, with its repository if that is in reach.
        self.moved: dict[str, GitHubSource | None] = {}

    def issue_at(self, url: str | None) -> Issue | None:
        number = self._number_at(url)
        return self.github.issue(number) if number else None

    def home_of(self, issue: Issue) -> GitHubSource | None:
        return self.moved.get(issue.html_url, self.github)

    def is_undone(self, issue: Issue) -> bool:
        home = self.home_of(issue)
        return home is not None and was_undone(issue, home)

    def key_of(self, issue: Issue) -> str | None:
        marker = trusted_marker(issue, self.github)
        return marker.key if marker else None

    def linked_from(self, replies: Iterable[OwnMessage]) -> list[Issue]:
        """Our replies know of an issue at once, whereas a listing may lag."""
        return [issue for url in {reply.github_url for reply in replies} if (issue := self.issue_at(url))]

    def filed_from(
        self, thread: SlackThread, messages: Sequence[Message], replies: Sequence[OwnMessage]
    ) -> dict[str, Issue]:
        """By output key, oldest first. Drafts are among them."""
        in_thread = {message.ts for message in messages}
        listed = self.github.own_issues(time_of(thread.ts))
        logged = self._logged(thread, messages, replies)
        candidates = [*listed, *self.linked_from(replies), *filter(None, map(self.github.issue, logged))]
        filed: dict[str, Issue] = {}
        for issue in sorted(candidates, key=lambda issue: issue.number):
            if marker := trusted_marker(issue, self.github):
                key = ReactionKey.parse(marker.key)
                by_key = key is not None and key.channel_id == thread.channel_id and key.ts in in_thread
                if marker.thread == thread or by_key:
                    filed.setdefault(marker.key, issue)
        found = {issue.number for issue in filed.values()}
        for number, known_as in sorted(logged.items()):
            if number not in found and (now := self.github.issue(number) or self._transferred(number)):
                filed.setdefault(known_as, now)
        return filed

    def named_in(self, messages: Sequence[Message]) -> dict[str, list[Issue]]:
        """The issues that each message names, by its ts. Earlier messages are looked up first."""
        named: dict[str, list[Issue]] = {}
        references = IssueReferences(self.github.repository().full_name, self.settings.github_server_url)
        looked_up: dict[int, Issue | None] = {}
        for message in messages:
            for number in references.issues_in(message):
                if number not in looked_up and len(looked_up) < _MOST_NAMED:
                    looked_up[number] = self.github.issue(number) or self._followed(number)
                if (issue := looked_up.get(number)) and issue.pull_request is None:
                    named.setdefault(message.ts, []).append(issue)
        return named

    def comments_on(self, issues: Iterable[Issue]) -> dict[str, tuple[Issue, str]]:
        """Our comments by output key, each with its issue and its address."""
        return {
            marker.key: (issue, comment.html_url or issue.html_url)
            for issue in {issue.html_url: issue for issue in issues}.values()
            if (github := self.home_of(issue))
            for comment in github.comments(issue.number)
            if (marker := trusted_marker(comment, github))
        }

    def _logged(
        self, thread: SlackThread, messages: Sequence[Message], replies: Sequence[OwnMessage]
    ) -> dict[int, str]:
        """The key of each issue that was ever filed from the thread, by its number here."""
        log = self.github.write_log()
        keys = {number: f"issue:{number}" for number in log.numbers(names.filed_from(thread))}
        for message, route in product(messages if keys else (), ("", *self.settings.routes)):
            intake = str(ReactionKey(Meaning.INTAKE, thread.channel_id, message.ts, route))
            for round in range(1, len(keys) + 1):
                key = output_key(intake, "create_issue", round)
                keys |= dict.fromkeys(log.numbers(key), key)
        for reply in replies:  # Of an issue from before the log, only our reply tells.
            reaction, number = ReactionKey.parse(reply.key), self._number_at(reply.github_url)
            is_its_link = reaction and reply.key == output_key(str(reaction), "slack_post_message")
            if is_its_link and number and "#" not in str(reply.github_url) and not self.github.issue(number):
                keys.setdefault(number, output_key(str(reaction), "create_issue"))
        return keys

    def _transferred(self, number: int) -> Issue | None:
        """For an issue that was transferred away.

        If it is out of reach, its old address still leads people to it.
        """
        if self.github.was_deleted(number):
            return None
        if issue := self._followed(number):
            return issue
        url = f"{self.settings.github_server_url}/{self.github.repository().full_name}/issues/{number}"
        self.moved[url] = None
        return Issue(number=number, html_url=url)

    def _followed(self, number: int) -> Issue | None:
        if followed := self.follow(number):
            self.moved[followed.issue.html_url] = followed.github
        return followed.issue if followed else None

    def _number_at(self, url: str | None) -> int | None:
        server_url, repository = self.settings.github_server_url, self.github.repository().full_name
        return issue_number_in(url or "", server_url=server_url, repository=repository)
