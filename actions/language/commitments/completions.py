"""Detects statements that work is done."""

import re

from actions.language.commitments.patterns import ADVERBS, IT, SOME, either, phrases, word_set
from actions.language.commitments.sentences import Sentence

FINISHED = either(
    """
    done|finished|completed?|shipped|merged|deployed|released|fixed|resolved|landed|published|launched
    delivered|sorted|handled|patched|rolled (?:out|back)|reverted|migrated|rotated|wrapped(?: up)?
    taken care of|submitted|implemented|signed off|backfilled|upgraded|restored|renewed|addressed|finali[sz]ed
    closed out|sent(?: out)?
    """
)
# Any deed in the past tense could be listed, but "I changed the timeout" is a step in debugging.
_DID = either(
    rf"""
    {FINISHED}|closed|pushed|updated|uploaded|filed|drafted|wrote (?:up|the)|set up|cleaned up|took care of
    knocked (?:{IT} )?out|emailed|posted|reviewed|approved|documented|refactored|revoked|granted|archived
    provisioned|verified|rolled {IT} (?:out|back)|cut the|(?:deleted|removed) (?:the|all) old|made the changes
    (?:built|re(?:built|wrote|did)) (?:the|all|{IT})
    got (?:\S+ ){{1,4}}(?:working|merged|done|fixed|deployed|green|passing|running|signed|sorted)
    (?:added|removed|enabled|disabled|created|opened) {SOME}(?:pr|pull request|#\d+|as (?:asked|requested))
    """
)
_STATE = either(
    rf"""
    {FINISHED}|closed|updated|verified|granted|issued|approved|signed|live|in main|[io]n prod(?:uction)?
    up and running|good to go|exported|uploaded|(?:switched|turned|cut|moved) (?:off|on|over)|removed|archived
    translated|booked|paid|installed|set up|filed|cleared|rebuilt|retired|decommissioned
    (?:running|working|green) again|on staging|in place|back (?:up|online)|ready for (?:review|qa)
    out the door
    """
)
_SHIPPED = (
    r"(?:merged|deployed|shipped|released|fixed|resolved) (?:yesterday|today|this morning|last night|in #\d+)"
)
# "A job is finished when…" explains how things work. News is of a particular thing.
_THING = r"(?!(?:an?|no|each|every|any|although|because|if|whereas|since|there)\b)(?:\S+ ){1,7}?"
_DONE = phrases(
    rf"""
    (?:(?:i|we)(?: have)? )?{ADVERBS}{_DID}(?! (?:by|from|costs?|price|width|size|list|version of)\b)
    {_THING}(?:is|are|(?:has|have) {ADVERBS}been|got|\S+'s) {ADVERBS}{_STATE}(?! (?:by|using|every|via|when|if
     |after|as|at the|with|automatically|nightly|daily|weekly|monthly)\b)
    {_THING}(?:is|are) {ADVERBS}(?:out|up)(?: now| for review|$| on| to date)
    (?:the )?(?:fix|change|patch) is in$
    {_THING}(?:has |have )?{ADVERBS}(?:shipped|landed|(?:went|gone) (?:out|live|through)|finished|completed)
    (?!an? |no )(?:[\w#.'/-]+ ){{1,4}}(?:{FINISHED}|updated|closed|granted|verified|signed)(?:$| now| to| in
     | on| successfully| with)|live (?:now|in|on)|all set$|{_THING}(?:has|have) {ADVERBS}been {_DID}
    {_THING}(?:was|were) {_SHIPPED}|{_THING}ran (?:successfully|clean)
    should be (?:fixed|resolved|working|good|live) now|(?:i am|we are) {ADVERBS}(?:done|finished) with
    """
)
# The pattern's own words that end in -ed, and these.
_DONE_CUES = frozenset(re.findall(r"[a-z]+ed\b", _DONE.pattern)) | word_set(
    """
    done sent complete completed finalised finalized live prod production out up in set wrote took taken got
    cut went gone ran again built rebuilt redid rewrote paid made online ready good working staging
    """
)
_NOT_YET = phrases(
    rf"""
    not|never|nothing|nobody|no one|none|almost|nearly|half|halfway|mostly|partly|partially|barely|yet to
    \d\d%|once|when|whenever|until|till|after|before|as soon as|will|would|needs?|must|should(?! be \w+ now)
    be(?! \w+ now)|to get|want|being|getting|usually|always|normally|gets|how|well|nicely|they|you|he|she|who
    (?:was|were)(?! {_SHIPPED})|had|marks?|picks
    """
)
_NO_NEWS = phrases(
    r"""
    last (?:year|month|quarter|time|summer)|(?:years?|months?|weeks?|ages) ago|back in|in 20\d\d|the wrong
    by mistake|done (?:for|with) (?:the |this |my )?(?:day|today|week|night|meetings?|calls?|interviews?)
    accidentally|long time ago|(?:possible|think|maybe) .*been
    (?:lunch|meeting|call|stand-?up|office|doors?|poll|survey|stream|all-hands|webinar) (?:is|has|just|\w+$)
    (?:latency|traffic|usage|costs?|errors?|rates?|prices?|time|sun|power|wifi|internet|jury|i|numbers) (?:is
     |are)|definition of done|said than done
    (?:is|are) (?:out|in|up) (?:on|in|at|to) (?:leave|holiday|the office|\w+day)
    my (?:status|calendar|profile|photo|laptop|mind|sleep)|(?:an?|the) (?:calendar )?invite|you a dm
    (?:just )?landed in [a-z]+$(?<!main)(?<!prod)(?<!master)
    """
)
_THE_END = phrases(
    rf"(?!sent|submitted|reverted|rolled back){FINISHED}|live|in prod\w*|(?:is|went) out|care of"
)
# As in "once it is reviewed and merged".
_AWAITED = re.compile(r"(?:once|when|after|until|as soon as)\b|.*\b(?:will|to) (?:be|get) ")
_UNDONE = phrases(r"but (?:\S+ ){0,4}(?:still|not|broke|failed)|still (?:broken|failing|fails|happening)")


def reports_done(sentence: Sentence) -> bool:
    if not sentence.has(_DONE_CUES):
        return False
    for index, clause in enumerate(sentence.clauses):
        # Deep in a sentence, it is a part of some explanation.
        if (
            index > 1
            and sum(map(len, sentence.clauses[:index])) > 60
            and not clause.startswith(("i ", "we "))
        ):
            continue
        if (found := _DONE.match(clause)) and not _NOT_YET.search(clause, 0, found.end()):
            return not (
                _NO_NEWS.search(clause)
                or "so done" in sentence.words
                or _UNDONE.search(sentence.words)
                or _AWAITED.match(sentence.clauses[0])
            )
    return False


def ends_the_work(words: str) -> bool:
    """As "fixed" and "shipped" do. "Reviewed", "filed" and "sent" are steps on the way."""
    return bool(_THE_END.search(words))
