"""Estimates how likely a commitment is to be worth following up, by two logistic regressions.

One reads what was said, and tells work that somebody would miss from conversation. The other reads what
followed, and tells whether it is still open. `benchmarks/fit_worth.py` fits their weights to labelled chat.
"""

import json
import math
import re
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from importlib.resources import files
from itertools import pairwise, repeat

from actions.language.commitments import PROMISES, prompt_in
from actions.language.commitments.sentences import plain_words
from actions.reconcile.rules.commitments import Commitment
from actions.reconcile.rules.topics import topics_in
from onrecord.markup.words import stem

# The least chance for a finding, and for a line in the folded list. docs/figures.md has what they give.
LIKELY, POSSIBLE = 0.45, 0.1

# Names, in groups that each count by a factor.
Features = list[tuple[Collection[str], float]]

_WORD = re.compile(r"@x|#(?=\d)|[a-z]+|\?")
_DEED = re.compile(
    r"(?:\b(?P<who>i|we|you|@x) (?:\w+ ){0,2}?|^|(?<=[,.] )|(?<=and )|(?<=but ))"
    r"(?P<how>will|shall|going to|plan\w* to|let me|can|could|happy to|please|need to) "
    r"(?:(?:\w+ly|just|also|now|still|then|try to|try and|go ahead and|be(?= \w+ing)) )*(?P<deed>.*)"
)
_THANKS = re.compile(r"thank|thx", re.IGNORECASE)
_GITHUB = re.compile(r"/pull/|/issues/|#[0-9]")


def chance_it_matters(commitment: Commitment) -> float:
    return chance(_weights()["matters"], of_what_was_said(commitment))


def chance_it_is_open(commitment: Commitment) -> float:
    return chance(_weights()["open"], of_what_followed(commitment))


def of_what_was_said(commitment: Commitment) -> Features:
    remark, parent, root = commitment.remark, commitment.parent, commitment.conversation.remarks[0]
    text = commitment.words
    words = _stems(text)
    role = "opens" if remark is root else "asked" if remark.author == root.author else "answers"
    kind = "loose" if commitment.is_loose else "promise" if commitment.kind in PROMISES else commitment.kind
    is_dated = bool(commitment.days)
    facts = [
        f"kind: {kind}",
        f"kind: {kind}, dated: {is_dated}",
        f"words: {_size(len(words))}",
        f"topics: {_size(len(topics_in(commitment.statement)))}",
        f"has a subject: {bool(commitment.topics)}, its own: {commitment.about is remark}",
        f"rest of message: {_size((len(remark.text) - len(commitment.statement)) / 25)}",
        f"author {role}, question: {'?' in root.text}",
        f"author {role}, thanks: {bool(_THANKS.search(remark.text))}",
        f"code: {'`' in commitment.statement}",
        f"thread names an issue: {bool(_GITHUB.search(root.text))}",
    ]
    if parent:
        facts += [
            f"parent asks for work: {prompt_in(parent.text).wants_work}, author {role}",
            f"parent asks for this: {commitment.was_asked_for}",
            f"parent is a question: {'?' in parent.text}",
            f"parent names them: {f'@{remark.author}' in parent.text}",
            f"parent names an issue: {bool(_GITHUB.search(parent.text))}",
        ]
    if found := _DEED.search(text):
        form, deed = f"form: {found['who'] or '-'} {found['how']}", _stems(found["deed"])
        facts += [form, f"{form}, author {role}", f"{form}, dated: {is_dated}"]
        facts += [f"verb: {' '.join(deed[:count])}" for count in (1, 2)]
        facts += [f"verb: {' '.join(deed[:1])}, asked: {role == 'asked'}"]
        facts += [f"words before: {_size(text.count(' ', 0, found.start()))}"]
        facts += [f"words after: {_size(len(deed))}"]
    pairs = map(" ".join, pairwise(["^", *words, "$"]))
    return [(set(facts), 1), _shared_out(words), _shared_out(pairs)]


def of_what_followed(commitment: Commitment) -> Features:
    remark = commitment.remark
    later = commitment.conversation.soon_after(remark)
    theirs = [each for each in later if each.author == commitment.owner]
    facts = [f"replies: {_size(len(later))}", f"their replies: {_size(len(theirs))}"]
    if theirs:
        text = " ".join(each.text[:300] for each in theirs)
        minutes = (theirs[-1].at - remark.at).total_seconds() / 60
        facts += [
            f"until their last: {_size(minutes / 10) // 2}, dated: {bool(commitment.days)}",
            f"they came back, owing an answer: {commitment.owes_an_answer}",
            f"they wrote: {_size(len(text) / 40)}",
            f"they linked: {'<http' in text}",
            f"they name an issue: {bool(_GITHUB.search(text))}",
        ]
    words = _stems(plain_words(theirs[-1].text[:200])) if theirs else []
    return [(facts, 1), _shared_out(words)]


def _stems(text: str) -> list[str]:
    return list(map(stem, _WORD.findall(text)))


def _size(amount: float) -> int:
    """Goes up by one each time that the amount doubles."""
    return min(int(amount), 999).bit_length()


def _shared_out(terms: Iterable[str]) -> tuple[set[str], float]:
    """So that a long sentence does not outweigh a short one."""
    distinct = set(terms)
    return distinct, 3 / math.sqrt(len(distinct) or 1)


def chance(weights: Mapping[str, float], features: Features) -> float:
    total = weights[""] + sum(by * sum(map(weights.get, names, repeat(0.0))) for names, by in features)
    return 1 / (1 + math.exp(-total))


@cache
def _weights() -> dict[str, dict[str, float]]:
    """The weight with no name is the intercept."""
    return dict(json.loads(files(__package__).joinpath("worth.json").read_text("utf-8")))
