"""Decides which other reactions in the thread a run may handle. Slack does not say when one was added."""

from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from functools import cached_property
from itertools import islice
from typing import Any

from onrecord.core.errors import tolerating
from onrecord.core.skips import Skip
from onrecord.github.reader import GitHubReader
from onrecord.github.workflows import jobs_of, run_name, runs_of
from onrecord.keys.triggers import ReactionKey
from onrecord.reactions.every_message import message_key
from onrecord.records.slack import time_of
from onrecord.services import Services
from onrecord.settings import Settings

_JUST_SENT = timedelta(hours=1)
# A run that this one displaced was started shortly before it.
_LATEST_RUNS = 200
_BEFORE_INSTALLATION = Skip(
    code="before-installation", detail="The message is older than ONRECORD_INSTALLED_AT."
)
_MAY_BE_OLD = Skip(code="old-reaction", detail="It is on an older message, and no run was started for it.")


class NewReactions:
    def __init__(self, trigger: ReactionKey, settings: Settings, services: Services) -> None:
        self.trigger = trigger
        self.settings = settings
        self.services = services

    def __contains__(self, key: ReactionKey) -> bool:
        is_just_sent = time_of(key.ts) > datetime.now(UTC) - _JUST_SENT
        if key == self.trigger or (is_just_sent and not self.settings.predates_installation(key.ts)):
            return True
        return run_name(str(key)) in self._started

    @cached_property
    def _started(self) -> Collection[str]:
        return {each["display_title"] for each in latest_runs(self.trigger.channel_id, self.services)}


def latest_runs(channel_id: str, services: Services) -> list[Any]:
    with tolerating(403, 404):  # Local delivery has no workflow, and displaces no run.
        runs = runs_of(_home(channel_id, services), services.settings.reaction_workflow)
        return list(islice(runs, _LATEST_RUNS))
    return []


def is_filing_messages(channel_id: str, services: Services) -> bool:
    """Whether a run of `file_every_message` is in its first job. The later ones only improve a title."""
    return any(
        all(job["conclusion"] is None for job in jobs_of(_home(channel_id, services), run["id"]))
        for run in latest_runs(channel_id, services)
        if run["status"] == "in_progress" and message_key(channel_id, "") in run["display_title"]
    )


def _home(channel_id: str, services: Services) -> GitHubReader:
    settings = services.settings
    return services.github(settings.github_repository or settings.repository_for(channel_id))


def reason_to_skip(key: ReactionKey, new: NewReactions | None, settings: Settings) -> Skip | None:
    """A dry run knows of no runs, and takes all that is in its files since the installation."""
    if new is not None and key in new:
        return None
    if settings.predates_installation(key.ts):
        return _BEFORE_INSTALLATION.about(key)
    return None if new is None else _MAY_BE_OLD.about(key)
