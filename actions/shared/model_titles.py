"""Asks a model for titles and summaries. It is shown only what may be copied, and must cite it."""

import json
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict

from actions.model.questions import Model
from onrecord.keys.triggers import SlackThread
from onrecord.language.rendered_message import RenderedMessage
from onrecord.markup.cleaning import clean, clean_line
from onrecord.markup.links import addresses_in
from onrecord.markup.redaction import redact_contact_details
from onrecord.markup.shortening import shorten
from onrecord.records.slack import ts_order

_LONGEST_MESSAGE = 2000
_MOST_MESSAGES = 40
_LONGEST_TITLE, _LONGEST_SUMMARY = 80, 600
_TITLE = (
    "Write a title for an issue about message {number} of this Slack thread: what is wrong or wanted, "
    f"in under {_LONGEST_TITLE} characters, in the thread's language, with no name of a person. "
    "Keep the names of customers and products, ticket numbers and ids. If the thread says more than that "
    "message does, add a summary of up to three sentences: the fault, its cause and any workaround, "
    "as far as the thread gives them. Cite the messages that these rest on."
)


class Title(BaseModel):
    model_config = ConfigDict(defer_build=True)

    title: str
    summary: str = ""
    cites: list[int]


class Wording(NamedTuple):
    title: str | None
    summary: str | None


class Subject(NamedTuple):
    """What an issue's title was made from. `key` is that of its `create_issue`."""

    key: str
    thread: SlackThread
    prefix: str
    focus: RenderedMessage
    shown: Sequence[RenderedMessage]


class AskedLater(Model):
    """Stands in while the rules file issues, and keeps what the model is to be asked afterwards."""

    def __init__(self) -> None:
        self.subjects: list[Subject] = []


def around(focus: RenderedMessage, thread: Sequence[RenderedMessage]) -> Sequence[RenderedMessage]:
    """As much of the thread as a model is shown."""
    position = bisect_left(thread, ts_order(focus.ts), key=lambda rendered: ts_order(rendered.ts))
    start = max(0, position - _MOST_MESSAGES // 2)
    return thread[start : start + _MOST_MESSAGES]


def wording_by(model: Model, focus: RenderedMessage, thread: Sequence[RenderedMessage]) -> Wording | None:
    if not model.is_set:
        return None
    shown = around(focus, thread)
    answer = model.ask(_TITLE.format(number=shown.index(focus) + 1), numbered(shown), Title)
    if answer is None or not any(1 <= number <= len(shown) for number in answer.cites):
        return None
    return Wording(
        grounded(redact_contact_details(clean_line(answer.title)), shown, _LONGEST_TITLE),
        grounded(answer.summary, shown, _LONGEST_SUMMARY),
    )


def numbered(messages: Sequence[RenderedMessage]) -> str:
    rows = (
        {"number": number, "from": rendered.author, "text": clean(rendered.plain)[:_LONGEST_MESSAGE]}
        for number, rendered in enumerate(messages, 1)
    )
    return "\n".join(json.dumps(row, ensure_ascii=False) for row in rows)


def grounded(text: str, sources: Sequence[RenderedMessage], limit: int) -> str | None:
    """These words go out as the rules' own, past the check on links. So an address must be a person's."""
    line = shorten(clean_line(text), limit, at="clause")
    theirs = {address for rendered in sources for address in addresses_in(rendered.plain)}
    return line if line and theirs.issuperset(addresses_in(line)) else None
