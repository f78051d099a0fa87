"""Tells which issues a pull request says that it closes."""

import re
from collections.abc import Iterable
from typing import Any

from onrecord.core.lazy_regex import lazy_regex
from onrecord.records.github import Issue

_CLOSES = lazy_regex(
    r"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+"
    r"(?:([\w.-]+/[\w.-]+)?#|https?://[^\s/]+/([\w.-]+/[\w.-]+)/issues/)([0-9]{1,9})\b",
    re.IGNORECASE,
)


def closed_by(pull: Issue) -> list[int]:
    """The issues in its own repository that it says it closes. Another repository may have other readers."""
    home = pull.repository.lower()
    found = _CLOSES.finditer(pull.body) if pull.pull_request is not None else ()
    return [int(each[3]) for each in found if (each[1] or each[2] or home).lower() == home]


def pulls_closing(number: int, timeline: Iterable[Any], repository: str) -> list[Issue]:
    sources = (each["source"].get("issue") for each in timeline if each.get("event") == "cross-referenced")
    here = (
        each
        for each in map(Issue.model_validate, filter(None, sources))
        if each.repository.lower() == repository.lower()
    )
    return [each for each in here if number in closed_by(each)]
