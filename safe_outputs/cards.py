"""Draws an issue's card: the reply's text, a line of facts, and the controls."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self, cast

from onrecord.cards.controls import MENU, CardRef, Control, as_seen
from onrecord.keys.triggers import SlackThread, digest
from onrecord.markup.shortening import shorten_mrkdwn
from onrecord.records import labels
from onrecord.records.github import Issue
from onrecord.records.slack import Message
from onrecord.settings import Settings
from safe_outputs.scope import Scope
from safe_outputs.templates.base import Earlier, Link
from safe_outputs.templates.cards import CardFacts, State
from safe_outputs.wordless import is_wordless

Block = dict[str, Any]

_SECTION_LIMIT = 3000
_MOST_LABELS = 10
_CLOSED_AS: dict[str | None, State] = {"not_planned": "not_planned", "duplicate": "duplicate"}


def mrkdwn(text: str) -> Block:
    """The text of a block. Without `verbatim`, Slack makes a ping of a bare @here."""
    return {"type": "mrkdwn", "text": shorten_mrkdwn(text, _SECTION_LIMIT), "verbatim": True}


class CardStamp(NamedTuple):
    """Which issue a posted card shows, and its version. It is stored in the `block_id` of the facts."""

    version: str
    ref: CardRef

    def __str__(self) -> str:
        return f"{self.version}/{self.ref}"

    @classmethod
    def parse(cls, block_id: str) -> Self | None:
        version, _, rest = block_id.partition("/")
        ref = CardRef.parse(rest)
        return cls(version, ref) if ref else None

    @classmethod
    def on(cls, message: Message) -> Self | None:
        """Trust it only on one of the app's own messages."""
        return next(filter(None, (cls.parse(str(each.get("block_id"))) for each in message.blocks)), None)


@dataclass(frozen=True)
class Card:
    issue: Issue | Earlier
    thread: SlackThread
    author: str = ""
    filed_by: str = ""
    pull: Issue | None = None
    # The number of an issue, in the same repository, that this one is likely the same as.
    likely: int = 0
    # How many threads have reported it.
    reports: int = 1
    # The thread's report was added to this issue. Such a card shows no facts, and so is never out of date.
    is_joined: bool = False

    def resolved(self, scope: Scope) -> "Card | None":
        """With the issue as GitHub filed it. None if that became a draft."""
        if isinstance(self.issue, Issue):
            return self
        issue = scope.made_by(self.issue.temporary_id).issue
        return replace(self, issue=issue) if issue else None

    def stamp(self, settings: Settings) -> CardStamp:
        issue = self._issue
        ref = CardRef(
            issue.repository,
            issue.number,
            self.thread.ts,
            self.author,
            self.filed_by,
            as_seen(issue.title),
            self.likely,
        )
        return CardStamp(digest(self._facts(settings).model_dump_json(), *self._controls(settings))[:12], ref)

    def blocks(self, text: str, scope: Scope) -> list[Block]:
        stamp, controls = self.stamp(scope.settings), self._controls(scope.settings)
        blocks: list[Block] = [{"type": "section", "text": mrkdwn(text)}]
        if not self.is_joined:
            facts = scope.slack_text(scope.slack_markdown(self._facts(scope.settings)), None)
            blocks.append({"type": "context", "block_id": str(stamp), "elements": [mrkdwn(facts)]})
        if controls:
            blocks.append(
                {"type": "actions", "block_id": str(stamp.ref), "elements": self._elements(controls)}
            )
        return blocks

    @property
    def _issue(self) -> Issue:
        return cast(Issue, self.issue)

    def _facts(self, settings: Settings) -> CardFacts:
        issue, pull = self._issue, self.pull
        hidden = labels.BOOKKEEPING if issue.is_open else {*labels.BOOKKEEPING, labels.TRIAGE_NEEDED}
        shown = sorted((name for name in issue.labels if name.casefold() not in hidden), key=str.casefold)
        likely = Link.to_issue(self.likely, f"{issue.html_url.rpartition('/')[0]}/{self.likely}")
        return CardFacts(
            state=_state_of(issue),
            assignees=sorted(filter(None, issue.assignees)),
            labels=shown[:_MOST_LABELS],
            pull=pull and Link.to_issue(pull.number, pull.html_url),
            pull_is_merged=bool(pull and pull.is_merged),
            reports=self.reports,
            likely=likely if self.likely and issue.is_open else None,
            needs_a_title=is_wordless(issue.title, by_rules=True)
            and Control.EDIT in self._controls(settings),
        )

    def _controls(self, settings: Settings) -> list[Control]:
        """Only those that someone could use."""
        if not settings.buttons:
            return []
        if self.is_joined:
            return [Control.UNDO_JOIN, Control.REMOVE_TEXT]
        if not self._issue.is_open:
            return [Control.REMOVE_TEXT]
        useless = {
            Control.UNDO_JOIN: True,
            Control.MOVE: len(settings.repositories) < 2,
            Control.CLOSE: not settings.triagers_in(self.thread.channel_id),
        }
        return [each for each in Control if not useless.get(each)]

    def _elements(self, controls: list[Control]) -> list[Block]:
        common = (
            Control.EDIT,
            Control.ASSIGN,
            Control.LABEL,
            Control.UNDO_JOIN,
            *[Control.SAME_AS] * bool(self.likely),
        )
        buttons = [
            {"type": "button", "action_id": each.action_id, "text": _plain(each.label)}
            for each in controls
            if each in common
        ]
        options = [
            {"text": _plain(each.label), "value": str(each)} for each in controls if each not in common
        ]
        return [*buttons, {"type": "overflow", "action_id": MENU, "options": options}]


def controls_on(message: Message) -> CardRef | None:
    """Trust it only on one of the app's own messages."""
    return next(filter(None, (CardRef.parse(str(each.get("block_id"))) for each in message.blocks)), None)


def as_read(blocks: Sequence[Block]) -> str:
    """What a card shows under its text, for a terminal. Other blocks give nothing."""
    lines = []
    for block in blocks:
        if CardStamp.parse(str(block.get("block_id"))):
            lines.append(block["elements"][0]["text"])
        elif CardRef.parse(str(block.get("block_id"))):
            *buttons, menu = block["elements"]
            rarer = ", ".join(each["text"]["text"] for each in menu["options"])
            lines.append(" ".join([*(f"[{each['text']['text']}]" for each in buttons), f"[⋯ {rarer}]"]))
    return "\n".join(lines)


def _state_of(issue: Issue) -> State:
    if issue.is_open:
        return "open"
    return _CLOSED_AS.get(issue.state_reason, "completed")


def _plain(text: str) -> Block:
    return {"type": "plain_text", "text": text}
