"""The outputs that a turn may have, each with its key.

A key goes by the item's subject and not by its position. So a turn that is retried after a crash writes
nothing twice if it proposes everything again, and loses nothing if it proposes only the rest.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import Any

from actions.mentions.turn.brief import Turn
from actions.mentions.turn.earlier_issues import subject_of
from onrecord.github.issue_references import with_prefix
from onrecord.records import labels
from onrecord.settings import Settings
from safe_outputs.batch import Step
from safe_outputs.gate import typed
from safe_outputs.outputs.add_comment import AddComment
from safe_outputs.outputs.add_labels import AddLabels
from safe_outputs.outputs.base import Output
from safe_outputs.outputs.close_issue import CloseIssue
from safe_outputs.outputs.create_issue import CreateIssue
from safe_outputs.outputs.slack_send_dm import SlackSendDm
from safe_outputs.refusals import Refusal
from safe_outputs.templates.conversations import AgentRecord
from safe_outputs.wordless import wordless_subject

Keyed = tuple[Output, str]


def steps_for(items: Iterable[dict[str, Any]], turn: Turn, settings: Settings) -> list[Step]:
    steps, ordinals = [], defaultdict[str, Iterator[int]](lambda: count(1))
    for item in items:
        there = turn.at(item.get("repo"))
        counter = ordinals[there.repository]
        proposed = item if there.may_copy else _untitled(item, there, counter, settings.title_prefix)
        steps.append(_step(proposed, there, settings))
    return steps


def _untitled(proposed: dict[str, Any], turn: Turn, ordinals: Iterator[int], prefix: str) -> dict[str, Any]:
    """Where nothing may be copied, a turn's issues differ only by their number."""
    if proposed.get("type") != "create_issue":
        return proposed
    title = with_prefix(prefix, wordless_subject(turn.consumes[0]))
    return {**proposed, "title": title if (ordinal := next(ordinals)) == 1 else f"{title} ({ordinal})"}


def _step(proposed: dict[str, Any], turn: Turn, settings: Settings) -> Step:
    fields, prepare = _TYPES.get(str(proposed.get("type")), (set(), None))
    if prepare is None:
        raise Refusal("unknown-type", f"A conversation may lead only to: {', '.join(_TYPES)}.")
    if not proposed.keys() <= {"type", *fields}:
        raise Refusal(
            "unknown-field", f"In a conversation, {proposed['type']} takes: {', '.join(sorted(fields))}."
        )
    for name in proposed.keys() & {"item_number", "issue_number", "parent"}:
        turn.check_target(proposed[name])
    item, subject = prepare(typed(proposed), turn, settings)
    return Step(item, key=f"{turn.key}:{item.name}:{subject}")


def _issue(item: CreateIssue, turn: Turn, settings: Settings) -> Keyed:
    subject, theirs = subject_of(item.title, turn), settings.repositories_for(turn.origin.channel_id)
    if turn.is_for_guests and turn.repository.lower() not in map(str.lower, theirs):
        raise Refusal("not-for-guests", "A guest's request may file only where this channel does.")
    if turn.has_lost_an_issue and all(each.subject != subject for each in turn.earlier_issues):
        detail = "An issue was filed for this request, and a person has deleted or moved it. File no other."
        raise Refusal("deleted", detail)
    own = () if turn.is_elsewhere else settings.channel(turn.thread.channel_id).labels
    source = () if turn.is_in_a_terminal else (labels.FROM_SLACK,)
    names = (*source, labels.TRIAGE_NEEDED, *own, *(item.labels if turn.may_copy else ()))
    return _worded(item, turn, labels=names, temporary_id=f"aw_{subject}"), subject


def _comment(item: AddComment, turn: Turn, settings: Settings) -> Keyed:
    subject = turn.subject("comment", str(item.item_number))
    return _worded(item, turn, temporary_id=f"aw_{subject}"), subject


def _worded(item: CreateIssue | AddComment, turn: Turn, **changes: Any) -> Output:
    """The agent has read the thread, so whatever it writes counts as a copy of that."""
    names = [person.name for person in turn.requesters if person.name] if turn.may_copy else []
    text = (item.body or "") if turn.may_copy else ""
    if turn.may_copy and not text.strip():
        raise Refusal("invalid-item", "body: it has no visible text.")
    wording = AgentRecord(text=text, asked_by=names, permalink=turn.permalink)
    return item.model_copy(update={"body": None, "wording": wording, **changes})


def _labels(item: AddLabels, turn: Turn, settings: Settings) -> Keyed:
    if not turn.may_copy and "*" in settings.allowed_labels:
        raise Refusal(
            "text-not-copied", "Where any label is allowed, a label could say what must stay in Slack."
        )
    return item, turn.subject(str(item.item_number), *sorted(item.labels))


def _closing(item: CloseIssue, turn: Turn, settings: Settings) -> Keyed:
    return item, turn.subject(str(item.issue_number))


def _dm(item: SlackSendDm, turn: Turn, settings: Settings) -> Keyed:
    return item, item.user_id


_TYPES: dict[str, tuple[set[str], Callable[[Any, Turn, Settings], Keyed]]] = {
    "create_issue": ({"title", "body", "labels", "parent", "repo"}, _issue),
    "add_comment": ({"item_number", "body", "repo"}, _comment),
    "add_labels": ({"item_number", "labels", "repo"}, _labels),
    "close_issue": ({"issue_number", "state_reason", "repo"}, _closing),
    "slack_send_dm": ({"user_id", "text"}, _dm),
}
