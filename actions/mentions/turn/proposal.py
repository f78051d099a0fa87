"""The agent's output. None of it is trusted."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from actions.mentions.turn.task_work import TaskWork
from actions.model.job import Problem, Usage
from onrecord.keys.triggers import SlackId
from safe_outputs.templates.conversations import AttachmentNotice

# What a turn is answered from.
Route = Literal["code", "web", "thread"]


class Proposal(BaseModel):
    items: list[dict[str, Any]] = Field([], max_length=100, repr=False)
    answer: str = Field("", repr=False)
    # The person whose answer it waits for.
    asked: SlackId | None = None
    unread: list[AttachmentNotice] = Field([], max_length=10)
    work: TaskWork | None = None
    route: Route = "code"
    # The other repositories that it was given.
    others: list[str] = []
    usage: Usage = Usage()
    problem: Problem | None = None
