"""A job's settings, report, publisher and services.

A dry run has no services, and so can neither read live data nor write.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

from actions.model.questions import Model
from onrecord.audience.lookup import Audiences
from onrecord.core.errors import InputError
from onrecord.core.skips import Skip
from onrecord.forget.filtered_slack import WithoutForgotten
from onrecord.github.source import GitHubSource
from onrecord.scanning.budget import BudgetLimits, LiveBudget
from onrecord.services import Services
from onrecord.settings import Settings
from onrecord.slack.pacing import Pace
from onrecord.slack.source import SlackSource
from safe_outputs.batch import Batch
from safe_outputs.publisher import Publisher
from safe_outputs.report import Outcome, Report

if TYPE_CHECKING:
    from onrecord.fixture_files import FixtureData

# Its timeout is 30 minutes.
GATHERING = BudgetLimits(slack_calls=450, github_calls=100, minutes=18)


@dataclass(frozen=True)
class Session:
    settings: Settings
    report: Report
    publisher: Publisher
    model: Model = field(default_factory=Model, kw_only=True)
    saved: "FixtureData | None" = field(default=None, kw_only=True)

    @staticmethod
    def dry(settings: Settings, report: Report, saved: "FixtureData | None" = None) -> "Session":
        audiences = Audiences(settings, lambda: saved.slack, saved.github_for) if saved else None
        return Session(settings, report, Publisher(settings, report, None, audiences), saved=saved)

    @property
    def slack(self) -> SlackSource:
        return self._saved.slack

    def github(self, repository: str) -> GitHubSource:
        return self._saved.github_for(repository)

    @property
    def _saved(self) -> "FixtureData":
        if self.saved is None:
            raise InputError("This dry run needs a fixture to read.")
        return self.saved

    def carry_out(self, proposals: Iterable[Batch | Skip]) -> None:
        for proposal in proposals:
            if isinstance(proposal, Skip):
                self.report.skip(proposal)
            else:
                self.publisher.publish(proposal)


@dataclass(frozen=True)
class LiveSession(Session):
    services: Services
    # Whoever started this run reads its output `more`, and starts the next.
    continues: bool = False

    @classmethod
    def start(cls, settings: Settings, report: Report) -> Self:
        services = Services(settings)
        return cls(settings, report, Publisher(settings, report, services), WithoutForgotten(services))

    @property
    def slack(self) -> SlackSource:
        return self.services.slack

    def github(self, repository: str) -> GitHubSource:
        return self.services.github(repository)

    def forget(self) -> None:
        """After a wait for a model, in which the record and its readers may have changed."""
        services = self.services.unfiltered
        self.services.forget()
        for github in services.repositories_in_use():
            github.forget_visibility()
        if services.has_used_slack:
            services.slack.forget()
        self.publisher.audiences.forget()

    @contextmanager
    def keeping_the_log(self) -> Iterator[Self]:
        """Wraps a job that may write. What it wrote is logged even if it fails or is cancelled."""
        try:
            yield self
        finally:
            if self.publisher.log:
                self.publisher.log.finish()

    def budget(self, limits: BudgetLimits) -> LiveBudget:
        """The job that gathers for a model writes nothing, and has a shorter timeout."""
        return LiveBudget(limits.within(GATHERING) if self.publisher.is_dry else limits, self.services)

    def paced_budget(self, limits: BudgetLimits) -> LiveBudget:
        """For a long scan. From here on, the job keeps to half of Slack's rate."""
        self.services.slack.client.pace = Pace()
        return self.budget(limits)

    def can_read_slack(self, *, for_people: bool = False) -> bool:
        """If False, the run has failed and has said why. `for_people` needs the list of people too."""
        missing = self.settings.missing_allowlists()
        if missing and (for_people or not self.settings.slack_allowed_channel_ids):
            raise InputError(f"With no allowlist there is no access. Set {'; and '.join(missing)}.")
        if self.settings.slack_bot_token is None:
            detail = "SLACK_BOT_TOKEN is not set. Add it to the repository's secrets."
            self.report.add(Outcome("refused", code="missing-slack-token", detail=detail))
            self.publisher.ask_for_slack_token()
            return False
        return True
