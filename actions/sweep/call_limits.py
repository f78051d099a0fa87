"""Divides a sweep's API calls, so that no part of its work can starve another."""

from onrecord.scanning.budget import Budget, BudgetLimits, LiveBudget
from onrecord.services import Services

# The step in hand may still take a few calls, and wait ten minutes for a rate limit.
WHOLE = BudgetLimits(slack_calls=750, github_calls=270, minutes=15)


class _Share(LiveBudget):
    def __init__(self, limits: BudgetLimits, services: Services, whole: Budget) -> None:
        super().__init__(limits, services)
        self._whole = whole

    @property
    def is_spent(self) -> bool:
        return super().is_spent or self._whole.is_spent


class Shares:
    """With no services, as in a dry run, no share is ever spent."""

    def __init__(self, services: Services | None = None) -> None:
        self._services = services
        self.whole = LiveBudget(WHOLE, services) if services else Budget()

    def of(self, *, slack: int, github: int = WHOLE.github_calls) -> Budget:
        """A budget of that many calls from now."""
        if self._services is None:
            return self.whole
        spent = self._services.github_calls
        limits = BudgetLimits(self.whole.slack_calls + slack, spent + github, WHOLE.minutes)
        return _Share(limits, self._services, self.whole)
