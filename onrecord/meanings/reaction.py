"""`Reaction`, with which a module in this folder declares a meaning."""

from typing import NamedTuple


class Reaction(NamedTuple):
    # It ends every key, so it must never change. A team picks another through its settings.
    emoji: str
    # Completes "React with this to ...".
    description: str
    # With a prefix, it files an issue. With none, its rules are in actions/reactions/rules.
    title_prefix: str | None = None
    labels: tuple[str, ...] = ()
