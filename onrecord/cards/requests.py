"""A request: what one person asked for with a card's control, or with the form."""

import re
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, StringConstraints, TypeAdapter

from onrecord.cards.controls import CardRef, Control
from onrecord.keys.triggers import ReactionKey, SlackId, SlackThread, Timestamp, digest, postback_key
from onrecord.meanings import Meaning
from onrecord.records.slack import SLACK_ID, TIMESTAMP
from onrecord.settings import Settings
from onrecord.settings.routes import IssueFields
from onrecord.settings.values import REPOSITORY

RepositoryName = Annotated[str, StringConstraints(pattern=rf"^{REPOSITORY}$")]
_CLICK_KEY = re.compile(postback_key("click", f"({SLACK_ID})", f"({TIMESTAMP})", ""))


class _Request(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True, defer_build=True)

    user_id: SlackId
    channel_id: SlackId
    thread_ts: Timestamp
    # When the control was clicked, or the form was opened.
    at: Timestamp
    # Whether the dialog said that anyone would be able to read what is typed.
    is_public: bool = False

    @property
    def thread(self) -> SlackThread:
        return SlackThread(channel_id=self.channel_id, ts=self.thread_ts)

    @property
    def typed(self) -> str:
        return "\n\n".join(filter(None, (getattr(self, name) for name in ("title", "description"))))

    def repeats(self, other: "Request") -> bool:
        """As the second half of a double click does."""
        return self.at != other.at and self == other.model_copy(update={"at": self.at})


class Click(_Request):
    """The post-back job of the card's issue carries it out."""

    control: Control
    # `seen` is of the title that the Edit dialog showed, where there was one.
    card: CardRef
    # Each is None unless the person changed it.
    title: str | None = Field(None, repr=False)
    description: str | None = Field(None, repr=False)
    # Logins or labels: how what they chose differs from what the dialog showed.
    add: tuple[str, ...] = ()
    remove: tuple[str, ...] = ()
    same_as: PositiveInt | None = None
    move_to: RepositoryName | None = None
    # For an Undo: the person took their reaction off.
    by_reaction: bool = False

    @property
    def key(self) -> str:
        return postback_key("click", self.channel_id, self.thread_ts, digest(self.at, self.user_id))

    @staticmethod
    def thread_in(key: str) -> SlackThread | None:
        found = _CLICK_KEY.match(key)
        return SlackThread(channel_id=found[1], ts=found[2]) if found else None

    @property
    def repository(self) -> str:
        return self.card.repository


class Submission(_Request):
    """The form, as submitted. The reactions job of its thread carries it out."""

    message_ts: Timestamp
    repository: RepositoryName
    route: str = ""
    # Whether the form said that a copy of the thread would go with it.
    copies_the_thread: bool = False
    title: str = Field(repr=False)
    description: str = Field("", repr=False)
    # None where the form did not ask, so that the route's stand.
    labels: tuple[str, ...] | None = None
    assignees: tuple[str, ...] | None = None
    # The issue to add the report to, in place of a new one.
    joins: PositiveInt | None = None

    @property
    def key(self) -> str:
        return str(self.intake)

    def fields(self, settings: Settings) -> IssueFields:
        """Its route's, or its channel's. Those are not for any other repository."""
        is_routed = settings.files_in(self.repository, self.channel_id, self.route)
        return settings.issue_fields(self.channel_id, self.route) if is_routed else IssueFields()

    @property
    def intake(self) -> ReactionKey:
        """Each form is an intake of its own, so one message can lead to several issues."""
        return ReactionKey(
            Meaning.INTAKE, self.channel_id, self.message_ts, self.route, digest(self.at, self.user_id)
        )


Request = Click | Submission
REQUEST: TypeAdapter[Request] = TypeAdapter(
    Request, config=ConfigDict(hide_input_in_errors=True, defer_build=True)
)
