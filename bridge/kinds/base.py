from abc import ABC, abstractmethod
from typing import ClassVar

from bridge.envelopes import Envelope
from bridge.trigger import Trigger
from onrecord.settings import Settings
from onrecord.skips import Skip
from onrecord.slack.source import SlackSource
from safe_outputs.outputs.base import Output

MESSAGE_GONE = Skip(code="message-gone", detail="The message was deleted.")


class Kind(ABC):
    # Stored in the inbox, so it never changes.
    name: ClassVar[str]
    slack_event: ClassVar[str]
    # The `event_type` of a repository dispatch.
    dispatch_type: ClassVar[str]
    # A request needs an allowed person, who is told if it is turned down.
    is_a_request: ClassVar[bool] = True

    @abstractmethod
    def read(self, envelope: Envelope, settings: Settings) -> Trigger | Skip:
        """This runs before the ack, so it uses no network. A malformed event raises ValidationError."""

    @abstractmethod
    def locate(self, trigger: Trigger, settings: Settings, slack: SlackSource) -> Trigger | Skip:
        """The trigger with its thread's root, and whatever else names its concurrency group."""

    @abstractmethod
    def workflow(self, settings: Settings) -> str:
        """The name of the workflow's file."""

    @abstractmethod
    def inputs(self, trigger: Trigger) -> dict[str, str]:
        """What the run is started with, once the trigger is located."""

    def receipt(self, trigger: Trigger, settings: Settings) -> Output | None:
        """What shows the person that the request is in hand."""
        return None
