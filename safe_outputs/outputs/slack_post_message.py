"""The output that posts a Slack message."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal, Self

from pydantic import InstanceOf
from pydantic.json_schema import SkipJsonSchema

from onrecord.core.errors import ServiceError
from onrecord.core.logs import log
from onrecord.keys.markers import metadata_for, own_messages
from onrecord.keys.triggers import SlackId, SlackThread, Timestamp
from onrecord.records.slack import Message
from onrecord.services import Services
from onrecord.slack.sealed_address import with_address_sealed
from safe_outputs.cards import Card
from safe_outputs.keys.earlier import EarlierWrite, in_slack
from safe_outputs.made import Made
from safe_outputs.outputs.base import UNLISTED, Review, Write
from safe_outputs.outputs.on_slack import (
    Content,
    SlackWorded,
    SlackWrite,
    logged_post,
    see_post,
    slack_writer,
)
from safe_outputs.scope import Scope
from safe_outputs.slack_readers import OUTSIDERS_READ_IT, Note, Readers
from safe_outputs.templates.base import SlackTemplate

_BLOCKS_REFUSED = ("invalid_blocks", "msg_blocks_too_long")


class SlackPostMessage(SlackWorded):
    """Post in a channel, or in one of its threads."""

    type: Literal["slack_post_message", "slack_post_back"] = "slack_post_message"
    channel_id: SlackId
    thread_ts: Timestamp | None = None
    # JSON cannot make an instance, so only our own code can use this.
    card: SkipJsonSchema[InstanceOf[Card] | None] = None

    @classmethod
    def in_thread(
        cls, thread: SlackThread, wording: SlackTemplate, source: str | None = None, card: Card | None = None
    ) -> Self:
        return cls(
            channel_id=thread.channel_id,
            thread_ts=thread.ts,
            wording=wording,
            github_source_url=source,
            card=card,
        )

    def plan(self, scope: Scope) -> Write:
        write = PostWrite.of(self, scope, self.channel_id, self.thread_ts)
        card = self.card and self.card.resolved(scope)
        return write.showing(card) if card else write


@dataclass(frozen=True)
class PostWrite(SlackWrite):
    thread_ts: str | None
    text: str
    github_source_url: str | None
    content: Content = field(metadata=UNLISTED)
    # With these, `text` is only what a notification shows. A draft holds the text alone.
    blocks: list[dict[str, Any]] | None = None

    @classmethod
    def of(cls, item: SlackWorded, scope: Scope, channel_id: str, thread_ts: str | None) -> Self:
        thread_ts = thread_ts and SlackThread(channel_id=channel_id, ts=thread_ts).root_ts
        content = item.content(Readers(scope, scope.policy.channel(channel_id), thread_ts), may_wait=True)
        blocks = [{"type": "markdown", "text": content.markdown_block}] if content.markdown_block else None
        return cls(scope, channel_id, thread_ts, content.text, content.source_url, content, blocks)

    def showing(self, card: Card) -> Self:
        """Among outsiders, only the private note is a card."""
        if not self.content.is_for_outsiders:
            return replace(self, blocks=card.blocks(self.text, self.scope))
        note = self.content.note
        note = note and note._replace(blocks=card.blocks(note.text, self.scope))
        return replace(self, content=self.content._replace(note=note))

    def describe(self) -> dict[str, Any]:
        note = self.content.note
        return super().describe() | ({"private_note": note.text} if note else {})

    def review(self) -> Review:
        held = self.content.needs_review(self.scope.settings.safe_mode_in(self.channel_id))
        reason = OUTSIDERS_READ_IT if self.content.needs_approval else "Safe mode is on." if held else None
        return Review(
            f"a message to Slack channel {self.channel_id}",
            {**Write.describe(replace(self, blocks=None)), "type": "slack_post_message"},
            self.content.markdown,
            reason=reason,
            channel_id=self.channel_id if self.content.may_be_private else None,
        )

    def earlier(self, services: Services, prefix: str) -> list[EarlierWrite]:
        return in_slack(self._neighbours(services), services.slack.identity(), prefix, self.made, self.text)

    def find(self, services: Services) -> Made | None:
        slack = services.slack
        known = slack.markers_under(self.channel_id, self.thread_ts) if self.thread_ts else None
        if known is None:
            known = own_messages(self._neighbours(services), slack.identity())
        ours = known.get(self.scope.key)
        return self.made(ours.ts) if ours else None

    def logged(self, services: Services) -> Made | None:
        return logged_post(self.channel_id, self._root_ts(services), self.scope, services)

    def perform(self, services: Services) -> Made:
        root_ts = self._root_ts(services)
        metadata = metadata_for(self.scope.key, self.github_source_url, self.scope.notes)
        if self.content.hides_source:
            metadata = with_address_sealed(metadata, services.settings)
        post = partial(
            slack_writer(services).post_message,
            self.channel_id,
            self.text,
            metadata,
            thread_ts=root_ts,
            # Or Slack would make a link of `logger.info`. Real links are marked as such.
            parse="none" if self.scope.batch.is_a_turn else None,
        )
        try:
            channel_id, ts = post(blocks=self.blocks)
        except ServiceError as error:
            # Slack does not publish all its limits on Markdown, and the text says the same.
            if not (self.content.markdown_block and error.code in _BLOCKS_REFUSED):
                raise
            channel_id, ts = post()
        see_post(channel_id, ts, root_ts, metadata, services)
        if self.content.note:
            self._pass_on(self.content.note, services)
        return self.made(ts)

    def _pass_on(self, note: Note, services: Services) -> None:
        """Runs after the post, which is its only marker. So it may be missed, and is never sent twice."""
        writer = slack_writer(services)
        for user_id in note.user_ids:
            try:
                writer.post_ephemeral(self.channel_id, self.thread_ts, user_id, note.text, note.blocks)
            except ServiceError as error:
                log.warning("a private note was not delivered", extra={"code": error.code})

    def _root_ts(self, services: Services) -> str | None:
        """Slack takes no reply to a reply. Only an agent would name one."""
        batch = self.scope.batch
        if self.thread_ts is None or batch.by_rules or (batch.thread and batch.thread.ts == self.thread_ts):
            return self.thread_ts
        return self._thread(services, self.thread_ts)[0].ts

    def _neighbours(self, services: Services) -> Iterable[Message]:
        slack, since = services.slack, self.scope.batch.look_back_to
        if self.thread_ts is None:
            return slack.history(self.channel_id, since)
        thread = self._thread(services, self.thread_ts)
        # Slack does not say where a reply lands once its root is deleted.
        return [*thread, *slack.history(self.channel_id, since)] if thread[0].is_deleted else thread

    def _thread(self, services: Services, ts: str) -> Sequence[Message]:
        thread = services.slack.thread(self.channel_id, ts)
        if thread and thread[0].root_ts != thread[0].ts:
            thread = services.slack.thread(self.channel_id, thread[0].root_ts)
        if not thread:
            # Slack would put the reply in the channel, out of context and where no rerun would find it.
            raise ServiceError("thread_not_found", f"{self.channel_id} has no message {ts}.")
        return thread
