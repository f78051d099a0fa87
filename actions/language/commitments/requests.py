"""Detects requests for work, and the short replies that accept them."""

import re

from actions.language.commitments.patterns import ADVERBS, IT, WORK_VERB, either, phrases
from actions.language.commitments.sentences import Sentence

_NOT_A_TASK = either(
    r"""
    (?:take|have) a (?:seat|break)|get (?:well|some|in touch)|do not|make yourself
    give (?:a|it up|me a (?:sec|min))|let (?:me|us) know|check out|look at (?:this|that)$
    reach out (?:if|with)|take (?:your|note|care(?! of))|find (?:attached|below)|(?:tell|call|ping) me
    check (?:this|it) (?:out|one)|take (?:\S+ ){1,4}off|get it$
    """
)
TASK = rf"{ADVERBS}(?!{_NOT_A_TASK}\b){WORK_VERB}\b"
_REQUEST = phrases(
    rf"""
    (?:can|could|would|will) (?:you|some\w+|any\w+|one of you|we get|i get|@x)(?! (?:believe|imagine|be
     |make it|come|join|attend|hear|see|confirm|explain|tell|point|recommend|suggest|clarify)\b)
    (?:please|kindly|(?:you|any\w+|who)(?: \w+)? (?:able|free|wants?|time|bandwidth) to
     |(?:^|@x )(?:able|free|want) to|(?:(?:we|some\w+) (?:needs?|has)|need (?:some\w+|you)) to) {TASK}
    who (?:can|could|will|wants|is (?:going to|taking|picking|on)|owns|has time)
    volunteers?|any (?:takers?|chance)|(?:mind|up for) \w+ing
    needs? (?:an? )?(?:owner|volunteer|review|fix|(?!\w+thing)\w+ing)|some\w+ should
    needs? (?:an? )?(?:reviewer|hand)|need you|(?:remember|not forget) to
    ^(?:@x,? )+{TASK} (?:the|a|an|{IT}|me|us)|please$|are you (?:ok|good|happy) (?:to|with)
    (?:yours|over to you)|(?:nobody|no one)(?:'s| has| is) (?:picked|taken|own\w+|on)|needs? {IT} \w+ed
    anyone\?
    """
)
_ASKS_WHEN = phrases(
    r"eta|when (?:can|will|could|do you (?:think|expect))|by when|how (?:soon|long)|timeline|what date"
    r"|when (?:is|are) (?:\S+ ){1,4}(?:land|shipp|com|go)ing"
)
_YES = either(
    rf"""
    will do|can do|wilco|yess+ir|100%|sure(?: thing| can)?|ye[sp]|yeah?|yup|ok(?:ay)?|kk?|of course|absolutely
    certainly|you (?:got it|bet)|got it|roger(?: that)?|copy that|ack|no prob(?:lem|s)?(?: at all)?|np
    no worries|aye|deal|gladly|happy to|i (?:can|will|am in)|me|doing {IT}|coming (?:right )?up|right away
    sounds good|for sure|definitely|fine|alright|straight away|after (?:this|the|my) \w+
    """
)
_ASSENT = re.compile(
    rf"(?:{_YES}(?:[,.!]? |$))+(?:thanks|thx|boss|@x|now|shortly|asap|(?:one|in a) (?:sec|min|bit))?$"
)


def asks_for_work(sentence: Sentence) -> bool:
    return not sentence.words.startswith("if ") and bool(_REQUEST.search(sentence.words))


def asks_when(sentence: Sentence) -> bool:
    return bool(_ASKS_WHEN.search(sentence.words))


def assents(words: str) -> bool:
    return bool(_ASSENT.match(words))
