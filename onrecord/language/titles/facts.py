"""Extracts the facts that a message adds to a summary."""

import re
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from onrecord.language.titles.message_parts import MessageParts, TitleSentence
from onrecord.language.titles.vocabulary import CAUSE, DECISION, REPRODUCTION, SCOPE, WORKAROUND
from onrecord.language.topic_words import topic_words

_KINDS = {"remedy": WORKAROUND, "cause": CAUSE, "steps": REPRODUCTION, "decision": DECISION, "scope": SCOPE}
_WORTH = dict.fromkeys(_KINDS, 4) | {"report": 6, "error": 4, "scope": 3, "detail": 1}
WORTH_COPYING = 1.5
_FIGURE = re.compile(r"(?<![+\w])[0-9]")


class Fact(NamedTuple):
    text: str
    kind: str
    topics: frozenset[str]
    parsed: MessageParts

    @property
    def worth(self) -> float:
        return _WORTH[self.kind] + bool(_FIGURE.search(self.text)) + min(len(self.topics), 6) / 6


def facts_in(parsed: MessageParts, besides: TitleSentence | None = None) -> list[Fact]:
    facts: list[Fact] = []
    index = parsed.sentences.index(besides) if besides and besides in parsed.sentences else -1
    # What comes before the point is preamble, unless it is a known kind of fact.
    preamble = [s for s in parsed.sentences[: max(index, 0)] if s.is_step or _kind(s.text) != "detail"]
    for is_list, run in groupby(preamble + parsed.sentences[index + 1 :], lambda sentence: sentence.is_step):
        if is_list:
            facts.append(_list_fact(list(run), parsed))
        else:
            facts += [Fact(s.text, _kind(s.text), s.topics, parsed) for s in run if _informs(s)]
    if parsed.error:
        facts.append(Fact(parsed.error, "error", topic_words(parsed.error), parsed))
    return facts


def worth_of(parsed: MessageParts) -> float:
    rendered = parsed.rendered
    evidence = 3 * bool(parsed.output) + 3 * bool(rendered.file_names)
    evidence += 2 * ("://" in rendered.markdown) + ("`" in rendered.markdown)
    reports = any(sentence.has_point and sentence.topics for sentence in parsed.sentences)
    worth = max((fact.worth for fact in facts_in(parsed)), default=0) + evidence + reports
    return worth / 2 if rendered.is_bot and not parsed.error else worth


def _list_fact(items: list[TitleSentence], parsed: MessageParts) -> Fact:
    text = "; ".join(item.text.rstrip(".") for item in items)
    topics = topic_words(text)
    is_numbered = any(line.startswith(("1. ", "1) ")) for line in parsed.prose)
    if is_numbered and not all(item.has_point for item in items):
        return Fact(f"Steps: {text}", "steps", topics, parsed)
    return Fact(text, _kind(text), topics, parsed)


def _informs(sentence: TitleSentence) -> bool:
    if sentence.text.endswith(("?", "？")) or not sentence.topics:
        return False
    return _kind(sentence.text) != "detail" or (len(sentence.topics) > 1 and not sentence.sets_scene)


@lru_cache(maxsize=1024)  # Each reaction in a thread looks at the same sentences.
def _kind(text: str) -> str:
    return next((kind for kind, words in _KINDS.items() if words.search(text)), "detail")
