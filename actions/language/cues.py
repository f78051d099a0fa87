"""Tells quickly whether a sentence has a word that a rule needs. That spares most sentences a search."""

import re
from collections.abc import Collection


class Cue:
    def __init__(self, pattern: str) -> None:
        """`pattern` is searched for in each word, once."""
        self._pattern = re.compile(pattern)
        self._seen: set[str] = set()
        self._found: set[str] = set()

    @classmethod
    def starting(cls, starts: str) -> "Cue":
        return cls(f"^(?:{'|'.join(starts.split())})")

    def is_among(self, words: Collection[str]) -> bool:
        if not self._seen.issuperset(words):
            new = set(words) - self._seen
            self._found.update(filter(self._pattern.search, new))
            self._seen |= new
        return not self._found.isdisjoint(words)
