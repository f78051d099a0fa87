"""Checks that what the routes and the channels name is there in their repositories."""

from collections.abc import Iterator
from functools import partial

from onrecord.github import issue_fields
from onrecord.github.reader import GitHubReader
from onrecord.routes.fields import WantedFields, wanted_by
from onrecord.routes.issue_forms import FormError, read_issue_form
from onrecord.settings import Settings
from onrecord.settings.routes import IssueFields
from onrecord_cli.doctor.findings import (
    Diagnosis,
    Findings,
    each,
    failed,
    failure_from,
    listed,
    not_needed,
    warning,
)
from onrecord_cli.doctor.install import Install


def check(install: Install) -> Findings:
    settings = install.settings
    install.relies_on("routes", "channels", "github_repository", "slack_allowed_channel_ids")
    for name, route in settings.routes.items():
        if unknown := sorted({*(route.channels or ())} - {*settings.slack_allowed_channel_ids}):
            yield failed(
                f"[routes.{name}] names {listed(unknown)}, where reactions are not allowed.",
                "Correct the id, or add it to SLACK_ALLOWED_CHANNEL_IDS.",
            )
    asked = _by_repository(settings) if settings.github_repository or settings.channels else {}
    if not asked:
        yield not_needed("No route or channel gives its issues any fields.")
        return None
    yield from each(asked, partial(_in_repository, install, asked))
    return f"All that the routes and channels name is in {listed(asked)}."


def _by_repository(settings: Settings) -> dict[str, list[IssueFields]]:
    asked: dict[str, list[IssueFields]] = {}
    for channel_id in settings.slack_allowed_channel_ids:
        for route in ("", *settings.routes_in(channel_id)):
            fields = settings.issue_fields(channel_id, route)
            if fields.repository and (route or fields.form or wanted_by(fields, None, fields.repository)):
                asked.setdefault(fields.repository, []).append(fields)
    return asked


def _in_repository(install: Install, asked: dict[str, list[IssueFields]], name: str) -> Iterator[Diagnosis]:
    install.remote(install.repositories()[0])  # Its own check says what is wrong with the token itself.
    github, forms = install.sign_in_to_github(name).github, {}
    for file in dict.fromkeys(filter(None, (fields.form for fields in asked[name]))):
        try:
            forms[file] = read_issue_form(github, file)
        except FormError as error:
            yield failure_from(error)
    wanted = [wanted_by(fields, forms.get(fields.form or ""), name) for fields in asked[name]]
    yield from _labels_and_types(github, wanted)
    yield from _people_and_plans(github, wanted)


def _labels_and_types(github: GitHubReader, wanted: list[WantedFields]) -> Iterator[Diagnosis]:
    labels = dict.fromkeys(label for one in wanted for label in one.labels)
    known = {one.casefold() for one in issue_fields.label_names(github)} if labels else set()
    if missing := [label for label in labels if label.casefold() not in known]:
        yield warning(
            f"{github.full_name} has no label {listed(missing)}, so the first issue will make it, in grey.",
            "Correct the name, or create the label.",
        )
    types = dict.fromkeys(filter(None, (one.issue_type for one in wanted)))
    offered = issue_fields.type_names(github) if types else []
    for name in (one for one in types if one.casefold() not in map(str.casefold, offered)):
        yield failed(
            f"{github.full_name} has no issue type {name}. It has: {listed(offered)}.",
            "Correct `type`, or add it under the organisation's Settings > Planning > Issue types.",
        )


def _people_and_plans(github: GitHubReader, wanted: list[WantedFields]) -> Iterator[Diagnosis]:
    name = github.full_name
    for login in dict.fromkeys(login for one in wanted for login in one.assignees):
        if not issue_fields.can_be_assigned(github, login):
            yield failed(f"{login} cannot be assigned in {name}.", "Correct the login, or give them access.")
    for title in dict.fromkeys(filter(None, (one.milestone for one in wanted))):
        if issue_fields.milestone_number(github, title) is None:
            yield failed(f"{name} has no open milestone {title}.", "Correct `milestone`, or create it.")
    for number in dict.fromkeys(number for one in wanted for number in one.projects):
        if issue_fields.project_id(github, number) is None:
            yield failed(
                f"{name.split('/')[0]} has no project {number} that the token can see.",
                "Correct `project`, and give the GitHub App the organisation's Projects permission, "
                "to read and write. A job's own token sees no project.",
            )
