"""Start a run for whatever no event has started one for. This job itself writes only to the write log."""

from datetime import UTC, datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING

from actions.reminders.sync_job import sync_due
from actions.report_back.other_repositories import report_on_others
from actions.runtime.backstop import was_run_on_time
from actions.runtime.event import Event
from actions.runtime.session import LiveSession, Session
from actions.shared.window import look_back_to
from actions.sweep.bookmarks import SweepBookmark, load_bookmark, save_bookmark
from actions.sweep.call_limits import Shares
from actions.sweep.run import Installed, Sweep
from actions.sweep.start_runs import Attempts, Starter
from onrecord.core.times import EVER
from onrecord.github.workflows import added_at, added_at_if_there
from onrecord.hub import served_channels
from onrecord.scanning.scan import OLDER_ROOTS
from onrecord.services import Services

if TYPE_CHECKING:
    from onrecord.fixture_files import FixtureData


def run(event: Event, session: LiveSession) -> None:
    if not session.can_read_slack(for_people=True) or was_run_on_time("sweep", event, session):
        return
    settings, services, now = session.settings, session.services, datetime.now(UTC)
    shares, installed = Shares(services), _installed(services)
    bookmark = load_bookmark(services) or SweepBookmark(began_at=look_back_to(settings.sweep_hours, services))
    windows = (each.read_until for each in bookmark.channels.values())
    since = min(now - timedelta(hours=settings.sweep_hours), min(windows, default=bookmark.began_at))
    starter = Starter(session, Attempts(services, since - OLDER_ROOTS))
    try:
        services.github().write_log()  # So that what the sweep sees, and a killed run did not log, is logged.
        sweep = Sweep(
            services.slack, services.github(), services.github, starter, bookmark, shares, now, services
        )
        sweep.run(installed, partial(sync_due, session, bookmark.reminders))
        report_on_others(session, bookmark.report_backs, bookmark.began_at, shares.of(slack=50, github=100))
    finally:
        if not session.publisher.is_dry:
            save_bookmark(bookmark, settings)


def dry_run(saved: "FixtureData", session: Session) -> None:
    """As if every workflow were installed and none had run. No file holds Slack's queue of reminders."""
    settings = session.settings
    bookmark = SweepBookmark(began_at=saved.now - timedelta(hours=settings.sweep_hours))
    since = settings.installed_at or EVER
    sweep = Sweep(
        saved.slack, saved.github, saved.github_for, Starter(session), bookmark, Shares(), saved.now
    )
    sweep.run(
        Installed(since, since, takes_mentions=True, channel_ids=settings.channels_for(settings.repository)),
        lambda _: (),
    )


def _installed(services: Services) -> Installed:
    settings, github = services.settings, services.github()
    requests = mentions = added_at_if_there(github, settings.mention_workflow)
    if any(map(settings.files_from, settings.slack_allowed_channel_ids)):
        requests = settings.installed_at or added_at(github, settings.reaction_workflow)
    postbacks = added_at_if_there(github, settings.postback_workflow)
    return Installed(
        requests=requests and (settings.installed_at or requests),
        postbacks=postbacks and (settings.installed_at or postbacks),
        takes_mentions=bool(mentions),
        channel_ids=served_channels(services),
    )
