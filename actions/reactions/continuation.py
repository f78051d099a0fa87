"""Finds the rest of a report that its author sent as several messages in a row, outside any thread."""

import re
from collections.abc import Iterable, Iterator
from datetime import timedelta

from onrecord.keys.triggers import ReactionKey
from onrecord.language.titles.vocabulary import LEANS_BACK, NEW_TOPIC, PROBLEM
from onrecord.language.topic_words import topic_words
from onrecord.meanings import Meaning
from onrecord.reactions.requests import keys_on
from onrecord.records.slack import CONTINUED_WITHIN, Message, time_of
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource

_MOST_MESSAGES = 4
_LONGEST_PAUSE = timedelta(minutes=2)
_A_DETAIL = re.compile(r"(?:only|on|in|when|after|since|\w*error|i (?:get|see|tried))\b", re.IGNORECASE)


def continuation_of(
    root: Message, asked: Iterable[ReactionKey], slack: SlackSource, settings: Settings
) -> list[Message]:
    """Call it only where the channel's text may be copied."""
    is_marked = any(key.ts == root.ts and key.meaning != Meaning.DONE for key in asked)
    amount = settings.channel(root.channel_id).copy_amount or settings.copy_amount
    is_a_persons = root.user_id and not (root.is_from_bot or root.is_forgotten)
    is_wanted = is_marked and is_a_persons and amount != "message" and root.root_ts == root.ts
    return list(said_next(root, slack, settings)) if is_wanted else []


def said_next(first: Message, slack: SlackSource, settings: Settings, but_for: str = "") -> Iterator[Message]:
    """It ends at a pause, at anyone else's message, and at one that is a matter of its own.

    A reaction makes a message such a matter, unless `but_for` is its ts.
    """
    last = first
    for each in slack.following(first, CONTINUED_WITHIN)[:_MOST_MESSAGES]:
        is_theirs = each.user_id == first.user_id and each.subtype in (None, "file_share")
        is_soon = time_of(each.ts) - time_of(last.ts) <= _LONGEST_PAUSE
        is_for_the_app = f"<@{slack.identity().user_id}" in each.text
        if not (is_theirs and is_soon) or is_for_the_app or (each.ts != but_for and keys_on(each, settings)):
            return
        if _is_another_matter(each.text, first.text):
            return
        yield (last := each)


def _is_another_matter(text: str, first: str) -> bool:
    """Details are fragments, such as "only on 4.12". A second report has a fault and a subject of its own."""
    prose = text.partition("```")[0][:300]
    topics, earlier = topic_words(prose), topic_words(first)
    stands_alone = len(topics) >= 2 and not LEANS_BACK.search(prose) and topics.isdisjoint(earlier)
    is_asked = prose.startswith(("<@", "<!")) or prose.rstrip().endswith("?")
    is_a_second = bool(PROBLEM.search(prose) and PROBLEM.search(first)) and not _A_DETAIL.match(prose)
    return bool(NEW_TOPIC.search(prose[:60])) or (stands_alone and (is_a_second or is_asked))
