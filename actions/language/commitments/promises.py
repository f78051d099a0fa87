"""Detects someone taking work on, and saying when it will be ready."""

import re
from collections.abc import Sequence

from actions.language.commitments.completions import FINISHED
from actions.language.commitments.patterns import ADVERBS, IT, WORK_VERB, either, phrases, word_set
from actions.language.commitments.sentences import Sentence

# "I'll" is followed by a promise, but for these.
_NO_WORK = either(
    rf"""
    be(?! (?!\w*(?:joining|working from|travel|leaving|heading|present|running|missing))\w+ing| done| the one)
    see(?! (?:to|if|whether|about|why)\b)|(?<=we will )see|talk about|share my screen|not|never|no longer
    admit|say|bet|miss|need|have to|want|pass(?! {IT} (?:on|along|to))
    join|attend|head|leave|stay|sit(?! down)|wait|watch|listen|remember|forget|believe|trust|defer|allow|agree
    survive|live|die|cry|lose|regret|love|like|hate|know|think|consider|stop(?! the)|shut|skip|hold off|always
    only|go(?! (?:through|over|ahead|and|{WORK_VERB})\b)|come(?! (?:up with|back (?:to|with)))|meet
    catch(?! up on)|drop (?:off|by|in|out)|log (?:off|on|out)|sign off(?! on)|hop (?:off|in|on (?:the|a|zoom))
    dial|jump (?:off|on (?:the|a) call)|step
    take (?:your word|that as|it easy|(?:\w+ ){{1,2}}off|the (?:day|train|win|blame|compliment)|pto|leave)
    work (?:from|remote\w*)|let (?!(?:you|them|\w+) know)|keep (?:that|it|this) in mind|give (?:you that|up)
    call it|tell you (?:what|this)|get (?:there|over|used|back to (?:work|bed))|make it$|bring my|stick with
    have (?:what|a (?:think|good)|no|some|more|less|limited)|do my best|guess|assume|second|vote|push back
    drive$|put it this|ask again|explain|clarify|rephrase|repeat|just|also|now|still|then|the|a|an|to|home|out
    """
)
_FIRST_PERSON = re.compile(
    r"(?:^|(?<=\w )(?<!that )(?<!what )(?<!how )(?<!when )(?<!if )(?<!know )(?<!not ))(?:i|we|our team)"
    rf" {ADVERBS}(?:will|shall|(?:am|are) {ADVERBS}(?:going|planning|about) to|(?:plan|intend|promise) to)"
    rf" {ADVERBS}(?!{_NO_WORK}\b)[a-z]+"
)
_WITHOUT_A_SUBJECT = re.compile(
    rf"(?:will|going to|planning to|let me|allow me to|i can|can|(?:i am )?happy to|i volunteer to) {ADVERBS}"
    rf"(?!{_NO_WORK}\b|do$|know\b)(?:{WORK_VERB}|have|grab|keep an eye|let you know|jump on|pair|help with)\b"
)
# "I can" tells of what works as often as it offers.
_AN_OBSERVATION = re.compile(
    r"(?:i )?can (?:(?:\w+ly |also |still |now )*(?:repro\w*|confirm|verify|report|tell|get (?:in|it to))"
    r"|.*\b(?:fine|locally|no problem|without (?:\w+ )?(?:issue|problem|error|trouble)s?))\b"
)
_WE = rf"(?:i am |we are |am |already )?{ADVERBS}"
_CLAIM = phrases(
    rf"""
    {_WE}on (?:it|the case|this|that one)(?: now| already| today| boss)?$
    i am on the (?:\S+ ){{0,2}}(?:ticket|bug|fix|incident|issue|escalation)
    (?:you can )?leave (?:\S+ ){{1,5}}(?:with|to) (?:me|us)|count on me|consider {IT} (?:done|handled)
    (?:i |i have |we )?got (?:this|(?:this|that) one|.* covered)$|(?:{IT} is |all )?mine(?: now| to \w+)?$
    i volunteer|i own (?:{IT}|the)|sign me up|put me down|assign (?:\S+ ){{0,4}}to me|(?:i )?(?:call )?dibs
    (?:assigned|assigning) (?:\S+ ){{0,4}}(?:to )?myself|(?:adding|putting) {IT} (?:to|on) my (?:list|plate)
    {_WE}(?:taking|grabbing|claiming|owning|handling|tackling) (?:{IT}(?! (?:as|off))|the (?!day|train)\S+)
    {_WE}(?:taking (?:over|ownership|point|care of|a (?:look|stab|pass))|picking (?:\S+ ){{0,4}}up)
    {_WE}(?:(?:looking|digging) into|jumping on {IT}|working on (?:{IT}|a fix))
    (?:i have )?picked up (?:the|{IT})|i take {IT}$
    {_WE}(?:looking|checking|investigating|fixing|reverting|doing)(?: {IT})?(?: (?:right )?now|$)
    (?:i am|we are) {ADVERBS}(?:driving|investigating|fixing|drafting|writing|preparing|chasing|working on
     |putting together)
    (?!here)(?:\S+ ){{1,5}}is (?:mine|on me|my (?:job|action|task)|on my (?:plate|list))(?: now| for \w+|$)
    """
)
_READY = rf"(?:{FINISHED}|ready|out|up|live|in|updated|available|reviewed|signed|with \w+|over to you)"
# These promise something only with a date.
_DELIVERY = phrases(
    rf"""
    (?<!\bi )(?<!he )(?:will|should|going to) {ADVERBS}be {_READY}(?! (?:of|the) office)
    (?:will|should|going to) (?:land|ship|go (?:out|live)|roll out|launch|follow|hit|have(?! \w+ed| been
     | less)|get {IT})|expect (?:{IT}|an?|the|my|our)|(?:ships|(?<!flight )lands|goes (?:out|live))
    (?:is|are) (?:coming(?! along)|going (?:out|live))|eta|^targeting
    (?:i am|we are) (?:target|aim|shipp|launch|releas|deploy|deliver)ing|^aiming|on track (?:for|to)
    commit(?:ting|ted)? to|(?:coming|incoming|landing|to follow)(?= by| to| on| th| fr| mo)
    ^(?:i am )?(?:doing {IT}|shipping|sending|deploying|merging|finishing|pushing|releasing|publishing|writing
     |wrapping)|^(?:we|i|our team) (?:ship|launch|release|deploy|deliver|go live)s?|^give me
    ^(?:we )?can (?:have|get|do|ship)|(?:{_READY}|inbox|desk|yours|to you) by
    will (?:be (?:on|at|code) \w+|reach you)|will be \w+ed|^due|^count on|you will (?:get|see|receive)
    ^pencil me|^(?:(?:first|final|the|a|new|full|rough) )*(?:draft|cut|fix|patch|pr|update|version|\w+s) by
    ^(?:i am |we are )?(?:getting (?:{IT}|the|you)|delivering|submitting|sharing|posting|landing|cutting)
    ^(?:(?:until|by|on) \w+ |tomorrow )?(?:i|we) (?:send|finish|deliver|share|submit|prepare|push|fix)
    ^(?:you can |please )?expect|no later|(?:is|are) (?:scheduled|slated|set) to (?:ship|land|go|launch)
    ^(?:(?:i|we) )?(?:should|will) be able to|^(?!i )(?:\w+ ){{1,2}}(?:done|ready) (?:on|this|next|tomorrow)
    """
)
_AWAY = phrases(
    """
    ooo|pto|wfh|afk|on (?:leave|holiday)|(?:i|he|she|we) (?:will|should) be (?:out|in|up|at|on|offline)
    will be (?:closed|locked|recorded|tired|delayed)|(?:rain|parcel|package|town ?hall|all-hands) (?:is|will)
    """
)
# Far more than promises fit this, so whoever uses it must judge what it finds.
_ANY_INTENT = re.compile(
    r"\b(?:i|we) (?:\w+ )?(?:will|shall|(?:am|are) (?:\w+ )?(?:going|planning|about) to"
    r"|(?:plan|intend|promise|hope) to|am (?:\w+ )?working on)\b(?! not)"
    r"|(?:^|[,.;:] |and |but |so |ok |@x )(?:will (?!you|it|th[eia]|not)|going to |let me (?!know)"
    r"|i (?:can|could) (?!not|see|tell|understand|imagine|confirm|think|say|only|get|use|just)"
    r"|(?:i am )?happy to )"
)
_ANY_INTENT_CUES = word_set(
    "will shall going planning about plan intend promise hope working let can could happy"
)
_DENIED = re.compile(r"\b(?:not|never|no way|nobody|no one|no eta|supposed to|meant to|was|were|had)\b")


def is_made_in(clauses: Sequence[str]) -> bool:
    """A clause with no subject has the last one's: in "they are admins and can fix it", not the speaker."""
    is_ours = True
    for clause in clauses:
        if (is_ours or not clause.startswith(("can ", "will ", "going ", "look"))) and takes_it_on(clause):
            return True
        is_ours = clause.startswith(("i am ", "we are ", "i will ", "i need ")) or (
            is_ours and clause.count(" ") < 4
        )
    return False


def may_be_made_in(sentence: Sentence) -> bool:
    """People soften what they mean to do: "I'll try to", "I can probably", "if so, I'll"."""
    return bool(sentence.clauses and sentence.has(_ANY_INTENT_CUES) and _ANY_INTENT.search(sentence.words))


def takes_it_on(clause: str) -> bool:
    if "can " in clause and _AN_OBSERVATION.match(clause):
        return False
    return bool(_FIRST_PERSON.search(clause) or _CLAIM.match(clause) or _WITHOUT_A_SUBJECT.match(clause))


def speaks_of_delivery(clause: str) -> bool:
    found = _DELIVERY.search(clause)
    return bool(found and not _DENIED.search(clause, 0, found.end()) and not _AWAY.search(clause))
