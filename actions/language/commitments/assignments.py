"""Detects work that is given to someone, or written down as a task."""

import re

from actions.language.commitments.patterns import ADVERBS, IT, WORK_VERB, either, phrases, word_set
from actions.language.commitments.requests import TASK
from actions.language.commitments.sentences import Sentence, is_filler
from onrecord.core.lazy_regex import lazy_regex
from onrecord.language.topic_words import CHATTER

_HEADING = re.compile(
    r"(?:action|ai|to-?do) (?:on|for) \S+ (?:to|[-–—]) "
    r"|(?:@x )?(?:\w+ )?(?:action(?: items?| points?)?|ais?|ap|to-? ?dos?|next steps?|follow[- ]?ups?"
    r"|actions|tasks?)"
    r"(?: (?:for|from|on|after|before) [^:]{1,40}| ?\([^)]{1,40}\)| @x)?(?: ?:| [-–—] |$)"
    rf"|to-?do (?={WORK_VERB}\b)|ai @x|\[ \] |(?:note|reminder) to self[:,]|next step is |takeaways?:|owner:"
)
_NOTHING = re.compile(r"\W*(?:none|nothing|n/a|no |all (?:done|clear)|tbd|(?:does|is|do|what|how) .*\?)")
# `TASK` is long and slow to compile, so each pattern has it as few times as it can.
_BEFORE_A_TASK = either(
    rf"""
    (?:@x,? )+(?:[-–—:] )?(?:please|kindly|to|you (?:need|have) to|need you to|make sure (?:to|you))
    (?:\w+ )?(?:i |we )?need (?:you|@x) to|lets (?:have|get|ask) \S+(?: to)?|[a-z]+ (?:please|team,)
    (?:some(?:one|body)|one of us)(?: (?:from|in|on) \w+)? {ADVERBS}(?:needs|has) to
    (?:everyone|everybody|all \w+s) (?:needs? to|has to|must)|i (?:would like|want) (?:you|@x) to
    (?:i have|we have|have) (?:asked|tasked) (?!you )\S+ (?:team )?to
    """
)
_GIVEN_OUT = phrases(
    rf"""
    {_BEFORE_A_TASK} {TASK}
    (?:(?:@x,? )+(?:[-–—:] )?|please |kindly |we need [a-z]+ to ){TASK} (?:the|an?|our|your|all|{IT})\b
    (?:(?=.*please.* @x$)(?:please )?|(?=.* [-–—] @x$)){TASK}.* @x$
    (?:@x,? )+(?:[-–—:] )?(?:make sure|you (?:own|are on|take))
    (?:assigning|assigned) (?:\S+ ){{0,6}}to (?!me|myself)\S+|@x {IT} is (?:for you|yours)|giving .* to @x
    (?:\S+ ){{1,6}}is yours to \w+|@x (?:can own|your turn to|go ahead and)|(?:i have )?put (?:you|@x) down
    (?:\w+ )?one for (?:you|@x)|(?:@x,? )?your (?:task|job|action) (?:is|for)
    (?:i have|we have|have) (?:asked|tasked) (?!you )\S+ (?:team )?with
    (?:you|@x) (?:will be|are) (?:responsible|in charge)
    \S+ (?:has|gets|took|takes) (?:the|an) action|(?:\S+ ){{1,6}}(?:is|goes) (?:assigned to|on|to) @x$
    """
)
_BY_NAME = re.compile(
    r"(?P<name>@x|[a-zß-ž]+)(?: team|'s)? "
    + either(
        rf"""
        (?:will|(?:is )?going to|(?:is )?to|(?:has )?(?:agreed|needs|volunteered) to) {TASK}(?! (?:a while
         |time|longer|forever|about|sense)\b)
        (?:owns|takes (?:the|on)|picks up|is (?:owning|taking|handling|picking up|on point for|responsible for
         |in charge of)) \w
        """
    )
)
_MUST = lazy_regex(
    rf"(?:please|we (?:need|have) to|we must|need to|lets|make sure|remember to|everyone|#\d+ needs to)"
    rf" {TASK}"
)
# These give out work only if they are said to someone.
_IMPERATIVE = phrases(
    rf"""
    (?:@x )*(?:please |kindly |to )?{TASK} (?:the|an?|our|your|all|every|each|some|two|three|\d+|#\d+|me
     |us|up|out|over|with|into|through|{IT})\b|make sure
    {IT} is (?:with|on|for) you$|(?:remember|do not forget) to
    you (?:are (?:on|doing|taking|handling|owning) the|own|take|handle)
    (?:please|kindly|you (?:will|need to|have to|are to)) {TASK}
    """
)
# With a "please" or no question mark, it is no real question.
_POLITELY = lazy_regex(rf"\b(?:can|could|would|will) you (?:please |kindly )?{TASK}")
_POLITE_PHRASES = word_set("please kindly thanks thx ta cheers")
_GIVEN_OUT_CUES = word_set(
    """
    x need needs lets please kindly team has must want like asked tasked assigning assigned yours put your
    for responsible charge action
    """
)
_NO_NAMES = CHATTER | word_set(
    """
    nothing nobody everything everyone both none folks ci time happy hard easy able ready used forgot remember
    meant tried glad welcome free safe tip note psa first second next last otherwise however instead edit step
    example answer workaround true congrats careful context reminder appears monday tuesday wednesday thursday
    friday saturday sunday
    """
)
_NAME = re.compile(r"<@(?P<id>[\w-]+)[^>]*>|(?<!\w)@(?P<handle>[\w.-]*\w)")
_FIRST_NAME = r"[A-ZÀ-Þ][a-zß-ž]+"
_NAME_FIRST = re.compile(
    rf"(?:^|[:,.-] |\b(?:and|that) )({_FIRST_NAME})(?: team)? (?:will|to|is|owns|agreed|needs)\b"
)
_CALLED = re.compile(
    rf"(?:^|[,:] |\b(?:[Hh]ey|[Hh]i|[Oo]k|[Ss]o|and|asked) )({_FIRST_NAME})"
    r"(?=[,:?]|[.!]?$| [-–—→]| please| pls| to | do | can you| could you)"
)


def after_heading(sentence: Sentence) -> str | None:
    """What follows "Action items:" and the like: empty if a list does."""
    found = _HEADING.match(sentence.words)
    rest = sentence.words[found.end() :].strip() if found else None
    return None if rest is None or _NOTHING.match(rest) else rest


def gives_out_work(sentence: Sentence) -> bool:
    if sentence.has(_GIVEN_OUT_CUES):
        whole = () if "?" in sentence.words else (sentence.words,)
        if any(map(_GIVEN_OUT.match, {*whole, " ".join(sentence.clauses), *sentence.clauses})):
            return True
    is_an_order = any(map(_IMPERATIVE.match, sentence.clauses)) and _is_addressed(sentence)
    named = filter(None, map(_BY_NAME.match, sentence.clauses))
    return is_an_order or any(_is_a_person(each["name"], sentence) for each in named)


def asks_politely(sentence: Sentence, last: Sentence) -> bool:
    """As in "@Sam could you rotate the keys, please". `last` ends the message, and may be its "thanks"."""
    if "you" not in sentence.vocabulary or not _POLITELY.search(sentence.words):
        return False
    is_thanked = len(last.vocabulary) < 4 and last.has(_POLITE_PHRASES)
    is_courteous = is_thanked or sentence.has(_POLITE_PHRASES)
    return (is_courteous or "?" not in sentence.words) and addressee(sentence) is not None


def says_must(clause: str) -> bool:
    """An action item, but only with a date."""
    return bool(_MUST.match(clause))


def addressee(sentence: Sentence) -> str | None:
    """A Slack id, a handle or a first name."""
    if found := _NAME.search(sentence.written):
        return found["id"] or found["handle"]
    names = (*_CALLED.findall(sentence.written), *_NAME_FIRST.findall(sentence.written))
    return next((name for name in names if _is_a_name(name.lower())), None)


def _is_addressed(sentence: Sentence) -> bool:
    if "@x" in sentence.words:
        is_asked = any(clause.startswith(("@x", "please ")) for clause in sentence.clauses)
        return is_asked or sentence.words.endswith(", @x")
    # A name that is called out is set apart, as in "Sam, rotate the keys".
    return len(sentence.clauses) > 1 and addressee(sentence) is not None


def _is_a_name(word: str) -> bool:
    is_an_adverb = len(word) > 6 and word.endswith(("ly", "ing", "ted"))
    return not (word in _NO_NAMES or is_filler(word) or is_an_adverb)


def _is_a_person(name: str, sentence: Sentence) -> bool:
    is_written_so = name == "@x" or name.capitalize() in sentence.written
    return is_written_so and _is_a_name(name) and "automatically" not in sentence.vocabulary
