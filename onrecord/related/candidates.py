"""Finds a report's related issues in two calls, however large the repository."""

from collections.abc import Collection, Iterable, Iterator
from datetime import UTC, datetime, timedelta

from onrecord.core.errors import ServiceError
from onrecord.core.logs import log
from onrecord.forget.kinds import is_draft, kind_of
from onrecord.github.source import PAGE, GitHubSource, trusted_marker
from onrecord.github.strangers import Strangers
from onrecord.records.github import Issue
from onrecord.related.ranking import Index, RankedIssue

RECENTLY = timedelta(days=90)


class RelatedIssues:
    """Keep one for a whole run: it lists and indexes once. A hint is optional, so a failure stops nothing."""

    def __init__(self, github: GitHubSource, now: datetime | None = None) -> None:
        self._github = github
        self._closed_since = (now or datetime.now(UTC)) - RECENTLY
        self._index: Index | None = None
        self._needs_search = False

    def to(
        self, text: str, leave_out: Collection[int] = (), *, may_search: bool = False
    ) -> list[RankedIssue]:
        """`may_search` sends some of its words to GitHub, so the text must be one that may be copied there.

        A stranger's issue comes without its words.
        """
        if self._index is None:
            self._index = Index(self._candidates(self._listed()))
        if may_search and self._needs_search:
            self._index.add(self._candidates(self._github.search_issues(self._index.distinctive_words(text))))
        strangers = Strangers(self._github, most_look_ups=0)
        matches = self._index.rank(text, leave_out)
        return [match._replace(issue=strangers.left_out_of(match.issue)) for match in matches]

    def _listed(self) -> Iterator[Issue]:
        latest, is_all = self._github.latest_issues("all")
        yield from latest
        if is_all:
            return
        if self._github.repository().open_issues_count > PAGE:
            self._needs_search = True
        else:
            yield from self._github.latest_issues("open")[0]

    def _candidates(self, issues: Iterable[Issue]) -> Iterator[Issue]:
        try:
            yield from filter(self._is_a_candidate, issues)
        except ServiceError as error:
            log.warning("related issues could not be looked up", extra={"code": error.code})

    def _is_a_candidate(self, issue: Issue) -> bool:
        is_recent = issue.is_open or (issue.closed_at or self._closed_since) >= self._closed_since
        return is_recent and is_work(issue, self._github)


def is_work(issue: Issue, github: GitHubSource) -> bool:
    """Not a pull request, nor one of our drafts, reports or ledgers."""
    if (marker := trusted_marker(issue, github)) is None:
        return issue.pull_request is None
    is_housekeeping = marker.key.startswith("slack-") and marker.thread is None and kind_of(marker) != "copy"
    return not (issue.pull_request or is_draft(marker) or is_housekeeping or kind_of(marker) == "report")
