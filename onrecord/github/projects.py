"""Reads the dates that a GitHub project gives a repository's issues."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import TYPE_CHECKING, Any

from onrecord.core.errors import ServiceError

if TYPE_CHECKING:
    from onrecord.github.client import GitHubClient

_ITEMS = """query ($owner: String!, $number: Int!, $after: String) {
  repositoryOwner(login: $owner) { ... on ProjectV2Owner { projectV2(number: $number) {
    public
    items(first: 100, after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes {
        content { ... on Issue { number repository { nameWithOwner } } }
        fieldValues(first: 50) { nodes {
          ... on ProjectV2ItemFieldDateValue { date field { ... on ProjectV2FieldCommon { name } } }
          ... on ProjectV2ItemFieldIterationValue { startDate duration }
        } }
      } } } } } }"""


@dataclass(frozen=True)
class Project:
    is_public: bool
    # By the issue's number.
    dates: dict[int, date]


def read_project(
    client: "GitHubClient", owner: str, number: int, repository: str, fields: Sequence[str]
) -> Project:
    """An item's date is that of the first of `fields` that it has, or else its iteration's last day."""
    dates: dict[int, date] = {}
    after = None
    while True:
        found = client.query(_ITEMS, owner=owner, number=number, after=after)["repositoryOwner"]
        if not (project := found and found.get("projectV2")):
            raise ServiceError("github-404", f"{owner} has no project {number}.", status=404)
        for item in filter(None, project["items"]["nodes"]):
            issue, values = item["content"], list(filter(None, item["fieldValues"]["nodes"]))
            is_ours = issue and issue["repository"]["nameWithOwner"].lower() == repository.lower()
            if is_ours and (day := next(_dates(values, fields), None)):
                dates[issue["number"]] = day
        page = project["items"]["pageInfo"]
        if not page["hasNextPage"]:
            return Project(project["public"], dates)
        after = page["endCursor"]


def _dates(values: Sequence[dict[str, Any]], fields: Sequence[str]) -> Iterator[date]:
    for word in fields:
        for value in values:
            if value.get("date") and re.search(rf"\b{re.escape(word)}\b", value["field"]["name"], re.I):
                yield date.fromisoformat(value["date"])
    for value in values:
        if "startDate" in value:
            yield date.fromisoformat(value["startDate"]) + timedelta(days=value["duration"] - 1)
