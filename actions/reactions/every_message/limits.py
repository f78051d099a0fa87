"""Hourly limits on filing every message. They are per author, so one flood blocks nobody else."""

from collections import Counter

from actions.reactions.every_message.history import FilingHistory
from onrecord.reactions.every_message import is_a_form
from onrecord.records.slack import Message

# In an hour: new issues, comments for repeats, and comments for one alert's repeats.
MOST_ISSUES, _MOST_REPEATS, _MOST_FOR_ONE_ALERT = 20, 20, 3
# After an outage, many hours are due at once. A run must fit its timeout and GitHub's limits on writes.
_MOST_IN_A_RUN = 60


def is_a_flood(message: Message, history: FilingHistory) -> bool:
    """Whether its author is over the limit. A workflow posts forms for many people, so those have none."""
    in_the_hour = Counter(map(history.fate_of, history.before(message)))["filed"]
    in_the_run = Counter(history.fates.values())["filed"]
    return (in_the_hour >= MOST_ISSUES or in_the_run >= _MOST_IN_A_RUN) and not is_a_form(message)


def has_said_so(message: Message, history: FilingHistory) -> bool:
    """Whether the channel was told of this flood, which ends after an hour with nothing left out."""
    return "left-out" in (*history.fates.values(), *map(history.fate_of, history.before(message)))


def is_repeated_enough(message: Message, history: FilingHistory) -> bool:
    """A "resolved" message may go one over the limit."""
    joined = {each.ts for each in history.before(message) if history.fate_of(each) == "joined"}
    of_this_alert = sum(each.ts in joined for each in history.copies_of(message))
    return (
        of_this_alert >= _MOST_FOR_ONE_ALERT + history.alerts[message.ts].is_over
        or len(joined) >= _MOST_REPEATS
        or Counter(history.fates.values())["joined"] >= _MOST_IN_A_RUN
    )
