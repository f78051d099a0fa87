"""The output that moves an issue to another of the team's repositories."""

from dataclasses import dataclass
from typing import Literal

from onrecord.audience import may_go
from onrecord.github.writer import GitHubWriter
from onrecord.services import Services
from safe_outputs.made import Made
from safe_outputs.outputs.base import Output, Repo, Write
from safe_outputs.outputs.on_github import Target, TargetedWrite
from safe_outputs.refusals import Refusal
from safe_outputs.scope import Scope


class TransferIssue(Output):
    """Transfer an issue, but never to a repository with more readers."""

    only_for_rules = True

    type: Literal["transfer_issue"] = "transfer_issue"
    item_number: int
    to: Repo

    def plan(self, scope: Scope) -> Write:
        target, to = Target.named(scope, self.item_number, None), scope.policy.repository(self.to)
        if not may_go(*map(scope.audiences.of_repository, (target.repository, to))):
            raise Refusal("text-not-copied", f"More people can read {to} than {target.repository}.")
        return Transfer(scope, target, to)


@dataclass(frozen=True)
class Transfer(TargetedWrite):
    to: str

    def find(self, services: Services) -> Made | None:
        return None if self.github(services).issue(self.target.number) else Made()

    def perform(self, services: Services) -> Made:
        writer = GitHubWriter(self.github(services))
        url = writer.transfer(self.target.issue(services), services.github(self.to))
        services.forget()
        return Made(url)
