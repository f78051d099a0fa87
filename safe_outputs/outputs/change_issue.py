"""The output that makes a change which a person asked for in Slack."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from pydantic import InstanceOf

from onrecord.core.errors import ServiceError, tolerating
from onrecord.github.writer import GitHubWriter, IssueChanges
from onrecord.records.github import Issue
from onrecord.services import Services
from safe_outputs import issues
from safe_outputs.made import Made
from safe_outputs.outputs.base import UNLISTED, Output, Write
from safe_outputs.outputs.on_github import Labels, Target, TargetedWrite
from safe_outputs.refusals import Refusal
from safe_outputs.scope import Scope


@dataclass(frozen=True)
class Change:
    """Labels and assignees are added and removed by name, so that what others set meanwhile stays."""

    title: str | None = None
    add_labels: Labels = ()
    remove_labels: Labels = ()
    assign: tuple[str, ...] = ()
    unassign: tuple[str, ...] = ()
    close_as: Literal["completed", "not_planned", "duplicate"] | None = None
    duplicate_of: int | None = None
    # Only ever an earlier revision of the issue's own.
    body: str | None = field(default=None, repr=False)

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def left_for(self, issue: Issue) -> "Change":
        assigned = {(login or "").lower() for login in issue.assignees}
        return Change(
            None if self.title == issue.title else self.title,
            tuple(name for name in self.add_labels if not issue.has_label(name)),
            tuple(filter(issue.has_label, self.remove_labels)),
            tuple(login for login in self.assign if login.lower() not in assigned),
            tuple(login for login in self.unassign if login.lower() in assigned),
            self.close_as if issue.is_open else None,
            self.duplicate_of if issue.is_open else None,
            None if self.body == issue.body else self.body,
        )


class ChangeIssue(Output):
    """The rules have checked the person's right, so it waits for nobody's approval."""

    only_for_rules = True

    type: Literal["change_issue"] = "change_issue"
    # As the rules read it.
    issue: InstanceOf[Issue]
    change: InstanceOf[Change]

    def plan(self, scope: Scope) -> Write:
        change = replace(self.change, title=self.change.title and scope.title(self.change.title))
        if scope.policy.sensitive([*change.add_labels, *change.remove_labels]):
            raise Refusal("label-not-allowed", "A sensitive label is changed only on GitHub.")
        return IssueChange(scope, Target.named(scope, self.issue.number, None), change, self.issue.title)


@dataclass(frozen=True)
class IssueChange(TargetedWrite):
    change: Change = field(metadata=UNLISTED)
    old_title: str = field(metadata=UNLISTED)

    def describe(self) -> dict[str, Any]:
        return super().describe() | {
            name: value for name, value in vars(self.change).items() if value and name != "body"
        }

    def find(self, services: Services) -> Made | None:
        self.github(services).read_issue_again(self.target.number)
        return None if self.change.left_for(self.target.issue(services)) else self.made(services)

    def perform(self, services: Services) -> Made:
        github, issue = self.github(services), self.target.issue(services)
        writer, number, left = GitHubWriter(github), issue.number, self.change.left_for(issue)
        if left.title:
            if issue.title != self.old_title:
                raise ServiceError("text-changed", f"Someone renamed #{number} meanwhile.")
            writer.edit_issue(number, title=left.title)
        if left.body:
            writer.edit_issue(number, body=left.body)
        if left.add_labels:
            issues.add_labels(github, issue, left.add_labels)
        for name in left.remove_labels:
            with tolerating(404):
                writer.remove_label(number, name)
        if left.assign:
            writer.add_assignees(number, left.assign)
        if left.unassign:
            writer.remove_assignees(number, left.unassign)
        if left.close_as:
            closing = IssueChanges(state="closed", state_reason=left.close_as)
            if left.duplicate_of:
                closing["duplicate_issue_id"] = (
                    self.target._replace(number=left.duplicate_of).issue(services).id
                )
            writer.edit_issue(number, **closing)
        # Without push access, GitHub drops a change and says nothing.
        if (made := self.find(services)) is None:
            raise ServiceError("fields-left-out", f"GitHub did not take all of the change to #{number}.")
        return made
