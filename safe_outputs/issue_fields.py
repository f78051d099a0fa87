"""Gives an issue its type, assignees, milestone and projects, and reads back which GitHub kept."""

from contextlib import AbstractContextManager
from dataclasses import replace

from onrecord.core.errors import tolerating
from onrecord.core.skips import Skip
from onrecord.github.issue_fields import milestone_number, project_id
from onrecord.github.reader import GitHubReader
from onrecord.github.writer import GitHubWriter
from onrecord.records.github import Issue
from onrecord.routes.fields import WantedFields
from safe_outputs import issues


def file_with_fields(github: GitHubReader, title: str, body: str, wanted: WantedFields) -> Issue:
    """Uses one call where it can, so that notifications and workflows see the issue with its fields."""
    if wanted.issue_type or wanted.assignees or wanted.milestone:
        milestone = milestone_number(github, wanted.milestone) if wanted.milestone else None
        with tolerating(422):  # For one unknown name, GitHub refuses the whole issue.
            return issues.file_issue(
                github,
                title,
                body,
                wanted.labels,
                type=wanted.issue_type,
                assignees=list(wanted.assignees),
                milestone=milestone,
            )
    return issues.file_issue(github, title, body, wanted.labels)


def set_fields(github: GitHubReader, issue: Issue, wanted: WantedFields) -> Skip | None:
    """One call for each, so that a refusal loses only that field. Returns what the issue still lacks."""
    writer, lacking = GitHubWriter(github), wanted.lacking_on(issue)
    if lacking.labels:
        with _if_allowed():
            issue = issues.add_labels(github, issue, lacking.labels)
    if lacking.issue_type:
        with _if_allowed():
            issue = writer.edit_issue(issue.number, type=lacking.issue_type)
    if lacking.assignees:
        with _if_allowed():
            issue = writer.add_assignees(issue.number, lacking.assignees)
    if lacking.milestone and (milestone := milestone_number(github, lacking.milestone)):
        with _if_allowed():
            issue = writer.edit_issue(issue.number, milestone=milestone)
    github.remember_issue(issue)
    projects = tuple(each for each in lacking.projects if not _add_to_project(github, issue, each))
    return _left_out(replace(lacking.lacking_on(issue), projects=projects))


def _if_allowed() -> AbstractContextManager[None]:
    return tolerating(403, 404, 422)


def _add_to_project(github: GitHubReader, issue: Issue, number: int) -> bool:
    with _if_allowed():
        if project := project_id(github, number):
            GitHubWriter(github).add_to_project(project, issue)
            return True
    return False


def _left_out(lacking: WantedFields) -> Skip | None:
    parts = [
        *(f"the label {name}" for name in lacking.labels),
        *([f"the type {lacking.issue_type}"] if lacking.issue_type else []),
        *(f"the assignee {login}" for login in lacking.assignees),
        *([f"the milestone {lacking.milestone}"] if lacking.milestone else []),
        *(f"project {number}" for number in lacking.projects),
    ]
    return Skip(code="fields-left-out", detail=f"GitHub did not take {', '.join(parts)}.") if parts else None
