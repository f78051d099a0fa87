"""The output that brings an issue's card up to date, in place."""

from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import InstanceOf

from onrecord.keys.triggers import Timestamp
from onrecord.services import Services
from onrecord.slack.sealed_address import with_address_sealed
from safe_outputs.cards import Block, Card, CardStamp, controls_on
from safe_outputs.made import Made
from safe_outputs.outputs.base import UNLISTED, Write
from safe_outputs.outputs.on_slack import SlackWorded, SlackWrite, slack_writer
from safe_outputs.refusals import NotNeeded, Refusal
from safe_outputs.scope import Scope
from safe_outputs.slack_readers import Readers


class SlackUpdateCard(SlackWorded):
    """Draw a card again. If outsiders have joined since it was posted, it becomes their plain reply."""

    only_for_rules = True

    type: Literal["slack_update_card"] = "slack_update_card"
    message_ts: Timestamp
    card: InstanceOf[Card]
    # Only the text stays.
    is_withdrawn: bool = False

    def plan(self, scope: Scope) -> Write:
        channel_id = scope.policy.channel(self.card.thread.channel_id)
        content = self.content(Readers(scope, channel_id, self.card.thread.ts), may_wait=True)
        if content.needs_review(scope.settings.safe_mode_in(channel_id)):
            raise NotNeeded("safe-mode", "Safe mode is on, and a card's change cannot wait as a draft.")
        if content.is_for_outsiders or self.is_withdrawn:
            return CardUpdate(
                scope, channel_id, self.message_ts, content.text, [], None, content.hides_source
            )
        blocks, stamp = self.card.blocks(content.text, scope), self.card.stamp(scope.settings)
        return CardUpdate(scope, channel_id, self.message_ts, content.text, blocks, stamp)


@dataclass(frozen=True)
class CardUpdate(SlackWrite):
    message_ts: str
    text: str
    blocks: list[Block]
    stamp: CardStamp | None = field(metadata=UNLISTED)
    hides_source: bool = field(default=False, metadata=UNLISTED)

    def find(self, services: Services) -> Made | None:
        message = services.slack.message(self.channel_id, self.message_ts)
        if message and not services.slack.identity().wrote(message):
            raise Refusal("not-our-own", f"The app did not post {self.message_ts}, so it may not change it.")
        is_current = message is None or (CardStamp.on(message) or controls_on(message)) == self.stamp
        return self.made(self.message_ts) if is_current else None

    def perform(self, services: Services) -> Made:
        # Given none, Slack keeps the metadata, so the message still carries its key.
        metadata = self._sealed_metadata(services) if self.hides_source else None
        writer = slack_writer(services)
        writer.update_message(self.channel_id, self.message_ts, self.text, self.blocks, metadata=metadata)
        return self.made(self.message_ts)

    def _sealed_metadata(self, services: Services) -> dict[str, Any] | None:
        message = services.slack.message(self.channel_id, self.message_ts)
        metadata = message.metadata if message else None
        return with_address_sealed(metadata.model_dump(), services.settings) if metadata else None
