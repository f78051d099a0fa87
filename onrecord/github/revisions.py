"""Reads the edit history of an issue's body."""

from onrecord.github.reader import GitHubReader
from onrecord.records.github import login_of

# Newest first, and empty until the first edit. Despite its name, `diff` is the whole body.
_EDITS = """query ($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { issue(number: $number) {
    userContentEdits(first: 100, after: $after) {
      nodes { diff editor { __typename login } } pageInfo { hasNextPage endCursor } } } } }"""


def revisions_of(number: int, github: GitHubReader) -> list[tuple[str | None, str]]:
    """Each editor and the body that they left, oldest first."""
    edits = list(github.query_nodes(_EDITS, ["issue", "userContentEdits"], number=number))
    return [(login_of(each["editor"]), each["diff"] or "") for each in reversed(edits)]
