"""Ranks issues by the cosine of their TF-IDF vectors with a report's. Nothing here uses the network."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from onrecord.markup.words import stem
from onrecord.records.github import Issue
from onrecord.related.terms import terms_in, terms_of, words_in

MOST_MATCHES = 5
_RELATED = 0.1
# How far the best must stand out. See `_is_likely`.
_LIKELY = 0.45


class RankedIssue(NamedTuple):
    issue: Issue
    # Only the best match can be likely. It is a hint for a person, and too often wrong to act on.
    likely: bool = False


class Index:
    def __init__(self, issues: Iterable[Issue]) -> None:
        counted = {issue.number: (issue, terms_of(issue)) for issue in issues}
        self._size = len(counted)
        self._issues_with = Counter(term for _, terms in counted.values() for term in terms)
        self._issues: dict[int, Issue] = {}
        self._weights: defaultdict[str, dict[int, float]] = defaultdict(dict)
        for issue, terms in counted.values():
            self._put(issue, terms)

    def add(self, issues: Iterable[Issue]) -> None:
        """Adds a search's results. They all share its words, so they are left out of the word counts."""
        for issue in issues:
            if issue.number not in self._issues:
                self._put(issue, terms_of(issue))

    def distinctive_words(self, text: str) -> list[str]:
        """Words to search for, the most distinctive first. Numbers and ids seldom come up twice."""
        words = {stem(word): word for word in words_in(text) if word.isalpha()}
        weights = self._vector(terms_in(text))
        return [words[term] for term in sorted(words, key=lambda term: -weights[term])]

    def rank(self, text: str, leave_out: Collection[int] = ()) -> list[RankedIssue]:
        scores: defaultdict[int, float] = defaultdict(float)
        for term, weight in self._vector(terms_in(text)).items():
            for number, theirs in self._weights.get(term, {}).items():
                scores[number] += weight * theirs
        # Of two that are alike, an open one and then the older is the original.
        best = heapq.nlargest(
            MOST_MATCHES,
            (number for number in scores if scores[number] >= _RELATED and number not in leave_out),
            key=lambda number: (round(scores[number], 6), self._issues[number].is_open, -number),
        )
        is_likely = _is_likely([scores[number] for number in best])
        return [RankedIssue(self._issues[number], is_likely and number == best[0]) for number in best]

    def _put(self, issue: Issue, terms: Counter[str]) -> None:
        self._issues[issue.number] = issue
        for term, weight in self._vector(terms).items():
            self._weights[term][issue.number] = weight

    def _vector(self, terms: Counter[str]) -> dict[str, float]:
        weights = {term: (1 + math.log(count)) * self._rarity(term) for term, count in terms.items()}
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}

    def _rarity(self, term: str) -> float:
        return 1 + math.log((1 + self._size) / (1 + max(1, self._issues_with[term])))


def _is_likely(scores: list[float]) -> bool:
    """The best must stand out from the fifth, since issues in a series ("Upgrade X to Y") all score well."""
    first, *_, last = (scores + [0.0] * MOST_MATCHES)[:MOST_MATCHES]
    return first - last / 2 >= _LIKELY
