"""What the rules are given for the reactions in one thread."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from actions.reactions.destinations import Destination
from actions.reactions.every_message.joins import Join
from actions.reactions.routing import Forms, Routing
from actions.shared.ties import Original
from onrecord.cards.requests import Submission
from onrecord.core.skips import Skip
from onrecord.keys.triggers import ReactionKey, SlackThread, output_key
from onrecord.language.titles import RenderedMessage, Talk
from onrecord.meanings import Meaning
from onrecord.reactions.requests import Ask
from onrecord.records.github import Issue, IssueEvent
from onrecord.related import RankedIssue
from onrecord.settings import Settings

if TYPE_CHECKING:
    from actions.reactions.images import SlackImage


class ReactionRequest(NamedTuple):
    ask: Ask
    permalink: str
    # None where nothing may be copied, names included.
    asked_by: str | None
    round: int
    author_id: str
    filer_id: str

    def key_of(self, output_type: str) -> str:
        return output_key(str(self.ask.key), output_type, self.round)


class Repeat(NamedTuple):
    """The run's own reaction, from people whose earlier one led to something that was deleted or undone."""

    asks: Sequence[Ask]
    permalink: str
    was_undone: bool = False


@dataclass(frozen=True)
class ThreadContext:
    thread: SlackThread
    repository: str
    skips: Sequence[Skip] = ()
    # Reactions that the thread has had an answer to, with the issue that the answer links to.
    answered: dict[ReactionKey, Issue | None] = field(default_factory=dict)
    repeat: Repeat | None = None
    # The ts of each of its messages, oldest first.
    times: Sequence[str] = ()
    # The rest, in the order to handle them.
    requests: Sequence[ReactionRequest] = ()
    # These are empty where nothing may be copied.
    rendered: Sequence[RenderedMessage] = ()
    # What the root's author went on to say in the channel.
    continuation: Sequence[RenderedMessage] = ()
    channel_name: str | None = None
    images: Sequence["SlackImage"] = ()
    filed: dict[str, Issue] = field(default_factory=dict)
    comments: dict[str, tuple[Issue, str]] = field(default_factory=dict)
    named: dict[str, list[Issue]] = field(default_factory=dict)
    # By the ts of each message that is to be filed.
    related: dict[str, list[RankedIssue]] = field(default_factory=dict)
    originals: dict[str, Original] = field(default_factory=dict)
    # By address, the repository of each transferred issue, or None if that is out of reach.
    moved: dict[str, str | None] = field(default_factory=dict)
    destinations: Mapping[ReactionKey, Destination] = field(default_factory=dict)
    join: Join | None = None
    forms: Forms = field(default_factory=dict)
    # By address, for the issues that a route may add to.
    events: dict[str, Sequence[IssueEvent]] = field(default_factory=dict)
    # Those that have added their route's fields.
    added: Collection[ReactionKey] = ()
    # The keys of the app's messages in the thread.
    replied: Collection[str] = ()
    # The intakes that the thread has been told of, in any repository.
    told_of: Collection[ReactionKey] = ()
    # The form that its one request came from.
    submission: Submission | None = None

    def routing(self, settings: Settings) -> Routing:
        return Routing(settings, self.thread.channel_id, self.repository, self.forms)

    def routes_on(self, ts: str) -> list[str]:
        return list(self._routes.get(ts, ()))

    @cached_property
    def _routes(self) -> dict[str, list[str]]:
        routes: dict[str, list[str]] = {}
        for key in (each.ask.key for each in self.requests if each.ask.key.meaning == Meaning.INTAKE):
            routes.setdefault(key.ts, []).append(key.route)
        return routes

    @cached_property
    def talk(self) -> Talk:
        return Talk(self.rendered)
