"""The agent's input. Its job has no Slack token, so this is all that it knows of Slack."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from actions.mentions.turn.proposal import Route
from actions.mentions.turn.task_work import Canvas, Decided, Task
from actions.model.job import Image
from onrecord.cards.controls import Control
from onrecord.conversation.keys import mention_key
from onrecord.keys.markers import OwnMessage
from onrecord.keys.triggers import SlackThread, digest
from onrecord.slack.people import Person
from safe_outputs.batch import Batch, Step
from safe_outputs.outputs.base import Output
from safe_outputs.refusals import Refusal
from safe_outputs.templates.conversations import AttachmentNotice, ChangeMade

# In place of a channel's id, and of an unknown requester's, for `onrecord ask`.
TERMINAL = "TERMINAL"


class EarlierIssue(BaseModel):
    # The end of its key.
    subject: str
    number: int
    url: str
    title: str


class OtherRepository(BaseModel):
    """What differs for a turn's outputs there."""

    may_copy: bool
    earlier_issues: list[EarlierIssue] = []
    has_lost_an_issue: bool = False


class Turn(BaseModel):
    """Publishing works this out again from Slack, and takes only `others_given` from the agent's job."""

    thread: SlackThread
    # The same, but for a code channel.
    origin: SlackThread
    repository: str
    # The ts of each message that it answers, oldest first.
    consumes: list[str]
    requesters: list[Person]
    permalink: str
    may_copy: bool
    # Guests or outsiders read the thread. Then the agent has the repository only if the team opted in.
    is_outside: bool = False
    has_repository: bool = True
    # A guest or an outsider is among those who ask.
    is_for_guests: bool = False
    # Then these, which were filed from the thread, are the only issues that it may add to.
    own_issues: list[int] = []
    # What an earlier try at this turn posted of its answer.
    earlier_parts: list[OwnMessage] = []
    # And what it filed.
    earlier_issues: list[EarlierIssue] = []
    # A person has deleted or moved one that an earlier try filed.
    has_lost_an_issue: bool = False

    # In a hub, the other repositories that the agent may read and file in.
    others: dict[str, OtherRepository] = {}
    # Those of them that it was given when it started, as publishing learns from the proposal.
    others_given: list[str] = []
    # Set by `at`.
    is_elsewhere: bool = False

    # How each change to an issue went, once publishing has tried them.
    changes: list[ChangeMade] = []

    may_code: bool = False
    # For the agent to pass on, where tasks are on and this turn may have none.
    why_no_task: str = ""
    task: Task | None = None
    # The conversation's task, if that was merged or closed on GitHub since.
    closed_task: Task | None = None
    # The conversation has not yet been told of a task that is still open.
    opens_the_task: bool = True

    @property
    def is_in_a_terminal(self) -> bool:
        return self.thread.channel_id == TERMINAL

    @property
    def key(self) -> str:
        if self.is_in_a_terminal:
            return f"ask:{self.consumes[0]}"
        return mention_key(self.thread.channel_id, self.consumes[0])

    def at(self, repository: object) -> "Turn":
        """The turn as it concerns one of its repositories, by default its own."""
        if repository in (None, self.repository):
            return self
        if (other := self.others.get(str(repository))) is None:
            raise Refusal("repository-not-allowed", "This turn may not write to that repository.")
        return self.model_copy(update={"repository": repository, "is_elsewhere": True, **dict(other)})

    def check_target(self, number: object) -> None:
        if self.is_for_guests and (self.is_elsewhere or number not in self.own_issues):
            raise Refusal("not-for-guests", "A guest's request may add only to this thread's own issue.")

    def subject(self, *parts: str) -> str:
        """The end of an output's key."""
        return digest(*parts, *[self.repository.lower()] * self.is_elsewhere)

    def batch(self, items: Sequence[Step | Output]) -> Batch:
        return Batch(
            self.key,
            items,
            repository=self.repository,
            admitted=self.thread.channel_id,
            draws_on=(self.repository, *self.others_given),
        )

    def rules_batch(self, key: str, *items: Step | Output, thread: SlackThread | None = None) -> Batch:
        """A batch that rules add to the turn, and that may write to the conversation's channel."""
        return replace(self.batch(items), key=key, by_rules=True, thread=thread)


class ThreadLine(BaseModel):
    ts: str
    author: str
    user_id: str | None
    is_ours: bool
    text: str


class Written(BaseModel):
    kind: Literal["issue", "comment"]
    # Empty where the agent does not have the repository.
    url: str
    title: str = ""
    by_this_turn: bool


class Attachments(BaseModel):
    texts: dict[str, str] = {}
    images: list[Image] = []
    notices: list[AttachmentNotice] = []


class Brief(BaseModel):
    turn: Turn
    now: datetime
    lines: list[ThreadLine]
    written: list[Written] = []
    attachments: Attachments = Attachments()
    people: list[Person] = []
    # By id, those of them who may get no private message from this thread, and why.
    out_of_reach: dict[str, str] = {}
    # The repositories that could not be read, each with the cause.
    unread_repositories: dict[str, str] = {}
    # By repository and number, the issues that the thread may change, with what the requester may not do.
    denials: dict[str, dict[int, dict[Control, str]]] = {}
    previous_route: Route | None = None
    # The ts of each earlier request that was answered from the web, and of its answer.
    web_history: list[str] = []
    decided: Decided | None = None
    canvas: Canvas = Canvas()
