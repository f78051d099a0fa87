"""A change to an issue as the agent proposes it. It stands for the requester's click on its card."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, ValidationError

from actions.mentions.turn.brief import Turn
from onrecord.cards.controls import Control
from onrecord.core.errors import describe_problems
from onrecord.markup.links import find_links, harmless_names
from safe_outputs.link_policy import LinkPolicy
from safe_outputs.refusals import Refusal

CHANGE = "change_issue"
CONTROLS = (Control.ASSIGN, Control.LABEL, Control.EDIT, Control.SAME_AS)
_MOST_IN_A_TURN = 8
Names = Annotated[tuple[Annotated[str, Field(min_length=1, max_length=50)], ...], Field(max_length=10)]


class ProposedChange(BaseModel):
    """It names no person and no owner: both come from Slack."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    type: Literal["change_issue"] = "change_issue"
    # By default the turn's own.
    repo: str | None = None
    number: PositiveInt
    control: Control
    add: Names = ()
    remove: Names = ()
    title: str | None = Field(None, max_length=256)
    same_as: PositiveInt | None = None

    @property
    def fits_its_control(self) -> bool:
        given = {name for name in ("add", "remove", "title", "same_as") if getattr(self, name)}
        takes = {Control.EDIT: {"title"}, Control.SAME_AS: {"same_as"}}.get(self.control, {"add", "remove"})
        return self.control in CONTROLS and set() < given <= takes


def proposed_changes(items: Sequence[dict[str, Any]], turn: Turn, links: LinkPolicy) -> list[ProposedChange]:
    """Raises a refusal for what no turn may do. The card's own rules decide the rest."""
    try:
        changes = [ProposedChange.model_validate(item) for item in items if item.get("type") == CHANGE]
    except ValidationError as error:
        raise Refusal("invalid-item", f"{describe_problems(error)}.") from None
    if not changes:
        return []
    if not all(each.fits_its_control for each in changes):
        raise Refusal("invalid-item", "A change assigns, labels, retitles or joins, and says with what.")
    if len(changes) > _MOST_IN_A_TURN:
        raise Refusal("too-many-items", f"A turn may hold {_MOST_IN_A_TURN} changes to issues.")
    if len(turn.requesters) != 1:
        # Or one of them could steer the agent into using the other's rights.
        raise Refusal("no-requester", "Several people are asking at once. Whoever wants this must ask again.")
    if not turn.has_repository:
        raise Refusal("outside-channel", "The agent does not have the team's issues here. Use the card.")
    if links.settings.safe_mode_in(turn.thread.channel_id) != "off":
        raise Refusal("blocked-by-safe-mode", "A change to an issue cannot wait as a draft. Use its card.")
    for change in changes:
        there, title = turn.at(change.repo), change.title or ""
        if title and not there.may_copy:
            raise Refusal(
                "text-not-copied", "A title could say what must stay in Slack. Use the card's Edit."
            )
        links.check(set(find_links(title)) - harmless_names(title))
    return changes
