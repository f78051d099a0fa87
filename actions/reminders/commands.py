"""Parses a request about reminders, from a `!` command or from the agent."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, cast

from actions.reminders.declined import Declined
from actions.reminders.phrases import NO_TIME, phrase_in, starts_with_a_time
from onrecord.records.slack import SLACK_ID, Message
from onrecord.reminders.ledger import DONE, LINEAR_ISSUE, LINEAR_STATUS, Action
from onrecord.reminders.source import TextSource, words_of
from onrecord.settings.values import REPOSITORY

_PERSON = re.compile(rf"<@({SLACK_ID})(?:\|[^<>]*)?>[,:]?")
_TARGET = re.compile(
    rf"(?:<?https?://(?P<host>[^/\s]+)/(?P<linked>{REPOSITORY})/(?:issues|pull)/"
    rf"|(?:(?<![\w.-])(?:pr|issue|(?P<named>{REPOSITORY}|\w[\w.-]*)))?#)"
    r"(?P<number>[1-9][0-9]{0,8})\b",
    re.IGNORECASE,
)
_LINEAR = re.compile(
    rf"(?:<?https://linear\.app/[\w-]+/issue/|(?<!\S))({LINEAR_ISSUE})(?:[/?|>][^\s>|]*(?:\|[^>]*)?>?|(?![\w#-]))",
    re.IGNORECASE | re.ASCII,
)
_BEFORE_A_STATUS = re.compile(
    r"(?:(?:and|dm|tell|me|when|until|once|it['’]s|it|is|gets|moves to|reaches)(?:\s+|$))*", re.IGNORECASE
)
# Slack adds this to what someone sends through another app.
_FOOTER = re.compile(
    r"(?<!\S)[*_]*Sent (?:using|via)[*_]* (?:<[^<>]*>|@?[A-Z][\w.]*(?: [A-Z]\w*){0,2})[*_]*\s*\Z"
)
_FILLERS = {"when", "until", "once", "it", "this", "is", "s", "gets", "or", "pr", "issue"}
_VERBS = {"stop": "cancel", "delete": "cancel", "unpause": "resume"}
WATCH_USAGE = 'Name one issue or pull request, as in "!watch acme/app#42 merged" or "!watch #17 closed".'
_LINEAR_USAGE = (
    'Name one Linear issue and at most a status, as in "!watch ENG-12" or "!watch ENG-12 In Review".'
)
_USAGE = (
    '"!reminders" lists yours. After it can come "pause", "resume" or "cancel" with an id, or "change" with '
    'an id and a new time or text, as in "!reminders change 4f09ac every Friday at 9am to send the report".'
)


@dataclass(frozen=True)
class WatchTarget:
    # With or without its owner. What is None is taken from the thread.
    repository: str | None
    number: int | None
    until: Literal["merged", "closed"]
    host: str | None = None


@dataclass(frozen=True)
class LinearTarget:
    identifier: str
    until: str


@dataclass(frozen=True)
class ReminderRequest:
    action: Action | Literal["list", "list-all"]
    recipient: str | None = None
    when: Mapping[str, str] | None = None
    text: TextSource | None = None
    target: WatchTarget | LinearTarget | None = None
    # An id, or words of the text.
    which: str = ""


def request_in(message: Message) -> ReminderRequest:
    words = words_of(_FOOTER.sub("", message.text))
    at, name = next(
        (index, found[1].lower())
        for index, word in enumerate(words, 1)
        if (found := re.search(r"!(reminders|remind|watch)", word, re.IGNORECASE))
    )
    if name == "watch":
        return ReminderRequest("set", target=target_in(" ".join(words[at:])), text=TextSource.of(message))
    return _remind(message, words, at) if name == "remind" else _manage(message, words, at)


def target_in(text: str) -> WatchTarget | LinearTarget:
    found = list(_TARGET.finditer(re.sub(r"\|[^<>]*>", ">", text)))
    if not found and (in_linear := _LINEAR.search(text)):
        return _linear_target(in_linear[1], text[in_linear.end() :])
    if len(found) > 1 or (not found and re.search(r"[#<]|://", text)):
        raise Declined(WATCH_USAGE)
    rest = re.sub(r"<[^<>]*>|\S*#\S*|https?://\S+", " ", text.lower())
    wanted = set(re.findall(r"\w+", rest)) - _FILLERS
    merged, closed = {"merge", "merged", "merges"}, {"close", "closed", "closes"}
    if wanted - merged - closed:
        raise Declined(f"I can watch for a merge or for a closing. {WATCH_USAGE}" if found else WATCH_USAGE)
    until: Literal["merged", "closed"] = "merged" if wanted & merged and not wanted & closed else "closed"
    if not found:
        return WatchTarget(None, None, until)
    [named] = found
    return WatchTarget(named["linked"] or named["named"], int(named["number"]), until, named["host"])


def _linear_target(identifier: str, rest: str) -> LinearTarget:
    status = _BEFORE_A_STATUS.sub("", rest.replace("&amp;", "&").strip(" ,.!"), 1).strip("\"'“”`*_")
    if status.lower() in ("", DONE, "closed", "completed"):
        status = DONE
    if _LINEAR.search(rest) or not re.fullmatch(LINEAR_STATUS, status):
        raise Declined(_LINEAR_USAGE)
    return LinearTarget(identifier.upper(), status)


def _remind(message: Message, words: Sequence[str], at: int) -> ReminderRequest:
    first = "".join(words[at : at + 1])
    person = _PERSON.fullmatch(first)
    if person is None and first.startswith(("<!", "<#", "@")):
        raise Declined('I remind one person, in private. Say "me", or pick them from the list that @ opens.')
    at += bool(person) or first.lower().rstrip(",:") == "me"
    if _PERSON.fullmatch("".join(words[at : at + 1])):
        raise Declined("I remind one person at a time. Give a command for each.")
    when, text = _time_and_text(message, words, at)
    if when is None:
        raise Declined(NO_TIME)
    if text is None:
        raise Declined('What is it about? Say it like "!remind me tomorrow at 9am to send the report".')
    return ReminderRequest("set", recipient=person[1] if person else None, when=when, text=text)


def _manage(message: Message, words: Sequence[str], at: int) -> ReminderRequest:
    verb, *rest = [word.strip("`.") for word in words[at:]] or ["list"]
    verb = _VERBS.get(verb.lower(), verb.lower())
    if verb in ("list", "all", "") and rest in ([], ["all"]):
        return ReminderRequest("list-all" if "all" in (verb, *rest) else "list")
    if verb in ("pause", "resume", "cancel") and rest:
        return ReminderRequest(cast(Action, verb), which=" ".join(rest))
    if verb != "change" or len(rest) < 2:
        raise Declined(_USAGE)
    has_to = rest[1].lower() == "to"
    # A day at the end of the new text, as in "to prepare for Monday", must not replace the schedule.
    if has_to and rest[2:] and not starts_with_a_time(words[at + 3 :]):
        return ReminderRequest("change", which=rest[0], text=TextSource.of(message, at + 3, len(words)))
    when, text = _time_and_text(message, words, at + 2 + has_to)
    if when is None:  # Or a time that was not understood would become the text.
        raise Declined(f'{NO_TIME} To change only the text, start it with "to".')
    return ReminderRequest("change", which=rest[0], when=when, text=text)


def _time_and_text(
    message: Message, words: Sequence[str], at: int
) -> tuple[Mapping[str, str] | None, TextSource | None]:
    phrase = phrase_in(words[at:])
    start, stop = (at + phrase.rest.start, at + phrase.rest.stop) if phrase else (at, len(words))
    start += start < stop and words[start].lower() in ("to", "that", "about", "-", "–", "—", ":")
    return phrase.parts if phrase else None, TextSource.of(message, start, stop) if start < stop else None
