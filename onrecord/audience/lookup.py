"""Looks up who can read a channel or a repository.

Nothing is asked of Slack or GitHub until an answer is needed.
"""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import islice
from typing import Self

from onrecord.audience.rule import TEAM, Audience, may_copy_text
from onrecord.github.source import GitHubSource
from onrecord.records.slack import Channel, Message, is_of_the_team
from onrecord.services import Services
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource

_MOST_AUTHORS = 50
_RECENT_MESSAGES, _RECENT = 200, timedelta(days=30)


class Audiences:
    """With no Slack or GitHub client, it uses the settings and assumes that a repository is private."""

    def __init__(
        self,
        settings: Settings,
        slack: Callable[[], SlackSource] | None = None,
        github: Callable[[str], GitHubSource] | None = None,
    ) -> None:
        self._settings = settings
        self._slack = slack
        self._github = github
        self._is_outside = cache(self._look_for_outsiders)

    @classmethod
    def live(cls, services: Services) -> Self:
        settings = services.settings
        return cls(
            settings,
            (lambda: services.slack) if settings.slack_bot_token else None,
            services.github if settings.has_github_credentials else None,
        )

    def forget(self) -> None:
        self._is_outside.cache_clear()

    def of_channel(self, channel_id: str, thread_ts: str | None = None) -> Audience:
        channel = self._slack().channel(channel_id) if self._slack else Channel(id=channel_id)
        return Audience.of_channel(channel, has_outsiders=self.is_outside(channel_id, thread_ts))

    def is_outside(self, channel_id: str, thread_ts: str | None = None) -> bool:
        if stated := self._settings.channel(channel_id).audience:
            return stated == "outside"
        return self._is_outside(channel_id, thread_ts)

    def of_person(self, user_id: str) -> Audience:
        slack = self._slack() if self._slack else None
        is_outside = slack is not None and not is_of_the_team(slack.user(user_id), slack.identity())
        return Audience("members", user_id, has_outsiders=is_outside)

    def of_repository(self, name: str) -> Audience:
        if self._github is None:
            return TEAM
        return Audience.of_repository(is_private=self._github(name).repository().private)

    def may_copy(self, channel_id: str, repository: str) -> bool:
        """A code channel follows the channel that it came from."""
        if self._slack is None:
            # With neither to ask, nothing can be written. With only GitHub, the channel may be private.
            choice = self._settings.channel(channel_id).copy_text or self._settings.copy_text
            return self._github is None or choice == "always"
        channel = self._slack().channel(channel_id)
        if channel.origin:
            origin = self._slack().channel(channel.origin[0])
            channel = origin.model_copy(update={"is_private": origin.is_private or channel.is_private})
        is_private = self.of_repository(repository) == TEAM
        return may_copy_text(channel, repository_is_private=is_private, settings=self._settings)

    def may_go_to_origin(self, channel_id: str) -> bool:
        """From a code channel, where the agent has the repository, to the thread that it came from."""
        if self._slack is None or (origin := (channel := self._slack().channel(channel_id)).origin) is None:
            return False
        if channel.is_private and not self._slack().channel(origin[0]).is_private:
            return False
        return not self.is_outside(*origin) or self.shares(channel_id, self._settings.repositories)

    def shares(self, channel_id: str, repositories: Iterable[str]) -> bool:
        """Whether the team has opted in there. A code channel follows the channel that it came from."""
        origin = self._slack().channel(channel_id).origin if self._slack else None
        settings, home_id = self._settings, origin[0] if origin else channel_id
        if not settings.channel(home_id).share_repository:
            return False
        # A hub reaches them all, and a channel's opt-in is for those that it files into.
        return not settings.has_app or {each.lower() for each in repositories} <= {
            each.lower() for each in settings.repositories_for(home_id)
        }

    def _look_for_outsiders(self, channel_id: str, thread_ts: str | None) -> bool:
        if self._slack is None:
            return False
        slack = self._slack()
        if slack.channel(channel_id).is_ext_shared:
            return True
        if (found := slack.has_outsiders(channel_id)) is not None:
            return found
        messages: list[Message]
        if thread_ts:
            messages = list(slack.thread(channel_id, thread_ts))
        else:
            messages = list(islice(slack.history(channel_id, datetime.now(UTC) - _RECENT), _RECENT_MESSAGES))
        authors = list(dict.fromkeys(each.user_id for each in messages if each.user_id and not each.bot_id))
        # A guest may ask by a reaction, and write nothing.
        reactors = (user_id for each in messages for reaction in each.reactions for user_id in reaction.users)
        people = islice(dict.fromkeys([*authors, *reactors]), _MOST_AUTHORS)
        # Among more people than can be looked up, any could be a guest.
        return len(authors) > _MOST_AUTHORS or not all(
            is_of_the_team(slack.user(each), slack.identity()) for each in people
        )
