from dataclasses import dataclass
from typing import Literal

from pydantic import InstanceOf

from onrecord.github.records import Comment, Issue
from onrecord.github.source import trusted_marker
from onrecord.services import Services
from onrecord.witnesses import Marker
from safe_outputs import issues
from safe_outputs.made import Made
from safe_outputs.outputs.base import Output, Write
from safe_outputs.outputs.on_github import Target
from safe_outputs.refusals import Refusal
from safe_outputs.scope import Scope
from safe_outputs.templates.postbacks import ForgottenText


class ForgetCopy(Output):
    """Leave only the marker and the links in one of our own issues or comments."""

    only_for_rules = True

    type: Literal["forget_copy"] = "forget_copy"
    item_number: int
    comment_id: int | None = None
    title: str | None = None
    marker: InstanceOf[Marker]
    permalinks: list[str]

    def plan(self, scope: Scope) -> Write:
        body = f"{self.marker}\n{scope.github_text(ForgottenText(permalinks=self.permalinks))}"
        title = scope.title(self.title) if self.title else None
        return Forgetting(scope, scope.policy.home, self.item_number, self.comment_id, title, body)


@dataclass(frozen=True)
class Forgetting(Write):
    """Its witness is the text itself."""

    repo: str
    item_number: int
    comment_id: int | None
    title: str | None
    body: str

    def verify(self, services: Services) -> None:
        if trusted_marker(self._written(services), services.github(self.repo)) is None:
            raise Refusal("not-our-own", f"onrecord did not write that text on #{self.item_number}.")

    def find(self, services: Services) -> Made | None:
        written = self._written(services)
        return Made(written.html_url, self.repo, self.item_number) if written.body == self.body else None

    def perform(self, services: Services) -> Made:
        github, url = services.github(self.repo), self._written(services).html_url
        if self.comment_id:
            github.client.send(
                "PATCH", f"{github.path}/issues/comments/{self.comment_id}", {"body": self.body}
            )
        else:
            issues.edit_issue(
                github, self.item_number, body=self.body, **({"title": self.title} if self.title else {})
            )
        return Made(url, self.repo, self.item_number)

    def _written(self, services: Services) -> Issue | Comment:
        if self.comment_id is None:
            return Target(self.repo, self.item_number).issue(services)
        for comment in services.github(self.repo).comments(self.item_number):
            if comment.id == self.comment_id:
                return comment
        raise Refusal("target-not-found", f"#{self.item_number} has no comment {self.comment_id}.")
