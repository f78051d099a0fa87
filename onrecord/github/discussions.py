"""Reads discussions through GraphQL, into an issue's fields. REST has none of this."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from onrecord.core.errors import tolerating
from onrecord.github.reader import GitHubReader
from onrecord.github.source import created_since
from onrecord.records.github import Comment, Issue, login_of

TEXT_FIELDS = "body html_url: url created_at: createdAt author { __typename login }"
FIELDS = f"node_id: id number title {TEXT_FIELDS}"
_ONE = f"""query ($owner: String!, $name: String!, $number: Int!) {{
  repository(owner: $owner, name: $name) {{ discussion(number: $number) {{ {FIELDS} }} }} }}"""
_NEWEST = f"""query ($owner: String!, $name: String!, $after: String) {{
  repository(owner: $owner, name: $name) {{
    discussions(first: 50, after: $after, orderBy: {{field: CREATED_AT, direction: DESC}}) {{
      nodes {{ {FIELDS} }} pageInfo {{ hasNextPage endCursor }} }} }} }}"""
_COMMENTS = f"""query ($owner: String!, $name: String!, $number: Int!, $after: String) {{
  repository(owner: $owner, name: $name) {{ discussion(number: $number) {{
    comments(first: 100, after: $after) {{
      nodes {{ {TEXT_FIELDS} }} pageInfo {{ hasNextPage endCursor }} }} }} }} }}"""
_CATEGORIES = """query ($owner: String!, $name: String!) { repository(owner: $owner, name: $name) {
  id discussionCategories(first: 100) { nodes { id name slug } } } }"""


class Category(NamedTuple):
    repository_id: str
    id: str
    name: str
    slug: str


class Discussion(Issue):
    node_id: str


def discussion_in(node: dict[str, Any]) -> Discussion:
    return Discussion.model_validate(_with_user(node))


def comment_in(node: dict[str, Any]) -> Comment:
    return Comment.model_validate(_with_user(node))


def discussion_categories(github: GitHubReader) -> list[Category]:
    repository = github.query(_CATEGORIES)
    return [Category(repository["id"], **node) for node in repository["discussionCategories"]["nodes"]]


def read_discussion(github: GitHubReader, number: int) -> Discussion | None:
    with tolerating(404):
        node = github.query(_ONE, number=number)["discussion"]
        return discussion_in(node) if node else None
    return None


def discussions_since(github: GitHubReader, moment: datetime) -> Iterator[Discussion]:
    """Newest first, and fetched only as far as it is read."""
    newest_first = (github.see(discussion_in(node)) for node in github.query_nodes(_NEWEST, ["discussions"]))
    return created_since(moment, newest_first)


def discussion_comments(github: GitHubReader, number: int) -> Iterator[Comment]:
    nodes = github.query_nodes(_COMMENTS, ["discussion", "comments"], number=number)
    return (github.see(comment_in(node)) for node in nodes)


def _with_user(node: dict[str, Any]) -> dict[str, Any]:
    return node | {"user": login_of(node["author"])}
