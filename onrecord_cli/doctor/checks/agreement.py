"""Checks that the bridge and the jobs have the same rules. Each checks a request, so both must allow it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from onrecord.settings import Settings
from onrecord.settings.loading import SETTINGS_FILE
from onrecord.settings.values import variable_name
from onrecord_cli.doctor.checks.names import typos_in
from onrecord_cli.doctor.checks.settings import problems_in
from onrecord_cli.doctor.findings import CannotCheck, Diagnosis, Findings, each, failed, listed, not_needed
from onrecord_cli.doctor.install import Install
from onrecord_cli.doctor.remote import RemoteRepository

# What the bridge and the jobs both read.
_SHARED = (
    "slack_allowed_channel_ids",
    "slack_allowed_user_ids",
    "slack_allowed_trigger_usergroups",
    "slack_write_channel_ids",
    "allow_outsiders",
    "dm_user_ids",
    "code_user_ids",
    "code_approver_ids",
    "slack_postback_enabled",
    "mentions",
    "reminders",
    "reactions",
    "routes",
    "sync_threads",
    *(name for name in Settings.model_fields if name.startswith("slack_reaction_")),
)
_SHARED_PER_CHANNEL = ("reactions", "emoji", "sync_threads")


def check(install: Install) -> Findings:
    if install.place != "bridge":
        raise CannotCheck("A job cannot see the bridge's settings.", "Run `onrecord doctor` where it runs.")
    install.relies_on("delivery")
    if install.is_local:
        yield not_needed("With local delivery, the jobs have the bridge's settings.")
        return None
    repositories = install.repositories()
    yield from each(repositories, partial(_with_repository, install))
    return f"The bridge and {listed(repositories)} have the same allowlists, emoji and switches."


def _with_repository(install: Install, name: str) -> Iterator[Diagnosis]:
    remote = install.remote(name)
    jobs = remote.jobs_settings
    if (
        jobs.settings.missing_allowlists()
        and SETTINGS_FILE.exists()
        and remote.file(str(SETTINGS_FILE)) is None
    ):
        yield failed(f"{SETTINGS_FILE} is not on {remote.branch} in {name}.", "Commit it there, and push.")
        return
    for finding in (*problems_in(jobs), *typos_in(jobs.sources)):
        yield replace(finding, detail=f"In {name}: {finding.detail}")
    yield from each(_SHARED, partial(_setting, install, remote))
    if "onrecord_channels" not in jobs.unsure:
        yield from _per_channel(install.settings, remote)


def _setting(install: Install, remote: RemoteRepository, field: str) -> Iterator[Diagnosis]:
    install.relies_on(field)
    jobs, name = remote.jobs_settings, variable_name(field)
    here, there = getattr(install.settings, field), getattr(jobs.settings, field)
    if field.endswith("_channel_ids"):
        here, there = (_without_others(ids, install.settings, remote) for ids in (here, there))
    if name not in jobs.unsure and _shown(here) != _shown(there):
        yield failed(
            f"{name.upper()} is {_shown(here)} here ({install.loaded.source_of(name) or 'unset'}), "
            f"and {_shown(there)} in {remote.name} ({jobs.source_of(name) or 'unset'}).",
            f"Make them the same: set it only in {SETTINGS_FILE}, push, and give the bridge that file.",
        )


def _without_others(
    channel_ids: tuple[str, ...], settings: Settings, remote: RemoteRepository
) -> tuple[str, ...]:
    """A repository need not list the channels whose work goes to another."""
    others = {*settings.slack_allowed_channel_ids} - {*settings.channels_for(remote.name)}
    return tuple(channel_id for channel_id in channel_ids if channel_id not in others)


def _per_channel(settings: Settings, remote: RemoteRepository) -> Iterator[Diagnosis]:
    for channel_id in settings.channels_for(remote.name):
        ours, theirs = settings.channel(channel_id), remote.jobs_settings.settings.channel(channel_id)
        for key in _SHARED_PER_CHANNEL:
            if (here := _shown(getattr(ours, key))) != (there := _shown(getattr(theirs, key))):
                yield failed(
                    f"For {channel_id}, `{key}` is {here} here, and {there} in {remote.name}.",
                    f"Give both the same [channels.{channel_id}] in {SETTINGS_FILE}.",
                )


def _shown(value: object) -> str:
    if isinstance(value, dict):  # Compare only the parts of a route that the bridge uses.
        parts = ((name, *each.emoji, *(each.channels or ()), each.repository) for name, each in value.items())
        value = tuple(" ".join(filter(None, each)) for each in parts)
    if isinstance(value, tuple):
        return listed(sorted(set(value))) if value else "empty"
    return "unset" if value is None else str(value).lower()
