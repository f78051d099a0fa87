"""What every subcommand does first."""

import click

from actions.model.engines import check_engine
from actions.model.questions import NO_MODEL, Model
from actions.runtime.event import Event
from onrecord.core.concealment import concealment
from onrecord.core.errors import InputError
from onrecord.core.logs import configure_logging, log
from onrecord.settings import Settings
from onrecord.settings.loading import load_settings
from safe_outputs.report import Report


def start() -> Settings:
    configure_logging()
    # The bridge hands a local job its own, since the files may hold an edit that it has rejected.
    settings = click.get_current_context().find_object(Settings) or load_settings()
    check_engine(settings.engine)
    log.setLevel(settings.log_level.upper())
    conceal_if_public(settings)
    return settings


def conceal_if_public(settings: Settings) -> None:
    if not (settings.github_run_id and settings.github_repository):
        return
    event = Event.of_this_run(settings)
    told = (event.payload.get("repository") or {}) if event else {}
    # If the event does not say, a hub is taken to be public.
    if not told.get("private", not settings.github_app_id):
        concealment.hub, *concealment.others = settings.repositories


def model_for(settings: Settings, report: Report) -> Model:
    if not settings.model:
        return NO_MODEL
    from actions.model.ask import DirectModel  # Slow to import, and most jobs have no model.

    return DirectModel(settings, report)


def this_event(settings: Settings, job: str | None) -> Event:
    event = Event.of_this_run(settings)
    if event is None and job is None:
        raise InputError("There is no event. Set GITHUB_EVENT_NAME and GITHUB_EVENT_PATH, or pass --job.")
    return event or Event("workflow_dispatch", {})
