from dataclasses import dataclass, field
from typing import Literal

from pydantic import AliasChoices, Field

from onrecord.errors import ServiceError
from onrecord.services import Services
from safe_outputs import discussions, issues
from safe_outputs.made import NEW, Made
from safe_outputs.outputs.base import UNLISTED, Review, TemporaryId, Write
from safe_outputs.outputs.on_github import GitHubWorded, Number, Target
from safe_outputs.refusals import Refusal
from safe_outputs.scope import Scope


class AddComment(GitHubWorded):
    """Comment on an issue, a pull request or a discussion. They share one series of numbers."""

    cap = 20

    type: Literal["add_comment"] = "add_comment"
    item_number: Number | None = Field(
        None, validation_alias=AliasChoices("item_number", "issue_number", "discussion_number")
    )
    temporary_id: TemporaryId | None = Field(None, description="A name by which later items refer to it.")

    def plan(self, scope: Scope) -> Write:
        target = Target.named(scope, self.item_number, self.repo)
        return Commenting(
            scope, target, target.repository, target.number, f"{scope.marker}\n{self.text(scope)}"
        )


@dataclass(frozen=True)
class Commenting(Write):
    target: Target = field(metadata=UNLISTED)
    repo: str
    item_number: int
    body: str

    def preview(self) -> Made:
        return self._made(
            f"{self.scope.settings.github_server_url}/{self.repo}/issues/{self.item_number or 'NEW'}"
        )

    def review(self) -> Review:
        item = {**self.describe(), "body": self.body.partition("\n")[2]}
        return Review(f"a comment on issue {self.item_number or 'NEW'}", item, "body", repository=self.repo)

    def verify(self, services: Services) -> None:
        if self.item_number == NEW or self.target.is_discussion:
            return
        if self._is_on_issue(services):
            self.target.check(services)
            return
        discussion = discussions.discussion(services.github(self.repo), self.item_number)
        if discussion is None:
            raise Refusal("target-not-found", f"{self.repo} has no issue or discussion #{self.item_number}.")
        if self.target.must_be_ours and discussion.key is None:
            raise Refusal("not-our-own", f"onrecord did not start #{self.item_number}.")

    def find(self, services: Services) -> Made | None:
        github = services.github(self.repo)
        if self._is_on_issue(services):
            comment = issues.find_comment(github, self.item_number, self.scope.key)
            return self._made(comment.html_url) if comment else None
        url = discussions.find_comment(github, self.item_number, self.scope.key)
        return self._made(url) if url else None

    def perform(self, services: Services) -> Made:
        github = services.github(self.repo)
        if self._is_on_issue(services):
            return self._made(issues.post_comment(github, self.item_number, self.body).html_url)
        if discussion := discussions.discussion(github, self.item_number):
            return self._made(discussions.post_comment(github, discussion, self.body))
        raise ServiceError(
            "github-404", f"#{self.item_number} was deleted or moved during the run.", status=404
        )

    def _is_on_issue(self, services: Services) -> bool:
        return (
            not self.target.is_discussion and services.github(self.repo).issue(self.item_number) is not None
        )

    def _made(self, url: str) -> Made:
        return Made(url, self.repo, self.item_number)
