"""Finds who is speaking in a line of a transcript. A label is whatever someone typed as their name."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

UNKNOWN = "Unknown speaker"

# With its time.
_LONGEST_LABEL = 200
_CLOCK = r"[\[(]?[0-9]{1,2}(?::[0-9]{1,2}){1,2}(?:[.,][0-9]+)?(?: ?[AP]M)?[\])]?"
# Teams spells the time out for screen readers, and that is copied too.
_SPELLED = r"(?:[0-9]+ (?:hour|minute|second)s? ?){1,3}"
_LABEL = r"(?P<label>[^\s:：*][^:：]{0,119}?)"
TIME_ALONE = re.compile(rf"{_CLOCK}(?: ?(?:-->|-|,) ?{_CLOCK})?|{_SPELLED}(?:{_CLOCK})?")

_IN_CHAT = re.compile(rf"(?:[0-9-]{{10}} )?{_CLOCK}\s+From\s+{_LABEL}(?:\s+[Tt]o\s[^:]{{1,80}}|\s*):\s*")
_BEFORE_A_COLON = re.compile(
    rf"(?:{_CLOCK}\s*-?\s*)?\**{_LABEL}\**(?:\s*{_CLOCK})?\**(?: ?:\**(?:\s+|$)|：\s*)"
)
_IN_BRACKETS = re.compile(
    rf"(?:{_CLOCK}\s*)?[(\[](?P<label>(?:[^()\[\]]|[(\[][^()\[\]]*[)\]]){{0,80}})[)\]]:?(?:\s+|$)"
)
_BEFORE_A_TIME = re.compile(rf"{_LABEL}\s+(?=[(\[]){_CLOCK}\s+")
_TIME_IN_A_LABEL = re.compile(rf"\s*(?=[(\[]){_CLOCK}(?<=[)\]])")
# On a line of its own, with the time after it (Teams, Otter, Zoom) or before it (Fathom).
_ANNOUNCED = (
    re.compile(rf"\**(?P<label>[^\s*].*?)\**(?:\s+[-|•])?\s+(?:{_CLOCK}|{_SPELLED})$"),
    re.compile(rf"@?{_CLOCK}\s+(?P<dash>[-–|]\s+)?\**(?P<label>[^\s*].*?)\**$"),
)
# As in "I'll send it by 10:30".
_LEADS_TO_A_TIME = re.compile(r"\b(?:at|by|to|is|until|before|after|around|from|for|of|me|in)$")
_SHORT_NAME = re.compile(r"[^\W\d_][\w.'’-]{0,30}(?:,? [^\W_][\w.'’-]{0,30}){0,3}")
# As in "Bo Lind back on Friday", but not "Bo Lind said this".
_NAME_AND_STATUS = re.compile(
    r"[A-Z][a-z]+ [A-Z][a-z]+(?: (?!(?:is|was|has|will|said|to|\w+ed|I)\b)[^\s,.?]+){1,6}"
)
# What follows a name: a company, a room, pronouns.
_AFTER_THE_NAME = re.compile(r"\s*[(\[|/@·•]|\s[-–—]\s")
_PARTICLE = re.compile(r"at|of|from|and|d[aeiou][lrs]?|l[aeo]s?|v[ao]n|bin|[ae]l")
_HEADING = re.compile(
    r"(?!Ai\b)(?i:action|ai|to-?do|next|follow|block(?:er)?|note|decision|agenda|date|attendee|update|scope|done"
    r"|eta)[sS]?(?: ?[(-].*| [a-z0-9].*| (?i:items?|points?|steps?|ups?|meeting|week|change|made|taken)\b.*)?"
    r"|AI .*"
)
_SENTENCE = re.compile(r" (?:is|are|was|the|to|by|at|of|we|will)\b|\bI\b")
_SPEECH = re.compile(
    rf"{_SENTENCE.pattern}| (?:for|and|on|in|with|that|this|you|it)\b|[,.?!] |[a-z]['’][a-z]"
)
_LISTED = re.compile(r"[-•*#]+ |[0-9]+[.)] ")
SOUND = re.compile(r"[(\[](?:applause|laugh\w*|music|silence|inaudible|crosstalk|pause|noise)[)\]] ?", re.I)
# As in Gemini's "[Ana Ruiz] Send Deck: Send the deck", which nobody said.
_TASK = re.compile(r"\\?\[[^\W\d]\S* [^\]]+\] (?:[^\sa-z:][^\s:]* ?){1,6}: ")


class Labelled(NamedTuple):
    # None if the line goes on from the one before.
    speaker: str | None
    text: str


class SpeakerLabels:
    """Reads labels in the way that one file writes them, as judged by the lines that could start a turn."""

    def __init__(self, lines: Sequence[str]) -> None:
        self.with_a_colon = sum(bool(_colon_label(line)) for line in lines)
        self._always, self._is_usual = self.with_a_colon == len(lines), self.with_a_colon > 1
        # Otherwise they are asides, such as "(Bo nods)".
        self._has_brackets = sum(line.startswith(("(", "[")) for line in lines) >= self.with_a_colon

    def read(self, line: str) -> Labelled:
        if found := _IN_CHAT.match(line):
            return Labelled(found["label"], line[found.end() :])
        if _TASK.match(line):
            return Labelled(None, line)
        found = _colon_label(line)
        if found and (speaker := speaker_named(found["label"])):
            return Labelled(speaker, line[found.end() :])
        if (timed := _BEFORE_A_TIME.match(line)) and is_capitalised(timed["label"]):
            return Labelled(speaker_named(timed["label"]) or UNKNOWN, line[timed.end() :])
        if self._has_brackets and (bracket := _IN_BRACKETS.match(line)) and not SOUND.match(line):
            label, text = bracket["label"].strip(), line[bracket.end() :]
            is_an_aside = text and not is_capitalised(label)
            if not (is_an_aside or TIME_ALONE.fullmatch(label)):
                return Labelled(speaker_named(label) or UNKNOWN, "" if TIME_ALONE.fullmatch(text) else text)
        if found and not _HEADING.fullmatch(found["label"]):
            if not _SPEECH.search(found["label"]):
                return Labelled(UNKNOWN, line[found.end() :])
            # "Bo is in the car:" and "Here is the plan:" look alike. No name is safer than a wrong one.
            starts_afresh = line[found.end() :][:1].isupper() and self._is_usual
            return Labelled(UNKNOWN if self._always or starts_afresh else None, line)
        return Labelled(None, line)


def announced(line: str, following: str, *, is_in_place: bool = False) -> str | None:
    """The speaker, if the line is only a label and a time. It is in place where the file has its labels."""
    if len(line) > _LONGEST_LABEL or not re.search("[0-9]", line):
        return None
    if found := _IN_CHAT.fullmatch(line):
        return found["label"]
    after, before = (pattern.match(line) for pattern in _ANNOUNCED)
    if after and not TIME_ALONE.fullmatch(line) and not (before and before["dash"]):
        label = after["label"]
        is_set_apart = line[after.end("label") :].startswith(("  ", "\t"))
        is_set_apart = is_set_apart or (is_in_place and not _LEADS_TO_A_TIME.search(label))
        if _colon_label(line) and not is_set_apart:
            return None
        if line[-1].isalpha() and line[-2:] not in ("AM", "PM") and not is_capitalised(label):
            return None  # As in "give me 5 minutes".
        return speaker_named(label) or (UNKNOWN if is_set_apart else None)
    # Some files have a time before each line of speech.
    if not before or re.match(_CLOCK, following) or line.endswith(("?", "!")):
        return None
    if _colon_label(line) and not is_in_place:
        return None
    if is_capitalised(label := before["label"]):
        return speaker_named(label)
    return speaker_named(label) or UNKNOWN if before["dash"] and not line.endswith(".") else None


@lru_cache(maxsize=256)
def speaker_named(label: str) -> str | None:
    """None for a heading or the start of a sentence."""
    label = _TIME_IN_A_LABEL.sub("", label)
    if label[:1] + label[-1:] in ("[]", "()"):
        label = label[1:-1]
    name = _name_in(label)
    if not any(map(str.isalpha, label)):
        return UNKNOWN
    if _HEADING.fullmatch(label):
        return None
    is_short = _SHORT_NAME.fullmatch(name) and not _SENTENCE.search(name)
    return label if is_short or is_capitalised(label) or _NAME_AND_STATUS.fullmatch(label) else None


def is_capitalised(label: str) -> bool:
    """As a name is, in a script that has capitals."""
    words = _name_in(label).split()
    inner = [word for word in words[1:-1] if not _PARTICLE.fullmatch(word)]
    is_a_sentence = label.endswith(("?", "!", ",", "。")) or bool(re.search(r"[a-z]{3}\.(?: |$)", label))
    starts = [word[0] for word in (*words[:1], *inner, *words[-1:])]
    return 0 < len(words) <= 8 and not is_a_sentence and not any(map(str.islower, starts))


def _name_in(label: str) -> str:
    return _AFTER_THE_NAME.split(label, maxsplit=1)[0] or label


def _colon_label(line: str) -> re.Match[str] | None:
    has_a_colon = ":" in line or "：" in line
    return _BEFORE_A_COLON.match(line[:_LONGEST_LABEL]) if has_a_colon and not _LISTED.match(line) else None
