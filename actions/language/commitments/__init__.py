"""Detects commitments in one message, by rules for English."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from actions.language.commitments import assignments, blockers, completions, promises, requests, scope
from actions.language.commitments.exclusions import is_an_errand, is_hedged
from actions.language.commitments.sentences import Sentence, plain_words, sentences_in
from actions.language.dates.deadlines import deadline_in, may_name_a_time
from actions.language.dates.grammar import SPAN

SignalKind = Literal[
    "owner_promise", "date_promise", "action_item", "scope_change", "blocker_handoff", "completion"
]
PROMISES = ("owner_promise", "date_promise")

_MOST_SIGNALS = 12
_A_SPAN = re.compile(rf"{SPAN}(?: tops| max| at most)?")
_A_LIMIT = re.compile(r"\b(?:by|needs?|needed|due|deadline)\b")
_OTHER_NEWS = re.compile(
    r"\b(?:am|is(?!$)|are|was|were|has|had|not|broke|went|\w+[^e]ed"
    r"|(?<!log )(?<!sign )off|out|away|ooo|busy)\b"
)
_AROUND_A_DATE = re.compile(
    r"\b(?:by|on|before|at|the|latest|eod|cob|eow|end|of|day|morning|afternoon|evening|noon|first|thing|early"
    r"|should|be|is|works|for|me|will|can|do|it|sure|ye[sp]|yeah|yup|ok|okay|later|promise|tops|lunch"
    r"|definitely|realistically|\d+ ?[ap]m)\b|\W"
)


@dataclass(frozen=True, slots=True)
class Signal:
    kind: SignalKind
    # The sentence, as typed.
    statement: str
    # Such as "thu", for `deadlines.days_meant`.
    deadline: str | None = None
    # Whom an action item is given to.
    addressee: str | None = None
    # A softened promise, such as "I'll try to". Many of these are no promise at all.
    is_loose: bool = False


@dataclass(frozen=True, slots=True)
class Prompt:
    """What the message that is being answered was after."""

    wants_work: bool = False
    wants_a_date: bool = False
    deadline: str | None = None


def signals_in(text: str, parent: str | None = None) -> list[Signal]:
    """`parent` is the message, by someone else, that this one answers."""
    sentences = sentences_in(text)
    found = list(_stated(sentences))
    if parent and sentences and len(sentences[0].words) < (20 if found else 50):
        found = found or _as_a_reply(sentences, parent)
        found = [] if found and any(map(is_an_errand, sentences_in(parent))) else found
    return _with_trailing_date(found, sentences)[:_MOST_SIGNALS]


@lru_cache(maxsize=4096)
def loose_promises_in(text: str) -> tuple[Signal, ...]:
    """Each sentence in which the author says what they may do, however it is hedged."""
    loose = [each for each in sentences_in(text) if promises.may_be_made_in(each) and not is_an_errand(each)]
    return tuple(replace(_promise(each), is_loose=True) for each in loose[:_MOST_SIGNALS])


@lru_cache(maxsize=4096)  # Many replies have one parent.
def prompt_in(text: str) -> Prompt:
    sentences = sentences_in(text)
    asking = [each for each in sentences if requests.asks_for_work(each)]
    return Prompt(
        wants_work=bool(asking),
        wants_a_date=any(map(requests.asks_when, sentences)),
        deadline=next(filter(None, (deadline_in(each.words) for each in asking)), None),
    )


@lru_cache(maxsize=4096)
def _stated(sentences: tuple[Sentence, ...]) -> tuple[Signal, ...]:
    found, is_under_heading = [], False
    for sentence in sentences:
        rest = assignments.after_heading(sentence)
        is_an_item = bool(rest) or (is_under_heading and sentence.is_listed)
        is_under_heading = rest == "" or (is_under_heading and sentence.is_listed)
        signal = (_action_item(sentence) if is_an_item else _signal(sentence)) if sentence.clauses else None
        if not signal and assignments.asks_politely(sentence, sentences[-1]):
            signal = _action_item(sentence)
        if signal and not (is_an_errand(sentence) or (is_hedged(sentence) and not is_an_item)):
            found.append(signal)
    return tuple(found)


def _signal(sentence: Sentence) -> Signal | None:
    clauses, written = sentence.clauses, sentence.written
    if blockers.hands_off(sentence):
        return Signal("blocker_handoff", written)
    if scope.changes_scope(sentence):
        return Signal("scope_change", written)
    if promises.is_made_in(clauses):
        return _promise(sentence)
    if assignments.gives_out_work(sentence):
        return _action_item(sentence)
    if may_name_a_time(sentence.words, sentence.vocabulary):
        if any(map(promises.speaks_of_delivery, clauses)) and (deadline := deadline_in(sentence.words)):
            return Signal("date_promise", written, deadline)
        if any(map(assignments.says_must, clauses)) and deadline_in(sentence.words):
            return _action_item(sentence)
    return Signal("completion", written) if completions.reports_done(sentence) else None


def _action_item(sentence: Sentence) -> Signal:
    if any(map(promises.takes_it_on, sentence.clauses)):
        return _promise(sentence)
    deadline = deadline_in(sentence.words)
    return Signal("action_item", sentence.written, deadline, assignments.addressee(sentence))


def _promise(sentence: Sentence) -> Signal:
    """In "I'll fix it tomorrow, I'm away on Friday", only one of the days is the promise's."""
    deadline = deadline_in(sentence.words)
    if deadline and len(sentence.clauses) > 1:
        deadline = deadline_in(", ".join(filter(_may_date_a_promise, sentence.clauses)))
    return Signal("date_promise" if deadline else "owner_promise", sentence.written, deadline)


def _may_date_a_promise(clause: str) -> bool:
    is_of_work = promises.takes_it_on(clause) or promises.speaks_of_delivery(clause)
    return is_of_work or bool(_A_LIMIT.search(clause)) or not _OTHER_NEWS.search(clause)


def _as_a_reply(sentences: tuple[Sentence, ...], parent: str) -> list[Signal]:
    if not _may_agree(sentences):
        return []
    first, prompt = sentences[0], prompt_in(parent)
    deadline = _only_a_date(first)
    if not (prompt.wants_work or (deadline and prompt.wants_a_date)):
        return []
    deadline = deadline or deadline_in(first.words)
    return [Signal("date_promise" if deadline else "owner_promise", first.written, deadline)]


@lru_cache(maxsize=4096)  # A short reply comes again and again.
def _may_agree(sentences: tuple[Sentence, ...]) -> bool:
    first = sentences[0]
    agrees = _only_a_date(first) or requests.assents(first.words) or any(map(_accepts, first.clauses[:1]))
    return bool(agrees) and not any(map(_takes_it_back, sentences))


def _accepts(clause: str) -> bool:
    return clause in ("will do", "can do") or (clause.startswith("i ") and promises.takes_it_on(clause))


def _takes_it_back(sentence: Sentence) -> bool:
    return "not" in sentence.vocabulary or "?" in sentence.words or is_hedged(sentence)


def _only_a_date(sentence: Sentence) -> str | None:
    if not may_name_a_time(sentence.words, sentence.vocabulary):
        return None
    if _A_SPAN.fullmatch(sentence.words):
        return deadline_in(f"in {sentence.words}")
    deadline = deadline_in(sentence.words) if len(sentence.words) < 50 and sentence.clauses else None
    return deadline if deadline and not _AROUND_A_DATE.sub("", sentence.words.replace(deadline, "")) else None


def _with_trailing_date(found: list[Signal], sentences: Sequence[Sentence]) -> list[Signal]:
    """As in "On it. By EOD Thu.", or in those last words alone."""
    if not sentences or not (found or sentences[-1].words.startswith("by ")):
        return found
    last = sentences[-1]
    if not (deadline := _only_a_date(last)):
        return found
    if not found:
        return [Signal("date_promise", last.written, deadline)] if len(sentences) == 1 else []
    if found[-1].kind == "owner_promise":
        found[-1] = replace(found[-1], kind="date_promise", deadline=deadline)
    return found


def signal_from(kind: SignalKind, text: str, quote: str = "") -> Signal:
    """For a kind that a model has told. The sentence, its date and its addressee still come from the text."""
    sentences = sentences_in(text)
    whole = next((each for each in sentences if quote and quote in each.written), None)
    statement = whole.written if whole else quote or text.strip()
    deadline = deadline_in(plain_words(quote)) or deadline_in(plain_words(statement))
    addressee = assignments.addressee(whole or sentences[0]) if sentences and kind == "action_item" else None
    return Signal(kind, statement, deadline if kind in (*PROMISES, "action_item") else None, addressee)
