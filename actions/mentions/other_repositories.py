"""Which other repositories a hub's agent may read, and where its words may go.

An agent may repeat all that it has read. So a turn either reads no private repository,
or writes no words to a public one.
"""

from collections.abc import Collection

from actions.mentions.turn.brief import OtherRepository, Turn
from actions.mentions.turn.earlier_issues import with_earlier_issues
from onrecord.audience import may_copy_text
from onrecord.conversation.location import Location
from onrecord.core.errors import ServiceError
from onrecord.hub import runs_in
from onrecord.services import Services


def open_to(
    turn: Turn, location: Location | None, services: Services
) -> tuple[Turn, dict[str, ServiceError]]:
    """The turn with all that it may read, and the repositories that failed. A terminal has no location."""
    others: dict[str, OtherRepository] = {}
    errors = {}
    for name in _candidates(turn, services):
        try:
            others |= _other(name, turn, location, services)
        except ServiceError as error:
            errors[name] = error
    return turn.model_copy(update={"others": others}), errors


def writing_to(names: Collection[object], turn: Turn, location: Location, services: Services) -> Turn:
    """The turn with those of `names` that it may write to, and what an earlier try at it filed there."""
    others: dict[str, OtherRepository] = {}
    for name in filter(names.__contains__, _candidates(turn, services)):
        others |= _other(name, turn, location, services)
    turn = turn.model_copy(update={"others": others})
    for name, other in others.items():
        there = with_earlier_issues(turn.at(name), services.github(name))
        other.earlier_issues, other.has_lost_an_issue = there.earlier_issues, there.has_lost_an_issue
    return turn


def _candidates(turn: Turn, services: Services) -> list[str]:
    """An outside channel's `share_repository` is about one repository."""
    settings = services.settings
    # A person's own token reaches them too.
    reaches_them = settings.has_github_credentials if turn.is_in_a_terminal else settings.has_app
    if turn.is_outside or not reaches_them:
        return []
    return [name for name in settings.repositories if name.lower() != turn.repository.lower()]


def _other(
    name: str, turn: Turn, location: Location | None, services: Services
) -> dict[str, OtherRepository]:
    """Empty if it is closed to the turn."""
    settings = services.settings
    if location and runs_in(name, services) != settings.repository:
        return {}
    is_private = services.github(name).repository().private
    writes_in_public = (turn.may_copy or turn.may_code) and not services.github(
        turn.repository
    ).repository().private
    if is_private and writes_in_public:
        return {}
    may_copy = location is None or may_copy_text(
        location.audience, repository_is_private=is_private, settings=settings
    )
    return {name: OtherRepository(may_copy=may_copy and (is_private or writes_in_public))}
