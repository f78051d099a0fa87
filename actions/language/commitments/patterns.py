"""The regular-expression fragments that the rules are built from.

They are matched against `Sentence.words`. A slow pattern `_X` has a set of words `_X_CUES`, and is tried only
on sentences with one of them. A test proves that every match has one, and says what to add.
"""

import re

from onrecord.core.lazy_regex import lazy_regex


def either(lines: str) -> str:
    """A line break is a `|`, which is written out where a group runs on."""
    return f"(?:{'|'.join(line.strip().removeprefix('|') for line in lines.strip().splitlines())})"


def phrases(lines: str) -> re.Pattern[str]:
    """Any of them, as whole words."""
    return lazy_regex(rf"(?<![\w@-]){either(lines)}(?![\w-])")


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


IT = r"(?:it|this|that|these|those|them|(?:this|that) one|#\d+)"
# A few words of any kind.
SOME = r"(?:\S+ ){0,8}"
ADVERBS = (
    r"(?:(?:just|also|now|still|then|definitely|personally|quickly|already|finally|actually|officially|all"
    r"|happily|gladly|successfully|fully|currently|go ahead and|went ahead and|for sure|totally) )*"
)
WORK_VERB = either(
    """
    add|address|amend|analy[sz]e|answer|apply|approve|archive|arrange|ask|assign|audit|automate|backfill
    backport|benchmark|bisect|book|build|bump|cancel|change|chase|check|cherry-pick|circle back|circulate
    clean|clear|close|collect|compile|complete|configure|confirm|contact|coordinate|cover|create|cut|debug
    delete|deliver|demo|deploy|design|dig|disable|do|document|double[- ]check|draft|drive|e-?mail|enable
    escalate|estimate|export|figure out|file|fill|finali[sz]e|find|finish|fix|flip|follow[- ]up|forward|gather
    get|give|grant|handle|implement|investigate|kick off|land|lead|loop|look|make|merge|migrate|monitor|move
    notify|open|organi[sz]e|own|patch|pick|ping|port|post|prep|prepare|present|profile|provide|provision
    publish|pull|push|put|raise|reach out|rebase|re-?run|redo|refactor|refresh|regenerate|release|remove
    rename|renew|reply|report|repro|reproduce|resolve|respond|restart|restore|revert|review|revise|revoke
    rework|rewrite|roll|rotate|run|schedule|scope|send|set|share|ship|sign|sort|spec|spin up|split|start
    submit|summari[sz]e|swap|switch|sync|tackle|tag|take|talk to|test|tidy|track|translate|triage|turn|unblock
    update|upgrade|upload|validate|verify|wire|work|wrap|write|re-[a-z]+|rebuild|resend|retest|redeploy|attach
    adjust|brief|call|chat (?:to|with)|compare|convert|copy|correct|crop|edit|evaluate|extend|flag|format
    go (?:through|over)|grab|hook up|import|inform|install|interview|invite|label|list|log(?! in| out| off)
    map|measure|message|mock|nudge|order|outline|pay|plan|polish|proofread|purge|reconcile|record|remind
    replace|request|research|reschedule|reset|resize|shortlist|sketch|speak|sweep|tell|trace|trim|tweak|walk
    whip up
    """
)
