"""The fields that a route and its form ask for, and those of them that an issue lacks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from onrecord.records.github import Issue, IssueEvent
from onrecord.routes.issue_forms import IssueForm
from onrecord.settings.routes import IssueFields
from onrecord.settings.values import distinct


@dataclass(frozen=True)
class WantedFields:
    labels: tuple[str, ...] = ()
    issue_type: str | None = None
    assignees: tuple[str, ...] = ()
    milestone: str | None = None
    # Those of the repository's owner, by number.
    projects: tuple[int, ...] = ()

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def __or__(self, other: "WantedFields") -> "WantedFields":
        """Lists add up. Of two types or milestones, the first stands."""
        return WantedFields(
            distinct((*self.labels, *other.labels)),
            self.issue_type or other.issue_type,
            distinct((*self.assignees, *other.assignees)),
            self.milestone or other.milestone,
            tuple(dict.fromkeys((*self.projects, *other.projects))),
        )

    def lacking_on(self, issue: Issue) -> "WantedFields":
        """An issue does not show its projects, so they always count."""
        milestone = issue.milestone.title if issue.milestone else None
        return WantedFields(
            _without(self.labels, issue.labels),
            None if _same(self.issue_type, issue.type) else self.issue_type,
            _without(self.assignees, issue.assignees),
            None if _same(self.milestone, milestone) else self.milestone,
            self.projects,
        )

    def to_add_to(
        self, issue: Issue, events: Sequence[IssueEvent], defaults: "WantedFields | None" = None
    ) -> "WantedFields":
        """What it lacks, less what a person removed. A type or a milestone replaces only a default one."""
        lacking, defaults = self.lacking_on(issue), defaults or WantedFields()
        happened = {event.event for event in events}
        keeps_its_type = issue.type and not _same(issue.type, defaults.issue_type)
        if keeps_its_type or happened & {"issue_type_removed", "issue_type_changed"}:
            lacking = replace(lacking, issue_type=None)
        keeps_its_milestone = issue.milestone and not _same(issue.milestone.title, defaults.milestone)
        if keeps_its_milestone or "demilestoned" in happened:
            lacking = replace(lacking, milestone=None)
        return replace(
            lacking,
            labels=_without(lacking.labels, (each.label for each in events if each.event == "unlabeled")),
            assignees=_without(
                lacking.assignees, (each.assignee for each in events if each.event == "unassigned")
            ),
            # The event does not say which project.
            projects=() if "removed_from_project_v2" in happened else lacking.projects,
        )


def wanted_by(fields: IssueFields, form: IssueForm | None, repository: str) -> WantedFields:
    projects = (fields.project,) if fields.project else ()
    own = WantedFields(fields.labels, fields.type, fields.assignees, fields.milestone, projects)
    if form is None:
        return own
    named = (each.partition("/") for each in form.projects)
    numbers = [
        int(end) for owner, _, end in named if _same(owner, repository.split("/")[0]) and end.isdecimal()
    ]
    labels = tuple(label for label in form.labels if len(label) <= 50)
    assignees = tuple(login.removeprefix("@") for login in form.assignees)
    return own | WantedFields(labels, form.type or None, assignees, None, tuple(numbers))


def _same(one: str | None, other: str | None) -> bool:
    return (one or "").casefold() == (other or "").casefold()


def _without(names: Sequence[str], others: Iterable[str | None]) -> tuple[str, ...]:
    known = {name.casefold() for name in others if name}
    return tuple(name for name in names if name.casefold() not in known)
