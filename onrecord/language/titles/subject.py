"""Finds the message of a thread that says what the chosen one is about."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from onrecord.language.rendered_message import RenderedMessage
from onrecord.language.titles.facts import WORTH_COPYING, worth_of
from onrecord.language.titles.message_parts import MessageParts
from onrecord.language.titles.vocabulary import NEW_TOPIC, OPENS_THREAD, POINTS_UP
from onrecord.records.slack import ts_order

# How much of a subject a message offers by itself.
NOTHING, HINT, STATEMENT, POINT = range(4)
# A subject is near the message that refers to it, or it is the root.
_NEARBY = 50


class Talk(tuple[RenderedMessage, ...]):
    """A thread that is taken apart only once, however many of its messages are worded."""

    @cached_property
    def parsed_messages(self) -> list[MessageParts]:
        messages = {rendered.ts: rendered for rendered in self}
        return [MessageParts(messages[ts]) for ts in sorted(messages, key=ts_order)]

    @cached_property
    def indexes(self) -> dict[str, int]:
        """In `parsed_messages`, by ts."""
        return {parsed.rendered.ts: index for index, parsed in enumerate(self.parsed_messages)}

    def said_at(self, ts: str) -> RenderedMessage | None:
        return self.parsed_messages[self.indexes[ts]].rendered if ts in self.indexes else None

    @cached_property
    def by_worth(self) -> list[MessageParts]:
        """Those that are worth copying, the best first."""
        # Of messages that say the same, the first will do.
        first_to_say = {parsed.rendered.markdown: parsed for parsed in reversed(self.parsed_messages)}
        worth = {parsed: worth_of(parsed) for parsed in reversed(first_to_say.values())}
        return sorted((each for each in worth if worth[each] >= WORTH_COPYING), key=lambda each: -worth[each])


class ThreadSubjects(NamedTuple):
    talk: Talk
    focus: MessageParts
    source: MessageParts

    def index_of(self, parsed: MessageParts) -> int:
        return self.talk.indexes[parsed.rendered.ts]

    def from_the_source_on(self) -> list[MessageParts]:
        """Oldest first. Of a long thread, what follows closely and the best of the rest."""
        start = self.index_of(self.source)
        near = self.talk.parsed_messages[start : start + _NEARBY]
        far = (each for each in self.talk.by_worth[:_NEARBY] if self.index_of(each) >= start + _NEARBY)
        return [*near, *sorted(far, key=self.index_of)]


def discussion_of(focus: RenderedMessage, thread: Sequence[RenderedMessage]) -> ThreadSubjects:
    talk = (
        thread if isinstance(thread, Talk) and thread.said_at(focus.ts) is focus else Talk((*thread, focus))
    )
    index = talk.indexes[focus.ts]
    return ThreadSubjects(talk, talk.parsed_messages[index], _source(talk.parsed_messages, index))


def strength(parsed: MessageParts) -> int:
    if parsed.error:
        return POINT
    if (point := parsed.point) is None:
        return NOTHING
    if parsed.rendered.is_bot:
        return POINT if any(sentence.is_problem for sentence in parsed.sentences) else STATEMENT
    if not point.stands_alone:
        return HINT
    return POINT if point.has_point else STATEMENT


def _source(parsed_messages: list[MessageParts], index: int) -> MessageParts:
    focus, root = parsed_messages[index], parsed_messages[0]
    own, point = strength(focus), focus.point
    # The reader chose this message, so another speaks for it only if it has no subject.
    if own == POINT or (point and not point.leans_back and point.has_point):
        return focus
    is_rich = point and len(point.topics) > 2 and (focus is root or point.stands_alone or point.is_problem)
    if is_rich or (own == STATEMENT and focus is root):
        return focus
    earlier = parsed_messages[max(index - _NEARBY, 0) : index][::-1]
    if own < STATEMENT and POINTS_UP.search(focus.rendered.plain):
        above = next((each for each in earlier if strength(each) > NOTHING), focus)
        if strength(above) == POINT or (strength(above) == STATEMENT and _appeal(root, root) < POINT):
            return above
    if turn := next((each for each in earlier if changes_topic(each)), None):
        return turn
    # `max` keeps the first of equals, so this is the order of preference.
    # Other people's replies answer a message. They stand for it only if it says nothing at all.
    later = parsed_messages[index + 1 : index + _NEARBY]
    later = [each for each in later if own == NOTHING or each.rendered.author == focus.rendered.author]
    candidates = [root, focus, *earlier, *later]
    return max(candidates, key=lambda each: _appeal(each, root))


def _appeal(parsed: MessageParts, root: MessageParts) -> int:
    if parsed is not root:
        # A bot's reply, such as a link to an issue, is no subject unless it reports an error.
        return NOTHING if parsed.rendered.is_bot and not parsed.error else strength(parsed)
    # No list holds every way to say that something is wrong, and replies are mostly about their root.
    point = root.point
    if point and point.stands_alone and len(point.topics) > 2 and not OPENS_THREAD.search(point.text):
        return POINT
    return strength(root)


def changes_topic(parsed: MessageParts) -> bool:
    return bool(parsed.prose and NEW_TOPIC.search(parsed.prose[0][:60])) and strength(parsed) >= STATEMENT
