"""Writes one report for one period: to GitHub first, then to Slack."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from actions.reports.catalogue import ScheduledReport
from actions.reports.compose import Composed, compose
from actions.reports.daily_runs import was_all_sent
from actions.reports.findings import Findings, Reading
from actions.reports.lead_section import opening_of
from actions.reports.periods import Period
from actions.reports.posts import summaries
from actions.reports.visible_activity import Showable
from actions.runtime.session import LiveSession, Session
from actions.shared.earlier_reports import PastReport, past_reports_of, report_key
from onrecord.core.skips import Skip
from onrecord.github.source import GitHubSource
from onrecord.keys.triggers import digest, output_key
from safe_outputs.batch import Batch
from safe_outputs.outputs.close_issue import CloseIssue
from safe_outputs.outputs.report_page import ReportDiscussion, ReportIssue
from safe_outputs.report import Report
from safe_outputs.templates.reports import ReportBack

_REFUSED_ANSWER = "The gate refused the model's text, so these are the plain facts."


@dataclass(frozen=True)
class ReportWriter:
    report: ScheduledReport
    now: datetime
    github: GitHubSource
    activity: Showable
    session: Session

    @property
    def period(self) -> Period:
        return self.report.period_at(self.now, self.session.settings)

    @property
    def key(self) -> str:
        return report_key(self.report.name, self.period.due_day)

    def past_reports(self) -> list[PastReport]:
        in_discussions = self.report.options.category is not None
        return past_reports_of(
            self.report.name, self.now, self.github, self.activity, in_discussions=in_discussions
        )

    def is_logged(self) -> bool:
        keys = (output_key(self.key, kind) for kind in ("create_issue", "create_discussion"))
        return any(key in self.github.write_log() for key in keys)

    def write(self, *, is_by_hand: bool = False) -> bool:
        """Returns whether the report is on GitHub now.

        Only a person's request brings back one that was deleted.
        """
        past_reports, is_logged = self.past_reports(), self.is_logged()
        if past_reports and past_reports[0].day >= self.period.due_day:
            self._finish(past_reports[0])
            return True
        if is_logged and not is_by_hand:
            detail = "This period's report was deleted or moved. Run the workflow by hand to get a new one."
            self.session.report.skip(Skip(code="deleted", detail=detail, key=self.key))
            return False
        session, previous = self.session, next(iter(past_reports), None)
        reading = Reading(
            session.settings,
            self.report.options,
            self.github,
            self.activity,
            session.model,
            self.period,
            self.now,
            previous,
        )
        findings = self.report.find(reading)
        if findings.prose and isinstance(session, LiveSession):
            session.forget()  # A guest may have joined since an earlier report was posted.
        batches = self._vetted(findings, reading)
        page, *posts = (replace(batch, ignores_the_log=is_logged) for batch in batches)
        [outcome] = session.publisher.publish(page)
        if outcome.went_wrong:
            return False
        session.carry_out([*posts, *self._closings(past_reports)])
        if not posts:
            detail = f"{self.report.name} has no `channels` in ONRECORD_REPORTS, so it is only on GitHub."
            session.report.skip(Skip(code="no-channel", detail=detail, key=self.key))
        return True

    def _finish(self, past_report: PastReport) -> None:
        """A channel that an earlier run did not reach gets what the page says, not what is true by now."""
        settings, page = self.session.settings, past_report.page
        key = report_key(self.report.name, past_report.day)
        self.session.report.skip(Skip(code="already-written", detail=f"It is {page.html_url}", key=key))
        if page.created_at and was_all_sent(page.created_at, self.activity):
            return  # A summary that is missing now was deleted.
        summary = ReportBack(title=page.title, opening=opening_of(page.body, settings.secrets, sections=2))
        since = min(self.period.end, page.created_at or self.now)
        self.session.carry_out(
            summaries(key, summary, page.html_url, self.report.options.channels, since, settings)
        )

    def _vetted(self, findings: Findings, reading: Reading) -> list[Batch]:
        """A model's words go out under an agent's limits, and only if both the page and the summary pass."""
        batches = self._batches(compose(self.report.title, findings, reading))
        if findings.prose is None:
            return batches
        batches = [replace(batch, by_rules=False) for batch in batches]
        trial = Report()
        Session.dry(reading.settings, trial).carry_out(batches)
        # A channel that takes no posts is no fault of the answer.
        refusals = [each for each in trial.having("refused") if each.code != "channel-not-allowed"]
        if not refusals:
            return batches
        self.session.report.add(refusals[0])
        return self._vetted(replace(findings, prose=None, notice=_REFUSED_ANSWER), reading)

    def _batches(self, composed: Composed) -> list[Batch]:
        options, name, since = self.report.options, f"aw_{digest(self.key)}", self.period.end
        fields = {
            "title": composed.title,
            "wording": composed.page,
            "memo": composed.memo,
            "temporary_id": name,
        }
        page = (
            ReportIssue.model_validate(fields)
            if options.category is None
            else ReportDiscussion.model_validate(fields | {"category": options.category})
        )
        posts = summaries(self.key, composed.summary, name, options.channels, since, self.session.settings)
        return [Batch(self.key, [page], by_rules=True, since=since), *posts]

    def _closings(self, earlier: Sequence[PastReport]) -> Iterable[Batch]:
        """Closes older reports. They are not work to be done, so only the newest stays open."""
        numbers = [past_report.page.number for past_report in earlier if past_report.is_open_issue]
        items = [CloseIssue(issue_number=number) for number in numbers]
        return [Batch(f"{self.key}:earlier", items, by_rules=True, reviewed=True)] if items else []
