"""Write each report that is on and has not been written for its period."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from actions.reports.catalogue import scheduled
from actions.reports.posts import preview_channels
from actions.reports.publish import ReportWriter
from actions.reports.visible_activity import Covered, Showable
from actions.runtime.event import Event
from actions.runtime.session import LiveSession, Session
from actions.shared.earlier_reports import report_key
from actions.shared.maintainers import to_maintainers
from actions.shared.repositories import saved_repositories, tell_of
from onrecord.core.errors import InputError, ServiceError
from onrecord.core.locks import group_lock
from onrecord.core.logs import log
from onrecord.core.skips import Skip
from onrecord.github.activity import LiveActivity
from onrecord.github.source import GitHubSource
from onrecord.hub import served
from onrecord.settings.reports import ReportOptions
from safe_outputs.notices import run_link
from safe_outputs.report import Outcome
from safe_outputs.templates.reports import ReportFailed

if TYPE_CHECKING:
    from onrecord.fixture_files import FixtureData

NO_REPORTS = Skip(code="no-reports", detail="ONRECORD_REPORTS turns no report on.")


def run(event: Event, session: LiveSession, only: str | None = None) -> None:
    github = session.services.github()
    others = map(session.services.github, served(session.services)[1:])
    covered = {each.full_name: Covered(each, LiveActivity(each)) for each in others}
    with group_lock(f"reports:{github.full_name}"):
        _write_each(
            only,
            datetime.now(UTC),
            github,
            Showable(Covered(github, LiveActivity(github)), covered),
            session,
            is_by_hand=event.is_by_hand(session.settings),
        )


def dry_run(saved: "FixtureData", session: Session, only: str | None = None) -> None:
    settings = session.settings
    if only and only not in settings.reports:
        options = ReportOptions.model_construct(channels=preview_channels("ONRECORD_REPORTS", settings))
        session = replace(session, settings=settings.model_copy(update={"reports": {only: options}}))
    covered = {
        name: Covered(each, each.activity) for name, each in saved_repositories(saved, settings).items()
    }
    _write_each(only, saved.now, saved.github, Showable(covered.pop(settings.repository), covered), session)


def _write_each(
    only: str | None,
    now: datetime,
    github: GitHubSource,
    showable: Showable,
    session: Session,
    *,
    is_by_hand: bool = False,
) -> None:
    names = [only] if only else list(session.settings.reports)
    if not names:
        session.report.skip(NO_REPORTS)
    mistakes = [_write(name, now, github, showable, session, is_by_hand) for name in names]
    for repository, error in showable.errors.items():
        tell_of(repository, error, session)
    if any(mistakes):
        raise InputError("\n".join(filter(None, mistakes)))


def _write(
    name: str, now: datetime, github: GitHubSource, activity: Showable, session: Session, is_by_hand: bool
) -> str | None:
    """One report's failure stops no other. Returns what is wrong with its settings, if anything."""
    audit, start = session.report, len(session.report.outcomes)
    key, is_written, mistake = report_key(name, now.date()), False, None
    try:
        writer = ReportWriter(scheduled(name, session.settings), now, github, activity, session)
        key = writer.key
        is_written = writer.write(is_by_hand=is_by_hand)
    except InputError as error:
        mistake = str(error)
    except ServiceError as error:
        audit.fail(error, key=key)
    except Exception as error:
        log.exception("a report crashed", extra={"report": name})
        audit.add(
            Outcome("failed", key, code="internal-error", detail=f"{type(error).__name__}. See the log.")
        )
    codes = {each.code or "" for each in audit.outcomes[start:] if each.went_wrong}
    if codes or mistake:
        wording = ReportFailed(
            report=name,
            codes=sorted(codes) or ["bad-input"],
            is_written=is_written,
            run=run_link(session.settings),
        )
        session.carry_out(
            [to_maintainers(f"{key}:failed", wording, now - timedelta(days=8), session.settings)]
        )
    return mistake
