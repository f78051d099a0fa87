"""How far back a scheduled job looks."""

from datetime import UTC, datetime, timedelta

from onrecord.github.reader import CLOCK_SKEW
from onrecord.github.workflows import covered_until
from onrecord.services import Services


def look_back_to(hours: int, services: Services) -> datetime:
    """Schedules run late and get dropped, so in Actions this reaches the last run that succeeded."""
    since, run_id = datetime.now(UTC) - timedelta(hours=hours), services.settings.github_run_id
    return min(since, covered_until(services.github(), run_id) - CLOCK_SKEW) if run_id else since
