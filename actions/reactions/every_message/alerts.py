"""Tells when two messages of an app are the same alert.

It leaves out only what is known to change between repeats. A second issue for one alert is a nuisance, but
an alert that is hidden in another's issue is lost.
"""

import re
from typing import NamedTuple

from onrecord.core.lazy_regex import lazy_regex
from onrecord.keys.triggers import digest
from onrecord.markup.from_slack import Names, linked_urls, to_plain
from onrecord.reactions.every_message import is_from_an_app
from onrecord.records.slack import Message

_LONGEST = 6000
_STATES = (
    r"firing|alerting|(?:re-?)?triggered|re-?notified|warn|warning|critical|escalated|acknowledged"
    r"|resolved|recovered|ok"
)
_EMOJI = r"(?<![\w:]):[a-z][\w+-]*:"
_LEAD = rf"^(?:{_EMOJI}|[^\w\n]|incident\b|\d+\b){{0,12}}"
_IS_OVER = lazy_regex(
    rf"\A{_LEAD}(?:resolved|recovered(?! from)|ok(?=[:\]]))\b|\A.*\[(?:resolved|recovered|ok)\b"
    rf"|{_LEAD}(?:(?:status|state)\W+(?:resolved|recovered|ok)|resolved by)\b",
    re.MULTILINE,
)
_IS_FIRING = lazy_regex(r"\[firing\b")
# Sentry has grouped the events already, and each alert links to its group.
_SENTRY_ISSUE = lazy_regex(r"https://[^/]*sentry[^/]*/(?:[\w-]+/)*issues/(\d+)")
_DATADOG_TAG = lazy_regex(r"\b(?:host|service|env|pod_name|device):[\w.-]*\w")
_RESOLVED_PART = lazy_regex(r"^\W*(?:alerts )?resolved(?: alerts)?\W*$.*", re.MULTILINE | re.DOTALL)
# With its value, which may be on the next line. More fields may follow on the same line.
_CHANGING_FIELD = lazy_regex(
    r"^[^\w\n]*(?:(?:(?:current|metric) )?values?|events|count|users affected|duration|(?:first|last) seen"
    r"|assign(?:ed|ee)(?: to)?|notified|silence|(?:event|request|trace|incident)[ _]?id)"
    r"(?: ?[:=] *\n?| *\n).*?(?=$|(?:  |[|,] )[a-z ]+: )"
    r"|^[^\w\n]*(?:acknowledged|resolved|triggered|escalated|reassigned) (?:by|to)\b.*",
    re.MULTILINE,
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_UNIT = r"%|(?:[nµum]?s|m|h|d|[kmgt]i?b?|(?:sec|second|min|minute|hour|day)s?)\b"
_HTTP_ERROR = r"(?:40[0-9]|41[0-3]|42[29]|50[0-4])\b"
# Not a part of a name or an address, such as web-1 or 10.0.0.5:9100.
_ALONE, _ENDS = r"(?<![\w.:/-])", r"(?![\w-]|[.:]\d)"
_CHANGING = lazy_regex(
    "|".join(
        (
            _EMOJI,
            rf"\b(?:{_STATES})\b(?::\d+)?(?![-.]\w)",
            r"(?<=\S)\?\S+",
            r"\b\d{4}[-/]\d\d[-/]\d\d(?:t(?=\d))?",
            r"\b(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
            rf"(?:{_MONTH} \d\d?(?:st|nd|rd|th)?|\d\d? {_MONTH})\b"
            r"(?:,? \d{4})?",
            r"(?<![\w.:-])\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?!\d)(?: ?[ap]m|z| ?[+-]\d\d:?\d\d)?",
            r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b",
            rf"{_ALONE}(?:0x[0-9a-f]{{9,}}|(?=[a-f]*\d)[0-9a-f]{{16,}}|\d{{7,}}){_ENDS}",
            rf"{_ALONE}(?:\d[\d,]*(?:\.\d+)? ?(?:{_UNIT}|[hm](?=\d)))+",
            rf"{_ALONE}(?:\d+\.\d+(?:e[+-]?\d+)?|\d{{1,3}}(?:,\d{{3}})+){_ENDS}",
            rf"{_ALONE}(?!{_HTTP_ERROR})\d+(?= (?:new |failed )?(?!(?:is|has|was|does|fails)\b)[a-z]+s\b)",
            rf"\b(?:is|was|at|now|reached|value|count)[ :=]+(?!{_HTTP_ERROR})\d+{_ENDS}",
        )
    )
)
# The word before it says that a number names something.
_NAMED = lazy_regex(r"\b(host|node|server|shard|partition|port|code|error|errno|version|worker|db) (?=\d)")
_INCIDENT_NUMBER = lazy_regex(r"#\d+")
_STATE = lazy_regex(rf"\b(?:{_STATES})\b")


class Alert(NamedTuple):
    fingerprint: str
    # It says that the trouble has ended.
    is_over: bool


def alert_in(message: Message) -> Alert | None:
    """None for what a person wrote, even in a form that an app posted."""
    if not is_from_an_app(message):
        return None
    text = to_plain(message, Names(), may_quote=lambda _: False)[:_LONGEST].lower().strip()
    is_over = bool(_IS_OVER.search(text)) and not _IS_FIRING.search(text)
    links = linked_urls(message)
    if links and (sentry := _SENTRY_ISSUE.match(links[0])):
        parts = [sentry[1]]
    elif any("datadoghq." in link for link in links) and _STATE.search(title := text.partition("\n")[0]):
        # A monitor words each state differently, and only its title and tags stay.
        parts = [*_lasting_lines(title), *sorted(set(_DATADOG_TAG.findall(text)))]
    else:
        parts = _lasting_lines(text if is_over else _RESOLVED_PART.sub("", text))
    author = message.user_id or message.bot_id or ""
    return Alert(digest(message.channel_id, author, *parts or [message.ts]), is_over)


def _lasting_lines(text: str) -> list[str]:
    if _STATE.search(text):  # Elsewhere it is a ticket's number, and two tickets are two matters.
        text = _INCIDENT_NUMBER.sub("", text)
    text = _CHANGING.sub(" ", _NAMED.sub(r"\1-", _CHANGING_FIELD.sub("", text)))
    lines = (" ".join(re.findall(r"\w+", line)) for line in text.splitlines())
    return sorted(set(filter(None, lines)))
