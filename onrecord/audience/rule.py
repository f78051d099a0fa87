"""The audience rule: text may be copied only to the same readers or to fewer.

Nothing here uses the network.
"""

from typing import Literal, NamedTuple, Self

from onrecord.records.slack import Channel
from onrecord.settings import Settings


class Audience(NamedTuple):
    # Who among the team reads it. A public repository is read by "anyone".
    reach: Literal["members", "team", "anyone"]
    # The channel or the person, where that decides who the members or the outsiders are.
    place: str | None = None
    has_outsiders: bool = False

    @classmethod
    def of_channel(cls, channel: Channel, *, has_outsiders: bool) -> Self:
        return cls("members" if channel.is_private else "team", channel.id, has_outsiders)

    @classmethod
    def of_repository(cls, *, is_private: bool) -> "Audience":
        return TEAM if is_private else ANYONE


TEAM = Audience("team")
ANYONE = Audience("anyone", has_outsiders=True)


def may_go(source: Audience, destination: Audience, *, meant: bool = False) -> bool:
    """`meant`: a person with the right chose these words for these readers, or the team opted in."""
    if meant or source.reach == "anyone" or (source.place and source.place == destination.place):
        return True
    return source.reach == "team" and not destination.has_outsiders


def may_copy_text(channel: Channel, *, repository_is_private: bool, settings: Settings) -> bool:
    """Whether text may go from a channel to a repository.

    What may not go there goes to no model unasked either.
    """
    choice = settings.channel(channel.id).copy_text or settings.copy_text
    # Outsiders in the source only add readers, so there is no need to look for them.
    source = Audience.of_channel(channel, has_outsiders=channel.is_ext_shared)
    destination = Audience.of_repository(is_private=repository_is_private)
    return choice != "never" and may_go(source, destination, meant=choice == "always")


def may_report_on(channel: Channel, *, repository_is_private: bool, settings: Settings) -> bool:
    """Whether a repository may be told, unasked, that something was said there: by a row, count or link."""
    source = Audience.of_channel(channel, has_outsiders=channel.is_ext_shared)
    return may_go(source, Audience.of_repository(is_private=repository_is_private)) or may_copy_text(
        channel, repository_is_private=repository_is_private, settings=settings
    )
