"""Models of GitHub's objects, with REST's field names and only the fields that onrecord uses."""

from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict


def _inner(field: str) -> BeforeValidator:
    return BeforeValidator(lambda value: value.get(field) if isinstance(value, dict) else value)


Login = Annotated[str | None, _inner("login")]
LabelName = Annotated[str, _inner("name")]
Body = Annotated[str, BeforeValidator(lambda value: value or "")]
Moment = Annotated[datetime, AfterValidator(lambda time: time if time.tzinfo else time.replace(tzinfo=UTC))]


def api_time(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Repository(Record):
    full_name: str
    node_id: str = ""
    private: bool = True
    default_branch: str = "main"
    open_issues_count: int = 0
    has_issues: bool = True


class Comment(Record):
    id: int = 0
    body: Body = ""
    user: Login = None
    author_association: Body = ""
    html_url: str = ""
    created_at: Moment | None = None
    updated_at: Moment | None = None

    @property
    def issue_number(self) -> int:
        """The number of the issue or pull request that it is on."""
        return int(self.html_url.partition("#")[0].rpartition("/")[2])


class Milestone(Record):
    number: int = 0
    title: str = ""
    state: str = "open"
    due_on: Moment | None = None
    html_url: str = ""


class Workflow(Record):
    id: int = 0
    name: str
    state: str = "active"
    path: str = ""
    created_at: Moment | None = None


class WorkflowRun(Record):
    id: int
    # Of its workflow, unless that has a `run-name`.
    name: Body = ""
    workflow_id: int = 0
    event: str = "schedule"
    status: str | None = "completed"
    conclusion: str | None = None
    head_branch: str | None = None
    head_repository: Annotated[str | None, _inner("full_name")] = None
    created_at: Moment
    updated_at: Moment | None = None

    @property
    def has_failed(self) -> bool:
        """A job that runs out of time ends as cancelled. Of a scheduled run, that is the likely cause."""
        is_cut_off = (self.conclusion, self.event) == ("cancelled", "schedule")
        return is_cut_off or self.conclusion in ("failure", "timed_out", "startup_failure")


class Issue(Record):
    number: int
    id: int = 0
    node_id: str = ""
    title: str = ""
    body: Body = ""
    state: str = "open"
    state_reason: str | None = None
    user: Login = None
    author_association: Body = ""
    labels: tuple[LabelName, ...] = ()
    type: Annotated[str | None, _inner("name")] = None
    assignees: tuple[Login, ...] = ()
    milestone: Milestone | None = None
    html_url: str = ""
    locked: bool = False
    pull_request: dict[str, Any] | None = None
    draft: bool = False
    parent_issue_url: str | None = None
    # Counts, which say whether a listing is worth its call.
    sub_issues_summary: Annotated[int | None, _inner("total")] = None
    issue_dependencies_summary: Annotated[int | None, _inner("blocked_by")] = None
    created_at: Moment | None = None
    updated_at: Moment | None = None
    closed_at: Moment | None = None

    @property
    def repository(self) -> str:
        """Its owner and name."""
        return "/".join(self.html_url.split("/")[-4:-2])

    @property
    def is_open(self) -> bool:
        return self.state == "open"

    @property
    def is_merged(self) -> bool:
        return bool(self.pull_request and self.pull_request.get("merged_at"))

    def has_label(self, name: str) -> bool:
        return name.casefold() in (label.casefold() for label in self.labels)


class IssueEvent(Record):
    id: int
    event: str
    actor: Login = None
    label: LabelName | None = None
    assignee: Login = None
    # The titles, as `from` and `to`.
    rename: dict[str, str] | None = None
    state_reason: str | None = None
    created_at: Moment | None = None


def login_of(actor: dict[str, Any] | None) -> str | None:
    """GraphQL leaves the suffix off an app's login, and a person can have the bare name."""
    return actor["login"] + "[bot]" * (actor["__typename"] == "Bot") if actor else None
