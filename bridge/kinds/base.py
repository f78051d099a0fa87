from abc import ABC, abstractmethod
from typing import ClassVar

from bridge.envelopes import Envelope
from bridge.trigger import Trigger
from onrecord.settings import Settings
from onrecord.skips import Skip
from safe_outputs.outputs.base import Output


class Kind(ABC):
    # Stored in the inbox, so it never changes.
    name: ClassVar[str]
    slack_events: ClassVar[tuple[str, ...]]
    # The `event_type` of a repository dispatch.
    dispatch_type: ClassVar[str]

    @abstractmethod
    def read(self, envelope: Envelope, settings: Settings) -> Trigger | Skip:
        """This runs before the ack, so it uses no network. A malformed event raises ValidationError."""

    @abstractmethod
    def workflow(self, settings: Settings) -> str:
        """The name of the workflow's file."""

    @abstractmethod
    def inputs(self, trigger: Trigger) -> dict[str, str]:
        """What the run is started with, once the thread's root is known."""

    @abstractmethod
    def receipt(self, trigger: Trigger, settings: Settings) -> Output | None:
        """What shows the person that the request is in hand."""
