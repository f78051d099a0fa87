"""A card's controls, and the ids that a click on one carries."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Self

from onrecord.core.lazy_regex import lazy_regex
from onrecord.keys.triggers import digest
from onrecord.records.slack import SLACK_ID, TIMESTAMP
from onrecord.settings.values import REPOSITORY

# The action of the menu that holds the rarer controls. Each option's value is its control's.
MENU = "onrecord_card_menu"
# The `callback_id` of the message shortcut that opens the form, in the Slack app's manifest.
SHORTCUT = "onrecord_file"

_REF = lazy_regex(
    rf"onrecord_card:(?P<repository>{REPOSITORY})#(?P<number>[0-9]{{1,9}}):(?P<thread_ts>{TIMESTAMP})"
    rf":(?P<author>(?:{SLACK_ID})?):(?P<filed_by>(?:{SLACK_ID})?):(?P<seen>[0-9a-f]*):(?P<likely>[0-9]{{1,9}})"
)


class Control(StrEnum):
    EDIT = "edit"
    ASSIGN = "assign"
    LABEL = "label"
    SAME_AS = "same-as"
    MOVE = "move"
    CLOSE = "close"
    UNDO = "undo"
    REMOVE_TEXT = "remove-text"
    # For a report that was added to another issue.
    UNDO_JOIN = "undo-join"

    @property
    def action_id(self) -> str:
        return f"onrecord_card_{self}"

    @property
    def label(self) -> str:
        labels = {"same-as": "Same as…", "remove-text": "Remove the copied text", "undo-join": "Undo"}
        return labels.get(self, self.capitalize())

    @classmethod
    def of_action(cls, action: Mapping[str, Any]) -> Self | None:
        """From one of a click's `actions`."""
        name = action.get("action_id")
        if name == MENU:
            name = f"onrecord_card_{(action.get('selected_option') or {}).get('value')}"
        return next((each for each in cls if each.action_id == name), None)


@dataclass(frozen=True)
class CardRef:
    """The `block_id` of a card's controls. Slack sends it with each click, even from a private copy."""

    repository: str
    number: int
    thread_ts: str
    # Who wrote the message. Empty for an app.
    author: str = ""
    # Our own app, where the channel files every message.
    filed_by: str = ""
    # A hash of the title that the card was drawn with, to detect a rename since.
    seen: str = ""
    # The issue that this one is likely the same as, or 0.
    likely: int = 0

    def __str__(self) -> str:
        rest = (self.thread_ts, self.author, self.filed_by, self.seen, str(self.likely))
        return f"onrecord_card:{self.repository}#{self.number}:{':'.join(rest)}"

    def names(self, repository: str, number: int) -> bool:
        return (self.repository.lower(), self.number) == (repository.lower(), number)

    @classmethod
    def parse(cls, block_id: str) -> Self | None:
        if not (found := _REF.fullmatch(block_id)):
            return None
        numbers = {name: int(found[name]) for name in ("number", "likely")}
        fields: dict[str, Any] = found.groupdict() | numbers
        return cls(**fields)


def as_seen(title: str) -> str:
    return digest(title)[:8]
