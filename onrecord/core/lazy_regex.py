"""Regular expressions that are compiled on first use, for modules that most jobs load and few need."""

import re
from functools import cached_property
from typing import Any, cast

_ALL: list["_LazyRegex"] = []


class _LazyRegex:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern, self._flags)

    def __getattr__(self, name: str) -> Any:
        value = getattr(self.compiled, name)
        setattr(self, name, value)  # So that the next call costs nothing more.
        return value


def lazy_regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """For a constant. Call its methods: `re`'s functions do not take it."""
    _ALL.append(regex := _LazyRegex(pattern, flags))
    return cast("re.Pattern[str]", regex)


def compile_all() -> None:
    """Those of the modules that have been imported."""
    for regex in _ALL:
        _ = regex.compiled
