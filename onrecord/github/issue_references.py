"""Finds the issues that a Slack message names. An ambiguous number does not count."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from onrecord.core.lazy_regex import lazy_regex
from onrecord.github.source import issue_number_in
from onrecord.markup.from_slack import linked_urls, to_prose
from onrecord.records.github import Issue
from onrecord.records.slack import Message

MatchedBy = Literal["issue_url", "issue_number", "title"]
Words = tuple[str, ...]

_NUMBER = lazy_regex(
    r"(?:(?<![\w/.-])(?<!#)(?P<repository>[\w.-]{1,40}/[\w.-]{1,100}) ?#"
    r"|\b(?P<noun>issue|ticket)(?: no\.| number)? ?#?|(?:(?<![\w/&#])|(?<=[0-9]/))#)"
    r"(?P<number>[1-9][0-9]{0,8})(?![\w%]|[.,:/-][0-9])",
    re.IGNORECASE,
)
_COUNTED_THING = lazy_regex(
    r"\b(?:account|alert|attempt|batch|bill|build|case|claim|client|colou?r|contract|customer|day|deal|deploy"
    r"|deployment|episode|floor|gate|grey|gray|hex|incident|invoice|item|job|line|mr|number|option|order|page"
    r"|phase|pipeline|po|point|priority|question|quote|rank|ranked|reason|receipt|release|room|round|row|rule"
    r"|run|seat|shipment|slide|sprint|step|store|suite|table|take|test|tip|transaction|try|unit|user|version"
    r"|week|background|border|fill|font|text)(?: is|:)? $",
    re.IGNORECASE,
)
_AS_A_VERB = lazy_regex(
    r"(?:\b(?:anyone|can|could|i|just|please|should|someone|to|we|will|you)|['’](?:ll|d)|let['’]s) \w+ $",
    re.IGNORECASE,
)
_ANY_ISSUE = lazy_regex(r"\b(?:an?|another|any|no|same|similar|that|the|this) $", re.IGNORECASE)
# As in "stripe-node #42".
_OTHER_PROJECT = lazy_regex(r"(?<![\w-])(?!re-)[a-z]+(?:-[a-z]+)+(?<!-up) $")
_OTHER_TRACKER = lazy_regex(
    r"\b(?:freshdesk|helpdesk|intercom|jira|linear|salesforce|sentry|support|their|upstream|vendor|zendesk)"
    r"(?:['’]s)? $",
    re.IGNORECASE,
)
_BEFORE_A_RANK = lazy_regex(
    r"(?:\b(?:a|are|at|be|her|his|(?<!issue )(?<!ticket )(?<!bug )is|its|my|now|our|still|the"
    r"|their|was|your|choose|prefer|vote for|(?:go|going|went) with)|['’](?:s|re|m)) $",
    re.IGNORECASE,
)
_AFTER_A_RANK = lazy_regex(
    r" (?:ask|cause|choice|complaint|concern|fan|goal|pick|place|priority|problem|reason|request|rule|spot"
    r"|thing|(?:in|on) (?:my|our|the|your) (?:agenda|list))\b",
    re.IGNORECASE,
)
_AFTER_AN_AMOUNT = lazy_regex(
    r" (?:credits|days|hours|hrs|invoices|licen[cs]es|mins|minutes|months"
    r"|new|refunds|times|tokens|weeks|years)\b",
    re.IGNORECASE,
)
_ELSEWHERE = lazy_regex(r" (?:in|on|from) (?:the )?([a-z0-9][a-z0-9.-]*/[\w.-]*\w)")
_NUMBER_IN_A_LINK = lazy_regex(r"/(?:issues|pull|discussions)/([0-9]+)(?![\w-])|/([0-9]+)/?(?=[?#]|$)")
_HIGHEST_RANK = 10

_TITLE_PREFIX = lazy_regex(r"^\[[^\]]{1,30}\]\s*")
_WORD = lazy_regex(r"[^\W_]+")
_HINT = lazy_regex(r"#[1-9]|issue|ticket")
# Fewer words than this turn up in talk that is about something else.
_SHORTEST_TITLE = 3


def without_prefix(title: str) -> str:
    """Such as `[Slack Intake]`."""
    return _TITLE_PREFIX.sub("", title)


def with_prefix(prefix: str, subject: str) -> str:
    """Brackets that open a subject would pass for a prefix, which /forget keeps."""
    return f"{prefix} {subject}" if prefix else re.sub(r"^\[([^\]]*)\]", r"(\1)", subject)


class IssueReferences:
    """For one repository. Only the `titled` issues can be named by their exact title."""

    def __init__(self, repository: str, server_url: str, titled: Iterable[Issue] = ()) -> None:
        self._repository = repository
        self._server_url = server_url
        self._titles: dict[Words, list[int]] = {}
        # By a title's first words, so that a message costs the same however many issues there are.
        self._lengths: dict[Words, set[int]] = {}
        for issue in titled:
            words = tuple(_WORD.findall(without_prefix(issue.title).casefold()))
            if len(words) >= _SHORTEST_TITLE:
                self._titles.setdefault(words, []).append(issue.number)
                self._lengths.setdefault(words[:_SHORTEST_TITLE], set()).add(len(words))

    def issues_in(self, message: Message, *, is_home: bool = True) -> dict[int, MatchedBy]:
        """A bare `#12` counts only with `is_home`, in the channel's own repository."""
        if not self._may_name_one(message):
            return {}
        prose, urls = to_prose(message), linked_urls(message)
        named: dict[int, MatchedBy] = dict.fromkeys(self._by_title(prose), "title")
        for found in _NUMBER.finditer(prose):
            if self._is_an_issue(found, prose, is_home) and not _labels_a_link(found["number"], urls):
                named[int(found["number"])] = "issue_number"
        for url in urls:
            if number := issue_number_in(url, server_url=self._server_url, repository=self._repository):
                named[number] = "issue_url"
        return named

    def _may_name_one(self, message: Message) -> bool:
        """Few messages do, and this spares reading the markup of the rest."""
        # Slack repeats a person's rich text in `text`. What an app sends may be anywhere.
        if not message.text or message.attachments or message.is_from_bot:
            return True
        text = message.text.casefold()
        return bool(_HINT.search(text)) or self._starts_a_title(_WORD.findall(text.replace("&amp;", " ")))

    def _starts_a_title(self, words: Sequence[str]) -> bool:
        return len(words) >= _SHORTEST_TITLE and not self._lengths.keys().isdisjoint(_starts(words))

    def _by_title(self, prose: str) -> list[int]:
        words = tuple(_WORD.findall(prose.casefold()))
        if not self._starts_a_title(words):
            return []
        found = {
            f" {' '.join(title)} ": self._titles[title]
            for place, start in enumerate(_starts(words))
            for length in self._lengths.get(start, ())
            if (title := words[place : place + length]) in self._titles
        }
        longest = (title for title in found if not any(title in other != title for other in found))
        return sorted(found[title][0] for title in longest if len(found[title]) == 1)

    def _is_an_issue(self, found: re.Match[str], prose: str, is_home: bool) -> bool:
        before, after = (
            prose[max(0, found.start() - 30) : found.start()],
            prose[found.end() : found.end() + 160],
        )
        elsewhere = _ELSEWHERE.match(after)
        if repository := found["repository"] or (elsewhere and elsewhere[1]):
            return repository.lower() == self._repository.lower()
        if not is_home or _OTHER_TRACKER.search(before):
            return False
        if found["noun"]:
            return "#" in found[0] or not (_ANY_ISSUE.search(before) or _AFTER_AN_AMOUNT.match(after))
        if len(found["number"]) in (6, 8):  # So many digits are a colour.
            return False
        if _OTHER_PROJECT.search(before) or (_COUNTED_THING.search(before) and not _AS_A_VERB.search(before)):
            return False
        return int(found["number"]) > _HIGHEST_RANK or not (
            _BEFORE_A_RANK.search(before) or _AFTER_A_RANK.match(after)
        )


def _starts(words: Sequence[str]) -> Iterator[Words]:
    """Each run of as many words as the shortest title has."""
    return zip(words, words[1:], words[2:], strict=False)


def _labels_a_link(number: str, urls: Sequence[str]) -> bool:
    """A link shows only its label, and then its address decides."""
    return any(number in found for url in urls for found in _NUMBER_IN_A_LINK.findall(url))
