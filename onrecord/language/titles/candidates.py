"""Cuts a message into every line that could be its title. `ranking` chooses among them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from onrecord.language.titles.filler import pattern_of, tidied
from onrecord.language.titles.message_parts import MessageParts
from onrecord.language.titles.phrasing import forms_of, reworded
from onrecord.language.titles.vocabulary import PROBLEM, QUESTION, SOME_ERROR, topic_words
from onrecord.markup.shortening import is_closed, shorten
from onrecord.markup.words import GRAMMAR

# These bound the work, whatever is pasted.
_MOST_SENTENCES, _MOST_CLAUSES, _LONGEST_SENTENCE, _LONG = 16, 6, 600, 80
_OPENER = r"(?:i|we|it|is|are|can|could|does|do|how|what|why|when|any\w*|there|my|now|this|they|should)\b"
_BREAK = r"[;:] |(?<=[a-z]{3})[.?] (?=(?-i:[A-Z]))| [-–—]+ |—|\.\.+ ?"
_RUN_ON = r"(?<!do )(?<!can )(?:i(?:'m| am)? g[eo]t|is (?:there|it possible)|how (?:do|can) )"
_START = pattern_of(
    rf"{_BREAK}|[,;]? (?:but|however)\b,? (?!not |also )|(?:,? (?:and|so|because)|,) (?={_OPENER}|the |would)"
    rf"|(?<!do) (?={_RUN_ON}|i(?:'m| am)? (?:want|need|try)|noticed|how to|we (?:should|need)|when (?:i|we) )"
)
_END = pattern_of(
    rf"{_BREAK}|[、，；]| \(|, (?={_OPENER}|(?:the|and|or|like|as|just|not|\w+ing) )|,? (?={_RUN_ON}"
    rf"|(?:and|or|so) {_OPENER}|and (?:\w+ed|(?:am )?get\w*|got) |(?:because|but(?! not)|so that|since"
    r"|such as|e\.g\.?|i\.e\.?|which|where|while|(?:even )?(?:if|though|when)|in order|instead|rather) )"
)
_LAST_RESORT = re.compile(r", |(?<!ed)(?<!ing) (?=(?:that|with(?:out)?|using|for|in|on|from|at|as|by|and) )")
_ASIDE = re.compile(r"(?<!why)(?<! of)(?<! to)(?<!the)(?<!hat) \((?:[^\W\d]|~)[^()_]*\)(?=[ ,.?:]|$)")
_NOISE = pattern_of(
    r" \((?:i |maybe|probably|sorry|http)[^()]*\)|```| (?:actually|really|basically|simply|currently)(?= )"
    r"|(?<! at)(?<! on)(?<! in)(?<! to)(?<! of)(?<!from)(?:[:,]|,? see| -)? \(?https?://\S+$"
)
# It led to code or a picture, which a title does not have, or it only softens.
_ENDING = pattern_of(
    r"(?<=\w\w)(?:,? (?:(?:with |as |something |that looks )?(?:like(?: this| so)?|as follows|below|(?:the"
    r" following|this(?= error))(?: error)?(?: message)?)|(?:and |but )?(?:i(?:'m| am)? |am )?(?:getting|got"
    r"|(?<=i )get)|or|such as|for example|or not|or something|though|for some reason|for me|here|but)){1,3}$"
)
# The first lacks a main clause, and the second a subject.
_HALF = pattern_of(r"(?:when(?:ever)?|while|if|since|because|after|although|as|given) (?:(?!,| then ).)*")
_DECIDED = pattern_of(r"\b(?:decided|decision|agreed|go(?:ing)? with|settled on)\b")
_LEANS = pattern_of(r"\b(?:it|this|these|them|instead(?! of))\b(?! \w+ to\b)")


class Candidate(NamedTuple):
    text: str
    form: str
    # Which sentence it is from, and the words of that sentence that were left out on either side.
    place: int | None = None
    before: str = ""
    after: str = ""


def candidates_for(source: MessageParts, error: str, limit: int) -> list[Candidate]:
    said = dict(enumerate(source.sentences[:_MOST_SENTENCES]))
    # One item does not speak for its list, and the weights know no other language and few decisions.
    is_a_list = sum(not each.is_step for each in source.sentences) == 1
    if source.point and (is_a_list or source.is_foreign or _DECIDED.search(source.point.text[:30])):
        said = {source.sentences.index(source.point): source.point}
    clauses = [each for place in said for each in _clauses(said[place].text, place, limit)]
    line = _heads(tidied(re.split(r"(?<=[a-z]{2})\. (?=[A-Z])", error or source.quoted_error)[0]), limit)[0]
    prose = " ".join([line, *(each.text for each in said.values())])
    failure = "error" if line or SOME_ERROR.search(prose) else ""
    if named := re.search(r"\b[A-Z]\w{2,40}(?:Error|Exception)\b", prose):
        failure = line if 0 < len(line) <= _LONG / 2 else named[0]
    made = [each for each in clauses if PROBLEM.search(each.text) or not _HALF.fullmatch(each.text)]
    asks = bool("?" in " ".join(source.prose) or re.search(r"(?i)\b(?:trying|help|how)\b", prose))
    made += [c._replace(form=f, text=t) for c in clauses for f, t in forms_of(c.text, c.after, failure, asks)]
    if line:
        made += [Candidate(line, "error" if error else "quoted-error"), *_with_error(made, line)]
    made = [each for each in (*made, *_with_subjects(clauses)) if len(each.text) <= limit]
    made = [each for each in made if len(topic_words(each.text)) > 1 or "error" in each.form] or made
    return list({each.text.lower(): each for each in reversed(made or clauses)}.values())[::-1]


def _clauses(said: str, place: int, limit: int) -> Iterator[Candidate]:
    """From each place where a clause starts, to the places where one ends."""
    sentence = re.sub(r'^[("]([^()"]*?)[.?]?[)"]$', r"\1", tidied(_NOISE.sub("", said))[:_LONGEST_SENTENCE])
    starts = [found.end() for found in _START.finditer(sentence) if is_closed(sentence[: found.start()])]
    for start in [0, *starts[: 0 if _DECIDED.search(said[:30]) else _MOST_CLAUSES]]:
        before = sentence[: max(len(sentence) - len(rest := reworded(sentence[start:])), start)]
        if QUESTION.match(rest) and start and "?" not in said and rest == sentence[start:]:
            continue  # As in "but is not showing", which has lost its subject.
        for head in _heads(rest := _ASIDE.sub("", rest) if len(rest) > _LONG else rest, limit):
            if topic_words(text := _ENDING.sub("", head.rstrip(" .:,"))) or PROBLEM.search(text):
                is_asked = "?" in said or re.search(r"(?i)\b(?:if|whether|how|is there) ", before + said[:40])
                mark = "?" * bool(is_asked if QUESTION.match(text) else said[-1] == "?" and head == sentence)
                yield Candidate(text + mark, "clause", place, before, rest[len(head) :])


def _heads(text: str, limit: int) -> list[str]:
    """The longest that fits, the longest that is not long, and the two shortest that say something."""
    for ending in (_END, _LAST_RESORT):
        cuts = (text[: found.start()] for found in ending.finditer(text, 12, limit + 24))
        whole = (cut for cut in cuts if len(topic_words(cut)) > 1 and cut.split()[-1] not in GRAMMAR - {"it"})
        if heads := [each for each in (*filter(is_closed, whole), text) if len(each) < limit]:
            return list(dict.fromkeys([heads[-1], *[h for h in heads if len(h) <= _LONG][-1:], *heads[:2]]))
    return [shorten(text, limit - 1, at="clause")]


def _with_error(made: list[Candidate], line: str) -> Iterator[Candidate]:
    words = re.sub(r"(?i)^error: ", "", line)
    failures = (each for each in made if PROBLEM.search(each.text) and not QUESTION.match(each.text))
    fitting = [each for each in failures if topic_words(each.text) and words[:8] not in each.text]
    for each in sorted(fitting, key=lambda each: len(each.text))[:3]:
        yield each._replace(text=f"{each.text}: {words}", form=f"{each.form}-and-error")


def _with_subjects(clauses: list[Candidate]) -> Iterator[Candidate]:
    """A bare "It hangs" or "What should I use instead?" needs the sentence before it."""
    subjects = {each.place: each.text for each in reversed(clauses) if len(topic_words(each.text)) > 2}
    for each in (each for each in clauses if PROBLEM.search(each.text) or "?" in each.text):
        if _LEANS.search(each.text) and "?" not in (subject := subjects.get((each.place or 0) - 1, "?")):
            yield each._replace(text=f"{subject}: {each.text}", form="subject-and-clause")
