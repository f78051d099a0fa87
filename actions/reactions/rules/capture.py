"""One reaction to be recorded: its message's text, its source, and the issues that it may concern."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

from actions.model.questions import Model
from actions.reactions.issue_layout import lay_out
from actions.reactions.routing import Routing
from actions.reactions.thread_context import ReactionRequest, ThreadContext
from actions.shared.model_titles import wording_by
from onrecord.keys.triggers import DRAFT_SUFFIX, ReactionKey
from onrecord.language.titles import RenderedMessage, excerpt_for, summary_for, title_for
from onrecord.meanings import Meaning
from onrecord.records.github import Issue
from onrecord.records.slack import time_of, ts_order
from onrecord.related import RankedIssue
from onrecord.routes.fields import WantedFields
from onrecord.settings import Settings
from safe_outputs.templates.base import Earlier, Link
from safe_outputs.templates.escaping import Footer
from safe_outputs.templates.reactions import Copied, Quote, Source
from safe_outputs.wordless import wordless_subject


class Linked(NamedTuple):
    """An issue that exists, or one that is filed earlier in this run."""

    number: int | str
    link: Link | Earlier
    issue: Issue | None = None

    @classmethod
    def existing(cls, issue: Issue) -> Self:
        return cls(issue.number, Link.to_issue(issue.number, issue.html_url), issue)

    @classmethod
    def planned(cls, temporary_id: str) -> Self:
        return cls(temporary_id, Earlier(temporary_id))


@dataclass(frozen=True)
class Capture:
    request: ReactionRequest
    context: ThreadContext
    settings: Settings
    planned: dict[str, Linked]
    model: Model

    @property
    def key(self) -> ReactionKey:
        return self.request.ask.key

    @property
    def needs_review(self) -> bool:
        return self.key.meaning in self.settings.reviewed_in(self.key.channel_id)

    @cached_property
    def subject(self) -> str:
        if self.focus is None:
            return wordless_subject(self.key.ts)
        by_model = wording_by(self.model, self.focus, self.whole)
        return (by_model and by_model.title) or title_for(self.focus, self.readable)

    @cached_property
    def source(self) -> Source:
        return Source(
            key=str(self.key),
            permalink=self.request.permalink,
            date=f"{time_of(self.key.ts):%Y-%m-%d}",
            emoji=self.request.ask.emoji,
            channel=self.context.channel_name,
            asked_by=self.request.asked_by,
        )

    @cached_property
    def copied(self) -> Copied | None:
        return self.copied_with(())

    def copied_with(self, more: Sequence[RenderedMessage]) -> Copied | None:
        focus = self.focus
        if focus is None:
            return None
        shown = self.readable if self._amount != "excerpt" else excerpt_for(focus, self.readable)
        times = {each.ts for each in (*shown, *more, *self._continuation)}
        copied = [each for each in self.whole if each.ts in times]
        parts = lay_out(focus, self._continuation, copied, self.readable)
        return Copied(
            summary=summary_for(focus, self.whole),
            author=focus.author,
            messages=list(map(self._quote, copied)),
            in_thread=len(self.context.rendered) + len(self._continuation),
            report=list(map(self._quote, parts.report)),
            findings=list(map(self._quote, parts.findings)),
            others=list(map(self._quote, parts.others)),
        )

    @cached_property
    def whole(self) -> Sequence[RenderedMessage]:
        rest = self._continuation
        return sorted([*self.readable, *rest], key=lambda each: ts_order(each.ts)) if rest else self.readable

    @property
    def _continuation(self) -> Sequence[RenderedMessage]:
        return self.context.continuation if self.key.ts == self.context.thread.ts else ()

    @property
    def related(self) -> Sequence[RankedIssue]:
        return self.context.related.get(self.key.ts, ())

    @property
    def read_to(self) -> Footer | None:
        """A draft is filed much later, and its text cannot hold a hidden line."""
        return None if self.needs_review else Footer("read", self.context.times[-1])

    @property
    def routing(self) -> Routing:
        return self.context.routing(self.settings)

    @property
    def routes(self) -> list[str]:
        """Those of all the message's emoji that this run handles."""
        return self.context.routes_on(self.key.ts)

    @property
    def wanted(self) -> WantedFields:
        """For a new issue. Only intake has routes."""
        if self.key.meaning != Meaning.INTAKE:
            return WantedFields(self.settings.channel(self.key.channel_id).labels)
        return self.routing.for_new_issue(self.routes)

    @property
    def is_second_emoji(self) -> bool:
        """Whether another intake emoji has put this message on the record there, or will in this run."""
        recorded = (ReactionKey.parse(key) for key in (*self._filed(), *self.context.comments))
        others = (key for key in recorded if key and key != self.key and key.meaning == Meaning.INTAKE)
        return self.routes[0] != self.key.route or any(key.ts == self.key.ts for key in others)

    @property
    def is_further(self) -> bool:
        """Whether the thread has been told of another intake."""
        return any(key != self.key for key in self.context.told_of)

    def to_add_to(self, linked: Linked, *, is_its_own: bool) -> WantedFields:
        """What this emoji adds to an issue. Its own may be from a run that stopped halfway."""
        if self.key.meaning != Meaning.INTAKE or self.key in self.context.added:
            return WantedFields()
        wanted = self.wanted if is_its_own else self.routing.added_by(self.key.route)
        if linked.issue:
            events = self.context.events.get(linked.issue.html_url, ())
            return wanted.to_add_to(linked.issue, events, self.routing.defaults)
        filed_by = (ReactionKey.parse(key) for key, each in self.planned.items() if each == linked)
        return WantedFields() if any(key and key.ts == self.key.ts for key in filed_by) else wanted

    def moved_to(self, linked: Linked) -> str | None:
        return self.context.moved.get(linked.issue.html_url) if linked.issue else None

    def has_moved(self, linked: Linked) -> bool:
        return linked.issue is not None and linked.issue.html_url in self.context.moved

    def thread_issue(self) -> Linked | None:
        """The issue that an intake reaction filed from this thread."""
        return _by_intake(self._filed())

    def thread_draft(self) -> Linked | None:
        """An issue that intake proposed from this thread, and that still waits for review."""
        waiting = {key: Linked.existing(issue) for key, issue in self.context.filed.items() if issue.is_open}
        drafts = (waiting | self.planned).items()
        return _by_intake(
            {key: linked for key, linked in drafts if ":create_issue:" in key and key.endswith(DRAFT_SUFFIX)}
        )

    def linked(self) -> list[Linked]:
        """What the message names, else its thread's intake and what that names, else what else it filed."""
        named = self.context.named
        if own := named.get(self.key.ts):
            return _distinct([Linked.existing(issue) for issue in own])
        in_thread = [Linked.existing(issue) for issues in named.values() for issue in issues]
        main = self.thread_issue()
        return _distinct([*([main] if main else []), *in_thread]) or list(self._filed().values())

    @property
    def rivals(self) -> Sequence[Link]:
        """Other repositories' issues that could be meant too."""
        return self.context.destinations[self.key].rivals

    def _quote(self, rendered: RenderedMessage) -> Quote:
        # What waits for review is not on the record yet, and a commit could not be taken back.
        images = () if self.needs_review else self.context.images
        shown = (Link("Image from Slack", image.url) for image in images if image.message_ts == rendered.ts)
        return Quote.of(rendered.author, rendered.ts, rendered.permalink, rendered.markdown, shown)

    def _filed(self) -> dict[str, Linked]:
        existing = {key: Linked.existing(issue) for key, issue in self.context.filed.items()}
        return {
            key: linked for key, linked in (existing | self.planned).items() if not key.endswith(DRAFT_SUFFIX)
        }

    @property
    def _amount(self) -> str:
        return self.settings.channel(self.key.channel_id).copy_amount or self.settings.copy_amount

    @cached_property
    def focus(self) -> RenderedMessage | None:
        return self.context.talk.said_at(self.key.ts)

    @property
    def readable(self) -> Sequence[RenderedMessage]:
        """The title and the summary may draw only on what may be copied."""
        return [self.focus] if self.focus and self._amount == "message" else self.context.talk


def _by_intake(filed: dict[str, Linked]) -> Linked | None:
    for key, linked in filed.items():
        if (reaction := ReactionKey.parse(key)) and reaction.meaning == Meaning.INTAKE:
            return linked
    return None


def _distinct(issues: list[Linked]) -> list[Linked]:
    return list(
        {linked.issue.html_url if linked.issue else linked.number: linked for linked in issues}.values()
    )
