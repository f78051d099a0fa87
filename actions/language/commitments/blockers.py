"""Detects work that waits for someone else, or is handed to them.

Programs block, wait and pass things too. So a clause counts only if it opens with the speaker or the work,
or if a short sentence has both work that cannot go on and what it lacks.
"""

import re

from actions.language.commitments.patterns import ADVERBS, IT, SOME, phrases, word_set
from actions.language.commitments.sentences import Sentence

_WE = rf"(?:@x )?(?:i am |we are |i have )?{ADVERBS}"
_IT_IS = rf"(?:(?:\S+ ){{1,6}}?(?:is|are|am) )?{ADVERBS}"
_SOMEONE = r"(?:@x|you|(?:the )?\w+ team|legal|security|design|finance|support|qa|ops|infra|the vendor)"
_BLOCKER = phrases(
    rf"""
    {_IT_IS}(?:blocked|gated|stalled|held up|paused|parked) (?:on|by|until|behind|pending|waiting|because)
    {_IT_IS}blocked$|(?:\S+ ){{1,6}}?is (?:an? |the )(?:blocker|bottleneck)|(?:\w+ ){{0,2}}blockers?(?:$| is)
    {_IT_IS}(?:blocking|holding up) (?:the (?:release|launch|merge)|our|my|me|us|#\d+)
    {IT} blocks (?:the|our|my|me|us|#\d+)|(?:i am|we are) stuck$|next step is with|transferring ownership
    {SOME}thing (?:that is )?(?:stopping|holding up|blocking) (?:us|me|the)|\w+ is covering (?:the|my)
    (?:i am|we are) {ADVERBS}(?:waiting for (?:the|an?|our|their)|dependent on the)|{_IT_IS}waiting on an?
    {_WE}(?:waiting (?:on|to hear|for {SOME}(?:to|from|before))|awaiting|stuck (?:waiting|until)) \S+
    {_IT_IS}(?:waiting (?:on|for)|awaiting|pending) {SOME}(?:{_SOMEONE}|approval|review|sign-?off|access)
    (?:\S+ ){{0,2}}needs? {SOME}{SOME}(?:before (?:i|we|this|any\w+) can|to unblock)|please unblock
    (?:i|we) can not (?:ship|launch|release|merge|proceed)|still need {SOME}(?:approval|sign-?off)
    {_WE}(?:hand|escalat|reassign)(?:ing|ed) {SOME}(?:to \S+|off|over)|sending {IT} back to
    {_WE}(?:pass|transferr|bounc|kick|toss|throw|punt)(?:ing|ed) (?:this {SOME}to \S+|{SOME}to {_SOMEONE})
    hand-?(?:off|over) (?:to|for)|(?:\S+ ){{1,3}}takes it from here|(?:over|back) to {_SOMEONE}
    (?:the )?ball(?: is|'s) in|(?:it is )?all yours|everything (?:else )?(?:hangs|depends) o(?:n|ff)
    {_IT_IS}(?:(?:stuck|sitting|now) with {_SOMEONE}|with {_SOMEONE} now|(?:yours|with (?!link)\w+
     |on your side) (?:now|from here))|\S+ (?:is|will be) taking (?:{IT} )?over
    """
)
_AT_A_STOP = phrases(
    r"""
    (?<!you )(?:can not|(?:un|not )able to) (?!wait|believe|say|tell|see|be|make|come|join|remember)\w+
    nothing (?:i|we) can do|stuck|paused|on ice|on hold|holding the|halted|stalled|frozen|dead (?:end|in the)
    has not started|no (?:movement|progress|can do)|standstill|nothing moves
    """
)
_AT_A_STOP_CUES = word_set(
    "not unable nothing stuck paused ice hold holding halted stalled frozen dead no standstill"
)
_FOR_WANT_OF = phrases(
    r"""
    until(?! i (?!get|have|hear))|waiting|wait (?:for|on)|pending|approv\w+|sign-?off|in review
    (?:has|have) not (?:yet )?(?:come back|sent|\w+ed)|(?:no|not have|need) (?:\S+ )?(?:access|permissions?)
    without (?:the|an?) (?:final|signed)|still (?:no|need|owes)
    """
)
_SHORT = 120
_BLOCKER_CUES = word_set(
    """
    blocked blocker blockers blocking blocks bottleneck gated stalled held holding paused parked stuck
    stopping step covering waiting awaiting pending dependent depends hangs unblock need needs ship launch
    release merge proceed hand handing handed handoff handover escalating escalated reassigning reassigned
    passing passed transferring transferred bouncing bounced kicking kicked tossing tossed throwing throwed
    punting punted over back here ball yours sitting now
    """
)
_NOT_BLOCKED = re.compile(
    r"\b(?:no|not|nothing|longer) (?:\w+ )?(?:block|wait)|blockers?\W+(?:none|no$|n/a|nothing)"
    r"|\b(?:calendar|ad ?blocker|thread|channel|thing)s?(?:$|,| is)|by (?:the )?(?:firewall|browser|cors|csp)"
)


def hands_off(sentence: Sentence) -> bool:
    stated = ", ".join(sentence.clauses)
    may_be = len(stated) <= _SHORT and sentence.has(_AT_A_STOP_CUES)
    is_stopped = may_be and _AT_A_STOP.search(stated) and _FOR_WANT_OF.search(stated)
    is_said = is_stopped or (sentence.has(_BLOCKER_CUES) and any(map(_BLOCKER.match, sentence.clauses[:3])))
    return bool(is_said) and not _NOT_BLOCKED.search(sentence.words)
