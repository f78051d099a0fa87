from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import AliasChoices, BeforeValidator, Field

from onrecord.services import Services
from onrecord.settings.values import lower_case
from safe_outputs import issues
from safe_outputs.made import Made
from safe_outputs.outputs.base import UNLISTED, Review, Write
from safe_outputs.outputs.on_github import GitHubWorded, Number, Target
from safe_outputs.scope import Scope

StateReason = Annotated[Literal["completed", "not_planned", "duplicate"], BeforeValidator(lower_case)]


class CloseIssue(GitHubWorded):
    """Close an issue, with `body` as a last comment. A person must approve this."""

    cap = 5

    type: Literal["close_issue"] = "close_issue"
    issue_number: Number | None = Field(None, validation_alias=AliasChoices("issue_number", "item_number"))
    state_reason: StateReason = "completed"

    def plan(self, scope: Scope) -> Write:
        target = Target.named(scope, self.issue_number, self.repo)
        body = f"{scope.marker}\n{self.text(scope)}" if self.has_body else None
        return IssueClosing(scope, target, target.repository, target.number, self.state_reason, body)


@dataclass(frozen=True)
class IssueClosing(Write):
    target: Target = field(metadata=UNLISTED)
    repo: str
    item_number: int
    state_reason: str
    body: str | None

    def review(self) -> Review:
        comment = {"body": self.body.partition("\n")[2]} if self.body else {}
        return Review(
            f"closing issue {self.item_number or 'NEW'}",
            {**self.describe(), **comment},
            "body" if self.body else None,
            reason="Closing an issue always needs a person's approval.",
            repository=self.repo,
        )

    def verify(self, services: Services) -> None:
        self.target.check(services)

    def find(self, services: Services) -> Made | None:
        issue = self.target.issue(services)
        if issue.is_open or self._owes_comment(services):
            return None
        return issues.made_issue(services.github(self.repo), issue)

    def perform(self, services: Services) -> Made:
        github, issue = services.github(self.repo), self.target.issue(services)
        if self.body and self._owes_comment(services):
            issues.post_comment(github, issue.number, self.body)
        if issue.is_open:
            issue = issues.edit_issue(github, issue.number, state="closed", state_reason=self.state_reason)
        return issues.made_issue(github, issue)

    def _owes_comment(self, services: Services) -> bool:
        github = services.github(self.repo)
        return bool(self.body) and issues.find_comment(github, self.item_number, self.scope.key) is None
