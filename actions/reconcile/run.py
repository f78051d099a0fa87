"""One run of the reconciler, from its sources to a week that is ready to report."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, timedelta
from itertools import chain

from actions.language.commitments import Signal
from actions.reconcile.gather.from_slack import SlackThreads
from actions.reconcile.gather.from_transcripts import read_meetings
from actions.reconcile.gather.record import RepositoryRecord
from actions.reconcile.gather.remarks import Exchange, Remark, may_copy, short_id, zones_of_authors
from actions.reconcile.gather.trackers import Trackers
from actions.reconcile.gather.window import Window, midnight
from actions.reconcile.rules import open_commitments
from actions.reconcile.rules.carry_over import reported_in
from actions.reconcile.rules.compare import Judge
from actions.reconcile.rules.findings import reconcile
from actions.reconcile.rules.follow_up import is_the_teams
from actions.reconcile.rules.model_review import ask, remembered
from actions.reconcile.rules.shared_channels import Linkers
from actions.reconcile.rules.week import Week
from actions.runtime.session import Session
from actions.shared.channels import reportable_channels
from actions.shared.phrases import count
from actions.shared.scan_positions import ScanPositions
from actions.shared.thread_scan import ThreadScan
from onrecord.core.errors import ServiceError
from onrecord.core.skips import Skip
from onrecord.records.slack import TIMESTAMP, time_of
from onrecord.records.transcripts import TranscriptFile
from onrecord.scanning.budget import Budget
from onrecord.slack.reader import SlackReader
from onrecord.slack.source import SlackSource

# A long run reports this often, so one that is killed loses little.
SLACK_CALLS_BETWEEN_REPORTS = 1000
_SHORTEST_RETENTION = timedelta(days=1)
_NO_ISSUES = "The files hold no issues, so whatever names one counts as tracked."
_NOT_WHOLE = (
    "There was more in the window than one run can read. What is new was read, and so were the most urgent "
    "of the earlier findings. Less urgent ones may be missing."
)


@dataclass(frozen=True)
class Sources:
    slack: SlackSource
    repository: str
    # This repository's and those of the others, by lower-case name.
    records: Mapping[str, RepositoryRecord]
    transcripts: Iterable[TranscriptFile]
    project_dates: Mapping[int, date] | Skip
    # A Slack export has none, and then a number that it names cannot be checked.
    has_issues: bool = True

    @property
    def record(self) -> RepositoryRecord:
        return self.records[self.repository.lower()]


class ReconcilerRun:
    def __init__(self, sources: Sources, window: Window, budget: Budget, session: Session) -> None:
        self._sources, self._window, self._budget, self._session = sources, window, budget, session
        settings, slack, record = session.settings, sources.slack, sources.record
        repository, dates = record.github.repository(), sources.project_dates
        self._channels = reportable_channels(
            settings.channels_for(sources.repository),
            slack,
            settings,
            repository_is_private=repository.private,
        )
        self._scan = ThreadScan(slack, self._channels, window.positions, window.since, window.now, budget)
        self._threads = SlackThreads(slack, settings, window, record.marked_done(window.since))
        repository_url = f"{settings.github_server_url}/{repository.full_name}"
        self._meetings = read_meetings(sources.transcripts, repository_url, window)
        self._trackers = Trackers(record, {} if isinstance(dates, Skip) else dates)
        # By carried thread that is gone.
        self._has_expired: dict[str, bool] = {}
        problems = (Skip(code="transcript-not-read", detail=problem) for problem in self._meetings.problems)
        self._skips = [*([dates] if isinstance(dates, Skip) else []), *problems]

    @property
    def has_more_news(self) -> bool:
        return bool(self._scan.unfinished)

    def read(self, on_the_way: Callable[[Week], object] | None = None) -> Week:
        """Reads what the last report carried over, then new messages, then the rest of the window."""
        scan, budget, report = self._scan, self._budget, self._session.report
        self._session.carry_out(self._channels.left_out.values())
        calls_before = budget.slack_calls
        for active in chain(scan.named(self._threads.wanted()), scan.news()):
            self._threads.add(active)
            if on_the_way and budget.slack_calls - calls_before >= SLACK_CALLS_BETWEEN_REPORTS:
                on_the_way(self._week(is_last=False))
                calls_before = budget.slack_calls
        for active in scan.the_rest():
            self._threads.add(active)
        week = self._week(is_last=True)
        for channel_id, error in scan.errors.items():
            report.fail(error, channel_id)
        for number, error in self._trackers.errors.items():
            report.fail(error, f"#{number}")
        self._session.carry_out(self._skips)
        return week

    def _week(self, *, is_last: bool) -> Week:
        sources, window, settings = self._sources, self._window, self._session.settings
        conversations = [
            *self._threads.conversations(self._channels.channel_ids),
            *sources.record.conversations(window),
            *self._meetings.conversations,
        ]
        opinions = remembered(conversations, window.saved_state.opinions)
        opinions |= self._ask_the_model(conversations) if is_last else {}
        zone_of = zones_of_authors(sources.slack, window.now.tzinfo or UTC)
        linker = Linkers(sources.repository, sources.records, settings)
        matches = open_commitments(conversations, opinions, zone_of, linker)
        matches = {
            each: match for each, match in matches.items() if is_the_teams(each, sources.slack, settings)
        }
        numbers = (number for match in matches.values() for number in match.numbers if sources.has_issues)
        quiet = timedelta(days=settings.reconcile_quiet_days)
        judge = Judge(window.now, quiet, self._trackers.look_up(numbers))
        reconciled = reconcile(matches, judge, reported_in(window.saved_state))
        return Week(
            window,
            conversations,
            reconciled,
            opinions,
            positions=self._positions(),
            missed_threads={each for each in window.saved_state.carried if self._was_missed(each)},
            expired=self._expired(conversations),
            open_issues={number for number, issue in sources.record.issues.items() if issue.is_open},
            is_whole=is_last and not (self._scan.was_cut_short or self._scan.errors),
            left_out_channels=self._channels.left_out,
            notes=list(self._notes()),
        )

    def _ask_the_model(self, conversations: Sequence[Exchange]) -> dict[Remark, Signal | None]:
        model, settings, slack = self._session.model, self._session.settings, self._sources.slack
        if not model.is_set:
            return {}
        repository = self._sources.record.github.repository()
        # A conversation is in one place, so its first remark speaks for the rest.
        copied = [each for each in conversations if may_copy(each.remarks[0], slack, repository, settings)]
        return ask(model, copied, settings.secrets)

    def _positions(self) -> ScanPositions:
        """Rounded to the day once all is read, so that a rerun with nothing new writes nothing."""
        positions = self._scan.positions()
        if positions.until and not self.has_more_news:
            positions.until = midnight(positions.until.astimezone(self._window.now.tzinfo))
        return positions

    def _was_missed(self, carried: str) -> bool:
        channel_id, _, root_ts = carried.partition(":")
        return self._scan.has_missed(channel_id, root_ts)

    def _expired(self, conversations: Sequence[Exchange]) -> dict[str, str]:
        if not self._window.saved_state.carried:
            return {}
        shown = {remark.id for each in conversations for remark in each.remarks}
        expired: dict[str, str] = {}
        for source_key, remarks in self._window.saved_state.carried.items():
            channel_id, _, root_ts = source_key.partition(":")
            is_read = channel_id in self._channels.channel_ids and not self._was_missed(source_key)
            gone = [each for each in remarks if each not in shown]
            if is_read and gone and short_id(source_key) not in shown and re.fullmatch(TIMESTAMP, root_ts):
                if source_key not in self._has_expired:
                    self._has_expired[source_key] = self._is_past_retention(channel_id, root_ts)
                expired |= dict.fromkeys(gone if self._has_expired[source_key] else (), source_key)
        return expired

    def _is_past_retention(self, channel_id: str, root_ts: str) -> bool:
        slack = self._sources.slack
        if not isinstance(slack, SlackReader) or self._window.now - time_of(root_ts) < _SHORTEST_RETENTION:
            return False
        try:
            return not slack.shows_anything_before(channel_id, root_ts)
        except ServiceError as error:
            self._session.report.fail(error, channel_id)
            return True  # A box too many costs less than a lost finding.

    def _notes(self) -> Iterator[str]:
        """What was not read, for the issue."""
        if not self._sources.has_issues:
            yield _NO_ISSUES
        if unfinished := self._scan.unfinished:
            channels = count(len(unfinished), "channel")
            yield f"This is not the whole week yet: there is more to read in {channels}."
        elif self._scan.was_cut_short:
            yield _NOT_WHOLE
        for channel_id, error in self._scan.errors.items():
            # One that could not even be looked up may be private.
            which = f"The channel {channel_id}" if channel_id in self._channels.channel_ids else "A channel"
            yield f"{which} could not be read ({error.code}). The next run catches up."
        for number, error in self._trackers.errors.items():
            yield f"Issue {number} could not be read ({error.code}). The next run checks what it tracks."
        yield from (each.detail for each in self._skips)
