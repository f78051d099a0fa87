"""The patterns that rule a sentence out as a commitment, whatever else it says."""

import re

from actions.language.commitments.patterns import either, phrases, word_set
from actions.language.commitments.sentences import Sentence

_TREAT = either(
    """
    lunch|dinner|breakfast|coffees?|tea|beers?|wine|drinks?|pizzas?|tacos|sushi|sandwich(?:es)?|snacks?|cakes?
    donuts|doughnuts|bagels|food|milk|groceries|kids?|son|daughter|dog|seat|a (?:walk|nap|break|bite|table)
    """
)
_AFTER_A_NOUN = r"(?:for|on|to|at|in|from|and|if|after|before|now|then|first|later|tonight|tomorrow|\w+day)"
# The word alone rules nothing out: "order the pizza" is an errand, and "fix the pizza page" is work.
_ERRAND = re.compile(
    r"\b(?:grab|get|bring|buy|order|hav|mak|bak|cook|book|pick|tak|go|walk|want|wait|sav)(?:e|s|\w?ing)? "
    rf"(?:(?!after|before|by|until|over|during)\S+ ){{0,3}}{_TREAT}(?=$|[,.!?]| {_AFTER_A_NOUN}\b)"
)
_HEDGE_WORDS = word_set(
    """
    maybe might perhaps probably prob possibly hopefully hope hoping wish ideally someday sometime eventually
    doubt wonder wondering thinking considering tempted imagine suppose supposedly apparently hypothetically
    theoretically guessing jk kidding allegedly unless whether
    """
)
_HEDGE = phrases(
    r"""
    (?:^|, |what |only |even )if(?! (?:no(?:body| one| objections?)|not|needed|that (?:is ok|works|helps))\b)
    if (?:(?:i|we) (?:have|get|can|find|remember|ever|feel|were|had)|time|possible|there is time|only)
    ^may be|at some point|one day|some day|one of these days|not sure|no promises|in case|in theory|/s
    (?:i|we|it|that|they) (?:would|could|may)(?! be me| like (?:you|@x) to)|would be(?! me)
    try(?! (?:it|that|this|a|the|again)\b)|i guess|(?:i|we) (?:do not )?think (?:we|i)|not think
    when(?:ever)? (?:i|we) (?:get|have|find) (?:a |the |some )?\w+$
    """
)
# "I'll check if it works" and "I'll see whether" have no condition.
_EMBEDDED_QUESTION = re.compile(
    r"\b(?:check|see|ask|confirm|verify|test|out|know|shout|yell|me) (?:if|whether)\b"
)
# As in "not sure why, but I'll find out".
_DESPITE_IT = re.compile(r"\bbut ((?:i|we) (?:will|can|am going)\b.*)")
# As in "I'll take a look, might be the cache".
_AN_ASIDE = re.compile(r"^((?:i|we) (?:will|am) [^,]*), [^, ]+ .*")
_HEARSAY = phrases(
    r"""
    (?<!as )(?<!like i )(?<!as i )(?<!what it )(?:said|says|claims|claimed|promised|thought|heard)
    according to|to quote|(?:told|tells) (?:me|us)|mentioned (?:that|he|she|they)|wrote(?=:)
    """
)


def is_an_errand(sentence: Sentence) -> bool:
    return bool(_ERRAND.search(sentence.words))


def is_hedged(sentence: Sentence) -> bool:
    """A wish, a guess, a condition, or somebody else's words."""
    firm = None if "promises" in sentence.vocabulary else _DESPITE_IT.search(sentence.words)
    stated = _EMBEDDED_QUESTION.sub("", firm[1] if firm else ", ".join(sentence.clauses))
    promised = found[1] if (found := _AN_ASIDE.match(stated)) else stated
    is_unsure = not _HEDGE_WORDS.isdisjoint(promised.replace(",", "").split())
    return is_unsure or bool(_HEDGE.search(stated) or _HEARSAY.search(sentence.words))
