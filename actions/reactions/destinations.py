"""Chooses each reaction's repository. Intake goes by its route, and the others follow the thread's issue."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

from actions.reactions.earlier_records import reply_key
from actions.shared.ties import original_at
from onrecord.core.errors import NOT_INSTALLED, tolerating
from onrecord.github.issue_references import IssueReferences
from onrecord.github.source import GitHubSource, issue_number_in
from onrecord.keys.markers import own_messages
from onrecord.keys.triggers import ReactionKey
from onrecord.language.render import conversation
from onrecord.meanings import Meaning
from onrecord.reactions.requests import Ask, check_ask, keys_on
from onrecord.records.slack import Message
from onrecord.related.same_as import claimed_original
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource
from onrecord.write_log import names
from safe_outputs.templates.base import Link

_ABOUT_AN_ISSUE = (Meaning.CONTEXT, Meaning.DONE, Meaning.RISK)
# By repository, the numbers of its issues. An issue that is yet to be filed has none.
Issues = dict[str, list[int]]


class Destination(NamedTuple):
    repository: str
    # Issues of other repositories that the reaction could just as well be about.
    rivals: Sequence[Link] = ()


class Destinations:
    def __init__(
        self,
        messages: Sequence[Message],
        settings: Settings,
        slack: SlackSource,
        github: Callable[[str], GitHubSource],
        serves: Callable[[str], bool] = lambda _: True,
    ) -> None:
        self.messages = messages
        self.settings = settings
        self.slack = slack
        self.github = github
        self.serves = serves

    def of_all(self) -> dict[ReactionKey, Destination]:
        return {key: self.of(key) for message in self.messages for key in keys_on(message, self.settings)}

    def of(self, key: ReactionKey) -> Destination:
        own = self.settings.repository_for(key.channel_id, key.route)
        if key.meaning == Meaning.INTAKE and not key.route and (joined := self._joins_in(key)):
            return Destination(joined)
        follows = key.meaning in (*_ABOUT_AN_ISSUE, Meaning.DECISION) and len(self.settings.repositories) > 1
        if not (follows and self._others and self.serves(own)):
            return Destination(own)
        if recorded := self._recorded_in(key):
            return Destination(recorded)
        meant = self._filed
        if key.meaning in _ABOUT_AN_ISSUE:
            meant = self._named_in(each for each in self._said if each.ts == key.ts) or self._in_thread
        ours = sorted((name for name in meant if name in (self._own, *self._others)), key=self._own.__ne__)
        rivals = (self._link(name, number) for name in ours[1:] for number in meant[name])
        return Destination(ours[0] if ours else own, list(rivals))

    def _joins_in(self, key: ReactionKey) -> str | None:
        """Another repository, if the report says that it is the same as an issue there."""
        settings, said = self.settings, [each for each in self.messages if each.ts == key.ts]
        for name, message in product(settings.repositories, said):
            number = claimed_original(message, name, settings.github_server_url, is_home=False)
            if number and name != self._own and not self._filed.get(self._own) and self.serves(name):
                return name if original_at(number, self.github(name), key.channel_id, settings) else None
        return None

    def _recorded_in(self, key: ReactionKey) -> str | None:
        """A later reply may change what the thread is about, and must not have a reaction recorded again."""
        for name in (self._own, *self._others):
            with tolerating(NOT_INSTALLED):  # It must not hold up the thread's other reactions.
                if any(each in self.github(name).write_log() for each in names.records_of(key)):
                    return name
        return None

    @cached_property
    def _own(self) -> str:
        return self.settings.as_configured(self.settings.repository_for(self.messages[0].channel_id))

    @cached_property
    def _others(self) -> list[str]:
        """The other repositories that come up in the thread, if this install works for them."""
        return [name for name in self._in_thread if name != self._own and self.serves(name)]

    @cached_property
    def _said(self) -> Sequence[Message]:
        return conversation(self.messages, self.slack)

    @cached_property
    def _in_thread(self) -> Issues:
        named = self._named_in(self._said)
        return {
            name: sorted({*self._filed.get(name, ()), *named.get(name, ())}) for name in self._filed | named
        }

    @cached_property
    def _filed(self) -> Issues:
        settings, filed = self.settings, Issues()
        replies = own_messages(self.messages, self.slack.identity())
        for message in self.messages:
            for key in (each for each in keys_on(message, settings) if each.meaning == Meaning.INTAKE):
                name = self.settings.as_configured(settings.repository_for(key.channel_id, key.route))
                if reply_key(key, 1) in replies or isinstance(
                    check_ask(key, message, settings, self.slack), Ask
                ):
                    filed.setdefault(name, [])
        for reply in replies.values():  # These stay when the emoji is taken off.
            if (answered := ReactionKey.parse(reply.key)) and answered.meaning == Meaning.INTAKE:
                url, server_url = reply.github_url or "", settings.github_server_url
                for name in settings.repositories:  # The form can choose any.
                    if number := issue_number_in(url, server_url=server_url, repository=name):
                        filed[name] = sorted({*filed.get(name, ()), number})
        return filed

    def _named_in(self, messages: Iterable[Message]) -> Issues:
        """A bare number is of the repository that has the thread's issue, or else of the channel's."""
        home, named = next(iter(self._filed)) if len(self._filed) == 1 else self._own, Issues()
        for message in messages:
            for name in self.settings.repositories:
                references = IssueReferences(name, self.settings.github_server_url)
                if numbers := references.issues_in(message, is_home=name == home):
                    named.setdefault(name, []).extend(numbers)
        return named

    def _link(self, repository: str, number: int) -> Link:
        return Link(
            f"{repository}#{number}", f"{self.settings.github_server_url}/{repository}/issues/{number}"
        )
