from dataclasses import dataclass, field
from typing import Literal

from pydantic import AliasChoices, Field

from onrecord.services import Services
from safe_outputs import issues
from safe_outputs.made import Made
from safe_outputs.outputs.base import UNLISTED, Output, Repo, Review, Write
from safe_outputs.outputs.on_github import Labels, Number, Target
from safe_outputs.scope import Scope


class AddLabels(Output):
    """Label an issue or a pull request. A person must approve labels that are listed as sensitive."""

    cap = 20

    type: Literal["add_labels"] = "add_labels"
    item_number: Number | None = Field(None, validation_alias=AliasChoices("item_number", "issue_number"))
    labels: Labels = Field(min_length=1)
    repo: Repo | None = None

    def plan(self, scope: Scope) -> Write:
        target = Target.named(scope, self.item_number, self.repo)
        return Labelling(scope, target, target.repository, target.number, scope.policy.labels(self.labels))


@dataclass(frozen=True)
class Labelling(Write):
    target: Target = field(metadata=UNLISTED)
    repo: str
    item_number: int
    labels: tuple[str, ...]

    def review(self) -> Review:
        sensitive = self.scope.policy.sensitive(self.labels)
        reason = f"The label {sensitive[0]} always needs a person's approval." if sensitive else None
        return Review(f"labelling issue {self.item_number or 'NEW'}", self.describe(), reason=reason)

    def verify(self, services: Services) -> None:
        self.target.check(services)

    def find(self, services: Services) -> Made | None:
        issue = self.target.issue(services)
        done = all(issue.has_label(name) for name in self.labels)
        return issues.made_issue(services.github(self.repo), issue) if done else None

    def perform(self, services: Services) -> Made:
        github = services.github(self.repo)
        return issues.made_issue(github, issues.add_labels(github, self.target.issue(services), self.labels))
