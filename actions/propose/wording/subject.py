"""Which message of a thread says what the chosen one is about."""

from collections.abc import Sequence
from dataclasses import dataclass

from actions.propose.wording.reading import Reading
from actions.propose.wording.said import Said
from actions.propose.wording.vocabulary import NEW_TOPIC, OPENS_THREAD, POINTS_UP
from onrecord.messages import ts_order

# How much of a subject a message offers by itself.
NOTHING, HINT, STATEMENT, POINT = range(4)
# A subject is near the message that refers to it, or it is the root.
_NEARBY = 50


@dataclass(frozen=True)
class Discussion:
    readings: list[Reading]
    focus: Reading
    source: Reading

    @property
    def on_topic(self) -> list[Reading]:
        """The messages around the source, up to where someone says that the topic changes."""
        place = self.readings.index(self.source)
        turns = [index for index, reading in enumerate(self.readings) if _changes_topic(reading)]
        first = max((index for index in turns if index <= place), default=0)
        return self.readings[first : min((index for index in turns if index > place), default=None)]


def discussion_of(focus: Said, thread: Sequence[Said]) -> Discussion:
    messages = {said.ts: said for said in (*thread, focus)}
    readings = [Reading(messages[ts]) for ts in sorted(messages, key=ts_order)]
    place = next(index for index, reading in enumerate(readings) if reading.said is focus)
    return Discussion(readings, readings[place], _source(readings, place))


def strength(reading: Reading) -> int:
    point = reading.point
    if reading.error:
        return POINT
    if point is None:
        return NOTHING
    if reading.said.is_bot:
        return POINT if any(sentence.is_problem for sentence in reading.sentences) else STATEMENT
    if not point.stands_alone:
        return HINT
    return POINT if point.has_point else STATEMENT


def _source(readings: list[Reading], place: int) -> Reading:
    focus, root = readings[place], readings[0]
    own = strength(focus)
    if own == POINT or (own == STATEMENT and focus is root):
        return focus
    earlier = readings[max(place - _NEARBY, 0) : place][::-1]
    if own < STATEMENT and POINTS_UP.search(focus.said.plain):
        above = next((each for each in earlier if strength(each) > NOTHING), focus)
        if strength(above) == POINT or (strength(above) == STATEMENT and _appeal(root, root) < POINT):
            return above
    if turn := next((each for each in earlier if _changes_topic(each)), None):
        return turn
    # `max` keeps the first of equals, so this is the order of preference.
    own_words = [focus] if own == STATEMENT and focus.point and len(focus.point.topics) > 3 else []
    candidates = [*own_words, root, focus, *earlier, *readings[place + 1 : place + _NEARBY]]
    return max(candidates, key=lambda each: _appeal(each, root))


def _appeal(reading: Reading, root: Reading) -> int:
    if reading is not root:
        # A bot's reply, such as a link to an issue, is no subject unless it reports an error.
        return NOTHING if reading.said.is_bot and not reading.error else strength(reading)
    # No list holds every way to say that something is wrong, and replies are mostly about their root.
    point = root.point
    if point and point.stands_alone and len(point.topics) > 2 and not OPENS_THREAD.search(point.text):
        return POINT
    return strength(root)


def _changes_topic(reading: Reading) -> bool:
    return bool(reading.prose and NEW_TOPIC.search(reading.prose[0][:60])) and strength(reading) >= STATEMENT
