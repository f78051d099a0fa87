"""Cuts a message into every line that could be its title. `ranking` chooses among them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from onrecord.core.lazy_regex import lazy_regex
from onrecord.language.titles.filler import pattern_of, tidied
from onrecord.language.titles.message_parts import MessageParts
from onrecord.language.titles.phrasing import forms_of, reworded
from onrecord.language.titles.vocabulary import PROBLEM, QUESTION, WORKS
from onrecord.language.topic_words import topic_words
from onrecord.markup.shortening import is_closed, shorten
from onrecord.markup.words import GRAMMAR

# These bound the work, whatever is pasted.
_MOST_SENTENCES, _MOST_CLAUSES, _LONGEST_SENTENCE, _LONG = 16, 6, 600, 80
_OPENER = r"(?:i|we|it|is|are|can|could|does|do|how|what|why|when|any\w*|there|my|now|this|they|should)\b"
_BREAK = r"[;:] |(?<=[a-z]{3})[.?] (?=(?-i:[A-Z]))| [-–—]+ |—|\.\.+ ?"
_RUN_ON = r"(?<!do )(?<!can )(?:i(?:'m| am)? g[eo]t|is (?:there|it possible)|how (?:do|can) )"
# [Brackets] show a match: "Uploads work[, but ]Safari rejects them"
_START = pattern_of(
    rf"{_BREAK}|[,;]? (?:but|however)\b,? (?!not |also )|(?:,? (?:and|so|because)|,) (?={_OPENER}|the |would)"
    rf"|(?<!do) (?={_RUN_ON}|i(?:'m| am)? (?:want|need|try)|noticed|how to|we (?:should|need)|when (?:i|we) )"
)
# "Totals are wrong[, which] upsets finance"
_END = pattern_of(
    rf"{_BREAK}|[、，；]| \(|, (?={_OPENER}|(?:the|and|or|like|as|just|not|\w+ing) )|,? (?={_RUN_ON}"
    rf"|(?:and|or|so) {_OPENER}|and (?:\w+ed|(?:am )?get\w*|got) |(?:because|but(?! not)|so that|since"
    r"|such as|e\.g\.?|i\.e\.?|which|where|while|(?:even )?(?:if|though|when)|in order|instead|rather) )"
)
_LAST_RESORT = lazy_regex(r", |(?<!ed)(?<!ing) (?=(?:that|with(?:out)?|using|for|in|on|from|at|as|by|and) )")
# "Export[ (the blue button)] hangs"
_ASIDE = lazy_regex(r"(?<! of| to|the|hat) \((?!except|only|not )[^\W\d][^()_]*\)(?=[ ,.?:]|$)")
# "Sync[ actually] hangs[, see https://a.test]"
_NOISE = pattern_of(
    r" \((?:i |maybe|probably|http)[^()]*\)|```| (?:actually|really|basically|simply|currently)(?= )"
    r"|(?<! at| on| in| to| of|rom)(?:[:,]|,? see| -)? \(?https?://\S+$"
)
# "Saving fails[ like this]", "Search is slow[ for me]"
_ENDING = pattern_of(
    r"(?<=\w\w)(?:,? (?:(?:with |something |that looks )?(?:like(?: this| so)?|as follows|below|(?:the"
    r" following|this(?= error))(?: error)?(?: message)?)|(?:and |but )?(?:i(?:'m| am)? |am )?(?:getting|got"
    r"|(?<=i )get)|or|for example|or not|or something|though|for some reason|for me|here|but)){1,3}$"
)
# "When I save the form", with no main clause
_HALF = pattern_of(r"(?:when(?:ever)?|while|if|since|because|after|although|as|given) (?:(?!,| then ).)*")
_DECIDED = pattern_of(r"\b(?:decided|decision|agreed|go(?:ing)? with)\b")
# "I [get this error]", "[it fails]", but not "another page fails"
_FAILED = pattern_of(
    r"(?:\b(?:g[eo]t|see|fac|hav|hit|receiv|encounter|into|with\b|this|following|it )|, an)\w* "
    r"(?:(?!no |any |without )\S+ ){0,3}\w{0,40}(?:error|exception)|\b(?:it|this|but|and)(?: is)? fail"
)
_ENCLOSED = lazy_regex(r'^[("]([^()"]*?)[.?]?[)"]$')
_INDIRECT_QUESTION = pattern_of(r"\b(?:if|whether|how|is there) |^(?:is|are|does) (?!not)")
_QUESTION_WORD = pattern_of(r"\b(?:how|wh[yoai]\w*|any\w*|is|are|can|[cw]ould|should|do|does|you)\b")


class Candidate(NamedTuple):
    text: str
    form: str
    # Its sentence, and what was cut from each side.
    place: int | None = None
    before: str = ""
    after: str = ""


def candidates_for(source: MessageParts, error: str, limit: int) -> list[Candidate]:
    said = _sentences_of(source)
    clauses = [each for place in said for each in _clauses(said[place], place, limit)]
    first_sentence = re.split(r"(?<=[a-z]{2})\. (?=[A-Z])", error or source.quoted_error)[0]
    line = _heads(tidied(first_sentence), limit)[0]
    asks = bool(re.search(r"(?i)\?|\b(?:trying|help|how)\b", " ".join(source.prose)))
    made = [each for each in clauses if PROBLEM.search(each.text) or not _HALF.fullmatch(each.text)]
    for each in clauses:
        forms = forms_of(each.text, each.after, _failure(each, said, line), asks)
        made += [each._replace(form=form, text=text) for form, text in forms]
    if line:
        made += [Candidate(line, "error" if error else "quoted-error"), *_with_error(made, line)]
    made = [each for each in made if len(each.text) <= limit and (topic_words(each.text) or line)]
    unique: dict[str, Candidate] = {}
    for each in list(filter(_tells, made)) or made or clauses:
        unique.setdefault(each.text.lower(), each)
    return list(unique.values())


def _sentences_of(source: MessageParts) -> dict[int, str]:
    # One item does not speak for its list, and the weights know no other language and few decisions.
    is_a_list = sum(not each.is_step for each in source.sentences) == 1
    if source.point and (is_a_list or source.is_foreign or _DECIDED.search(source.point.text[:30])):
        return {source.sentences.index(source.point): source.point.text}
    return dict(enumerate(each.text for each in source.sentences[:_MOST_SENTENCES]))


def _failure(clause: Candidate, said: dict[int, str], line: str) -> str:
    """The "KeyError" of "KeyError when saving", if the words around the clause report one."""
    others = [text for place, text in said.items() if place != clause.place]
    if clause.text.lower().startswith("when "):
        others = [text for text in others if "when " not in text.lower()]
    around = " ".join([line, clause.before, clause.after, *others])
    if named := re.search(r"\b[A-Z]\w{2,40}(?:Error|Exception)\b", around):
        return line if 0 < len(line) <= _LONG / 2 else named[0]
    return "error" if line or _FAILED.search(around) else ""


def _tells(title: Candidate) -> bool:
    """Not "Uploads work" without its "except on Safari"."""
    is_fine = WORKS.search(title.text) and not PROBLEM.search(WORKS.sub("", title.text))
    if is_fine and re.search(r"\b(?:but|except|not|only)\b", title.after):
        return False
    return len(topic_words(title.text)) > 1 or "error" in title.form


def _clauses(said: str, place: int, limit: int) -> Iterator[Candidate]:
    """From each start of a clause to each end."""
    sentence = _ENCLOSED.sub(r"\1", tidied(_NOISE.sub("", said))[:_LONGEST_SENTENCE])
    starts = [found.end() for found in _START.finditer(sentence) if is_closed(sentence[: found.start()])]
    for start in [0] if _DECIDED.search(said[:30]) else [0, *starts[:_MOST_CLAUSES]]:
        rest = reworded(sentence[start:])
        if QUESTION.match(rest) and start and "?" not in said and rest == sentence[start:]:
            continue  # As in "but is not showing", which has lost its subject.
        before = sentence[: max(len(sentence) - len(rest), start)]
        if len(rest) > _LONG:
            rest = tidied(_ASIDE.sub("", rest))  # This may join up a phone number.
        for head in _heads(rest, limit):
            text = _ENDING.sub("", head.rstrip(" .:,"))
            after = rest[len(head) :]
            if QUESTION.match(text):
                is_asked = "?" in said or bool(_INDIRECT_QUESTION.search(before + said[:40]))
            else:
                is_asked = said.endswith("?") and not _QUESTION_WORD.search(f"{before} {after}")
            if topic_words(text) or PROBLEM.search(text):
                yield Candidate(f"{text}?" if is_asked else text, "clause", place, before, after)


def _heads(text: str, limit: int) -> list[str]:
    """The longest that fits, the longest that is not long, and the two shortest that say something."""
    for ending in (_END, _LAST_RESORT):
        cuts = (text[: found.start()] for found in ending.finditer(text, 12, limit + 24))
        heads = [each for each in (*filter(_is_whole, cuts), text) if len(each) < limit]
        if heads:
            short = [each for each in heads if len(each) <= _LONG]
            return list(dict.fromkeys([heads[-1], *short[-1:], *heads[:2]]))
    return [shorten(text, limit - 1, at="clause")]


def _is_whole(cut: str) -> bool:
    return len(topic_words(cut)) > 1 and cut.split()[-1] not in GRAMMAR - {"it"} and is_closed(cut)


def _with_error(made: list[Candidate], line: str) -> Iterator[Candidate]:
    words = re.sub(r"(?i)^error: ", "", line)
    failures = (each for each in made if PROBLEM.search(each.text) and not QUESTION.match(each.text))
    fitting = [each for each in failures if topic_words(each.text) and words[:8] not in each.text]
    for each in sorted(fitting, key=lambda each: len(each.text))[:3]:
        yield each._replace(text=f"{each.text}: {words}", form=f"{each.form}-and-error")
