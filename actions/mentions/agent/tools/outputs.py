"""Tools that propose outputs. Each call is checked by the gate's own rules, and nothing is written."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from actions.mentions.agent.answer import with_issue_links
from actions.mentions.agent.tool_context import ToolContext
from actions.mentions.turn.earlier_issues import filed_from_the_thread, may_repeat, with_earlier_issues
from actions.model.tools import Tool, ToolError, tools_of
from safe_outputs.gate import Decision
from safe_outputs.refusals import Refusal

ROUTES = ("code", "thread")
_ONLY_A_LINK = (
    "It will hold only a link to the thread, as text may not be copied from here. Tell the requester so."
)


def tools(context: ToolContext) -> Iterator[Tool]:
    offered = tools_of(_Proposing(context))
    if context.proposal.route == "thread":
        return (tool for tool in offered if tool.name in ("create_issue", "add_comment"))
    return (tool for tool in offered if tool.name != "slack_send_dm" or context.settings.send_dms)


@dataclass
class _Proposing:
    context: ToolContext

    def create_issue(
        self,
        title: str,
        body: str,
        labels: tuple[str, ...] = (),
        parent: int | None = None,
        is_another: bool = False,
    ) -> str:
        """Propose an issue, or a sub-issue of `parent`.

        Write it in Markdown, for someone who has not read the thread. Set `is_another` only when told to.
        """
        if not is_another:
            self._must_be_new(title, body)
        item = {"title": title, "body": body, "labels": labels, "parent": parent and self._existing(parent)}
        return self._proposed(self._propose({"type": "create_issue", **item}))

    def add_comment(self, body: str, number: int | None = None) -> str:
        """Propose a comment on an issue or a pull request. By default, on this thread's latest issue."""
        item = {"item_number": self._existing(number or self._the_threads_issue()), "body": body}
        return self._proposed(self._propose({"type": "add_comment", **item}))

    def add_labels(self, number: int, labels: tuple[str, ...]) -> str:
        """Propose labels for an issue."""
        self._propose({"type": "add_labels", "item_number": self._existing(number), "labels": labels})
        return "Proposed."

    def close_issue(self, number: int, reason: Literal["completed", "not_planned", "duplicate"]) -> str:
        """Propose to close an issue. It stays open until a maintainer approves on GitHub."""
        self._propose({"type": "close_issue", "issue_number": self._existing(number), "state_reason": reason})
        return "Proposed, for a maintainer to approve."

    def slack_send_dm(self, user_id: str, text: str) -> str:
        """Propose a private message to one person. It will say who asked for it."""
        if user_id not in (person.id for person in self.context.brief.people):
            raise ToolError("No active person of this organisation has that id. Use find_people.")
        if reason := self.context.brief.out_of_reach.get(user_id):
            raise ToolError(f"Not proposed. {reason} Tell the requester so.")
        text = with_issue_links(text, self.context.issues_seen)
        self.context.propose({"type": "slack_send_dm", "user_id": user_id, "text": text})
        return "Proposed."

    def _propose(self, item: dict[str, Any]) -> Decision:
        if item["type"] == "create_issue" and not self.context.issues.repository().has_issues:
            raise ToolError("That repository has its issues turned off. Tell the requester so.")
        return self.context.propose({**item, "repo": self.context.elsewhere})

    def _must_be_new(self, title: str, body: str) -> None:
        """Only the model can tell whether other words mean the same, so it is asked."""
        context = self.context
        # Not from the brief, which is the first attempt's where only this job is run again.
        turn = with_earlier_issues(context.brief.turn.at(context.elsewhere), context.issues)
        if earlier := may_repeat(title, body, turn, context.proposal.items, context.issues):
            listed = ", ".join(f"{each.url} {json.dumps(each.title)}" for each in earlier)
            raise ToolError(
                f"Not proposed. An earlier try at these requests has filed {listed}, and your reply "
                f"{'must' if context.elsewhere else 'will'} link to that. "
                "Only if this is a different matter, call again with is_another."
            )

    def _the_threads_issue(self) -> int:
        turn = self.context.brief.turn.at(self.context.elsewhere)
        numbers = [issue.number for issue, _ in filed_from_the_thread(turn, self.context.issues)]
        if not numbers:
            raise ToolError("No issue was filed from this thread.")
        return numbers[-1]

    def _existing(self, number: int) -> int:
        try:  # First, or a guest could learn which numbers exist.
            self.context.brief.turn.at(self.context.elsewhere).check_target(number)
        except Refusal as refusal:
            raise ToolError(f"Refused ({refusal.code}): {refusal.detail}") from None
        if self.context.issues.issue(number) is None:
            raise ToolError("There is no such issue or pull request.")
        return number

    def _proposed(self, decision: Decision) -> str:
        name = decision.step.item.refers_as if decision.step else None
        limit = "" if self.context.brief.turn.at(self.context.elsewhere).may_copy else f" {_ONLY_A_LINK}"
        return f"Proposed. In your reply, #{name} becomes its link.{limit}"
