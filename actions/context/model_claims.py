"""Asks a model what some messages tell about an issue. Each claim must cite one of them."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import BaseModel, Field

from actions.model.questions import Model
from actions.shared.model_titles import grounded, numbered
from onrecord.language.rendered_message import RenderedMessage
from safe_outputs.templates.context import ClaimKind

_LONGEST_CLAIM = 240
_CLAIMS = (
    "These Slack messages are about one issue. Say what they tell about the work: decisions, actions, "
    "blockers, what is done, open questions, or else a summary. One short sentence a claim, citing the one "
    "message that says it. Leave out chatter, and add nothing that no message says."
)


class CitedClaim(BaseModel):
    kind: ClaimKind
    text: str
    cites: int | None = None


class Claims(BaseModel):
    claims: Annotated[list[CitedClaim], Field(max_length=100)]


def claims_by(
    model: Model, messages: Sequence[RenderedMessage]
) -> list[tuple[ClaimKind, str, RenderedMessage]]:
    """Each with the message that it cites. One that cites none of these is dropped."""
    answer = model.ask(_CLAIMS, numbered(messages), Claims) if model.is_set and messages else None
    by_number = dict(enumerate(messages, 1))
    return [
        (claim.kind, text, rendered)
        for claim in (answer.claims if answer else ())
        if (rendered := by_number.get(claim.cites or 0))
        and (text := grounded(claim.text, [rendered], _LONGEST_CLAIM))
    ]
