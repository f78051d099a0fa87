"""Which issues a Slack message names."""

import re
from collections.abc import Iterable
from typing import Literal

from onrecord.github.source import issue_number_in

MatchedBy = Literal["issue_url", "issue_number"]

_NUMBER = re.compile(r"(?<![\w/&])#([1-9][0-9]{0,4})\b(?!\s+priority)")


def issues_named(
    plain: str, urls: Iterable[str], *, repository: str, server_url: str
) -> dict[int, MatchedBy]:
    """The numbers of this repository's issues that a message confidently names, and how."""
    named: dict[int, MatchedBy] = {int(number): "issue_number" for number in _NUMBER.findall(plain)}
    for url in urls:
        if number := issue_number_in(url, server_url=server_url, repository=repository):
            named[number] = "issue_url"
    return named
