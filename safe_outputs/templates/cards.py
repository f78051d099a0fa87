"""Templates for an issue's card, and for what its controls do."""

from typing import Literal

from safe_outputs.templates.base import FreeText, GitHubTemplate, Link, SlackTemplate
from safe_outputs.templates.escaping import Footer

State = Literal["open", "completed", "not_planned", "duplicate"]


class CardFacts(SlackTemplate):
    """The line under `filed_reply`."""

    name = "card_facts"

    state: State
    assignees: list[str]
    labels: list[str]
    pull: Link | None
    pull_is_merged: bool
    reports: int
    likely: Link | None
    # It has only a date for a title, and the card has Edit.
    needs_a_title: bool = False


class ChangeComment(GitHubTemplate):
    """Credits a change to whoever asked for it. It quotes no title, which /forget could not remove."""

    name = "change_comment"

    by: str
    control: str
    added: list[str]
    removed: list[str]
    original: Link | None
    moved_from: str | None


class AddedDescription(GitHubTemplate):
    name = "added_description"

    by: str
    text: FreeText
    # A hidden line, so that the next edit can find this description and replace it.
    end: Footer = Footer("description", "end")
