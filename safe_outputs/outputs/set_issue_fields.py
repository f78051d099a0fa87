"""The output that adds a route's fields to an issue that exists."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from pydantic import InstanceOf

from onrecord.keys.triggers import output_key
from onrecord.routes.fields import WantedFields
from onrecord.services import Services
from safe_outputs.batch import Step
from safe_outputs.issue_fields import set_fields
from safe_outputs.made import Made
from safe_outputs.outputs.add_labels import AddLabels
from safe_outputs.outputs.base import UNLISTED, Output, Repo, Write
from safe_outputs.outputs.on_github import Number, Target, TargetedWrite
from safe_outputs.policy import Policy
from safe_outputs.scope import Scope


class SetIssueFields(Output):
    """The rules have left out what the issue has, and what a person took off it."""

    only_for_rules = True

    type: Literal["set_issue_fields"] = "set_issue_fields"
    item_number: Number
    repo: Repo | None = None
    wanted: InstanceOf[WantedFields]

    def steps(self, step: Step, policy: Policy) -> Sequence[Step]:
        """Sensitive labels wait for approval."""
        if not (sensitive := tuple(policy.sensitive(self.wanted.labels))):
            return [step]
        rest = replace(
            self.wanted, labels=tuple(each for each in self.wanted.labels if each not in sensitive)
        )
        labelling = AddLabels(item_number=self.item_number, labels=sensitive, repo=self.repo)
        return [
            Step(labelling, key=output_key(str(step.key), "add_labels")),
            replace(step, item=self.model_copy(update={"wanted": rest})),
        ]

    def plan(self, scope: Scope) -> Write:
        return FieldsWrite(scope, Target.named(scope, self.item_number, self.repo), self.wanted)


@dataclass(frozen=True)
class FieldsWrite(TargetedWrite):
    wanted: WantedFields = field(metadata=UNLISTED)

    def describe(self) -> dict[str, Any]:
        return super().describe() | {name: value for name, value in vars(self.wanted).items() if value}

    def find(self, services: Services) -> Made | None:
        return None if self.wanted.lacking_on(self.target.issue(services)) else self.made(services)

    def perform(self, services: Services) -> Made:
        left_out = set_fields(self.github(services), self.target.issue(services), self.wanted)
        return replace(self.made(services), left_out=left_out)
