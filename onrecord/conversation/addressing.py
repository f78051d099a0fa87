"""Decides whom a message is addressed to, from its Slack markup.

The rules for follow-ups know English only.
"""

import re
from typing import NamedTuple

from onrecord.core.lazy_regex import lazy_regex

REMINDER_COMMANDS = ("remind", "reminders", "watch")
# Slack's limit is 40,000, and this runs before the ack.
_LONGEST = 4000
_QUOTED = lazy_regex(r"```.*?```|`[^`\n]*`|^(?:&gt;|>).*?$", re.MULTILINE | re.DOTALL)
_MENTION = lazy_regex(r"<(?:@(\w+)|![\w^]+)(?:\|[^<>]*)?>")
_LINK = lazy_regex(r"<[a-z]+:[^<>]*>|https?://\S+")
_GREETING = lazy_regex(r"\s*(?:(?:hey|hi|hello|thanks|cc|fyi|ping)\W+?)?(?=<)", re.IGNORECASE)
_COMMAND = lazy_regex(
    r"[\s:,`*_]*(?:!([a-z][a-z0-9-]{0,30})[`*_]*(?:\s+(\S.*?))??|(?:cancel|stop)(?: that| it| this)?)"
    r"(?:,? please)?[\s.!?`*_]*",
    re.IGNORECASE,
)
_EMOJI = lazy_regex(r":[\w+'-]+:")
_PLEASANTRIES = """a again ah all appreciate appreciated awesome brilliant cheers clear cool excellent for
good got great haha helpful helped helps i is it k lol lot lovely makes many much nice noted oh ok okay one
perfect s see sense so sounds super sweet ta thank thanks that the this thx ty understood very was worked
works wow you your"""
_PLEASANT = frozenset(_PLEASANTRIES.split())
_THANKS = lazy_regex(r"thank|thx|cheers|\bty\b")
# Only as its last clause: "never mind the tests, file it" does want something.
_NO_REPLY = lazy_regex(
    r"(?:^|[,.;(-] ?)(?:no (?:need to (?:reply|answer|respond)|(?:reply|answer|response) needed)"
    r"|(?:please )?don['’]?t (?:reply|answer|respond)|never ?mind)[\s.!)]*$|^note to self"
)
_LEAD_IN = (
    r"\W*(?:(?:ok(?:ay)?|thanks|thank you|great|cool|nice|yes|yep|no|nope|and|but|so|now|then|also|actually"
    r"|oh|just|wait|hmm+|sorry|next)\b\W*)*"
)
_IMPERATIVE = lazy_regex(
    _LEAD_IN + r"(?:please|pls|add|assign|cancel|change|check|close|comment|compare|continue|create|delete"
    r"|describe|dig|dm|do (?:it|that|this|both|the)|draft|drop|elaborate|expand|explain|file|find|fix|give"
    r"|go (?:ahead|on)|include|keep|label|link|list|look|make|mention|move|open|pause|put|read|remind|remove"
    r"|rename|rerun|retry|revert|rewrite|run|say|search|send|shorten|show|split|summari[sz]e|tell|test"
    r"|translate|try|undo|update|use|watch|write|i meant?|i (?:need|want) you|more detail|same for"
    r"|(?:that['’]?s|that is|you['’]?re|you are) (?:wrong|not right|incorrect)|you missed)\b"
    r"(?!:| (?:is|was|are|were|looks|seems|works|worked|passed|passes|failed|fails)\b)"
)
_WHAT = lazy_regex(_LEAD_IN + r"(?:what (?!a\b)|whats|what['’]s|why|how|where|which|who)\b")
_WHETHER = lazy_regex(
    _LEAD_IN + r"(?:(?:can|could|would|will|did|do) you|(?:is|are|does) (?:it|that|this|there|the))\b"
)
_TO_THE_ROOM = lazy_regex(
    r"\bany(?:one|body) (?:know|remember|else|seen|have|got|here|around|free|want)|\b(?:folks|y['’]?all"
    r"|you guys)\b"
)


class Command(NamedTuple):
    name: str
    # Slack markup.
    argument: str = ""


class Addressing:
    def __init__(self, text: str, app_user_id: str | None) -> None:
        self._text = text
        self._app = app_user_id
        # What is quoted addresses nobody.
        self._own = _QUOTED.sub(" ", text[:_LONGEST])
        self.prose = _LINK.sub(" ", self._own)
        self._words = _EMOJI.sub(" ", _MENTION.sub(" ", self.prose)).lower().strip()

    @property
    def mentions_the_app(self) -> bool:
        named = _MENTION.findall(_QUOTED.sub(" ", self._text)) if f"<@{self._app}" in self._text else ()
        return self._app in named

    @property
    def command(self) -> Command | None:
        rest = _MENTION.sub(lambda found: "" if found[1] == self._app else found[0], self._text[:_LONGEST])
        found = _COMMAND.fullmatch(" ".join(rest.split()))
        return Command((found[1] or "cancel").lower(), found[2] or "") if found else None

    @property
    def is_for_someone_else(self) -> bool:
        """Naming a person, as in "tell @Ana" or "what did @Ana change?", is not addressing them."""
        names_someone = bool(_MENTION.search(self._own))
        return self.addresses_someone or (
            names_someone and not (self.is_imperative or _WHAT.match(self._words))
        )

    @property
    def addresses_someone(self) -> bool:
        start = _GREETING.match(self._own)
        return bool(start and _MENTION.match(self._own, start.end()))

    @property
    def wants_no_reply(self) -> bool:
        holds_more = "?" in self._words or self.prose != self._text
        words = re.findall(r"\w+", self._words.replace("the help", "").replace("your help", ""))
        return (not holds_more and _PLEASANT.issuperset(words)) or bool(_NO_REPLY.search(self._words))

    @property
    def is_thanks(self) -> bool:
        """Unlike "ok", this is no answer to a question either."""
        return self.wants_no_reply and bool(_THANKS.search(self._words) or _NO_REPLY.search(self._words))

    @property
    def is_imperative(self) -> bool:
        return any(_IMPERATIVE.match(clause) for clause in re.split(r"[.,;!?]\s|\n", self._words))

    @property
    def is_a_question(self) -> bool:
        asks = re.search(r"[?？]", self._words) or _WHAT.match(self._words) or _WHETHER.match(self._words)
        return bool(asks) and not _TO_THE_ROOM.search(self._words)
