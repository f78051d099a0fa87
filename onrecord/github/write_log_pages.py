"""Reads the write log's pages, which are the descriptions of closed milestones.

A job may write those with `issues: write` alone. They notify nobody, take no issue's number and are in no
list of work, and one call reads a hundred of them.
"""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from onrecord.core.errors import tolerating

if TYPE_CHECKING:
    from onrecord.github.client import GitHubClient

TITLE = "onrecord write log"
_EXPLANATION = "Leave this here. It tells onrecord what it has written, so that nothing deleted comes back."
_HIDDEN = re.compile(r"<!-- onrecord:v1 written( full)?\s(.*)", re.DOTALL)
_APP = re.compile(r"^by ([\w-]+\[bot\])", re.MULTILINE)


class Page(NamedTuple):
    milestone: int
    text: str
    # It is never merged with others.
    is_full: bool

    @property
    def apps(self) -> list[str]:
        """The logins of the Apps that onrecord has written as. Their markers count after the key is gone."""
        return _APP.findall(self.text)


def description_of(lines: Sequence[str], apps: Sequence[str] = (), *, is_full: bool) -> str:
    head = f"<!-- onrecord:v1 written{' full' * is_full}"
    return "\n".join([_EXPLANATION, "", head, *(f"by {login}" for login in apps), *lines, "-->"])


def read_pages(client: "GitHubClient", repository_path: str) -> list[Page]:
    """Only those with write access can make a milestone, so its author does not matter."""
    with tolerating(403, 404, 410):  # This token, or this repository, can hold no log.
        return [
            Page(raw["number"], found[2], bool(found[1]))
            for raw in client.read_pages(f"{repository_path}/milestones", state="all")
            if raw["title"].startswith(TITLE) and (found := _HIDDEN.search(raw["description"] or ""))
        ]
    return []
