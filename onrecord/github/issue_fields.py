"""Looks up what an issue's fields can be set to."""

from itertools import islice
from urllib.parse import quote

from onrecord.core.errors import tolerating
from onrecord.github.reader import GitHubReader

_PROJECT = """query ($owner: String!, $number: Int!) {
  repositoryOwner(login: $owner) { ... on ProjectV2Owner { projectV2(number: $number) { id } } } }"""


def label_names(github: GitHubReader, most: int | None = None) -> list[str]:
    return [raw["name"] for raw in islice(github.client.read_pages(f"{github.path}/labels"), most)]


def assignable_logins(github: GitHubReader, most: int) -> list[str]:
    return [raw["login"] for raw in islice(github.client.read_pages(f"{github.path}/assignees"), most)]


def type_names(github: GitHubReader) -> list[str]:
    with tolerating(404):  # Only an organisation has any.
        listed = github.client.read(f"{github.path}/issue-types")
        return [raw["name"] for raw in listed if raw and raw.get("is_enabled", True)]
    return []


def can_be_assigned(github: GitHubReader, login: str) -> bool:
    with tolerating(404):
        github.client.read(f"{github.path}/assignees/{quote(login, safe='')}")
        return True
    return False


def milestone_number(github: GitHubReader, title: str) -> int | None:
    """Looks only at open milestones."""
    listed = github.client.read_pages(f"{github.path}/milestones", state="open")
    return next((raw["number"] for raw in listed if raw["title"].casefold() == title.casefold()), None)


def project_id(github: GitHubReader, number: int) -> str | None:
    """None where the repository's owner has no such project, or the token cannot see it."""
    with tolerating(403, 404):
        owner = github.client.query(_PROJECT, owner=github.full_name.split("/")[0], number=number)
        project = (owner["repositoryOwner"] or {}).get("projectV2")
        return str(project["id"]) if project else None
    return None
