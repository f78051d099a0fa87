"""Which repositories this install works for, and which have an install of their own."""

from onrecord.core.errors import RateLimited, Unavailable
from onrecord.services import Services


def runs_in(repository: str, services: Services) -> str:
    """Where the runs for a repository start: there if it has our workflows, and otherwise in the hub."""
    hub = services.settings.github_repository
    if hub is None:
        return repository
    if services.settings.delivery == "local" or services.settings.is_hub(repository):
        return hub
    return repository if _has_an_install(repository, services) else hub


def served(services: Services) -> list[str]:
    """The hub comes first."""
    return [each for each in services.settings.repositories if serves(each, services)]


def served_channels(services: Services) -> list[str]:
    """The allowed channels that file in a repository that this install works for."""
    return list(
        dict.fromkeys(each for name in served(services) for each in services.settings.channels_for(name))
    )


def serves(repository: str, services: Services) -> bool:
    settings = services.settings
    if repository.lower() == settings.repository.lower():
        return True
    if settings.github_run_id and not settings.has_app:  # A job's own token reaches no other.
        return False
    try:
        return not _has_an_install(repository, services)
    except (RateLimited, Unavailable):
        return True  # Reading it will fail in the same way, and that holds up no other repository.


def _has_an_install(repository: str, services: Services) -> bool:
    settings = services.settings
    ours = {settings.reaction_workflow, settings.mention_workflow, settings.postback_workflow}
    return not ours.isdisjoint(services.github(repository).workflow_files())
