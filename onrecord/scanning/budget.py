"""Limits how much one scan does before it leaves the rest to the next."""

from copy import copy
from dataclasses import astuple, dataclass, replace
from time import monotonic
from typing import Self

from onrecord.services import Services


@dataclass(frozen=True)
class BudgetLimits:
    slack_calls: int
    github_calls: int
    # The calls fit in these at the scan's pace. A slow service or a shared limit ends it earlier.
    minutes: int

    def within(self, other: "BudgetLimits") -> "BudgetLimits":
        return BudgetLimits(*map(min, astuple(self), astuple(other)))


class Budget:
    """The base budget is unlimited, which suits fixture files."""

    @property
    def slack_calls(self) -> int:
        return 0

    @property
    def is_spent(self) -> bool:
        return False


class LiveBudget(Budget):
    """It refuses no call: a scan asks between its steps, and finishes the step that it is in."""

    def __init__(self, limits: BudgetLimits, services: Services) -> None:
        self._limits = limits
        self._slack, self._services = services.slack.client, services
        self._deadline = monotonic() + 60 * limits.minutes

    def share(self, among: int) -> Self:
        """An equal part of what is left of Slack's calls and of the time."""
        part, now, used = copy(self), monotonic(), self.slack_calls
        part._limits = replace(self._limits, slack_calls=used + (self._limits.slack_calls - used) // among)
        part._deadline = now + (self._deadline - now) / among
        return part

    @property
    def slack_calls(self) -> int:
        return self._slack.calls

    @property
    def is_spent(self) -> bool:
        return (
            self._slack.calls >= self._limits.slack_calls
            or self._services.github_calls >= self._limits.github_calls
            or monotonic() >= self._deadline
        )
