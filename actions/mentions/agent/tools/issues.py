"""Tools that read issues and pull requests."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from actions.mentions.agent.tool_context import ToolContext
from actions.model.tools import Tool, ToolError, paged, tools_of
from actions.shared.earlier_reports import is_bookkeeping
from onrecord.core.errors import ServiceError
from onrecord.core.times import EVER
from onrecord.git.credential_files import holds_credentials
from onrecord.github.pulls import files_of_pull
from onrecord.github.reader import GitHubReader
from onrecord.github.source import GitHubSource
from onrecord.records.github import Issue

ROUTES = ("code",)
# In each repository. That is five calls, of the thousand that its jobs have in an hour.
_MOST_SEARCHED = 500
_MOST_LISTED = 40
# One call.
_MOST_FILES = 100


def tools(context: ToolContext) -> Iterator[Tool]:
    if context.brief.turn.is_in_a_terminal and not context.services:
        context.more_instructions.append(
            "You cannot read issues, as GITHUB_TOKEN is not set. Say so if asked."
        )
    else:
        yield from tools_of(_Issues(context))


@dataclass
class _Issues:
    context: ToolContext

    @property
    def _github(self) -> GitHubSource:
        return self.context.issues

    def list_issues(
        self,
        words: str = "",
        state: Literal["open", "closed", "all"] = "open",
        pull_requests: bool = False,
        only_here: bool = False,
    ) -> str:
        """List issues, or pull requests, newest first.

        Each has all of `words` in its title, body, labels or assignees.
        It covers all the team's repositories, unless `only_here` keeps it to the one in use.
        """
        turn, found, notes = self.context.brief.turn, [], []
        for name in [self.context.repository] if only_here else [turn.repository, *turn.others]:
            try:
                matching = _matching(self.context.issues_in(name), words, state, pull_requests)
                found += [(name, each) for each in islice(matching, _MOST_LISTED + 1)]
            except ServiceError as error:
                if not turn.others:
                    raise
                notes.append(f"{name} could not be read ({error.code}). If it matters, say so.")
        found.sort(key=lambda each: each[1].created_at or EVER, reverse=True)
        if len(found) > _MOST_LISTED:
            notes.append("There are more. Narrow it with `words`.")
        lines = [self._headline(*each) for each in found[:_MOST_LISTED]]
        return "\n".join([*(lines or [f"None among the newest {_MOST_SEARCHED}."]), *notes])

    def get_issue(self, number: int, page: int = 1) -> str:
        """Read an issue or a pull request, with its comments. A pull request's changes come last."""
        issue = self._github.issue(number)
        if issue is None:
            raise ToolError("There is no such issue or pull request.")
        comments = (
            f"## Comment by {each.user}, {each.created_at}\n{each.body}"
            for each in self._github.comments(number)
        )
        head = f"{self._headline(self.context.repository, issue)}\n{issue.html_url}\nBy {issue.user}"
        return paged("\n\n".join([head, issue.body, *comments, *self._changes(issue)]), page)

    def _headline(self, repository: str, issue: Issue) -> str:
        self.context.issues_seen[repository, issue.number] = issue.html_url
        facts = (
            "merged" if issue.is_merged else issue.state,
            f"opened {issue.created_at:%Y-%m-%d}" if issue.created_at else "",
            f"assigned to {' and '.join(filter(None, issue.assignees))}" if issue.assignees else "unassigned",
        )
        name = self.context.name_of(repository, issue.number)
        return f"{name} ({', '.join(filter(None, facts))}) {issue.title} {list(issue.labels)}"

    def _changes(self, issue: Issue) -> Iterator[str]:
        if issue.pull_request is not None and isinstance(self._github, GitHubReader):
            for file in islice(files_of_pull(self._github, issue.number), _MOST_FILES):
                if not any(map(holds_credentials, (file["filename"], file.get("previous_filename") or ""))):
                    yield f"## {file['filename']} ({file['status']})\n{file.get('patch', '')}"


def _matching(github: GitHubSource, words: str, state: str, pull_requests: bool) -> Iterator[Issue]:
    newest = (
        github.issues_and_pulls(state=state) if isinstance(github, GitHubReader) else github.open_issues()
    )
    wanted = words.casefold().split()
    for issue in islice(newest, _MOST_SEARCHED):
        text = f"{issue.title} {issue.body} {issue.labels} {issue.assignees}".casefold()
        if is_bookkeeping(issue, github):  # A report quotes every title, so it is found only by its own.
            text = issue.title.casefold()
            if not wanted:
                continue
        if (issue.pull_request is not None) == pull_requests and all(word in text for word in wanted):
            yield issue
