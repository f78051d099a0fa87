"""Reads a live repository."""

import base64
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import cache, reduce
from itertools import islice
from operator import getitem
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import quote

from onrecord.core.errors import NOT_INSTALLED, ServiceError, tolerating
from onrecord.github.issue_search import issues_with_any
from onrecord.github.linked_pulls import pulls_closing
from onrecord.github.source import ACTIONS_BOT, PAGE, changed_since, created_since
from onrecord.github.write_log_pages import Page, read_pages
from onrecord.records.github import Comment, Issue, IssueEvent, Repository, api_time
from onrecord.records.write_log import WriteLog
from onrecord.settings import Settings

if TYPE_CHECKING:
    from onrecord.github.client import GitHubClient

# Slack's clock and GitHub's need not agree.
CLOCK_SKEW = timedelta(minutes=5)
_DUPLICATE_OF = """query ($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { issue(number: $number) { duplicateOf { number url } } } }"""
_LAST_EDIT = """query ($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { issue(number: $number) { lastEditedAt } } }"""
_Written = TypeVar("_Written", bound=Issue | Comment)


class GitHubReader:
    """Remembers what it reads, so that gathering and the look before each write share their calls.

    The jobs of a repository have 1,000 calls an hour between them.
    """

    def __init__(self, client: "GitHubClient", full_name: str, settings: Settings) -> None:
        self.client = client
        self.path = f"/repos/{full_name}"
        self.full_name = full_name
        self._trusted_authors = settings.trusted_authors
        self._issues: dict[int, Issue | None] = {}
        self._comments: dict[int, list[Comment]] = {}
        # Not `cached_property`: in Python 3.11 its one lock would let a hanging repository stop all others.
        self._repository = cache(self._read_repository)
        self._identities = cache(self._read_identities)
        self._login = cache(client.login)
        self.apps = cache(self._read_apps)
        self._can_write = cache(self._has_write_access)
        self._duplicate_of = cache(lambda number: self.query(_DUPLICATE_OF, number=number))
        self.workflow_files = cache(self._read_workflow_files)
        self._listed_since: datetime | None = None
        self._deleted: set[int] = set()
        self._redirects: dict[int, Issue] = {}
        self._write_log: WriteLog | None = None
        self.log_pages: Sequence[Page] | None = None
        self._pages_read: Sequence[Page] | None = None
        # By address, all that was read or written. The write log takes the markers from among them.
        self.seen: dict[str, Issue | Comment] = {}

    def forget(self) -> None:
        """After a write of unknown outcome, only GitHub knows."""
        self._issues.clear()
        self._comments.clear()
        self._listed_since = None
        self._duplicate_of.cache_clear()

    def forget_visibility(self) -> None:
        self._repository.cache_clear()

    def remember_issue(self, issue: Issue) -> None:
        self._issues[issue.number] = self.see(issue)

    def remember_open(self, label: str) -> None:
        """Issues and pull requests, at a call for a hundred, for a job that is about to ask after each."""
        for issue in self.issues_and_pulls(labels=label, state="open"):
            self._issues.setdefault(issue.number, issue)

    def remember_comment(self, number: int, comment: Comment) -> None:
        self.see(comment)
        if number in self._comments:
            self._comments[number].append(comment)

    def see(self, written: _Written) -> _Written:
        self.seen[written.html_url] = written
        return written

    def write_log(self, *, with_retries: bool = True) -> WriteLog:
        """Read once for a job. What its own group writes meanwhile, it has written itself."""
        if self.log_pages is None:
            self.log_pages = self._first_log_pages(with_retries=with_retries)
        if self._write_log is None:
            self._write_log = WriteLog.parse(*(page.text for page in self.log_pages))
        return self._write_log

    def fetch_log_pages(self, *, with_retries: bool = True) -> list[Page]:
        return read_pages(self.client if with_retries else self.client.without_retries(), self.path)

    def remember_log_pages(self, pages: Sequence[Page]) -> None:
        self.log_pages, self._write_log = pages, None

    def repository(self) -> Repository:
        return self._repository()

    def identities(self) -> Sequence[str]:
        return self._identities()

    def is_ours(self, login: str | None) -> bool:
        return login is not None and login.lower() in self._identities()

    def issue(self, number: int) -> Issue | None:
        if number not in self._issues:
            self._issues[number] = self._read_issue(number)
        return self._issues[number]

    def was_deleted(self, number: int) -> bool:
        return self.issue(number) is None and number in self._deleted

    def redirect_of(self, number: int) -> Issue | None:
        """A transferred issue as it is now, if this token can see it there."""
        return None if self.issue(number) else self._redirects.get(number)

    def read_issue_again(self, number: int) -> None:
        self._issues[number] = self._read_issue(number)

    def own_issues(self, since: datetime) -> Sequence[Issue]:
        # Search would be one call, but it lags by minutes, and a miss here is a duplicate.
        if self._listed_since is None or since < self._listed_since:
            for login in self._identities():
                listing = self.list_issues(creator=login, state="all")
                for issue in created_since(since - CLOCK_SKEW, listing):
                    self.remember_issue(issue)
            self._listed_since = since
        known = (issue for issue in self._issues.values() if issue and issue.pull_request is None)
        return sorted((issue for issue in known if self.is_ours(issue.user)), key=lambda issue: -issue.number)

    def own_issues_updated(self, since: datetime, label: str | None = None) -> Iterator[Issue]:
        for login in self._identities():
            yield from self.list_issues(creator=login, state="all", **changed_since(since, label))

    def labelled_issues(self, label: str, since: datetime) -> Iterator[Issue]:
        return self.list_issues(labels=label, state="all", since=api_time(since))

    def open_issues(self) -> Iterator[Issue]:
        for issue in self.list_issues(state="open"):
            self._issues.setdefault(issue.number, issue)
            yield issue

    def latest_issues(self, state: str) -> tuple[Sequence[Issue], bool]:
        page = self.client.read(f"{self.path}/issues", state=state, sort="updated", per_page=PAGE)
        return [Issue.model_validate(raw) for raw in page if "pull_request" not in raw], len(page) < PAGE

    def search_issues(self, words: Sequence[str]) -> Iterator[Issue]:
        yield from issues_with_any(words, self.repository().full_name, self.client)

    def list_issues(self, **filters: str) -> Iterator[Issue]:
        """Newest first, without pull requests."""
        for raw in self.client.read_pages(f"{self.path}/issues", sort="created", direction="desc", **filters):
            if "pull_request" not in raw:
                yield self.see(Issue.model_validate(raw))

    def issues_and_pulls(self, **filters: str) -> Iterator[Issue]:
        return map(Issue.model_validate, self.client.read_pages(f"{self.path}/issues", **filters))

    def sub_issue_ids(self, parent: int) -> Iterator[int]:
        return (raw["id"] for raw in self.client.read_pages(f"{self.path}/issues/{parent}/sub_issues"))

    def fetch_issue(self, number: int) -> Issue:
        """Never from memory."""
        return Issue.model_validate(self.client.read(f"{self.path}/issues/{number}"))

    def fetch_comment(self, comment_id: int) -> Comment:
        return Comment.model_validate(self.client.read(f"{self.path}/issues/comments/{comment_id}"))

    def list_comments(self, **filters: str) -> Iterator[Comment]:
        """On any issue."""
        return map(Comment.model_validate, self.client.read_pages(f"{self.path}/issues/comments", **filters))

    def comments(self, number: int) -> Sequence[Comment]:
        if number not in self._comments:
            listing = self.client.read_pages(f"{self.path}/issues/{number}/comments")
            self._comments[number] = [self.see(Comment.model_validate(raw)) for raw in listing]
        return self._comments[number]

    def comments_since(self, moment: datetime) -> Iterator[Comment]:
        """On any issue."""
        return map(self.see, self.list_comments(since=api_time(moment - CLOCK_SKEW)))

    def last_edited_at(self, number: int) -> datetime | None:
        edited = self.query(_LAST_EDIT, number=number)["issue"]["lastEditedAt"]
        return datetime.fromisoformat(edited) if edited else None

    def events(self, number: int) -> Sequence[IssueEvent]:
        listing = self.client.read_pages(f"{self.path}/issues/{number}/events")
        return sorted((IssueEvent.model_validate(raw) for raw in listing), key=lambda event: event.id)

    def pulls_updated(self, since: datetime, label: str = "") -> Sequence[Issue]:
        changed = self.issues_and_pulls(state="all", sort="updated", **changed_since(since, label))
        return [each for each in islice(changed, 100) if each.pull_request is not None]

    def linked_pulls(self, number: int) -> Sequence[Issue]:
        timeline = self.client.read_pages(f"{self.path}/issues/{number}/timeline")
        return pulls_closing(number, timeline, self.repository().full_name)

    def can_write(self, login: str) -> bool:
        return self._can_write(login)

    def file(self, path: str, repository: str = "") -> bytes | None:
        """From the default branch. A file of over 1 MB comes back empty."""
        with tolerating(404):
            found = self.client.read(f"/repos/{repository or self.full_name}/contents/{quote(path)}")
            return base64.b64decode(found.get("content", "")) if isinstance(found, dict) else None
        return None

    def duplicate_of(self, number: int) -> tuple[int, str] | None:
        original = self._duplicate_of(number)["issue"]["duplicateOf"]
        return (original["number"], original["url"]) if original else None

    def _has_write_access(self, login: str) -> bool:
        with tolerating(404):
            answer = self.client.read(f"{self.path}/collaborators/{quote(login, safe='')}/permission")
            return answer["permission"] in ("admin", "write")
        return False

    def head_of(self, branch: str) -> str | None:
        with tolerating(404, 409):  # An empty repository answers 409.
            return str(self.client.read(f"{self.path}/git/ref/heads/{quote(branch)}")["object"]["sha"])
        return None

    def query(self, document: str, **variables: Any) -> dict[str, Any]:
        """The `repository` of a GraphQL query that takes `$owner` and `$name`."""
        owner, name = self.full_name.split("/")
        return dict(self.client.query(document, owner=owner, name=name, **variables)["repository"])

    def query_nodes(self, document: str, path: Sequence[str], **variables: Any) -> Iterator[dict[str, Any]]:
        """Each node of the connection at `path` in the repository. The query also takes `$after`."""
        after = None
        while True:
            connection = reduce(getitem, path, self.query(document, after=after, **variables))
            yield from filter(None, connection["nodes"])
            if not connection["pageInfo"]["hasNextPage"]:
                return
            after = connection["pageInfo"]["endCursor"]

    def _read_repository(self) -> Repository:
        return Repository.model_validate(self.client.read(self.path))

    def _read_workflow_files(self) -> set[str]:
        """Empty if this token cannot see them, since it then could not start them either."""
        with tolerating(403, 404, NOT_INSTALLED):
            listed = self.client.read_pages(f"{self.path}/actions/workflows", "workflows")
            return {each["path"].rpartition("/")[2] for each in listed if each["state"] != "deleted"}
        return set()

    def _first_log_pages(self, *, with_retries: bool = True) -> Sequence[Page]:
        if self._pages_read is None:
            self._pages_read = self.fetch_log_pages(with_retries=with_retries)
        return self._pages_read

    def _read_apps(self) -> list[str]:
        """The Apps that onrecord writes as here, or has written as."""
        logins = [self._login() or "", *(login for page in self._first_log_pages() for login in page.apps)]
        return sorted({login.lower() for login in logins if login.endswith("[bot]")} - {ACTIONS_BOT})

    def _read_identities(self) -> tuple[str, ...]:
        logins = (ACTIONS_BOT, *self._trusted_authors, self._login(), *self.apps())
        return tuple(dict.fromkeys(login.lower() for login in logins if login))

    def _read_issue(self, number: int) -> Issue | None:
        try:
            issue = self.fetch_issue(number)
        except ServiceError as error:
            if error.status == 410:
                self._deleted.add(number)
            elif error.status != 404:  # It never existed, or went where this token cannot see.
                raise
            return None
        # GitHub redirects to wherever a transferred issue went. A renamed repository is still ours.
        homes = (f"/{name}/".lower() for name in self._names())
        if issue.number == number and any(home in issue.html_url.lower() for home in homes):
            return self.see(issue)
        self._redirects[number] = issue
        return None

    def _names(self) -> Iterator[str]:
        yield self.full_name
        yield self.repository().full_name
