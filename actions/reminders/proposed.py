"""A reminder command as the agent proposes it.

It names no owner and carries no text: both come from Slack.
"""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from onrecord.core.errors import describe_problems
from onrecord.keys.triggers import SlackId
from onrecord.settings import Settings
from safe_outputs.refusals import Refusal

REMINDER = "reminder"
_MOST_IN_A_TURN = 5


class ProposedCommand(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    type: Literal["reminder"] = "reminder"
    action: Literal["set", "change", "pause", "resume", "cancel", "list", "list-all"]
    recipient: SlackId | None = None
    when: str | None = Field(None, max_length=200)
    # To be found in one of the requester's own messages.
    quote: str | None = Field(None, max_length=1000)
    watch: str | None = Field(None, max_length=300)
    which: str = Field("", max_length=200)


def proposed_commands(
    items: Sequence[dict[str, Any]], requesters: int, settings: Settings
) -> list[ProposedCommand]:
    """Raises a refusal for what no turn may do."""
    try:
        requests = [ProposedCommand.model_validate(item) for item in items if item.get("type") == REMINDER]
    except ValidationError as error:
        raise Refusal("invalid-item", f"{describe_problems(error)}.") from None
    if requests and not settings.reminders:
        raise Refusal("reminders-off", "ONRECORD_REMINDERS is off.")
    if requests and requesters != 1:
        # Otherwise one of them could steer the agent into acting as the other.
        raise Refusal("no-requester", "Several people are asking at once. Whoever wants this must ask again.")
    if len(requests) > _MOST_IN_A_TURN:
        raise Refusal("too-many-items", f"A turn may hold {_MOST_IN_A_TURN} orders about reminders.")
    return requests
