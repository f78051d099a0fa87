"""What the outputs to GitHub share."""

import re
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple, Self

from pydantic import BeforeValidator, Field, StrictInt, StringConstraints

from onrecord.core.errors import ServiceError
from onrecord.github.reader import GitHubReader
from onrecord.github.source import trusted_marker
from onrecord.records.github import Issue
from onrecord.services import Services
from safe_outputs import issues
from safe_outputs.keys.logged import numbers_logged
from safe_outputs.made import NEW, Made
from safe_outputs.outputs.base import UNLISTED, Repo, TemporaryId, Worded, Write
from safe_outputs.refusals import Refusal
from safe_outputs.scope import Scope
from safe_outputs.templates.general import GitHubText
from safe_outputs.wordless import is_wordless


def _digits_as_number(value: Any) -> Any:
    if isinstance(value, float) and value.is_integer():  # JSON has one kind of number.
        return int(value)
    is_digits = isinstance(value, str) and re.fullmatch(r"#?[0-9]{1,9}", value)
    return int(value.lstrip("#")) if is_digits else value


Number = Annotated[Annotated[StrictInt, Field(gt=0)] | TemporaryId, BeforeValidator(_digits_as_number)]
Label = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[^\x00-\x1f]{1,50}$")]
Labels = Annotated[tuple[Label, ...], Field(max_length=20)]


class GitHubWorded(Worded):
    repo: Repo | None = None
    body: str | None = Field(None, description="Markdown.")

    @property
    def has_body(self) -> bool:
        return any(each is not None for each in (self.body, self.wording, self.template))

    def may_quote_its_thread(self, scope: Scope) -> bool:
        title: str | None = getattr(self, "title", None)
        title = title and title.removeprefix(f"{scope.settings.title_prefix} ")
        batch = scope.batch
        if title is not None and not (batch.title_is_meant or is_wordless(title, by_rules=batch.by_rules)):
            return True
        return self.wording.may_quote_slack if self.wording else self.has_body

    def text(self, scope: Scope) -> str:
        free_text = None if self.body is None else GitHubText(text=self.body)
        return scope.github_text(self.worded_by(free_text, "github"))

    def marked_text(self, scope: Scope) -> str:
        return f"{scope.marker}\n{self.text(scope)}"


def without_marker(body: str) -> str:
    return body.partition("\n")[2]


class Target(NamedTuple):
    """An issue, pull request or discussion that is written to."""

    repository: str
    number: int
    must_be_ours: bool = False
    is_discussion: bool = False

    @classmethod
    def named(cls, scope: Scope, number: int | str | None, repo: str | None) -> Self:
        repository = scope.policy.repository(repo)
        if isinstance(number, str):
            made = scope.made_by(number)
            return cls(made.repository or repository, made.number or NEW, False, made.kind == "discussion")
        number = number or scope.batch.triggering_number
        if number is None:
            raise Refusal("invalid-item", "It names no issue, and no issue started this run.")
        return cls(repository, number, scope.policy.target_must_be_ours(number))

    def check(self, services: Services) -> None:
        if self.is_discussion:
            raise Refusal("invalid-item", "This type of output cannot go to a discussion.")
        if self.number == NEW:
            return
        github = services.github(self.repository)
        issue = github.issue(self.number)
        if issue is None:
            raise Refusal("target-not-found", f"{self.repository} has no issue #{self.number}.")
        if self.must_be_ours and trusted_marker(issue, github) is None:
            raise Refusal("not-our-own", f"onrecord did not file #{self.number}, so it may not change it.")

    def issue(self, services: Services) -> Issue:
        if issue := services.github(self.repository).issue(self.number):
            return issue
        raise self.gone()

    def gone(self) -> ServiceError:
        return ServiceError("github-404", f"#{self.number} was deleted or moved during the run.", status=404)


@dataclass(frozen=True)
class TargetedWrite(Write):
    """A write to an issue or a pull request that exists, or that an earlier item makes."""

    target: Target = field(metadata=UNLISTED)

    @property
    def subject(self) -> str:
        """For a draft, which is filed in the batch's own repository."""
        repository = self.target.repository
        whose = "" if repository.lower() == self.scope.policy.home.lower() else f" of {repository}"
        return f"issue {self.target.number or 'NEW'}{whose}"

    def describe(self) -> dict[str, Any]:
        target = {"repo": self.target.repository, "item_number": self.target.number or "NEW"}
        return target | super().describe()

    def verify(self, services: Services) -> None:
        self.target.check(services)

    def github(self, services: Services) -> GitHubReader:
        return services.github(self.target.repository)

    def has_commented(self, services: Services) -> bool:
        """According to the write log."""
        return self.target.number in numbers_logged(
            self.scope.key, self.target.repository, self.scope, services
        )

    def made(self, services: Services) -> Made:
        return issues.made_issue(self.github(services), self.target.issue(services))
