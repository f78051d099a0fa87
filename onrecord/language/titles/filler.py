"""Strips greetings, hedges and other filler from both ends of a sentence."""

import re

from onrecord.core.lazy_regex import lazy_regex
from onrecord.language.titles.vocabulary import PROBLEM
from onrecord.language.topic_words import topic_words
from onrecord.markup.redaction import redact_contact_details

# Without the right arrow, which people use as a word.
_EMOJI = (
    r"(?-i:[\u2190\u2191\u2193-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff"
    r"\ufe0f\u200d\U000e0020-\U000e007f]|(?<![\w:]):[a-z][a-z0-9_+-]*:(?!\w))"
)
_PAUSE = r"(?: ?[,.:;!?…—–、，。！]+| -+(?= )|$)"
_AUDIENCE = r"(?:teams?|all|everyone|everybody|folks|guys|y'all|there)"
ASK = (
    r"(?:(?:can|could|would|should) (?:you|we|u|someone|somebody|anyone)(?: mind)?"
    r"|(?:we|someone|i) (?:really )?(?:should|needs? to|have to|must)|let's|i'll|need to)"
    r"(?>(?: (?:please|pls|also|just|probably|kindly|be able to))*)"
)
_RECORD = r"(?:an? |the )?(?:(?:new|github) )*(?:ticket|issue|bug(?: report)?|task)"
_FILE = r"(?:(?:fil|creat|rais|mak)(?:e|ing)|open(?:ing)?|log|add|get|need)"
_PLEASE = r"(?:please|pls|plz)"


def pattern_of(*choices: str, then: str = "") -> re.Pattern[str]:
    """An apostrophe in a choice may be straight, curly or left out."""
    return lazy_regex(f"(?:{'|'.join(choices)}){then}".replace("'", "['’]?"), re.IGNORECASE)


# "[Hi all, ][quick question: ][can you file a bug for ]slow search"
_POLITE_OPENING = pattern_of(
    rf"{_EMOJI}|[,;:!?…—–•◦^>、，。！]|[-*.]+(?= |$)|\.\.+|\((?:or|and|cc|sorry) [^()]*\)",
    # A vote, but no country's code: the rest of the phone number would go unrecognised.
    r"\+[0-9]+\b(?!(?:[ ().-]{0,3}[0-9]){6})",
    # Not where the person is the subject: "@Ana can't log in".
    r"(?:cc:? )?@\S+(?!\S)(?<![\x27’]s)(?! (?:says?|said|report(?:s|ed)|can't|cannot|needs|wants|found|gets"
    r"|is \w+ing)\b)(?: (?:and|&)(?= @))?",
    rf"(?:hi+|hey+|hello(?! world)|hiya|howdy|good (?:morning|afternoon|evening))"
    rf"(?: {_AUDIENCE}\b|(?-i: [A-Z]\w+){_PAUSE}| \w+ team{_PAUSE}|(?= )|{_PAUSE})",
    r"(?:(?:i'm|i am) (?:new (?:here|to \w+)|(?-i:[A-Z][a-z]+)(?:,? (?:an?|from) [^.]*?(?= but |\.|$))?)"
    rf"|my name is [^,.]{{1,30}}|\w+ here(?=,| - )|i have (?:an? )?(?:\w+ )?questions?)(?: and\b|{_PAUSE})",
    rf"(?:morning|afternoon)(?: {_AUDIENCE}\b|{_PAUSE})|\w+ (?:team|folks|guys)[,!]"
    rf"|(?:greetings )?{_AUDIENCE}(?:,| - |(?= (?:the|i|i'm|how) ))",
    r"(?:fyi|fwiw|btw|ugh+|hm+|uh+|oh(?: no)?|oof|wow|lol|so(?! (?:many|much|far))|also"
    r"|and|but|anyway|yeah?|yep|yup|ok(?=\W*$|[,.:!]| (?:so|the|i|we|can)\b)|okay|honestly"
    rf"|basically|apparently|(?:just )?(?:an? )?(?:heads[ -]up|fyi)(?: that)?|{_PLEASE})"
    rf"(?={_PAUSE}| )",
    r"(?:well|right|yes|no|nope|sorry|thanks|thank you|great|cool|nice|actually|question|urgent|reminder"
    r"|update|note|(?:maybe )?(?:one |an? )?(?:quick|small|random|dumb|another|separate|more)"
    rf" (?:question|q|one|thing|thought|issue)|unrelated|by the way|same here|me too){_PAUSE}",
    r"unrelated but\b|hope (?:you|everyone|all|y'all)\b[^,.!]{0,40}" + _PAUSE,
    r"(?:sorry|apologies) (?:to|for|if|in advance)\b.{0,60}?(?:,? but\b|[,.:!—–]| - |$)",
    r"(?:not sure|no idea|don't know|(?:this )?(?:might|may) be|probably)\b.{0,60}?\bbut\b",
    rf"(?:{ASK} )?{_FILE} {_RECORD} (?:for|from|about) (?:this|that|it)(?: thread)?(?: and .*|{_PAUSE})",
    rf"(?:{ASK} )?{_FILE} {_RECORD}(?: {_PLEASE})?"
    rf"(?: (?:for|about|that|to track|to)\b|{_PAUSE})",
    rf"(?:{ASK} )?(?:file|track|log) (?:this|that|it)(?: as {_RECORD})?(?: {_PLEASE})?{_PAUSE}",
    then=r"\s*",
)
# "Search is slow[, any ideas?][ Thanks!]"
_CLOSING = pattern_of(
    _EMOJI,
    r"[,;:—–^]| -",
    rf"(?:^|[\s,(])(?:(?:many )?thanks(?: (?:a lot|in advance|so much|all))?|thank you|thx|tia"
    rf"|cheers|{_PLEASE}|lol|haha|tbh|btw|fyi|imo|:\)|:\()\)?",
    r"(?:^|[\s,(])/?cc:?(?: @\S+,?)+\)?|(?<=[,.!?]) @\S+|(?: @\S+){2,}",
    r"(?:^|[,—–(]| -) ?(?:any (?:ideas?|thoughts)(?: on this)?|thoughts"
    r"|(?:c\w+ )?any(?:one|body) (?:else|know|seen|help|want)(?P<about>[^,]{0,30})"
    r"|is (?:this|that) (?:known|expected)|no rush|danke)\)?",
    rf"(?:[,—–]| -) ?(?:{ASK}|{_PLEASE}) "
    rf"(?:{_FILE} {_RECORD}|take a look|look(?: into)?|check|help|fix|track|file)"
    r"(?: (?:for |at )?(?:it|this|that))?",
    r" when(?:ever)? you (?:get|have) a (?:chance|moment)",
    then=r"[\s.!?]*$",
)
_ASKS_TO_FILE = pattern_of(rf"{ASK} {_FILE} {_RECORD}")
_URL = lazy_regex(r"https?://(?:www\.)?([^\s?#]+)\S*")
_LEAD_IN = lazy_regex(r"([^,:—–]{1,50}?)(?:[,:] | ?[—–] ?| - )")
# In any language: up to three words and a comma, with no figure or acronym among them.
_GREETING = lazy_regex(r"[^\W\d_]{2,12}(?: [A-Z]?[^\W\dA-Z_]{1,12}){0,2}(?:[,!] |[、，！])(?=.{12})")
# A polite phrase is short. Looking no further keeps the cost linear.
_REACH, MOST_LAYERS = 120, 30


def without_polite_opening(sentence: str) -> str:
    """No greeting, address, filler, thanks or request to file. The claim itself is untouched."""
    text = _opened(sentence)
    for _ in range(MOST_LAYERS):
        found = _CLOSING.search(text, max(len(text) - _REACH, 0))
        if not found or (found.start() == 0 and topic_words(found["about"] or "")):
            break
        text = text[: found.start()].rstrip()
    # The question mark of "can you file a ticket for X?" goes with the question.
    return text.rstrip("?") if _ASKS_TO_FILE.search(sentence[:_REACH]) else text


def without_greeting(line: str) -> str:
    """For the first line of a message that is not in English."""
    found = _GREETING.match(line)
    return line[found.end() :] if found and not PROBLEM.search(found[0]) else line


def tidied(line: str) -> str:
    """Redacts before any cut, after which half of a phone number would no longer look like one."""
    text = _URL.sub(lambda url: url[1].rstrip("/"), redact_contact_details(line))
    return re.sub(r"(?<!\S)@(?=[^\s/]+(?!\S))", "", text).rstrip(" .!?:,;…。！")


def without_decoration(headline: str) -> str:
    return " ".join(re.sub(rf"{_EMOJI}+", " ", headline).split())


def without_lead_in(clause: str) -> str:
    """Nor a first clause that names nothing, such as "one more thing from me:"."""
    found = _LEAD_IN.match(clause := _opened(clause))
    # A name may be in any script. Otherwise, words that are not known may well say something.
    if not found or re.search(r"[0-9/]|^[^@]*[^\x00-\x7f]", found[1]):
        return clause
    return clause if topic_words(found[1]) or PROBLEM.search(found[1]) else _opened(clause[found.end() :])


def _opened(text: str) -> str:
    for _ in range(MOST_LAYERS):
        if not (found := _POLITE_OPENING.match(text)):
            break
        text = text[found.end() :]
    return text
