"""Plans a job on fixture files, and writes nothing."""

import gc
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from actions.registry import entry_point
from actions.runtime.dry_run_settings import dry_settings
from actions.runtime.session import Session
from onrecord.cards.controls import Control
from onrecord.cards.recorded import outstanding
from onrecord.cards.requests import Click
from onrecord.core.logs import log
from onrecord.fixture_files import FixtureData, load
from onrecord.settings import Settings
from onrecord.settings.routes import FORMS_FOLDER
from onrecord_cli.startup import model_for
from safe_outputs.report import Report


def load_fixture_data(paths: Sequence[Path], settings: Settings) -> tuple[FixtureData, Settings]:
    """The files, and the settings under which to plan them."""
    saved = load(
        paths,
        progress=log.info,
        repository=settings.github_repository,
        server_url=settings.github_server_url,
        trusted_authors=settings.trusted_authors,
    )
    gc.freeze()  # It is all kept to the end, and would otherwise be searched for garbage again and again.
    if not settings.routes:
        settings = settings.model_copy(update={"routes": saved.routes})
    settings = settings.model_copy(update={"channels": {**saved.channels, **settings.channels}})
    _add_forms_at_hand(saved)
    channel_ids = list(saved.slack.channel_ids())
    messages = (message for channel_id in channel_ids for message in saved.slack.all_messages(channel_id))
    reactors = {user for message in messages for reaction in message.reactions for user in reaction.users}
    named = [*channel_ids, *(event.channel_id for event in saved.events if event.channel_id)]
    return saved, dry_settings(
        _allowing_clicks(saved, settings),
        repository=saved.github.repository().full_name,
        # A code channel is allowed through its origin.
        channel_ids=[each for each in dict.fromkeys(named) if not saved.slack.channel(each).origin],
        user_ids=reactors | {event.user_id for event in saved.events if event.user_id},
    )


def _allowing_clicks(saved: FixtureData, settings: Settings) -> Settings:
    """Where the settings name none, whoever closes an issue is a triager, and it may move anywhere."""
    recorded = outstanding(saved.slack.scheduled(), settings)
    clicks = [each.request for each in recorded if isinstance(each.request, Click)]
    assumed = {
        "triagers": tuple(each.user_id for each in clicks if each.control == Control.CLOSE),
        "allowed_repositories": tuple(each.move_to for each in clicks if each.move_to),
    }
    return settings.model_copy(
        update={name: each for name, each in assumed.items() if each and not getattr(settings, name)}
    )


def _add_forms_at_hand(saved: FixtureData) -> None:
    """In a checkout, the fixture's own repository has the issue forms that are there."""
    for path in Path(FORMS_FOLDER).glob("*.y*ml"):
        if path.is_file():
            saved.github.files.setdefault(path.as_posix(), path.read_bytes())


def plan(paths: Sequence[Path], job: str, settings: Settings) -> Report:
    dry_run = entry_point(job, "dry_run")
    saved, settings = load_fixture_data(paths, settings)
    report = Report()
    session = replace(Session.dry(settings, report, saved), model=model_for(settings, report))
    session.carry_out(saved.skips)
    dry_run(saved, session)
    return session.report
