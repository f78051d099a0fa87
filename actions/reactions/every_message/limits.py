"""Hourly limits on filing every message. They are per author, so one flood blocks nobody else."""

from collections import Counter

from actions.reactions.every_message.filings import Filings
from onrecord.reactions.every_message import is_a_form
from onrecord.records.slack import Message

# In an hour: new issues, comments for repeats, and comments for one alert's repeats.
MOST_ISSUES, _MOST_REPEATS, _MOST_FOR_ONE_ALERT = 20, 20, 3
# After an outage, many hours are due at once. A run must fit its timeout and GitHub's limits on writes.
_MOST_IN_A_RUN = 60


def is_a_flood(message: Message, filings: Filings) -> bool:
    """Each form is another person's request, so forms have no limit."""
    in_the_hour = Counter(map(filings.fate_of, filings.before(message)))["filed"]
    in_the_run = Counter(filings.fates.values())["filed"]
    return (in_the_hour >= MOST_ISSUES or in_the_run >= _MOST_IN_A_RUN) and not is_a_form(message)


def has_said_so(message: Message, filings: Filings) -> bool:
    """A flood is over once nothing has been left out for an hour."""
    return "left-out" in (*filings.fates.values(), *map(filings.fate_of, filings.before(message)))


def is_repeated_enough(message: Message, filings: Filings) -> bool:
    """A "resolved" message may go one over the limit."""
    joined = {each.ts for each in filings.before(message) if filings.fate_of(each) == "joined"}
    of_this_alert = sum(each.ts in joined for each in filings.copies_of(message))
    return (
        of_this_alert >= _MOST_FOR_ONE_ALERT + filings.alerts[message.ts].is_over
        or len(joined) >= _MOST_REPEATS
        or Counter(filings.fates.values())["joined"] >= _MOST_IN_A_RUN
    )
