"""What a text is about, and which issue's title says the same."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations

from actions.language.commitments.patterns import WORK_VERB, word_set
from actions.language.commitments.sentences import own_words
from actions.language.similarity import similarity
from onrecord.github.issue_references import without_prefix
from onrecord.language.topic_words import CHATTER
from onrecord.markup.words import WORD, stem
from onrecord.records.github import Issue

Topics = frozenset[str]

_NOT_WORDS = re.compile(r"<[@#!][^>]*>|https?://[^\s|>]+|(?<!\w)[@#][\w.-]+|:[\w+-]+:|&\w+;|['’]\w*")
_TIME = re.compile(r"\d{1,2}(?:[ap]m|st|nd|rd|th|h)?")
_SAYS_NOTHING = CHATTER | word_set(
    """
    action afternoon ago ahead ai aim blocked blocker boss care cob consider couple due early end eod eom eow
    eta evening expect first fri friday gonna grab hour item jan feb apr june july aug sept oct nov dec
    january february march april august september october november december latest leave lemme live lunch main
    mon monday month myself next noon np off over pr prod production ready sat saturday sent should sun sunday
    thu thur thurs thursday tmrw todo tonight took tue tues tuesday until waiting wed wednesday went wrote
    yours redacted don doesn didn isn won volunteer mind able handled taken worries shortly
    """
)
_MOST_TOPICS = 14
_ALIKE = 0.55
_AS_GOOD = 0.05
# Two words that more titles share than this tell nothing.
_MOST_TITLES_WITH_A_PAIR = 20


# These say what is done to a thing. The others in that list may be the thing.
_THINGS = word_set(
    """
    audit backfill benchmark build demo design document email estimate export file lead patch port profile
    release report schedule spec sync tag test upload upgrade brief call chat copy flag format hook import
    interview invite label list log map message mock order outline plan record request research reset trace
    """
)
_VERBS = frozenset(verb for verb in re.findall(r"[a-z]+", WORK_VERB) if verb not in _THINGS)
_VERB_STEMS = frozenset(map(stem, _VERBS))


def _is_verb(word: str) -> bool:
    """A noun such as "migration" has its verb's stem, but names a thing."""
    bases = (word, word.removesuffix("s"), word.removesuffix("es"))
    return stem(word) in _VERB_STEMS and (word.endswith(("ing", "ed", "ies")) or not _VERBS.isdisjoint(bases))


@lru_cache(maxsize=50_000)
def _topic(word: str) -> str | None:
    is_empty = len(word) < 2 or word in _SAYS_NOTHING or _TIME.fullmatch(word) or _is_verb(word)
    return None if is_empty else stem(word)


@lru_cache(maxsize=4096)  # A statement is asked about several times, and a parent once for each reply.
def topics_in(text: str, most: int | None = _MOST_TOPICS) -> Topics:
    words = WORD.findall(_NOT_WORDS.sub(" ", own_words(text).lower()))
    return frozenset(list(dict.fromkeys(filter(None, map(_topic, words))))[:most])


def are_alike(one: Topics, other: Topics) -> bool:
    return len(one & other) >= 2 and similarity(one, other) >= _ALIKE


def title_topics(issue: Issue) -> Topics:
    return topics_in(without_prefix(issue.title))


class Titles:
    """Indexed by pairs of words, so that a look-up costs the same however many issues there are."""

    def __init__(self, issues: Iterable[Issue]) -> None:
        self._topics: dict[int, Topics] = {}
        self._by_pair: dict[tuple[str, str], list[int]] = {}
        for issue in issues:
            topics = self._topics[issue.number] = title_topics(issue)
            for pair in combinations(sorted(topics), 2):
                self._by_pair.setdefault(pair, []).append(issue.number)

    def like(self, topics: Topics) -> list[int]:
        """The best match, with any that are as good."""
        sharing = (self._by_pair.get(pair, ()) for pair in combinations(sorted(topics), 2))
        numbers = {number for some in sharing if len(some) <= _MOST_TITLES_WITH_A_PAIR for number in some}
        scores = {number: similarity(topics, self._topics[number]) for number in numbers}
        least = max(_ALIKE, max(scores.values(), default=0) - _AS_GOOD)
        return sorted(number for number, score in scores.items() if score >= least)
