"""The output that files an issue."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal

from pydantic.json_schema import SkipJsonSchema

from onrecord.github.reader import GitHubReader
from onrecord.github.writer import GitHubWriter
from onrecord.keys.triggers import digest, output_key
from onrecord.records.github import Issue
from onrecord.routes.fields import WantedFields
from onrecord.services import Services
from safe_outputs import issues
from safe_outputs.batch import Step
from safe_outputs.issue_fields import file_with_fields, set_fields
from safe_outputs.keys.earlier import EarlierWrite, Likeness, is_by_position, on_github
from safe_outputs.made import NEW, Made
from safe_outputs.outputs.add_labels import AddLabels
from safe_outputs.outputs.base import UNLISTED, OwnName, Review, Write
from safe_outputs.outputs.on_github import GitHubWorded, Labels, Number, Target, without_marker
from safe_outputs.policy import Policy
from safe_outputs.refusals import Refusal
from safe_outputs.scope import Scope
from safe_outputs.templates.reactions import IntakeIssue


class CreateIssue(GitHubWorded):
    """File an issue, or a sub-issue of `parent`."""

    type: Literal["create_issue"] = "create_issue"
    title: str
    labels: Labels = ()
    parent: Number | None = None
    temporary_id: OwnName = None
    # Only from a route. They are plain fields so that a draft can hold them.
    issue_type: SkipJsonSchema[str | None] = None
    assignees: SkipJsonSchema[tuple[str, ...]] = ()
    milestone: SkipJsonSchema[str | None] = None
    projects: SkipJsonSchema[tuple[int, ...]] = ()

    def steps(self, step: Step, policy: Policy) -> Sequence[Step]:
        """The issue is filed at once, and only its sensitive labels wait."""
        sensitive = policy.sensitive(self.labels)
        if not sensitive or step.hold or policy.batch.reviewed:
            return [step]
        name = self.temporary_id or f"aw_{digest(str(step.key))}"
        others = tuple(label for label in self.labels if label not in sensitive)
        issue = self.model_copy(update={"labels": others, "temporary_id": name})
        labelling = AddLabels(item_number=name, labels=tuple(sensitive), repo=self.repo)
        return [replace(step, item=issue), Step(labelling, key=output_key(str(step.key), "add_labels"))]

    def may_quote_its_thread(self, scope: Scope) -> bool:
        return super().may_quote_its_thread(scope) or scope.policy.could_say_anything(self.labels)

    def plan(self, scope: Scope) -> Write:
        wanted = WantedFields((), self.issue_type, self.assignees, self.milestone, self.projects)
        if wanted and not scope.batch.by_rules:
            name = next(name for name, value in vars(wanted).items() if value)
            raise Refusal("unknown-field", f"create_issue has no field '{name}'.")
        parent = None if self.parent is None else Target.named(scope, self.parent, self.repo)
        return CreateIssueWrite(
            scope,
            repo=scope.policy.repository(self.repo),
            title=scope.title(self.title),
            body=self.marked_text(scope),
            labels=scope.policy.labels(self.labels),
            parent=parent.number if parent else None,
            parent_target=parent,
            wanted=wanted,
            related=self._related(),
        )

    def _related(self) -> list[dict[str, Any]] | None:
        if not isinstance(self.wording, IntakeIssue):
            return None
        return [{"number": each.issue.number, "likely": each.likely} for each in self.wording.similar]


@dataclass(frozen=True)
class CreateIssueWrite(Write):
    repo: str
    title: str
    body: str
    labels: tuple[str, ...]
    parent: int | None = None
    parent_target: Target | None = field(default=None, metadata=UNLISTED)
    # All but the labels.
    wanted: WantedFields = field(default=WantedFields(), metadata=UNLISTED)
    # What the body lists, for those who read a plan.
    related: list[dict[str, Any]] | None = None

    def describe(self) -> dict[str, Any]:
        return super().describe() | {name: value for name, value in vars(self.wanted).items() if value}

    def preview(self) -> Made:
        url, assignees = self.scope.address(self.repo, "issues", NEW), self.wanted.assignees
        issue = Issue(number=NEW, title=self.title, labels=self.labels, assignees=assignees, html_url=url)
        return Made(url, self.repo, NEW, kind="issue", issue=issue)

    def review(self) -> Review:
        item = replace(self, related=None).describe()
        return Review("a new issue", item, without_marker(self.body), repository=self.repo)

    def verify(self, services: Services) -> None:
        if self.parent_target:
            self.parent_target.check(services)

    def earlier(self, services: Services, prefix: str) -> list[EarlierWrite]:
        github = services.github(self.repo)
        own = github.own_issues(self.scope.batch.look_back_to)[::-1]
        found = on_github(own, github, prefix, partial(issues.made_issue, github), self.body, self.title)
        if any(each.likeness > Likeness.OTHER for each in found):
            return found
        return [
            self._by_its_first_title(each, github) if is_by_position(each.key) else each for each in found
        ]

    def find(self, services: Services) -> Made | None:
        issue = self._filed(services)
        if issue is None or not self._has_its_parent(issue, services) or self._lacking(issue, services):
            return None
        return issues.made_issue(services.github(self.repo), issue)

    def logged(self, services: Services) -> Made | None:
        made = issues.logged_issue(self.repo, self.scope.key, self.scope, services)
        # An issue that exists may still lack its parent or its fields.
        return None if made and self._filed(services) else made

    def perform(self, services: Services) -> Made:
        github = services.github(self.repo)
        if issue := self._filed(services):
            wanted = self._lacking(issue, services)
        else:
            wanted = replace(self.wanted, labels=self.labels)
            issue = file_with_fields(github, self.title, self.body, wanted)
        if self.parent_target:
            home = services.github(self.parent_target.repository)
            GitHubWriter(home).add_sub_issue(self.parent_target.number, issue)
        left_out = set_fields(github, issue, wanted)
        return replace(issues.made_issue(github, github.issue(issue.number) or issue), left_out=left_out)

    def _lacking(self, issue: Issue, services: Services) -> WantedFields:
        if not self.wanted.lacking_on(issue):
            return WantedFields()
        return self.wanted.to_add_to(issue, services.github(self.repo).events(issue.number))

    def _by_its_first_title(self, earlier: EarlierWrite, github: GitHubReader) -> EarlierWrite:
        """A key by position says nothing of the content, and the issue may have been renamed."""
        titles = (event.rename["from"] for event in github.events(earlier.made.number or NEW) if event.rename)
        return earlier._replace(likeness=Likeness.SAME_WORDS) if next(titles, None) == self.title else earlier

    def _filed(self, services: Services) -> Issue | None:
        return issues.find_issue(services.github(self.repo), self.scope.key, self.scope.batch.look_back_to)

    def _has_its_parent(self, issue: Issue, services: Services) -> bool:
        if self.parent_target is None or issue.parent_issue_url:
            return True
        home = services.github(self.parent_target.repository)
        return issue.id in home.sub_issue_ids(self.parent_target.number)
