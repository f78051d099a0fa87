"""The sentences of a message that go into an issue's comment, each with the kind of claim that it makes."""

import re
from collections.abc import Sequence
from functools import lru_cache
from operator import itemgetter

from actions.language.commitments import SignalKind, signals_in
from actions.language.commitments.decisions import names_a_risk, states_a_decision
from actions.language.commitments.sentences import sentences_in
from onrecord.language.sentence_splitting import split_sentences
from onrecord.language.topic_words import topic_words
from onrecord.markup.cleaning import clean
from onrecord.markup.shortening import shorten
from safe_outputs.templates.context import ClaimKind

NEEDS_ATTENTION = ("decision", "action", "blocker")

_LONGEST_MESSAGE = 4000
_LONGEST_CLAIM = 240
_MOST_CLAIMS = 4
_FEWEST_TOPICS = 3

_KINDS: dict[SignalKind | None, ClaimKind] = {
    "blocker_handoff": "blocker",
    "scope_change": "decision",
    "owner_promise": "action",
    "date_promise": "action",
    "action_item": "action",
    "completion": "done",
}
# The commitment rules take a mention for one word, and plain text has "@Ana Lima".
_SURNAME = re.compile(r"(@\w+)(?: [A-ZÀ-Þ][\w-]+){1,2}(?=[,:]| (?:will|to|is|owns|needs|please|can|could)\b)")
_LIST_MARKER = re.compile(r"^ *(?:[-•◦]|\d{1,2}\.) +", re.MULTILINE)

Claims = Sequence[tuple[ClaimKind, str]]


@lru_cache(maxsize=1024)  # A message may name several issues, and short replies come again and again.
def claims_in(plain: str) -> Claims:
    """Its notable sentences, or else the one that says most, redacted. Chatter gives none."""
    lines = _LIST_MARKER.sub("- ", clean(plain)[:_LONGEST_MESSAGE]).split("\n")
    sentences = [each.strip() for line in lines for each in split_sentences(line)]
    text = _first_names("\n".join(sentences))
    signals = {each.statement: each.kind for each in signals_in(text)}
    found: list[tuple[ClaimKind, str]] = [
        (kind, sentence) for sentence in sentences if (kind := _kind(sentence, signals))
    ]
    if all(kind == "question" for kind, _ in found):
        statements = [sentence for sentence in sentences if not sentence.endswith("?")]
        topics = {sentence: len(topic_words(sentence)) for sentence in statements}
        if max(topics.values(), default=0) >= _FEWEST_TOPICS:
            found.insert(0, ("summary", max(topics, key=topics.__getitem__)))
    return tuple(
        (kind, shorten(sentence.removeprefix("- "), _LONGEST_CLAIM, at="clause"))
        for kind, sentence in found[:_MOST_CLAIMS]
    )


def _first_names(text: str) -> str:
    return _SURNAME.sub(itemgetter(1), text)


def _kind(written: str, signals: dict[str, SignalKind]) -> ClaimKind | None:
    for sentence in sentences_in(_first_names(written)):
        kind = _KINDS.get(signals.get(sentence.written))
        if kind == "blocker" or names_a_risk(sentence):
            return "blocker"
        if states_a_decision(sentence):
            return "decision"
        if kind:
            return kind
    return "question" if written.endswith("?") and len(topic_words(written)) >= 2 else None
