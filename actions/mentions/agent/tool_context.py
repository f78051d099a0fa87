"""The state that the agent's tools share, including the proposal that they build."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from actions.mentions.agent.checkout import Checkout, fetch_checkout, find_checkout
from actions.mentions.tasks.batches import trial_batches
from actions.mentions.turn.batch import batch_for
from actions.mentions.turn.brief import Brief
from actions.mentions.turn.proposal import Proposal
from actions.model.tools import ToolError
from onrecord.audience.lookup import Audiences
from onrecord.github.source import GitHubSource
from onrecord.services import Services
from onrecord.settings import Settings
from safe_outputs.gate import Decision, Gate
from safe_outputs.outputs.base import Write
from safe_outputs.refusals import Refusal

if TYPE_CHECKING:
    from actions.mentions.agent.task.progress import Progress


@dataclass
class ToolContext:
    brief: Brief
    settings: Settings
    github: GitHubSource
    checkout: Checkout | None
    proposal: Proposal
    # None in a dry run.
    services: Services | None
    # For clones.
    folder: Path
    # The other repository that the tools work on for now, and the checkouts of those that were opened.
    elsewhere: str | None = None
    other_checkouts: dict[str, Checkout | None] = field(default_factory=dict)
    # Set where the requester may start or change a task.
    progress: "Progress | None" = None
    # The addresses of the issues that the agent has been shown, by repository and number.
    issues_seen: dict[tuple[str, int], str] = field(default_factory=dict)
    # The titles of the web pages that were read, and of those that a search showed, by address.
    pages: dict[str, str] = field(default_factory=dict)
    hits: dict[str, str] = field(default_factory=dict)
    # What a set of tools adds to the instructions, and to the prompt under a title.
    more_instructions: list[str] = field(default_factory=list)
    more_sections: list[tuple[str, str]] = field(default_factory=list)

    @property
    def repository(self) -> str:
        """The one that the tools work on."""
        return self.elsewhere or self.brief.turn.repository

    def name_of(self, repository: str, number: int) -> str:
        return f"{repository if self.brief.turn.others else ''}#{number}"

    @property
    def code(self) -> Checkout:
        """A task puts its own clone in the checkout's place. Another repository is cloned at need."""
        if self.elsewhere and self.elsewhere not in self.other_checkouts:
            found = find_checkout(self.elsewhere, self.settings)
            self.other_checkouts[self.elsewhere] = found or fetch_checkout(
                self.issues, self.folder, self.settings
            )
        checkout = self.other_checkouts[self.elsewhere] if self.elsewhere else self.checkout
        if checkout is None:
            raise ToolError("There is no checkout.")
        return checkout

    @property
    def issues(self) -> GitHubSource:
        return self.issues_in(self.repository)

    def issues_in(self, repository: str) -> GitHubSource:
        return self.services.github(repository) if self.services else self.github

    def propose(self, item: dict[str, Any]) -> Decision:
        given = {name: value for name, value in item.items() if value is not None}
        decisions = self.adopt(items=[*self.proposal.items, given])
        return [decision for decision in decisions if decision.type == item["type"]][-1]

    def adopt(self, **changes: Any) -> list[Decision]:
        """Changes the proposal only if the gate would pass all of it. Publishing checks it all again."""
        changed = Proposal.model_validate({**dict(self.proposal), **changes})
        try:
            if changed.work and "work" in changes:
                for batch in trial_batches(self.brief.turn, changed.work, self.settings):
                    self._gate.decide_or_raise(batch)
            decisions = self._gate.decide_or_raise(batch_for(self.brief.turn, changed, self.settings))
            self._verify_on_github(decisions)
        except Refusal as refusal:
            raise ToolError(f"Refused ({refusal.code}): {refusal.detail}") from None
        self.proposal = changed
        return decisions

    def _verify_on_github(self, decisions: list[Decision]) -> None:
        if self.services:
            for write in (decision.verdict for decision in decisions):
                if isinstance(write, Write) and not write.needs_slack:
                    write.verify(self.services)

    @cached_property
    def _gate(self) -> Gate:
        return Gate(self.settings, self.settings.templates_dir, Audiences(self.settings))
