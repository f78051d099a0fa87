"""Extracts the commitments in a conversation: who, what, and by when."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, tzinfo

from actions.language.commitments import (
    PROMISES,
    Signal,
    SignalKind,
    loose_promises_in,
    prompt_in,
    signals_in,
)
from actions.language.commitments.notes import with_named_tasks
from actions.language.commitments.requests import assents
from actions.language.commitments.sentences import LONGEST_SENTENCE, plain_words, sentences_in
from actions.language.dates.deadlines import days_meant
from actions.language.similarity import similarity
from actions.reconcile.gather.remarks import Exchange, Remark, ZoneOf
from actions.reconcile.rules.topics import Topics, topics_in
from onrecord.keys.triggers import digest
from onrecord.markup.words import WORD

# How far back a reply looks for a request that names its author.
_NEARBY = 6
_THE_SAME_SENTENCE = 0.5
_NAMES_AN_ISSUE = re.compile(r"#[0-9]|/issues/[0-9]")
_AN_ANSWER = re.compile(
    r"\b(?:look|check|see|ask|dig|investigat|find|figur|back to|follow.up|you (?:know|posted))", re.IGNORECASE
)
_LAUGHTER = re.compile(
    r":(?:joy|rofl|\w*laugh|stuck_out|troll)\w*:|[😂🤣😜😛]|\b(?:lol|haha\w*|lmao)\b", re.I
)
AT_ONCE = re.compile(r"\b(?:now|real quick|quickly|let me|(?:a|one) (?:sec|second|min|minute|moment))\b")


@dataclass(slots=True, eq=False)
class Commitment:
    kind: SignalKind
    statement: str = field(repr=False)
    # The same, as `plain_words` gives it.
    words: str = field(repr=False)
    remark: Remark
    # Whether the id of its message's only commitment stands for this one.
    has_the_plain_id: bool
    conversation: Exchange = field(repr=False)
    # Where its subject is: for "on it", the request.
    about: Remark
    topics: Topics
    owner: str | None
    zone: tzinfo
    # What it answers, by someone else.
    parent: Remark | None = field(repr=False)
    # One day, or two where the date can be read either way.
    days: Sequence[date] = ()
    is_loose: bool = False
    # A model found it, perhaps in a language that the rules cannot judge.
    is_confirmed: bool = False
    # The chance that somebody would miss it.
    matters: float = 1
    is_reaction: bool = False
    # Kept, or replaced by a later one.
    is_settled: bool = False
    is_one_of_several: bool = False
    # The last few whose place it took.
    replaced: Sequence["Commitment"] = field(default=(), repr=False)
    # For an aside, the commitment that it is about.
    repeats: "Commitment | None" = field(default=None, repr=False)
    # Where an aside gave it later `days`: that aside's remark, and the days that were promised.
    put_off_in: Remark | None = field(default=None, repr=False)
    first_days: Sequence[date] = ()

    @property
    def id(self) -> str:
        """One of several goes by its words, since striking out another would change its place."""
        return self._by_index if self.has_the_plain_id and not self.is_one_of_several else self._by_words

    @property
    def ids(self) -> set[str]:
        """The ids that it may have had before its message was edited."""
        return {self._by_words, self._by_index} if self.has_the_plain_id else {self._by_words}

    def is_among(self, ids: set[str]) -> bool:
        return bool(ids) and not ids.isdisjoint(self.ids)

    def keep_to(self, quoted: Mapping[str, str]) -> None:
        """The plain id stays with the sentence that a report quoted, though other rules now find others."""
        if self.is_reaction or not (words := _words_in(quoted.get(self._by_index, ""))):
            return
        sentences = [each.written for each in sentences_in(self.remark.text)]
        meant = max(sentences, key=lambda each: similarity(words, _words_in(each)), default="")
        if similarity(words, _words_in(meant)) >= _THE_SAME_SENTENCE:
            self.has_the_plain_id = meant in self.statement

    @property
    def _by_index(self) -> str:
        return f"{self.remark.id}{'f' if self.is_reaction else '0'}"

    @property
    def _by_words(self) -> str:
        return self._by_index if self.is_reaction else f"{self.remark.id}{digest(self.statement)[:4]}"

    @property
    def due(self) -> date | None:
        return self.days[0] if len(self.days) == 1 else None

    @property
    def was_asked_for(self) -> bool:
        """Not as a step in helping its author, as "can you check your config?" is."""
        parent, root = self.parent, self.conversation.remarks[0]
        if parent is None or (root is not self.remark and root.author == self.owner and "?" in root.text):
            return False
        if "<@" in parent.text and f"<@{self.owner}" not in parent.text and assents(self.words):
            return False
        is_about_it = self.about is parent or not self.topics or self.topics & topics_in(parent.text)
        return bool(is_about_it) and prompt_in(parent.text).wants_work

    @property
    def is_a_joke(self) -> bool:
        return bool(_LAUGHTER.search(self.statement))

    @property
    def is_for_this_moment(self) -> bool:
        return not self.days and bool(AT_ONCE.search(self.words))

    @property
    def is_an_aside(self) -> bool:
        """Too slight to take the place of a promise, as "I'll try to" and "I'll check now" are."""
        return self.kind in PROMISES and (self.is_loose or self.is_a_joke or self.is_for_this_moment)

    @property
    def owes_an_answer(self) -> bool:
        """Words can settle it, where work needs something to show."""
        return self.kind == "action_item" or bool(_AN_ANSWER.search(self.statement))

    @property
    def is_work(self) -> bool:
        return self.kind in PROMISES or self.kind == "action_item"


def _words_in(text: str) -> frozenset[str]:
    return frozenset(WORD.findall(re.sub("<[^>]*>", "", text).lower()))


def commitments_in(
    conversation: Exchange, zone_of: ZoneOf, opinions: Mapping[Remark, Signal | None]
) -> Iterator[Commitment]:
    """A model's opinion of a remark adds to the rules, and overrules them only where they found no date."""
    for position, remark in enumerate(conversation.remarks):
        parent = parent_of(conversation, position)
        signals = [] if remark.is_bot else signals_in(remark.text, parent.text if parent else None)
        if conversation.source == "transcript":
            signals = with_named_tasks(signals, remark.text)
        if remark in opinions:
            opinion = opinions[remark]
            signals = (signals or [opinion]) if opinion else [each for each in signals if each.deadline]
        signals = _merged(signals)
        if not (remark.is_bot or remark in opinions or any(each.kind in PROMISES for each in signals)):
            known = {each.statement for each in signals}
            signals += [each for each in loose_promises_in(remark.text) if each.statement not in known]
        for ordinal, signal in enumerate(signals):
            commitment = _commitment(signal, ordinal, remark, parent, conversation, zone_of)
            commitment.is_one_of_several = len(signals) > 1
            commitment.is_confirmed = opinions.get(remark) is not None
            yield commitment
        if remark.is_marked_done:
            mark = _commitment(Signal("completion", remark.text), 0, remark, parent, conversation, zone_of)
            mark.is_reaction = True
            yield mark


def parent_of(conversation: Exchange, position: int) -> Remark | None:
    """What the remark answers: a request that names its author, or else what someone else said last."""
    remarks = conversation.remarks
    if position == 0:
        return conversation.follows
    author, others = remarks[position].author, []
    for earlier in reversed(remarks[max(0, position - _NEARBY) : position]):
        if earlier.author != author or author is None:
            others.append(earlier)
        elif others:
            break
    return next((each for each in others if f"@{author}" in each.text), others[0] if others else None)


def _merged(signals: Sequence[Signal]) -> list[Signal]:
    """Two sentences can be one promise: "I can take that. I'll have it by Friday"."""
    merged = list(signals[:1])
    for signal in signals[1:]:
        last = merged[-1]
        is_one = last.kind in PROMISES and signal.kind in PROMISES and not (last.deadline and signal.deadline)
        if is_one and not (topics_in(last.statement) and topics_in(signal.statement)):
            deadline = last.deadline or signal.deadline
            kind: SignalKind = "date_promise" if deadline else "owner_promise"
            merged[-1] = Signal(kind, f"{last.statement} {signal.statement}", deadline)
        else:
            merged.append(signal)
    return merged


def _commitment(
    signal: Signal, ordinal: int, remark: Remark, parent: Remark | None, within: Exchange, zone_of: ZoneOf
) -> Commitment:
    about, topics = _subject(signal, remark, parent, within)
    zone = zone_of(remark)
    days = days_meant(signal.deadline, remark.at.astimezone(zone)) if signal.deadline else []
    if signal.kind == "owner_promise" and about is parent and (asked := prompt_in(about.text).deadline):
        zone = zone_of(about)
        days = days_meant(asked, about.at.astimezone(zone))
    owner = signal.addressee if signal.kind == "action_item" else remark.author
    return Commitment(
        signal.kind,
        signal.statement,
        plain_words(signal.statement[:LONGEST_SENTENCE]),
        remark,
        ordinal == 0,
        within,
        about,
        topics,
        owner,
        zone,
        parent,
        days,
        signal.is_loose,
    )


def _subject(
    signal: Signal, remark: Remark, parent: Remark | None, within: Exchange
) -> tuple[Remark, Topics]:
    if topics := topics_in(signal.statement):
        return remark, topics
    root = within.remarks[0] if within.source == "slack" else None
    for each in filter(None, (remark, parent, root)):
        if (topics := topics_in(each.text)) or _NAMES_AN_ISSUE.search(each.text):
            return each, topics
    return remark, topics
