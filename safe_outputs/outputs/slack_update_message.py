"""The output that edits one of the app's Slack messages."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import AliasChoices, Field

from onrecord.keys.markers import metadata_for
from onrecord.keys.triggers import SlackId, Timestamp
from onrecord.records.slack import Message
from onrecord.services import Services
from onrecord.slack.sealed_address import SEALED_URL, with_address_sealed
from safe_outputs.keys.earlier import EarlierWrite, likeness
from safe_outputs.keys.updates import Updates
from safe_outputs.made import Made
from safe_outputs.outputs.base import UNLISTED, Write
from safe_outputs.outputs.on_slack import SlackWorded, SlackWrite, slack_writer
from safe_outputs.refusals import Refusal
from safe_outputs.scope import Scope
from safe_outputs.slack_readers import Readers

_REMEMBERED_UPDATES = 10


class SlackUpdateMessage(SlackWorded):
    """Change the text of a message that the app posted."""

    type: Literal["slack_update_message"] = "slack_update_message"
    channel_id: SlackId
    message_ts: Timestamp = Field(validation_alias=AliasChoices("message_ts", "ts"))

    def plan(self, scope: Scope) -> Write:
        channel_id = scope.policy.channel(self.channel_id)
        content = self.content(Readers(scope, channel_id, self.message_ts))
        return MessageUpdate(
            scope, channel_id, self.message_ts, content.text, content.source_url, content.hides_source
        )


@dataclass(frozen=True)
class MessageUpdate(SlackWrite):
    message_ts: str
    text: str
    github_source_url: str | None
    hides_source: bool = field(metadata=UNLISTED)

    def verify(self, services: Services) -> None:
        self._message(services)

    def earlier(self, services: Services, prefix: str) -> list[EarlierWrite]:
        message = self._message(services)
        keys = Updates.of(_payload_of(message).get("updates")).keys_under(prefix)
        return [
            EarlierWrite(key, self.made(self.message_ts), likeness(self.text, message.text)) for key in keys
        ]

    def find(self, services: Services) -> Made | None:
        updates = Updates.of(_payload_of(self._message(services)).get("updates"))
        return self.made(self.message_ts) if updates.has(self.scope.key) else None

    def perform(self, services: Services) -> Made:
        # The message keeps its own key, and carries this update's key too.
        payload = _payload_of(self._message(services))
        updates = Updates.of(payload.get("updates")).with_key(self.scope.key, most=_REMEMBERED_UPDATES)
        metadata = metadata_for(self.scope.key, self.github_source_url)
        metadata["event_payload"] |= {**payload, "updates": str(updates)}
        if self.hides_source or SEALED_URL in payload:
            metadata = with_address_sealed(metadata, services.settings)
        slack_writer(services).update_message(self.channel_id, self.message_ts, self.text, metadata=metadata)
        return self.made(self.message_ts)

    def _message(self, services: Services) -> Message:
        message = services.slack.message(self.channel_id, self.message_ts)
        if message is None:
            raise Refusal("target-not-found", f"{self.channel_id} has no message {self.message_ts}.")
        if not services.slack.identity().wrote(message):
            raise Refusal("not-our-own", f"The app did not post {self.message_ts}, so it may not change it.")
        return message


def _payload_of(message: Message) -> dict[str, str]:
    return message.metadata.event_payload if message.metadata else {}
