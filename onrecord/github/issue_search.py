"""Searches one repository's issues. Search lags, so it can suggest an issue but not prove there is none."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from onrecord.records.github import Issue

if TYPE_CHECKING:
    from onrecord.github.client import GitHubClient

# A query takes five operators and 256 characters.
_MOST_WORDS = 6
_LONGEST_WORD = 30


def issues_with_any(words: Sequence[str], repository: str, client: "GitHubClient") -> Iterator[Issue]:
    if not (words := [word for word in words if len(word) <= _LONGEST_WORD][:_MOST_WORDS]):
        return
    # Without the brackets, all after the first OR would be looked for in all of GitHub.
    query = f"repo:{repository} is:issue in:title,body ({' OR '.join(words)})"
    for raw in client.read("/search/issues", q=query, advanced_search="true", per_page=100)["items"]:
        if raw["repository_url"].lower().endswith(f"/repos/{repository.lower()}"):
            yield Issue.model_validate(raw)
