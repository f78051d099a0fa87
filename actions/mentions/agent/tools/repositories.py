"""The tool that points the others at another of a hub's repositories."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from actions.mentions.agent.tool_context import ToolContext
from actions.model.tools import Tool, ToolError, tools_of
from onrecord.settings.values import repository_named

ROUTES = ("code",)
_HOW = """The team also has {others}. `list_issues` covers them all.
For anything else in one, call `use_repository` first. Cite code as `owner/name/path:line`, and an issue as
`owner/name#1`."""


def tools(context: ToolContext) -> Iterator[Tool]:
    if unread := context.brief.unread_repositories:
        context.more_sections.append(
            ("Repositories that cannot be read. If one matters, say so", json.dumps(unread))
        )
    if others := context.brief.turn.others:
        context.more_instructions.append(_HOW.format(others=", ".join(others)))
        yield from tools_of(_Repositories(context))


@dataclass
class _Repositories:
    context: ToolContext

    def use_repository(self, name: str) -> str:
        """From now on, read files, history and issues in this repository, and propose writes there."""
        context, turn = self.context, self.context.brief.turn
        names = (turn.repository, *turn.others)
        if (found := repository_named(name, names)) is None:
            raise ToolError(f"This turn may use only {', '.join(names)}.")
        context.elsewhere = None if found == turn.repository else found
        return f"Now using {found}."
