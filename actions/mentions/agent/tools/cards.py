"""Tools that propose what the buttons on an issue's card do. They act with the requester's own rights."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from actions.mentions.agent.tool_context import ToolContext
from actions.mentions.issue_changes import missing_label
from actions.mentions.turn.changes import CHANGE
from actions.model.tools import Tool, ToolError, tools_of
from onrecord.cards.controls import Control

ROUTES = ("code",)
_INSTRUCTIONS = """This thread's issues are {numbers}. Assign, label, retitle or join one only where a request
asks for it. The app says under your reply how each change went, so do not say that it is done."""


def tools(context: ToolContext) -> Iterator[Tool]:
    denials, name_of = context.brief.denials, context.name_of
    if numbers := ", ".join(name_of(each, number) for each in denials for number in denials[each]):
        context.more_instructions.append(_INSTRUCTIONS.format(numbers=numbers))
        yield from tools_of(_Card(context))


@dataclass
class _Card:
    context: ToolContext

    def assign_issue(self, number: int, add: tuple[str, ...] = (), remove: tuple[str, ...] = ()) -> str:
        """Propose to assign or unassign people, each by Slack id or by GitHub login."""
        return self._propose(number, Control.ASSIGN, add=self._logins(add), remove=self._logins(remove))

    def label_issue(self, number: int, add: tuple[str, ...] = (), remove: tuple[str, ...] = ()) -> str:
        """Propose to add or remove any of the repository's labels, on one of this thread's issues."""
        if name := missing_label((*add, *remove), self.context.issues):
            raise ToolError(f"The repository has no label {name!r}.")
        return self._propose(number, Control.LABEL, add=add, remove=remove)

    def retitle_issue(self, number: int, title: str) -> str:
        """Propose a new title."""
        return self._propose(number, Control.EDIT, title=title)

    def join_issue(self, number: int, same_as: int) -> str:
        """Propose to close an issue as a duplicate of `same_as`, and to add its report there."""
        return self._propose(number, Control.SAME_AS, same_as=same_as)

    def _logins(self, people: tuple[str, ...]) -> list[str]:
        logins = self.context.settings.people
        for person in self.context.brief.people:
            if person.id in people and person.id not in logins:
                raise ToolError(f"ONRECORD_PEOPLE has no GitHub login for {person.id}. Ask for it.")
        return [logins.get(each, each.removeprefix("@")) for each in people]

    def _propose(self, number: int, control: Control, **chosen: Any) -> str:
        context = self.context
        denials = context.brief.denials.get(context.repository, {})
        if number not in denials:
            raise ToolError("That is not one of this thread's issues. Use its card, or GitHub.")
        if reason := denials[number].get(control):
            raise ToolError(f"The requester may not. Tell them: {reason}")
        item = {"type": CHANGE, "repo": context.elsewhere, "number": number, "control": control, **chosen}
        context.adopt(items=[*context.proposal.items, item])
        return "Proposed."
