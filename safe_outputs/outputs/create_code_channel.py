"""The output that creates a code channel for a task."""

from dataclasses import dataclass
from typing import Literal

from onrecord.core.errors import RateLimited, ServiceError, Unavailable, tolerating
from onrecord.core.logs import log
from onrecord.keys.triggers import SlackId, Timestamp, digest
from onrecord.services import Services
from onrecord.slack.reader import SlackReader
from onrecord.slack.writer import SlackWriter
from safe_outputs.made import Made
from safe_outputs.outputs.base import Output, Write
from safe_outputs.outputs.on_slack import SlackWrite
from safe_outputs.scope import Scope


class CreateCodeChannel(Output):
    """Where the workspace has none, this makes nothing, and the task stays in its thread."""

    only_for_rules = True

    type: Literal["create_code_channel"] = "create_code_channel"
    name_of_task: str
    origin_channel_id: SlackId
    origin_ts: Timestamp

    def plan(self, scope: Scope) -> Write:
        origin = scope.policy.channel(self.origin_channel_id)
        return ChannelCreation(scope, origin, self.origin_ts, scope.title(self.name_of_task)[:80])


@dataclass(frozen=True)
class ChannelCreation(SlackWrite):
    origin_ts: str
    name: str

    def preview(self) -> Made:
        return Made(channel_id="CNEW")

    def find(self, services: Services) -> None:
        """Slack gives the same channel for the same session."""

    def perform(self, services: Services) -> Made:
        try:
            channel_id = None
            with tolerating("invite_failed"):
                channel_id = self._create(services.slack)
            # The channel may be there all the same, and asking again then gives it.
            channel_id = channel_id or self._create(services.slack)
            if self._can_be_entered(channel_id, services.slack):
                return Made(channel_id=channel_id)
            code = "invite_failed"
        except (RateLimited, Unavailable):
            raise
        except ServiceError as error:
            code = error.code
        log.info("there is no code channel, so the task stays in its thread", extra={"code": code})
        return Made()

    def _create(self, slack: SlackReader) -> str:
        return SlackWriter(slack.client).create_code_channel(
            self.name,
            f"onrecord-{digest(self.scope.key)}",
            self.channel_id,
            self.origin_ts,
            is_private=slack.channel(self.channel_id).is_private,
        )

    def _can_be_entered(self, channel_id: str, slack: SlackReader) -> bool:
        """By whoever asked for the task."""
        if not slack.channel(channel_id).is_private:
            return True
        origin = slack.message(self.channel_id, self.origin_ts)
        asker = origin.user_id if origin else None
        return asker is not None and asker in slack.channel_members(channel_id)
