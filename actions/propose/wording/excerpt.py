"""The messages of a thread that are worth copying."""

from collections.abc import Sequence

from actions.propose.wording.facts import facts_in
from actions.propose.wording.reading import Reading
from actions.propose.wording.said import Said
from actions.propose.wording.subject import Discussion, discussion_of

_WORTH_COPYING = 1.5


def excerpt_for(focus: Said, thread: Sequence[Said], most: int = 8) -> list[Said]:
    """Oldest first. If `most` is under three, the focus comes before the subject's source and the root."""
    discussion = discussion_of(focus, thread)
    readings = discussion.readings
    ranked = dict.fromkeys([discussion.focus, discussion.source, readings[0], *_by_worth(discussion)])
    chosen = set(list(ranked)[: max(most, 1)])
    return [reading.said for reading in readings if reading in chosen]


def _by_worth(discussion: Discussion) -> list[Reading]:
    # Of messages that say the same, the first will do.
    first_to_say = {reading.said.markdown: reading for reading in reversed(discussion.on_topic)}
    worth = {reading: _worth(reading) for reading in reversed(first_to_say.values())}
    return sorted(
        (reading for reading in worth if worth[reading] >= _WORTH_COPYING), key=lambda each: -worth[each]
    )


def _worth(reading: Reading) -> float:
    said = reading.said
    evidence = (
        3 * bool(reading.output)
        + 3 * bool(said.file_names)
        + 2 * ("://" in said.markdown)
        + ("`" in said.markdown)
    )
    reports = any(sentence.has_point and sentence.topics for sentence in reading.sentences)
    worth = max((fact.worth for fact in facts_in(reading)), default=0) + evidence + reports
    return worth / 2 if said.is_bot and not reading.error else worth
