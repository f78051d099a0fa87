"""The audience rule, applied to a message for Slack: which wording its readers get, and which links."""

from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from onrecord.audience import ANYONE, TEAM, Audience, may_go
from onrecord.core.errors import ServiceError
from onrecord.markup.for_slack_block import has_table_or_code
from onrecord.markup.references import find_references
from safe_outputs.refusals import NotNeeded, Refusal
from safe_outputs.scope import Scope
from safe_outputs.templates.base import Template
from safe_outputs.templates.outsiders import OutsideReply

OUTSIDERS_READ_IT = "Guests or people from another organisation would read it."


class Note(NamedTuple):
    """The team's wording of a message, for those who asked to see in private."""

    text: str
    user_ids: tuple[str, ...]
    blocks: list[dict[str, Any]] | None = None


class Readers:
    """The readers of a channel, of one of its threads, or of a message to one person."""

    def __init__(
        self,
        scope: Scope,
        channel_id: str | None = None,
        thread_ts: str | None = None,
        user_id: str | None = None,
    ) -> None:
        self.scope = scope
        self.channel_id = channel_id
        self.thread_ts = thread_ts
        self.user_id = user_id

    def _get_the_teams_wording(self, template: Template) -> bool:
        return may_go(TEAM, self._audience) or (template.is_the_agents and self._share_the_repository)

    def wording(self, template: Template) -> Template:
        """Fixed wording that suits anyone costs no look-up."""
        if (template.suits_outsiders and not template.is_the_agents) or self._get_the_teams_wording(template):
            return template
        variant = template.for_outsiders()
        # An agent's own output is someone's request, which waits for approval.
        if variant and not (self.scope.batch.by_rules and self.need_approval(variant)):
            return variant
        if not self.scope.batch.requesters:
            raise NotNeeded("outside-channel", f"{OUTSIDERS_READ_IT} Use a channel of the team's own.")
        return OutsideReply(news="told-privately" if self._members_who_asked() else "unavailable")

    def need_approval(self, template: Template) -> bool:
        """An agent may repeat all that it has read."""
        batch = self.scope.batch
        if not (template.is_the_agents and template.has_free_text):
            return False
        is_here = batch.thread is not None and batch.thread.channel_id == self.channel_id
        if batch.from_the_thread_alone and is_here:
            return False
        return not (may_go(TEAM, self._audience, meant=batch.reviewed) or self._share_the_repository)

    def must_read_the_thread(self, template: Template) -> None:
        """An agent that a thread started may repeat it, here or in the draft that waits to come here."""
        scope, thread = self.scope, self.scope.batch.thread
        if thread is None or thread.channel_id == self.channel_id or scope.batch.reviewed:
            return
        is_an_agents = template.has_free_text and not scope.batch.by_rules
        # Outsiders among these readers make it wait for approval.
        if is_an_agents and not may_go(scope.audiences.of_channel(thread.channel_id, thread.root_ts), TEAM):
            detail = f"It could repeat the private {thread.channel_id}. Reply there, or use a template."
            raise Refusal("text-not-copied", detail)

    def must_share_the_repository(self) -> None:
        if not (may_go(TEAM, self._audience) or self._share_the_repository):
            raise NotNeeded("outside-channel", OUTSIDERS_READ_IT)

    def render(self, template: Template, source_url: str | None) -> tuple[str, str]:
        """The Markdown, and what Slack gets."""
        scope = self._scope_for(template)
        markdown = scope.slack_markdown(template)
        shown = source_url if source_url and self.can_open(source_url) else None
        return markdown, scope.slack_text(markdown, shown)

    def markdown_block(self, template: Template, markdown: str, source_url: str | None) -> str | None:
        """For an answer, and for an approved draft that would lose its form without one."""
        if not (template.is_an_answer or (self.scope.batch.reviewed and has_table_or_code(markdown))):
            return None
        if source_url and source_url not in markdown and self.can_open(source_url):
            return None  # Only the text has a place for that link.
        scope = self._scope_for(template)
        return scope.renderer.for_markdown_block(markdown, scope.link_to, scope.links.is_trusted_host)

    def _scope_for(self, template: Template) -> Scope:
        return self.scope if self._get_links(template) else replace(self.scope, links_what_it_makes=False)

    def note(self, asked_for: Template, sent: Template, source_url: str | None) -> Note | None:
        if sent is asked_for or not (user_ids := self._members_who_asked()):
            return None
        if sent.has_free_text:  # They have read that part.
            asked_for = asked_for.model_copy(update=dict.fromkeys(asked_for.model_fields_set & {"text"}, ""))
        markdown = self.scope.renderer.slack_markdown(asked_for, None, self.scope.link_to)
        return Note(self.scope.slack_text(markdown, source_url), user_ids) if markdown.strip() else None

    def _get_links(self, template: Template) -> bool:
        """Whether they get links to what the batch makes, which free text may name."""
        # An id may be written with escapes, and a cut may take one out of its code span.
        if not any("aw_" in text.lower() or find_references(text) for text in template.free_text()):
            return True
        return self.can_open(self.scope.address(self.scope.policy.home, "issues", None))

    def can_open(self, url: str) -> bool:
        """Whether they can open a page on GitHub. Other addresses have passed the link policy."""
        server = f"{self.scope.settings.github_server_url}/"
        if not url.startswith(server) or may_go(TEAM, self._audience):
            return True
        name = "/".join(url.removeprefix(server).split("/")[:2]).lower()
        known = {each.lower(): each for each in self.scope.batch.repositories(self.scope.settings)}
        try:
            return name in known and self.scope.audiences.of_repository(known[name]) == ANYONE
        except ServiceError:  # The message is whole without its link.
            return False

    def _members_who_asked(self) -> tuple[str, ...]:
        try:
            people = ((each, self.scope.audiences.of_person(each)) for each in self.scope.batch.requesters)
            return tuple(user_id for user_id, audience in people if may_go(TEAM, audience))
        except ServiceError:
            return ()

    @property
    def _share_the_repository(self) -> bool:
        scope = self.scope
        return self.channel_id is not None and scope.audiences.shares(self.channel_id, scope.batch.draws_on)

    @cached_property
    def _audience(self) -> Audience:
        audiences = self.scope.audiences
        try:
            if self.user_id:
                return audiences.of_person(self.user_id)
            return audiences.of_channel(self.channel_id or "", self.thread_ts)
        except ServiceError:
            if self.scope.batch.tells_of_trouble:
                return ANYONE
            raise
