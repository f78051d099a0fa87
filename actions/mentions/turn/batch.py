"""Converts a proposal to a batch for the gate.

The agent's tools check each call by building this same batch.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta

from actions.mentions.turn.brief import TERMINAL, Turn
from actions.mentions.turn.changes import CHANGE, proposed_changes
from actions.mentions.turn.earlier_issues import not_proposed_again
from actions.mentions.turn.items import steps_for
from actions.mentions.turn.parts import part_key, split_answer
from actions.mentions.turn.proposal import Proposal
from actions.reminders.proposed import REMINDER, proposed_commands
from onrecord.conversation.keys import closing_key, closing_notes
from onrecord.records.slack import time_of
from onrecord.settings import Settings
from safe_outputs.batch import Batch, Step
from safe_outputs.link_policy import LinkPolicy
from safe_outputs.outputs.slack_reply import SlackReply
from safe_outputs.outputs.slack_send_dm import SlackSendDm
from safe_outputs.refusals import Refusal
from safe_outputs.templates.base import Earlier, Link, SlackTemplate
from safe_outputs.templates.conversations import AnswerReply, Filed

_MOST_PARTS = 3
# A question in a terminal has its time from that machine's clock.
_CLOCK_ERROR = timedelta(days=1)
# The rules add most of these, so they do not count against the agent.
_ADDRESS = re.compile(r"\]\(https?://[^)\s]{1,500}\)")


def batch_for(
    turn: Turn, proposal: Proposal, settings: Settings, name_of: Callable[[str], str] = str
) -> Batch:
    """Raises a refusal for what no turn may do. The gate checks the rest."""
    # Reminders and changes to issues are only checked here. They need look-ups, and have their own batches.
    proposed_commands(proposal.items, len(turn.requesters), settings)
    proposed_changes(proposal.items, turn, LinkPolicy(settings, _batch(turn, ())))
    outputs = (item for item in proposal.items if item.get("type") not in (REMINDER, CHANGE))
    steps = steps_for(outputs, turn, settings)
    if len({step.key for step in steps}) < len(steps):
        raise Refusal(
            "invalid-item", "A turn makes one issue of a title, and one comment or message for a target."
        )
    if proposal.answer and not turn.is_in_a_terminal:
        steps += _answer(turn, proposal, _footer(turn, steps, proposal, name_of), settings)
    return replace(
        _batch(turn, steps), link_hosts=settings.web_domains, from_the_thread_alone=proposal.route != "code"
    )


def closing_batch(turn: Turn, wording: SlackTemplate, subject: str, notes: Mapping[str, str]) -> Batch:
    """Ends the turn with fixed words instead of an answer."""
    return replace(_batch(turn, [_closing(turn, wording, subject, notes)]), by_rules=True)


def notes_on(proposal: Proposal, settings: Settings) -> dict[str, str]:
    """What `!status` and the next turn need to know."""
    usage = proposal.usage
    notes = {
        "model": (settings.model or "")[:100],
        "tokens": str(usage.tokens),
        "cost_usd": None if usage.cost_usd is None else f"{usage.cost_usd:.4f}",
        "route": proposal.route,
        "asked": proposal.asked,
    }
    return {name: value for name, value in notes.items() if value}


def _batch(turn: Turn, steps: Sequence[Step]) -> Batch:
    return replace(
        turn.batch(steps),
        thread=None if turn.is_in_a_terminal else turn.thread,
        since=time_of(turn.thread.ts) - _CLOCK_ERROR if turn.is_in_a_terminal else None,
        requesters=tuple(person.id for person in turn.requesters if person.id != TERMINAL),
    )


def _footer(
    turn: Turn, steps: Sequence[Step], proposal: Proposal, name_of: Callable[[str], str]
) -> AnswerReply:
    """Rules list what was done, whatever the agent claims."""
    items = [step.item for step in steps]
    # The try that filed these did not get to tell the thread.
    earlier = [
        Filed(action="create_issue", link=Link(f"{name or ''}#{each.number}", each.url, each.number))
        for name in (None, *turn.others)
        for each in not_proposed_again(turn.at(name), proposal.items)
        if each.url not in proposal.answer
    ]
    return AnswerReply(
        text="",
        filed=earlier
        + [
            Filed.model_validate({"action": item.name, "link": Earlier(item.refers_as)})
            for item in items
            if item.refers_as and f"#{item.refers_as}" not in proposal.answer
        ],
        told=[name_of(item.user_id) for item in items if isinstance(item, SlackSendDm)],
        closings_to_approve=sum(item.name == "close_issue" for item in items),
        changes=turn.changes,
        attachments=proposal.unread,
    )


def _answer(turn: Turn, proposal: Proposal, footer: AnswerReply, settings: Settings) -> list[Step]:
    too_long = Refusal(
        "text-too-long", f"An answer may have {settings.answer_characters:,} characters, in three messages."
    )
    if len(_ADDRESS.sub("]", proposal.answer)) > settings.answer_characters:
        raise too_long
    # A link takes the place of each reference, here and in the footer.
    links = len(footer.filed) + proposal.answer.count("#aw_")
    notes = len(footer.told) + len(footer.attachments)
    notes += sum(3 + len(each.added + each.removed) // 2 for each in footer.changes)
    room = settings.slack_text_limit - 100 * (links + notes + 1)
    *first, last = split_answer(proposal.answer, max(room, settings.slack_text_limit // 3), _MOST_PARTS) or [
        ""
    ]
    if len(first) >= _MOST_PARTS:
        raise too_long
    steps = [
        Step(SlackReply(wording=AnswerReply(text=part)), key=part_key(turn, *first[:count]), concludes=True)
        for count, part in enumerate(first, 1)
    ]
    wording = AnswerReply.model_validate({**dict(footer), "text": last})
    return [*steps, _closing(turn, wording, "1", notes_on(proposal, settings))]


def _closing(turn: Turn, wording: SlackTemplate, subject: str, notes: Mapping[str, str]) -> Step:
    key = f"{closing_key(turn.thread.channel_id, turn.consumes)}:slack_reply:{subject}"
    return Step(
        SlackReply(wording=wording), key=key, concludes=True, notes={**notes, **closing_notes(turn.consumes)}
    )
