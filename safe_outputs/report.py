"""The outcome of each output in a run."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from onrecord.core.concealment import concealment
from onrecord.core.errors import NOT_GRANTED, InputError, ServiceError
from onrecord.core.logs import log
from onrecord.core.skips import Skip
from safe_outputs.made import Made

Status = Literal["planned", "written", "skipped", "refused", "failed"]
_PASSING = ("slack-unavailable", "github-unavailable", "model-unavailable", "rate-limited", *NOT_GRANTED)


@dataclass(frozen=True)
class Outcome:
    status: Status
    key: str | None = None
    type: str | None = None
    code: str | None = None
    detail: str | None = None
    made: Made = field(default_factory=Made)
    # The type that was asked for, where a draft was made instead.
    redirected_from: str | None = None
    # The final text. It goes to whoever ran the command, and never to a log, summary or receipt.
    plan: dict[str, Any] = field(default_factory=dict, repr=False)
    # The thread has been told that this failure is the end of the matter.
    is_final: bool = False
    # The pause that a rate limit asks for, in seconds.
    retry_after: float = 0

    @classmethod
    def of_error(cls, error: ServiceError, key: str | None = None, type: str | None = None) -> Self:
        return cls("failed", key, type, error.code, str(error), retry_after=error.retry_after)

    @property
    def went_wrong(self) -> bool:
        return self.status in ("refused", "failed")

    @property
    def may_pass(self) -> bool:
        """Whether the failure is transient, or is worth waiting out as if it were."""
        return self.code in _PASSING

    def as_shown(self) -> "Outcome":
        """For the summary, the receipt and the output. A public hub links only to what it holds itself."""
        made = self.made
        if not concealment:
            return self
        if (made.repository or "").lower() == concealment.hub.lower():
            return replace(self, detail=None, plan={})
        return replace(
            self, key=None, detail=None, plan={}, made=Made(channel_id=made.channel_id, ts=made.ts)
        )

    def facts(self) -> dict[str, Any]:
        """Everything but the text."""
        made = self.made
        facts = {
            "status": self.status,
            "type": self.type,
            "key": self.key,
            "code": self.code,
            "detail": self.detail,
            "url": made.url,
            "repo": made.repository,
            "number": made.number,
            "channel_id": made.channel_id,
            "ts": made.ts,
            "user_id": made.user_id,
            "safe_mode": True if self.redirected_from else None,
            "redirected_from": self.redirected_from,
        }
        return {name: value for name, value in facts.items() if value is not None}


class Report:
    def __init__(self, *listeners: Callable[[Outcome], None]) -> None:
        self.outcomes: list[Outcome] = []
        self._listeners = listeners

    def add(self, outcome: Outcome) -> Outcome:
        self.outcomes.append(outcome)
        for listener in self._listeners:
            listener(outcome)
        return outcome

    def skip(self, skip: Skip) -> None:
        self.add(Outcome("skipped", skip.key, code=skip.code, detail=skip.detail))

    def fail(self, error: ServiceError | InputError, about: str = "", *, key: str | None = None) -> None:
        """For a job that goes on with the rest. `about` names the part that it gave up on."""
        code = error.code if isinstance(error, ServiceError) else "bad-input"
        detail = f"{about}: {error}" if about else str(error)
        retry_after = error.retry_after if isinstance(error, ServiceError) else 0
        self.add(Outcome("failed", key, code=code, detail=detail, retry_after=retry_after))

    def having(self, *statuses: Status) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.status in statuses]

    @property
    def exit_status(self) -> int:
        return 1 if self.having("refused", "failed") else 0

    def as_json(self) -> dict[str, list[dict[str, Any]]]:
        return {
            "planned": [{**each.facts(), **each.plan} for each in self.having("planned", "written")],
            "skipped": [each.facts() for each in self.having("skipped")],
            "refused": [each.facts() for each in self.having("refused")],
            "failed": [each.facts() for each in self.having("failed")],
        }


def log_outcome(outcome: Outcome) -> None:
    emit = log.error if outcome.went_wrong else log.info
    emit(outcome.status, extra=outcome.facts())
