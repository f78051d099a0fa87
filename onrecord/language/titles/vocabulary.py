"""Word lists that show what a sentence is for."""

import re

from onrecord.core.lazy_regex import lazy_regex


def _any(english: str, unspaced: str = "(?!)") -> re.Pattern[str]:
    """Whole words, with any or no apostrophe; a line break is a `|`. Then scripts that have no spaces."""
    lines = (line.strip().removeprefix("|") for line in english.strip().splitlines())
    words = "|".join(lines).replace("'", "['’]?")
    return lazy_regex(rf"\b(?:{words})(?!\w)|{unspaced}", re.IGNORECASE)


PROBLEM = _any(
    r"""
    broken?|break(?:s|ing)|bugs?|buggy|crash\w*|error(?:s|ed|ing)?|exceptions?|fail\w*|regress\w*
    (?:is|are|was|went|still) (?:down|red|off|gone)|down$|outage|degraded|unavailable|unreachable
    (?<!\bi )(?<!we )(?:does|do|did|is|are|was|wo|has|have)(?:n't| not)(?! (?:know|think|sure|mind|worry
     |want))|(?:ca|could)n't(?! (?:wait|think|remember))|can ?not|will not
    (?:i|we) (?:do|did)(?:n't| not) (?:see|get|receive)|unable|(?<!\Wre )(?<!\Wm )not \w+(?:ing|ed)|no longer
    never|stopped|nothing|nobody|time[sd]? ?outs?|timing out|hang(?:s|ing)?|spin(?:s|ning)|stuck
    fr(?:eez\w+|ozen?)|slow\w*|lag(?:s|gy)|forever|flak\w+|wrong\w*|incorrect\w*|invalid|missing|blank
    empty|stale|outdated|duplicat\w+|twice|double\w*|corrupt\w*|leak\w*|expir\w+|denied|reject\w+
    refus\w+|block(?:ed|er|ing|s)|locked out|los(?:t|es|ing)|drop(?:s|ped|ping)|disappear\w*|vanish\w*
    ignor(?:es|ed|ing)|overlap\w*|cut off|truncat\w+|throw(?:s|ing)|dies|died|killed
    [45]0[0-9]s?(?! ?(?:ms|[kmg]b|%|users|rows|customers))|429s?|oom\w*|out of|too \w+
    keeps \w+ing|(?<=\w )instead of|tak(?:es?|ing) (?:over |about )?[0-9]+
    is (?:it|this) (?:expected|normal)|supposed to|used to
    (?:with|has|have|gets?|returns?|shows?) no (?!idea|longer)\w+|typo|vulnerab\w+|expos(?:ed|es)|risk
    slip\w*|delayed|(?:is|are|\w+ing) behind|confus\w+|problems?|off by|even (?:when|though|after)
    issues? (?:with|when|where|in)|trouble|stops?|stalls?|exit(?:s|ed) with|offline
    fehler\w*|kaputt|nicht|kein\w*|stürzt|erreurs?|panne|plante|pas|échou\w+|falla\w*|não|erro|falha\w*
    no (?:funciona|puede|se|carga)\w*|errore|niet|ошибк\w+|не|падает|сломал\w*
    """,
    "エラー|失敗|でき[なま]|され[なま]|動かな|落ち|不具合|错误|錯誤|报错|失败|[无無]法|不能|崩溃"
    "|超时|不了|不开|오류|실패|안 ?[돼되됩]",
)
WORKS = _any(r"""
    (?<!not )(?<!n\Wt )(?<![sdo]nt )(?<!to )(?:works?|worked|fine|successfully)
    (?:no|without) (?:errors?|problems?)|(?:does|did)(?:n't| not) (?:crash|fail|hang)
""")
WISH = _any(
    r"""
    should|needs?|needed|must|wants?|wish|would (?:like|love|help|be (?:\w+ )?(?:great|nice|good|useful))|todo
    'd (?:like|love)|(?:can|could) we|feature request|propos\w+|ask(?:s|ed|ing) for|request(?:s|ed|ing)
    a way to|^question (?:about|on)|^looking for|^(?:add|allow|support|let|make|remove|rename|update|upgrade)
    ^(?:move|document|fix|rotate|enable)
""",
    "欲しい|ほしい|希望|需要|建议",
)
DECISION = _any(r"""
    decided?|decision|agreed (?:to|that|on)|(?:go|going|went) with|signed? off|approved
    we(?:\Wll| will)|we(?:\Wre| are) (?:going to|moving|dropping)
    let's (?!not|see|file|track|discuss|chat)\w+
""")
REPRODUCTION = _any(r"""
    repro\w*|steps?|(?:happens|happening|occurs) (?:when|if|after|with)|only (?:when|if|after|happens|with)
    (?:when|if|after|whenever) (?:i|you)|every time|expected|triggered by
""")
SCOPE = _any(r"""
    only|^just (?:the|for|on|in)|affect\w+|impact\w*|since|started|began
    all (?:\w+ )?(?:users|customers|accounts)|everyone
    [0-9][0-9,.]*k? (?:\w+ )?(?:users|customers|accounts|tickets|reports|orders|people|times)
    [0-9.]+ ?%|(?:on|in|for|with) \S+(?: \S+)? (?:too|as well)|(?:is|works?) fine
    same (?:\w+ )?(?:on|in|with)|prod|production|staging|safari|chrome|firefox|ios|android|windows|macos|linux
    v?[0-9]+\.[0-9]+(?:\.[0-9]+)?|deadline|(?:by|until) (?:\w+day|tomorrow|the end)
""")
WORKAROUND = _any(r"""
    work ?around|for now|in the meantime|meanwhile|temporar\w+|roll(?:ed|ing)? ?back|revert\w*|mitigat\w+
    (?:fix|solv)e[sd] (?:it|this)|works (?:if|when|after)|helps|get around
""")
CAUSE = _any(r"""
    because|caused?|causes|due to|turns out|culprit|introduced|comes from|found it|suspect
    (?:problem|issue) is|we (?:changed|switched|removed)
""")
# What the speaker has, was doing or has tried, as opposed to what they found.
SETUP = _any(r"""
    ^(?:i|we)(?:'m|'re|'ve| am| are| was| were| have| had)?(?: been)?(?: \w+ly| also
     | just)? (?:\w+ing|\w+[^e]ed|an?|the|this|some|use|run|ran|have|had|got|did|know|see|saw|found|wrote)
    ^(?:just )?(?:got|had|finished|tried|trying|using|running|working|was \w+ing|been \w+ing)
    ^(?:here(?:'s| is| are)|below|earlier|at first|thanks|initially|previously|for (?:example|context)|see)
""")
QUESTION = _any(r"""
    ^(?:why|how|what|which|who|is|are|was|does|do|did|can|could|should|would|will|has)(?:n't)?|^am i
    ^(?:when|where) (?:is|are|do|does|can|would|to)|^have (?:you|any\w+)|^any(?:one|body)?
""")
# A root like this opens a thread for anything, so it is not the subject of its replies.
OPENS_THREAD = _any(r"thread|notes|checklist|agenda|stand-?up|retro|bug bash")
NEW_TOPIC = _any(r"separate(?:ly)?|unrelated|(?:another|different|second) (?:thing|bug|issue|problem|one)")

# A sentence like this leans on an earlier one for its subject.
LEANS_BACK = _any(
    r"""
    ^(?:it|its|that|that's|they|they're|those|these|he|she|same|ditto|still|confirmed)
    ^this(?= (?:also|one|will|would|should|\w+s|\w+ed|\w+n't)\b|$)
    ^(?:or|otherwise|instead|then|specifically|in (?:the end|that case|other words)|though|because
     |if (?:so|not)|which is)
    ^(?!(?:is|would) it (?:\w+ ){1,2}(?:to|that))(?:\S+ ){0,3}(?:it|the same|them)|^(?:\S+ ){0,5}ones
    ^(?:\S+ ){0,2}such an?|^(?:(?:take|have) a look|point me|let me know|could be)
    ^(?:(?!\b(?:but|and|when|if|so|because)\b)[^,]){0,50} (?:this|that|it|these|them|here)\W*$
    ^(?:\S+ ){0,4}(?:this|that)(?= (?:too|on|in|when|as|with|for|after|from|before)\b|$|[,:])
    ^(?:\S+ ){0,4}(?:this|that) (?:error|issue|one)
    ^(?:fix|workaround|root cause)(?= is|:)|^(?:fixed|deployed|merged|resolved|caused by)
    (?:too|as well|either|also)$|\w+ (?:auch|aussi|también|também)$
    """,
    r"我也|私も|同じ|저도",
)
POINTS_UP = lazy_regex(r"\^|☝|👆|\babove\b", re.IGNORECASE)
