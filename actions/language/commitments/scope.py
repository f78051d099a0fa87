"""Detects scope changes: adding to a plan, cutting from it, or moving a part of it.

Engineers drop, move and skip things in every other sentence. So it takes a word that is only used of plans,
or else a change and a plan together in a short sentence.
"""

from actions.language.commitments.patterns import ADVERBS, either, phrases, word_set
from actions.language.commitments.sentences import Sentence

_STAGE = either(
    r"""
    v\d|q[1-4]|h[12]|mvp|ga|beta|pilot|launch|release|sprint|milestone|roadmap|phase|backlog|quarter|iteration
    rollout|fast[- ]follow|post[- ]launch|epic|m\d|first (?:version|cut)|requirements?|sow|prd|plan|later
    """
)
_A_STAGE = rf"(?:(?:the|this|our|a|next|later|first) ){{0,2}}(?:[\w.]+ )?{_STAGE}"
_IS = rf"(?:is|are|(?:has |have )?been|got) {ADVERBS}(?:being |getting )?"
_WE = "(?:we are |we have |we )?"
_OF_PLANS = phrases(
    rf"""
    (?:\S+ ){{0,6}}(?:de-?scop|re-?scop|de-?prioriti[sz])(?:e|ed|ing)|(?:\w+ )?scope(?: change| cut|$)
    change (?:of|in) (?:plans?|scope|direction)|new (?:plan|requirement)|splitting (?:this|the) ticket
    (?:we are )?(?:expand|limit|reduc|trimm|narrow)(?:ing|ed) (?:{_A_STAGE}|the .* down to)
    (?:\S+ ){{1,6}}?(?:now (?:also )?(?:(?:has|needs) to )?(?:cover|include)s?|did not make the cut
     |do(?:es)? not (?:include|cover|want) .*\bany ?more)|instead of .* we are doing|pulling the .* out$
    (?:\S+ ){{0,6}}?(?:decided|agreed) (?:against|.*(?:leave out|will only))|(?:\S+ ){{0,5}}we are now also
    (?:\w+ )?(?:plans?|requirements?|spec|scope|criteria|goal) (?:has |have )?(?:changed?|grown|grew)
    (?:\S+ ){{1,6}}?{_IS}(?:out of scope|(?:back |now )in (?:scope|the ticket)|in scope (?:now|for)|deferred
     |postponed|shelved|scrapped|punted|axed|on hold|(?:cut|dropped)$|(?:extended|trimmed|slimmed down) to
     |an? (?:must-have|nice-to-have|stretch goal)|no longer part of)
    {_WE}(?:punt|deferr?|postpon|shelv|scrapp|ax|nix)(?:ing|ed) (?!it |this )\S+
    {_WE}(?:killed|dropped|cut) the \w+ feature|(?:we|going to) (?:ship|launch) .*(?:only|without)
    (?:we are|lets|(?:we )?(?:decided|agreed) to|we will) {ADVERBS}(?:going to )?(?:drop|cut|kill|scrap|skip
     |shelv|cancel|park|pivot|punt|defer|postpon|fold|scal\w+ back|hold(?:ing)? off on)\w* (?!(?:a
     |the release)\b)\S+
    we (?:are|will) (?:no longer|not|only) (?:going to |be )?(?:do|ship|support|build|migrat)\w* \S+
    (?:we are|we will|lets) (?:go(?:ing)? with|ship\w*|launch\w*|switch\w*) .*(?:instead|without|only)
    {_WE}(?:push|mov|delay)(?:ing|ed) (?:back )?the (?:launch|release|deadline|rollout)
    (?:the )?(?:launch|release|deadline|rollout|beta|ga) (?:\w+ ){{0,2}}(?:mov|push|slipp|delay)(?:ed|ing)
    {_A_STAGE} (?:will |is )?(?:now|no longer|only|also) (?:also |only )?(?:includes?|covers?|needs|ships?)
    """
)
_A_CHANGE = phrases(
    rf"""
    (?:dropp|cutt|remov|skipp|ditch|add|includ|exclud|expand|extend|narrow|reduc|limit|trimm|swapp|replac|push
     |mov|pull|fold|leav|park|hold|bump|slipp|tac?k)(?:ing|ed)|(?:lets|\w+ed to) (?:leave|push|move)
    moves|goes|slips|no longer (?:an?|in|part)|any ?more|not (?:doing|make|be (?:in|part))|also .*needs?
    (?:is|are) {ADVERBS}(?:out|off|cut|part of)|no \S+(?: \S+)?(?= (?:for|in) {_A_STAGE})
    """
)
_OF_A_PLAN = phrases(
    rf"(?:from|to|for|in|into|off?|until|this|a|make) (?:{_A_STAGE}|(?:the )?scope)|after all|deci\w+"
)
_NO_CHANGE = phrases(
    r"""
    i will|was|were|should|never|nobody|nothing|(?<!will )(?<!do )not(?! doing| happening)|thing|link|notes
    (?:added|removed|dropped) in|cutting (?:the|a) release|(?:v\d\S*|release|version) is out
    last (?:year|time)|branch|channel|doc
    """
)
_SHORT = 120
_OF_PLANS_CUES = word_set(
    """
    we lets now no only also scope scoped scoping descope descoped descoping rescope rescoped rescoping
    deprioritise deprioritised deprioritising deprioritize deprioritized deprioritizing prioritise prioritised
    prioritising prioritize prioritized prioritizing change changed grown grew new ticket expanding expanded
    limiting limited reducing reduced trimming trimmed narrowing narrowed cut more anymore pulling decided
    agreed defered defering deferred deferring postponed postponing shelved shelving scrapped scrapping punted
    punting axed axing nixed nixing hold dropped extended slimmed must nice stretch killed ship launch release
    deadline rollout beta ga
    """
)


def changes_scope(sentence: Sentence) -> bool:
    if sentence.has(_OF_PLANS_CUES) and any(map(_OF_PLANS.match, sentence.clauses[:3])):
        return True
    stated = ", ".join(sentence.clauses)
    is_said = len(stated) <= _SHORT and _OF_A_PLAN.search(stated) and _A_CHANGE.search(stated)
    return bool(is_said) and not _NO_CHANGE.search(stated)
