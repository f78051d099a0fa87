"""A text's words, whatever their form."""

import re
from functools import lru_cache

from Stemmer import Stemmer  # type: ignore[import-not-found]

WORD = re.compile(r"[^\W_]+(?:\.\d+)*")
# An emoji may be all that tells success from failure.
_WORD_OR_EMOJI = re.compile(rf"{WORD.pattern}|[\u2600-\u27bf\U0001f300-\U0001faff]")
GRAMMAR = frozenset(
    """
    a about after all also am an and any are as at be because been before being both but by can could did do
    does for from had has have he her his how i if in into is it its me my no nor not of on or our she
    should so some than that the their them then there these they this those to us via was we were what when
    where which while who why will with would you your
    """.split()  # noqa: SIM905
)
# None that could turn a sentence into its opposite, such as "not", "before" or "from".
_SMALL = frozenset({"a", "an", "and", "are", "at", "for", "in", "is", "of", "s", "the", "on", "with"})


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Of a word in lower case. Never store one: a new version of Snowball may give another."""
    # A stemmer holds the word that it works on, so threads cannot share one.
    return str(Stemmer("english").stemWord(word))


def stems_of(text: str) -> list[str]:
    return [stem(word) for word in _WORD_OR_EMOJI.findall(text.casefold()) if word not in _SMALL]


def is_same_title(first: str, second: str) -> bool:
    """It has the same words, in any order."""
    stems = set(stems_of(first))
    return first == second or (bool(stems) and stems == set(stems_of(second)))
