"""The reminder ledger: one issue, with a comment for each command. Users' repositories hold this format."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Annotated, Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from onrecord.core.logs import log
from onrecord.core.times import EVER
from onrecord.github.reader import GitHubReader
from onrecord.github.source import GitHubSource, trusted_marker
from onrecord.keys.triggers import KEY, SlackId, SlackThread, digest
from onrecord.records.github import Issue
from onrecord.reminders.schedule import Once, Schedule
from onrecord.reminders.source import TextSource
from onrecord.reminders.triggers import reminder_key
from onrecord.settings.values import RepositoryName

LEDGER_KEY = reminder_key("ledger")
LEDGER_LABEL = "slack-reminders"
WATCH_LASTS = timedelta(days=30)
LINEAR_ISSUE, LINEAR_STATUS = r"[A-Z][A-Z0-9]{0,9}-[1-9][0-9]{0,8}", r"\w(?:-?[\w /&]){0,29}"
DONE = "done"
_ENTRY = re.compile(r"<!-- onrecord:v1 reminder=(\{.*\}) -->\s*\Z")

Action = Literal["set", "change", "pause", "resume", "cancel"]


class GitHubWatch(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    repository: RepositoryName
    number: Annotated[int, Field(gt=0, lt=10**9)]
    until: Literal["merged", "closed"]
    expires: AwareDatetime

    @property
    def target(self) -> str:
        return f"{self.repository}#{self.number}"

    def __str__(self) -> str:
        return f"when {self.target} is {self.until}"


class LinearWatch(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    linear_issue: Annotated[str, StringConstraints(pattern=rf"^{LINEAR_ISSUE}$")]
    # DONE, or the name of a status.
    until: Annotated[str, StringConstraints(pattern=rf"^{LINEAR_STATUS}$")]
    expires: AwareDatetime

    @property
    def target(self) -> str:
        return self.linear_issue

    def __str__(self) -> str:
        return f"when {self.target} is {self.until}"


Watch = GitHubWatch | LinearWatch


class Entry(BaseModel):
    """The whole state of a reminder or a watch after one request."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    id: Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{6}$")]
    owner: SlackId
    recipient: SlackId
    source: TextSource
    when: Schedule | Watch
    is_paused: bool = False
    # The request, and the thread where it was made and confirmed.
    action: Action
    key: Annotated[str, StringConstraints(pattern=rf"^{KEY}$")]
    thread: SlackThread
    at: AwareDatetime

    @property
    def seal(self) -> str:
        """A digest that the Slack confirmation carries, so that a forged or edited entry is detected."""
        return digest(self.model_dump_json())

    @property
    def ends(self) -> datetime | None:
        when = self.when
        return when.at if isinstance(when, Once) else when.expires if isinstance(when, Watch) else None


@dataclass
class Ledger:
    repository: str
    number: int | None = None
    # By id, oldest first.
    histories: dict[str, list[Entry]] = field(default_factory=dict)
    comment_ids: dict[str, list[int]] = field(default_factory=dict)

    @classmethod
    def read(cls, github: GitHubSource) -> Self:
        # Two first requests at once can each file one.
        numbers = sorted(issue.number for issue in _ledgers(github))
        ledger = cls(github.repository().full_name, numbers[0] if numbers else None)
        comments = (comment for number in numbers for comment in github.comments(number))
        for comment in sorted(comments, key=lambda comment: comment.id):
            if (found := _ENTRY.search(comment.body)) and trusted_marker(comment, github):
                try:
                    entry = Entry.model_validate_json(found[1])
                except ValidationError:
                    log.warning("an edited entry is passed over", extra={"url": comment.html_url})
                    continue
                ledger.add(entry)
                ledger.comment_ids.setdefault(entry.id, []).append(comment.id)
        return ledger

    def add(self, entry: Entry) -> None:
        self.histories.setdefault(entry.id, []).append(entry)

    def set_aside(self, key: str) -> None:
        """A request that is run again is decided again, and does not build on what it left before."""
        kept = ((id, [each for each in history if each.key != key]) for id, history in self.histories.items())
        self.histories = {id: history for id, history in kept if history}


def _ledgers(github: GitHubSource) -> list[Issue]:
    def among(issues: Iterable[Issue]) -> list[Issue]:
        return [each for each in issues if (mark := trusted_marker(each, github)) and mark.key == LEDGER_KEY]

    labelled = (
        github.list_issues(labels=LEDGER_LABEL, state="all") if isinstance(github, GitHubReader) else ()
    )
    # The label saves calls, and someone may have taken it off.
    return among(labelled) or among(github.own_issues(EVER))
