"""Rewords a clause of chat as a title: "I was wondering how I can X" becomes "How to X"."""

from collections.abc import Iterator

from onrecord.language.titles.filler import ASK, MOST_LAYERS, pattern_of, without_lead_in
from onrecord.language.titles.vocabulary import PROBLEM, WORKS

# Not "only", "rarely" or "reply".
_LY = r"\w{5,}ly|really"
_ADVERBS = rf"(?: (?:{_LY}|also|still|just|now|been|keep|seem to be|started|stuck))*"
_WE = rf"(?:(?:i|we)(?:'(?:m|re|ve|d)| (?:am|are|have|was|were|had|would))?|am){_ADVERBS}"
_ANYONE = r"(?:(?:is|has|have|does|do|did|can|could) )?(?:(?:any|some) ?(?:one|body)|you)(?: \w+)??"
_TROUBLE = r"(?!to |no )(?:\S+ ){0,3}\w{0,40}(?:error|issue|problem|exception|trouble|bug|warning|failure)"
# Asks who knows. It holds no noun, since "the form doesn't ask which account" is a report.
_KNOW = (
    r"(?:(?:[ia]|(?:i|we)(?:'\w+)?|you|me|any\w*|some(?:one|body)?|am|are|was|been|can(?:not|'t)?|[cw]ould|to"
    r"|do(?:es|n't)?|ha[sv]e?|not?|just|bit|please|like|want\w*|need|trying|\w*able|help|let|may) ){0,8}"
    r"(?:know|wonder\w*|curious|confused|sure|ideas?|reason|suggest\w*|advi.e|tips?|understand|guid\w+|(?:find"
    r"|figure) out|(?<!n\Wt )(?:explain|tell|ask|(?<=to )check|confirm|help))(?: me)?(?: on| about|,)?"
)
# "[I think ]sync is down", "[does anyone know ]how to pay", "[we are getting a ]login error"
_HEDGES = (
    rf"(?-i:now)|right now|(?:then|now|maybe|somehow|{_LY})(?:,|(?= (?:i|we|it|the|is there|this|when)\b))",
    r"(?:however|for (?:some reason|example)|i mean|e\.?g\.?|i\.?e\.?),?|my(?= (?-i:[a-z]))|the",
    r"(?:feature request|bug|idea|subject|title|(?:\w+ ){0,2}question):",
    r"(?:\w+ )?(?:question|problem|issue|thing) is(?: that|:|,)?|passing [^:]{1,40}:",
    rf"(?:{_WE} |just )?(?:notic(?:ed?|ing)|reali[sz]ed|discovered|(?:found|see|saw)(?= that))(?: that)?",
    rf"(?:{_WE} (?:think|believe|guess|suspect|feel like)|(?:this|that) means)(?: that)?|[|#>]",
    r"(?:it )?(?:turns out(?: that)?|(?:looks|seems|appears)(?: to me)? (?:like|that))|it seems(?! to| not)",
    r"is it (?:(?:just )?me,? or|expected that)|they(?: \w+ly)?(?= (?:need|want) (?!to be))",
    r"(?:they|he|she)(?:'re| are)? (?:say(?:s|ing)?|said)(?: that)?",
    rf"{_KNOW}(?: why(?! is | do| are )|(?= (?:how|why|what|where|which|who|the difference)\b))",
    rf"{_KNOW} if(?= (?:any|some)(?:one|body))|{_WE}(?= looking for )|(?:an|a|this)(?= error)",
    rf"{_ANYONE} (?:ha\w+ )?(?:\w+ )?(?:experience|luck|success|familiar)(?: with| that)?",
    rf"{_ANYONE} (?:see(?:ing|n)?|getting|notic\w+|having|experienc\w+|encounter\w*)",
    rf"(?:there(?:'s| is| are| have been)|(?:{_WE} )?(?:got|getting(?! st)|get|facing|having)|{_WE} (?:ran"
    r"|running|hit\w*|(?:encounter|fac|receiv|experienc)(?:ed|ing)|have|had|see(?:ing)?|found))"
    rf"(?: into)?(?: an?| this| the| some)?(?: following)?(?= {_TROUBLE})",
    rf"{_WE} (?:seeing|getting)(?! this | the )(?: an?)?|(?:{_WE} )?ha\w+ a(?= question (?:about|on|reg))",
    rf"{ASK} (?:take a look at|look (?:at|into)|help (?:me )?with)(?: why)?",
    r"(?:it would|it'd|would) be (?:\w+ )?(?:great|nice|good|better|\w+ful) (?:if \w+ could|to(?! ha))",
)
# Replaced for as long as one opens the clause.
_REPLACEMENTS = {
    "|".join(_HEDGES): "",
    rf"{_KNOW} (?:if|whether)": "whether ",
    r"whether (there|it)'s(?! been)": r"is \1 ",
    r"whether ((?:[^ ,]+ ){1,4}?)(is|are|can|could|should|would|will|has(?= been))": r"\2 \1",
    r"whether ((?:[^ ,]+ ){1,3}?)(support|provide|work|need)s": r"does \1\2 ",
    r"how (?:(?:do|can|could|would|should) (?:i|we|you|one)|(?:i|we) (?:can|could))(?! go )": "how to ",
    r"is there (?:an?y?|some) ?way (?:that )?(?:i|we|you) can": "is there a way to ",
    rf"{_ANYONE} (?:know(?: of)?|ha[sv]e?)(?: any| some|(?= an? ))(?! id)": "looking for ",
    rf"{_WE} (?:can ?not|can't|couldn't|(?:unable|not able) to)(?: seem to)?": "cannot ",
}
_OPENINGS = {pattern_of(opening, then=" "): words for opening, words in _REPLACEMENTS.items()}
# "[I am trying to ]import a backup"
_GOAL = pattern_of(
    rf"(?:(?:when |while )?(?:{_WE} |would )?(?:(?:try|attempt|struggl)ing|try|tried|want|need|like|love) to"
    rf"|{_WE} looking to|goal is to|{_ANYONE} (?:help me(?: to)?(?! with| out)|tried to)) (?:be able to )?"
)
_WISH = rf"(?!should){ASK}|we could|{_WE} (?:want|like|love) to(?: be able to)?"
_DOING = rf"(?:when |while )?{_WE} (?=\w+ing )|while (?=\w+ing )|when(?:ever)? "
_FORMS = {
    "request": (pattern_of(rf"(?:{_WISH}) (?!(?:not|be|have|never|need|know)\b)"), "{rest}"),
    "how-to": (_GOAL, "how to {rest}?"),
    "cannot": (_GOAL, "cannot {rest}"),
    "error-when-trying": (_GOAL, "{failure} when trying to {rest}"),
    "error-when": (pattern_of(rf"(?!.{{0,20}}try\w* to )(?:{_DOING})"), "{failure} when {rest}"),
}
# "I want to pay [but] it hangs" already says what came of it.
_GOES_ON = pattern_of(r"\bbut\b|\band (?:i\b|g[eo]t)|[a-z]{3}[:;] | - |\bi(?:'m| am)? g[eo]t|it gives")


def reworded(clause: str) -> str:
    """Without the words that only lead to its point."""
    for _ in range(MOST_LAYERS):
        clause = without_lead_in(clause)
        for opening, words in _OPENINGS.items():
            if found := opening.match(clause):
                clause = found.expand(words) + clause[found.end() :]
                break
        else:
            break
    return clause


def forms_of(clause: str, after: str, failure: str, asks: bool) -> Iterator[tuple[str, str]]:
    """What somebody set out to do is a title once it says what came of it."""
    is_opposed = after.lstrip(", ").startswith("but ")
    if WORKS.search(clause + after.partition("but ")[0]):
        failure = ""
    is_stuck = failure or (is_opposed and PROBLEM.search(after))
    is_true = {"request": not is_opposed, "how-to": asks, "cannot": is_stuck}
    for form, (opening, template) in _FORMS.items():
        found = opening.match(clause)
        if found and is_true.get(form, failure) and not _GOES_ON.search(clause):
            yield form, template.format(rest=clause[found.end() :].rstrip("?"), failure=failure)
