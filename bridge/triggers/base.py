"""`Kind`, the base class that says how one kind of trigger is read, checked and dispatched."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from bridge.inbox.trigger import Trigger
from bridge.triggers.envelopes import Envelope
from onrecord.access.allowlists import channel_denial, person_denial
from onrecord.core.skips import Skip
from onrecord.records.slack import Identity, Message
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource
from safe_outputs.batch import Batch

MESSAGE_GONE = Skip(code="message-not-found", detail="The message was deleted.")
NO_TOKEN = Skip(
    code="missing-slack-token", detail="Without SLACK_BOT_TOKEN, what was typed cannot be sealed."
)


class Kind(ABC):
    # Stored in the inbox, so it never changes.
    name: ClassVar[str]
    # The types of event that `read` takes. With none, only the bridge itself adds such a trigger.
    slack_events: ClassVar[tuple[str, ...]] = ()
    # The `type` in an event file, by which its job chooses the workflow. With none, it is dispatched.
    event_file_type: ClassVar[str] = ""
    # The `event_type` of a repository dispatch.
    dispatch_type: ClassVar[str]
    # Whether its acknowledgement is a status, which must be cleared.
    shows_a_status: ClassVar[bool] = False
    # Whether a run that succeeds may have left a request for the next one.
    may_leave_more: ClassVar[bool] = False
    # For a kind that takes plain thread replies: why one is skipped in a thread that wants none.
    unwanted: ClassVar[Skip]

    def read(self, envelope: Envelope, settings: Settings) -> Trigger | Skip:
        """This runs before the ack, so it uses no network. A malformed event raises ValidationError."""
        raise NotImplementedError

    @abstractmethod
    def locate(self, trigger: Trigger, settings: Settings, slack: SlackSource) -> Trigger | Skip:
        """The trigger with its thread's root, and whatever else names its concurrency group."""

    @abstractmethod
    def workflow(self, settings: Settings) -> str:
        """The name of the workflow's file."""

    @abstractmethod
    def inputs(self, trigger: Trigger) -> dict[str, str]:
        """What the run is started with, once the trigger is located."""

    def companions(self, trigger: Trigger) -> list[Trigger]:
        """Further triggers to store for the same event, once its thread is known."""
        return []

    def is_thread_reply(self, thread: Sequence[Message], identity: Identity) -> bool:
        """Whether a reply in this thread could matter to this kind."""
        return False

    def location_denial(self, trigger: Trigger, settings: Settings, slack: SlackSource) -> Skip | None:
        return channel_denial(trigger.channel_id, settings)

    def is_scheduled(self) -> bool:
        """If so, its next run makes up for one that failed."""
        return False

    def is_a_request(self, trigger: Trigger) -> bool:
        """A request needs an allowed person, who is told if it is turned down."""
        return True

    def person_denial(self, trigger: Trigger, settings: Settings, slack: SlackSource) -> Skip | None:
        return person_denial(trigger.user_id, settings, slack)

    def most_per_hour(self, trigger: Trigger, settings: Settings) -> int | None:
        """The hourly limit for one person."""
        return None

    def acknowledgement(self, trigger: Trigger, settings: Settings) -> Batch | None:
        """The write that shows the person that the request was received."""
        return None
