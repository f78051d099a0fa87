"""Looks up the other issues that a thread's reports went to."""

from collections.abc import Callable, Iterator

from actions.postbacks.gather import IssueAndThread
from actions.shared.ties import original_at
from onrecord.core.errors import NOT_INSTALLED, tolerating
from onrecord.github.source import GitHubSource, issue_number_in
from onrecord.keys.markers import own_messages
from onrecord.keys.triggers import ReactionKey
from onrecord.meanings import Meaning
from onrecord.records import labels
from onrecord.records.github import Issue
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource


def siblings_of(
    state: IssueAndThread, settings: Settings, slack: SlackSource, github: Callable[[str], GitHubSource]
) -> Iterator[Issue]:
    """A duplicate is replaced by its original. An issue that cannot be read is left out."""
    replies = own_messages(state.messages, slack.identity()).values()
    filings = {
        (name, number)
        for reply in replies
        if (key := ReactionKey.parse(reply.key)) and key.meaning == Meaning.INTAKE
        for name in settings.repositories
        if (
            number := issue_number_in(
                reply.github_url or "", server_url=settings.github_server_url, repository=name
            )
        )
    }
    for name, number in sorted(filings):
        with tolerating(NOT_INSTALLED, 403, 404, 410):
            original = original_at(number, github(name), state.thread.channel_id, settings)
            issue = original.issue if original else github(name).issue(number)
            if issue and issue.html_url != state.issue.html_url and not issue.has_label(labels.DRAFT):
                yield issue
