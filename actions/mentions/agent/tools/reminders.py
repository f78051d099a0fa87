"""Tools that propose reminder and watch commands. Rules then run and confirm each in the thread."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC
from typing import Any, Literal

from actions.mentions.agent.tool_context import ToolContext
from actions.model.tools import Tool, ToolError, tools_of
from actions.reminders.commands import target_in
from actions.reminders.declined import Declined
from actions.reminders.phrases import whole_phrase
from actions.reminders.proposed import REMINDER, proposed_commands
from actions.reminders.when import schedule_of
from actions.reminders.words import quoted_from
from onrecord.records.slack import Message
from safe_outputs.refusals import Refusal

ROUTES = ("code", "thread")
_INSTRUCTIONS = """Set or change a reminder or a watch only where a request asks for it.
The app posts the outcome itself, just before your reply, and may decline. So keep your reply to a few words,
and do not say that it is done. If a time is unclear, ask the requester rather than choose."""


def tools(context: ToolContext) -> Iterator[Tool]:
    if context.settings.reminders:
        context.more_instructions.append(_INSTRUCTIONS)
        yield from tools_of(_Reminders(context))


@dataclass
class _Reminders:
    context: ToolContext

    def set_reminder(self, when: str, quote: str, user_id: str | None = None) -> str:
        """Propose a private reminder, for the requester or for the colleague `user_id`.

        `when` is in the time zone of whoever gets it, like "on Friday at 9am", "2026-06-03 at 14:30",
        "in 20 minutes", "every weekday at 9am" or "every Monday and Thursday at 4pm Europe/Berlin".
        `quote` is its text: a stretch of one of the requester's own messages, copied word for word.
        """
        if user_id and user_id not in (person.id for person in self.context.brief.people):
            raise ToolError("No active person of this organisation has that id. Use find_people.")
        self._check(when, quote, is_own=user_id in (None, self.context.brief.turn.requesters[-1].id))
        return self._propose(action="set", when=when, quote=quote, recipient=user_id)

    def watch(self, target: str, until: str) -> str:
        """Propose to tell the requester in private, once, when something has happened to `target`.

        On GitHub, `target` is like "acme/app#42", or "#42" for this repository, and `until` is "merged" or
        "closed". In Linear, `target` is like "ENG-12", and `until` is "done" or the name of a status.
        """
        target = self.context.repository * target.startswith("#") + target
        try:
            target_in(f"{target} {until}")
        except Declined as declined:
            raise ToolError(str(declined)) from None
        return self._propose(action="set", watch=f"{target} {until}")

    def list_reminders(self, everyones: bool = False) -> str:
        """Have the requester's reminders and watches listed in the thread. `everyones` is for operators."""
        return self._propose(action="list-all" if everyones else "list")

    def change_reminder(self, which: str, when: str | None = None, quote: str | None = None) -> str:
        """Propose a new time or text, as for `set_reminder`. `which` is its id, or words of its text."""
        if not (when or quote):
            raise ToolError("Give `when`, `quote` or both.")
        self._check(when, quote, is_own=False)
        return self._propose(action="change", which=which, when=when, quote=quote)

    def manage_reminder(self, action: Literal["pause", "resume", "cancel"], which: str) -> str:
        """Propose to pause, resume or cancel a reminder or a watch.

        `which` is its id, a word or two of its text, or what it watches, like "#42".
        """
        return self._propose(action=action, which=which)

    def _check(self, when: str | None, quote: str | None, *, is_own: bool) -> None:
        """Checks early, so that the agent can correct itself.

        Only the requester's wall clock is known here.
        """
        brief = self.context.brief
        try:
            parts = whole_phrase(when) if when else None
            if parts and is_own and "zone" not in parts:
                schedule_of(parts, brief.now.replace(tzinfo=UTC), "UTC")
        except Declined as declined:
            raise ToolError(str(declined).replace(" (UTC)", "")) from None
        user_id, channel_id = brief.turn.requesters[-1].id, brief.turn.thread.channel_id
        own = [
            Message(channel_id=channel_id, ts=line.ts, user_id=user_id, text=line.text)
            for line in brief.lines
            if line.user_id == user_id
        ]
        if quote is not None and not quoted_from(own, quote):
            raise ToolError("The requester did not write those words. Copy `quote` from their own message.")

    def _propose(self, **fields: Any) -> str:
        items = [*self.context.proposal.items, {"type": REMINDER, **fields}]
        try:
            proposed_commands(items, len(self.context.brief.turn.requesters), self.context.settings)
        except Refusal as refusal:
            raise ToolError(f"Refused ({refusal.code}): {refusal.detail}") from None
        self.context.proposal = self.context.proposal.model_copy(update={"items": items})
        return "Proposed. The app will post the outcome."
