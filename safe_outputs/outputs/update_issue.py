"""The output that updates an issue."""

from dataclasses import dataclass, replace
from typing import Literal

from pydantic import AliasChoices, Field

from onrecord.cards.controls import Control
from onrecord.cards.credits import credits_on
from onrecord.core.skips import Skip
from onrecord.forget.end_mark import lines_of
from onrecord.github.source import trusted_marker
from onrecord.github.writer import IssueChanges
from onrecord.keys.triggers import DRAFT_SUFFIX
from onrecord.records import labels
from onrecord.records.github import Issue
from onrecord.services import Services
from safe_outputs import issues
from safe_outputs.editing.bodies import Operation, updated_body, updates_in
from safe_outputs.keys.earlier import EarlierWrite, Likeness, is_by_position
from safe_outputs.made import NEW, Made
from safe_outputs.outputs.base import Write
from safe_outputs.outputs.on_github import GitHubWorded, Number, Target, TargetedWrite
from safe_outputs.refusals import Refusal
from safe_outputs.scope import Scope

_TITLE_KEPT = Skip(code="title-kept", detail="A person has renamed the issue, so their title stays.")


class UpdateIssue(GitHubWorded):
    """Change the title or body of an issue that onrecord filed. What people changed stays."""

    type: Literal["update_issue"] = "update_issue"
    issue_number: Number | None = Field(None, validation_alias=AliasChoices("issue_number", "item_number"))
    title: str | None = None
    operation: Operation = "append"

    def plan(self, scope: Scope) -> Write:
        if self.title is None and not self.has_body:
            raise Refusal("invalid-item", "Give a title or a body.")
        target = Target.named(scope, self.issue_number, self.repo)._replace(must_be_ours=True)
        title = None if self.title is None else scope.title(self.title)
        body = self.text(scope) if self.has_body else None
        return IssueUpdate(scope, target, title, body, self.operation)


@dataclass(frozen=True)
class IssueUpdate(TargetedWrite):
    title: str | None
    body: str | None
    operation: Operation

    def verify(self, services: Services) -> None:
        self.target.check(services)
        if self.target.number == NEW or self.find(services):
            return
        issue = self.target.issue(services)
        marker = trusted_marker(issue, self.github(services))
        if issue.has_label(labels.DRAFT) or (marker and marker.key.endswith(DRAFT_SUFFIX)):
            raise Refusal("not-our-own", f"#{issue.number} is a draft, which only its reviewers may edit.")
        if self.body and self.operation == "append" and not issues.can_append(issue.body):
            detail = (
                f"#{issue.number} ends in an open block, which would change what is added. Close that first."
            )
            raise Refusal("invalid-item", detail)
        self._new_body(issue, services)

    def earlier(self, services: Services, prefix: str) -> list[EarlierWrite]:
        """The text of earlier updates is not kept, but the issue shows whether it has this one."""
        if self.target.number == NEW:
            return []
        issue = self.target.issue(services)
        has_text = f"\n{self.body}\n" in "\n".join([*lines_of(issue.body), ""]) if self.body else True
        like = Likeness.SAME if has_text and self.title in (None, issue.title) else Likeness.OTHER
        return [
            # A key by position holds no time, and this is the latest that it can have been.
            EarlierWrite(key, self.made(services), like, issue.updated_at if is_by_position(key) else None)
            for key in updates_in(issue.body).keys_under(prefix)
        ]

    def find(self, services: Services) -> Made | None:
        return (
            self.made(services) if updates_in(self.target.issue(services).body).has(self.scope.key) else None
        )

    def perform(self, services: Services) -> Made:
        github = self.github(services)
        title = None if self._is_renamed(services) else self.title
        # Last, and not from memory: a model may have worked for minutes since the issue was read.
        github.read_issue_again(self.target.number)
        body = self._new_body(self.target.issue(services), services)
        changes = IssueChanges(body=body, title=title) if title else IssueChanges(body=body)
        issues.edit_issue(github, self.target.number, **changes)
        is_kept = self.title not in (title, self.target.issue(services).title)
        return replace(self.made(services), left_out=_TITLE_KEPT if is_kept else None)

    def _new_body(self, issue: Issue, services: Services) -> str:
        return updated_body(issue, self.github(services), self.scope.key, self.operation, self.body)

    def _is_renamed(self, services: Services) -> bool:
        github = self.github(services)
        renames = [event for event in github.events(self.target.number) if event.rename] if self.title else []
        if not renames or not github.is_ours(renames[-1].actor):
            return bool(renames)
        # We made that change, but it may have been for someone who edited the card.
        return any(each.control == Control.EDIT for each, _ in credits_on(self.target.number, github))
