"""Finds the words that say when, at either end of a request. These rules know English only."""

from collections.abc import Sequence
from dataclasses import dataclass

from actions.language.commitments.patterns import WORK_VERB
from actions.language.dates.grammar import (
    AM_PM,
    CLOCK,
    COUNT,
    DATE,
    MONTH,
    NEXT_WEEK,
    SLASHED_DATE,
    SPAN,
    TODAY,
    TOMORROW,
    WEEKDAY,
    is_whole_days,
)
from actions.reminders.declined import Declined
from onrecord.core.lazy_regex import lazy_regex

EXAMPLES = (
    'Say it like "on Friday at 9am", "on 3 June at 14:30", "in 20 minutes", "every weekday at 9am" or '
    '"every Monday and Thursday at 4pm".'
)
NO_TIME = f"I found no time in that. {EXAMPLES}"
_AND = r"(?:,? and |, ?| ?/ ?| &amp; | )"
_PARTS = {
    "repeat": rf"(?:every|each|weekly on) {WEEKDAY}s?(?:{_AND}{WEEKDAY}s?)*"
    rf"|(?:on )?{WEEKDAY}(?<=day)s(?:{_AND}{WEEKDAY}s)*"
    r"|(?:every|each) (?:day|weekday|workday|weekend|morning|evening|week)|daily|weekly|(?:on )?weekdays",
    "span": rf"in {SPAN}",
    "date": rf"(?:on )?(?:the )?(?:{DATE}|{SLASHED_DATE})",
    "day": rf"{TODAY}|(?:the (?=day )|(?!day )){TOMORROW}"
    rf"|(?:on )?{WEEKDAY}{NEXT_WEEK}|(?:on |this |next )?{WEEKDAY}",
    "time": rf"(?:at )?(?:{CLOCK})|at [0-9]{{1,2}}(?:\.[0-9]{{2}})?(?: o['’]?clock)?",
    "half": r"(?:in the )?(?:morning|afternoon|evening)|(?:at )?night",
    "zone": r"(?:in )?(?:utc|(?:africa|america|antarctica|asia|atlantic|australia|europe|indian|pacific)"
    r"/[\w/+-]+)|(?:utc|gmt)[+-][0-9:]+|[ecmp][sd]?t|gmt|bst|ist|jst|[cew]es?t|ae[sd]t",
}
_PART = lazy_regex(
    "(?:please,? )?(?:"
    + "|".join(f"(?P<{name}>{pattern})" for name, pattern in _PARTS.items())
    + r")(?:,? please)?[,:.!?]?(?: |$)"
)
_LENGTH = rf"(?:{SPAN}|{COUNT} months?)"
_REPEATS = "monthly|yearly|hourly|fortnightly|biweekly|quarterly"
# Beside a time, these change its meaning. To pass over them would set a reminder that nobody asked for.
_GOES_ON = lazy_regex(
    rf"(?:until|till|starting|ending|except|every|each|next|{_REPEATS}"
    rf"|(?:for |in )?{_LENGTH}|and a half|week|after (?:next|lunch|work)|eod|fifteen|thirty|forty"
    r"|(?:at|around|by|before|after|from|but|@) "
    rf"(?:[0-9]\w*|half|quarter|noon|{TOMORROW}|{WEEKDAY}s?|{MONTH})"
    rf"|at (?!an? ){COUNT}|eastern|central|mountain|pacific|[+-][0-9]+|\((?:{_PARTS['zone']})"
    r"|(?!to |that |about )\w+ \w+ time(?= to)"
    rf"|of (?:each|every|the|next)|for [0-9]+"
    rf"|on (?:the )?[0-9]\w*|in {MONTH}|(?!to )\w+ time|[0-9]{{1,2}} to"
    rf"|or (?!an? ){COUNT}|(?:(?:and|or|to|through|-) )?(?:at [0-9]\S*|{WEEKDAY}|[0-9:]+{AM_PM}))\b"
)
_LEADS_IN = lazy_regex(
    r"every|each|other|next|last|first|second|third|fourth|[0-9]+(?:st|nd|rd|th)|after|before|until|and|or"
    rf"|(?:week|month|year|hour|day)s?|{_REPEATS}|{MONTH}|from|through|thru|past|the"
)
# The same, of two words or three.
_LED_UP_TO = lazy_regex(rf"(?:\b(?:{WEEKDAY}|quarter|[0-9:]+{AM_PM}) (?:to|-)|\bon the [0-9]+)$")
_UNKNOWN_RULE = (
    "I understood only a part of that time. I can remind once, or on fixed days of the week at one time, "
    f"with no start or end date. {EXAMPLES}"
)
_BOTH_ENDS = (
    "That has a time at each end, and the last could be part of the text. Put the day and the hour first, "
    'as in "tomorrow at 9am to book a table for 7pm".'
)
_WHAT_HOUR = (
    'At what time? I did not understand all of that. Give the hour first, as in "tomorrow at 12:30 to call".'
)
_STYLE_MARKS = lazy_regex(r"^[*_`]+|[*_`]+(?=[,:.!?]*$)")
_COURTESY = lazy_regex(r"(?:please|pl[sz]|thanks|thank|you|thx|ty|cheers|(?::[\w+'-]+:)+)?\W*")
_PART_OF_A_DAY = (
    r"(?:breakfast|brunch|lunch|dinner|supper|tea|bed|work|school|stand-?up|dawn|dusk|sunrise|sunset"
    r"|noon|midday|midnight|morning|afternoon|evening|night|day|eod|cob|eob)"
)
# Anywhere in the text.
_AN_HOUR = lazy_regex(
    rf"\b(?:at|around|by|before|after|during|over|in the|(?:end|start|close) of(?: the)?) {_PART_OF_A_DAY}\b"
    rf"|(?<!the )(?<!my )(?<!our )\b(?:(?:{CLOCK})(?!\w)|{_PART_OF_A_DAY} ?time|[0-9]+-?ish|o.?clock"
    r"|(?:first|last) thing|eod|cob|close of business)\b"
    rf"|\b(?:at|around) (?!an? )(?:half |{COUNT}(?:h[0-9]*)?\b(?! \w+s\b))|<!date"
)
# English has few words that tie one event to the time of another, however many events there are.
_TIED_TO_AN_EVENT = lazy_regex(
    r"(?<!look )\b(?:before|after|during|when|while|once|between \w+$|as soon|as the|towards?"
    r"|the moment|on (?:my|the) way|half ?way|and early|later"
    r"|(?:pre|post|mid)-?(?:lunch|morning|afternoon|day)"
    rf"|(?:at|over|in|through) (?:\w+ ){{0,3}}(?:{_PART_OF_A_DAY}|time|hours|coffee|sun\w+)$|uhr"
    rf"|(?:five|ten|quarter|half) (?:to|past) {COUNT})\b"
)
_ASKS_WHEN = lazy_regex(r"\b(?:ask|tell|check|confirm|know|decide|out)(?: \w+)? when\b")
_LEADS_UP = lazy_regex(r"\b(?:early|later?|morning|afternoon|evening|[ap]m)$")
# Straight after the day: a word about time, or any words but a task's before the "to" that starts the text.
_QUALIFIES = lazy_regex(
    rf"\W*(?:{_PART_OF_A_DAY}|at|around|by|before|after|during|when|once|as soon|in the|early|later?"
    r"|mid\w*|some ?time|end of|start of|half|quarter|same time|[0-9]\w*|[ap]m|over|between)\b"
    r"|(?!to |that |about )\w+ of \S+ to "
    rf"|(?!(?:to|that|about|i|we|go|listen|try|remember|need|talk|buy|bring|{WORK_VERB}) )"
    r"\w\S* (?:\S+ ){0,5}to "
)
_DAY_PARTS, _TIME_PARTS = {"repeat", "span", "date", "day"}, {"time", "span"}
_LONGEST = 24


@dataclass(frozen=True)
class Phrase:
    parts: dict[str, str]
    # The words that are left, as a slice of those given.
    rest: slice


def phrase_in(words: Sequence[str]) -> Phrase | None:
    lowered = _bare(words)
    while lowered[1:] and _COURTESY.fullmatch(lowered[-1]):
        lowered.pop()
    parts, length = _leading(lowered)
    if parts:
        if _GOES_ON.match(" ".join(lowered[length : length + 4])):
            raise Declined(_UNKNOWN_RULE)
        at_the_end = _trailing(lowered[length:])[0]
        if any(kinds & at_the_end.keys() and not kinds & parts.keys() for kinds in (_DAY_PARTS, _TIME_PARTS)):
            raise Declined(_BOTH_ENDS)
        _check_for_an_hour(parts, lowered[length:], follows=True)
        return Phrase(parts, slice(length, len(words)))
    parts, start = _trailing(lowered)
    if not parts:
        return None
    word = lowered[start - 1]
    if _LEADS_IN.fullmatch(word) or _leading([word])[0] or _LED_UP_TO.search(" ".join(lowered[:start])):
        raise Declined(_UNKNOWN_RULE)
    _check_for_an_hour(parts, lowered[:start], follows=False)
    return Phrase(parts, slice(0, start))


def _check_for_an_hour(parts: dict[str, str], rest: Sequence[str], *, follows: bool) -> None:
    """The usual hour is only for someone who said nothing about the hour."""
    if "time" in parts or ("span" in parts and not is_whole_days(parts["span"])):
        return
    text = " ".join(rest)
    is_beside_the_day = _QUALIFIES.match(text) if follows else _LEADS_UP.search(text)
    if is_beside_the_day or _AN_HOUR.search(text) or _TIED_TO_AN_EVENT.search(_ASKS_WHEN.sub("", text)):
        raise Declined(_WHAT_HOUR)


def _bare(words: Sequence[str]) -> list[str]:
    """In lower case, and without the marks of bold, italics and code."""
    return [_STYLE_MARKS.sub("", word).lower() for word in words]


def starts_with_a_time(words: Sequence[str]) -> bool:
    return bool(_leading(_bare(words))[0])


def whole_phrase(text: str) -> dict[str, str]:
    words = text.split()
    phrase = phrase_in(words)
    if phrase is None or words[phrase.rest]:
        raise Declined(NO_TIME if phrase is None else _UNKNOWN_RULE)
    return phrase.parts


def _leading(words: Sequence[str]) -> tuple[dict[str, str], int]:
    """Each kind of part once, in any order, and how many words they take."""
    text, at = " ".join(words[:_LONGEST]), 0
    parts: dict[str, str] = {}
    while (found := _PART.match(text, at)) and (name := found.lastgroup) and name not in parts:
        parts[name], at = found[name], found.end()
    return (parts, len(text[:at].split())) if parts.keys() - {"zone", "half"} else ({}, 0)


def _trailing(words: Sequence[str]) -> tuple[dict[str, str], int]:
    """The same, and where they start."""
    for start in range(max(1, len(words) - _LONGEST), len(words)):
        parts, length = _leading(words[start:])
        if start + length == len(words):
            return parts, start
    return {}, len(words)
