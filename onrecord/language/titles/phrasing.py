"""Rewords a clause of chat as a title: "I was wondering how I can X" becomes "How to X"."""

from collections.abc import Iterator

from onrecord.language.titles.filler import ASK, MOST_LAYERS, pattern_of, without_lead_in

_ADVERBS = r"(?: (?:\w+ly|also|still|just|now|always|been|keep|seem to be|started))*"
_WE = rf"(?:(?:i|we)(?:'m|'re|'ve|'d| am| are| have| was| were| had| would)?|am){_ADVERBS}"
_ANYONE = r"(?:(?:is|has|have|does|do|did|would|can|could) )?(?:(?:any|some) ?(?:one|body)|you)(?: \w+)??"
_TROUBLE = r"(?:\S+ ){0,3}\w{0,40}(?:error|issue|problem|exception|trouble|bug|warning|failure|crash)"
# Up to eight words that ask who knows. A question that is already direct keeps them.
_KNOW = (
    r"(?!how|what|is (?:there a|it p))(?:[^ ,]+ ){0,8}?(?:know|wonder\w*|curious|confused|sure|explain"
    r"|tell|ideas?|reason|suggest\w*|advi[cs]e|tips?|understand\w*|(?:figur|find|work)\w* out|ask\w*|check"
    r"|confirm|help|clarify|guid\w+|thoughts|question)(?: me| us)?(?: \w+ly)?(?: on| about| as to| of|,)?"
)
_HEDGES = (
    r"(?:however|right now|now(?! that)|somehow|then|for some reason|maybe|probably|\w+ently|i mean"
    r"|\w+ly(?=,| i\b| we\b)|for (?:example|instance)|in general|e\.g\.?|i\.e\.?),?|the|my|[|#>]",
    r"(?:feature request|bug report|bug|idea|request|summary|subject|title|issue|(?:\w+ ){0,2}question):",
    r"(?:\w+ )?(?:question|problem|issue|thing) is(?: that|:|,)?|(?:passing|forwarding) [^:]{1,40}:",
    rf"(?:{_WE} |just )?(?:notic(?:ed?|ing)|reali[sz]ed|discovered|(?:found|see|saw)(?= that))(?: that)?",
    rf"(?:{_WE} (?:think|believe|guess|suspect|feel like)|do you think|(?:this|that) means)(?: that)?",
    r"(?:it )?(?:turns out(?: that)?|(?:looks|seems|appears) (?:like|that|as if))|it seems(?! to| not)",
    r"is it (?:(?:just )?me,? or|(?:expected|normal|known) that)|they(?: \w+ly| also)?(?= need | want )",
    r"(?:they|he|she)(?:'re|'s| are| is)? (?:say(?:s|ing)?|said|report(?:s|ed|ing)?)(?: that)?",
    rf"{_KNOW}(?: why(?! is | do| are )|(?= (?:how|why|what|where|which|who|the difference)\b))",
    rf"{_KNOW} (?:if|whether)(?= (?:any|some)(?:one|body))|{_WE}(?= looking for )|(?:an|a|this)(?= error)",
    rf"{_ANYONE} (?:ha\w+ )?(?:\w+ )?(?:experience|luck|success|familiar)(?: with| in| that)?",
    rf"{_ANYONE} (?:see(?:ing|n)?|getting|notic\w+|having|experienc\w+|encounter\w*|run into)",
    rf"(?:there(?:'s| is| are| have been)|(?:{_WE} )?(?:get|got|getting|facing|having|ran)|{_WE} (?:\w+ing"
    rf"|\w+ed|have|see|hit|found))(?: into)?(?: an?| this| the| some)?(?: following)?(?= {_TROUBLE})",
    rf"{_WE} (?:seeing|getting)(?! this | the )(?: an?)?|(?:{_WE} )?ha\w+ a(?= question (?:about|on|reg))",
    rf"{ASK} (?:(?:take|have) a look at|look (?:at|into)|check(?: on)?|help (?:me |us )?with)(?: why)?",
    r"(?:it would|it'd|would) be (?:\w+ )?(?:great|nice|good|better|useful|helpful) (?:if \w+ could|to)",
)
# The first that opens the clause is replaced, for as long as one does.
_OPENINGS = {
    pattern_of(f"(?:{opening}) "): replacement
    for opening, replacement in {
        rf"{_KNOW} (?:if|whether)(?! (?:any|some)(?:one|body))": "whether ",
        r"whether (there|it)'s": r"is \1 ",
        r"whether ((?:[^ ,]+ ){1,4}?)(is|are|can|could|should|would|will|has(?= been))": r"\2 \1",
        r"whether ((?:[^ ,]+ ){1,3}?)(support|provide|allow|work|exist|handle|need)s": r"does \1\2 ",
        r"how (?:(?:do|can|could|would|should) (?:i|we|you|one)|(?:i|we) (?:can|could))(?! go )": "how to ",
        r"is there (?:an?y?|some) ?way (?:that )?(?:i|we|you) can": "is there a way to ",
        rf"{_ANYONE} (?:know(?: of)?|recommend|ha[sv]e?)(?: any| some|(?= an? ))(?! id| exp)": "looking for ",
        rf"{_WE} (?:can ?not|can't|couldn't|(?:unable|not able) to)(?: seem to)?": "cannot ",
        "|".join(_HEDGES): "",
    }.items()
}
_GOAL = pattern_of(
    rf"(?:(?:when |while )?(?:{_WE} )?(?:(?:try|attempt|look|struggl)ing|try|tried|want|need|like|love) to"
    rf"|(?:goal|aim) is to|{_ANYONE} (?:help me(?: to)?(?! with| out)|tried to)) (?:be able to )?"
)
_WISH = rf"any chance \w+ could|{ASK}|we could|{_WE} (?:want|like|love) to(?: be able to)?"
_DOING = rf"(?:when |while )?{_WE} (?=\w+ing )|while (?=\w+ing )|when(?:ever)? "
_FORMS = {
    "request": (pattern_of(rf"(?:{_WISH}) (?!(?:not|be|have|never|need|know)\b)"), "{rest}"),
    "how-to": (_GOAL, "how to {rest}?"),
    "cannot": (_GOAL, "cannot {rest}"),
    "error-when-trying": (_GOAL, "{failure} when trying to {rest}"),
    "error-when": (pattern_of(rf"(?!.{{0,20}}try\w* to )(?:{_DOING})"), "{failure} when {rest}"),
}
_GOES_ON = pattern_of(r"\bbut\b|\band (?:i\b|g[eo]t)|[a-z]{3}[:;] | - |\bi(?:'m| am)? g[eo]t|it gives")


def reworded(clause: str) -> str:
    """Without the words that only lead to its point."""
    for _ in range(MOST_LAYERS):
        clause = without_lead_in(clause)
        if not (found := next(filter(None, (opening.match(clause) for opening in _OPENINGS)), None)):
            break
        clause = found.expand(_OPENINGS[found.re]) + clause[found.end() :]
    return clause


def forms_of(clause: str, failure: str) -> Iterator[tuple[str, str]]:
    """What somebody set out to do is a title once it says what came of it. Gives each form's name too."""
    for form, (opening, template) in _FORMS.items() if not _GOES_ON.search(clause) else ():
        if (failure or form in ("request", "how-to")) and (found := opening.match(clause)):
            yield form, template.format(rest=clause[found.end() :].rstrip("?"), failure=failure)
