"""How days, lengths of time and hours are written, in lower case, and what each means.

Deadlines and reminders both read these. Where the words are unclear, a deadline guesses and a reminder asks.
"""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from dateutil import parser
from dateutil.relativedelta import FR

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_NUMBERS = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_COUNTS = {"half an": 0.5, "a couple of": 2, "a couple": 2, "a few": 3, "an": 1, "a": 1} | {
    word: number for number, word in enumerate(_NUMBERS.split("|"), 1)
}
_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_UNIT = r"(?:min(?:ute)?s?|h(?:ou)?rs?|(?:business |working )?days?|weeks?|[mhdw])\b"
_AMOUNT = rf"(?:[0-9]{{1,4}} ?|(?:{'|'.join(_COUNTS)}) )"

COUNT = rf"(?:[0-9]+|an?|{_NUMBERS})"
SPAN = rf"{_AMOUNT}{_UNIT}(?:(?: and)? {_AMOUNT}{_UNIT})?"
WEEKDAY = r"(?:mon|tues?|wed(?:nes|s)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
NEXT_WEEK = r",? (?:of )?next week"
TOMORROW = r"(?:day after )?(?:tomm?orr?ow|tmrr?w|tmr|tmw)"
TODAY = r"today|tonight|this (?:morning|afternoon|evening)"
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_NTH = r"[0-3]?[0-9](?:st|nd|rd|th)?"
DATE = rf"[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}|(?:{MONTH}\.? {_NTH}|{_NTH} (?:of )?{MONTH})(?:,? 20[0-9]{{2}})?"
SLASHED_DATE = r"[0-3]?[0-9]/[0-3]?[0-9](?:/(?:20)?[0-9]{2})?"
AM_PM = r" ?[ap]\.?m\.?"
CLOCK = rf"noon|midday|midnight|[0-9]{{1,2}}(?:(?:[:.][0-9]{{2}})?{AM_PM}|:[0-9]{{2}})"


def weekdays_in(text: str) -> tuple[int, ...]:
    """Monday is 0."""
    named = {word[:3] for word in re.findall(rf"\b{WEEKDAY}s?\b", text)}
    return tuple(number for number, name in enumerate(_WEEKDAYS) if name in named)


def coming(weekday: int, today: date, *, next_week: bool = False) -> date:
    """It may be today."""
    ahead = weekday - today.weekday()
    return today + timedelta(days=ahead + 7 if next_week else ahead % 7)


def near_day(text: str, today: date) -> date:
    """For `TODAY` or `TOMORROW`."""
    return today + timedelta(days=bool(re.search(TOMORROW, text)) + ("day after" in text))


def calendar_day(text: str, earliest: date) -> date | None:
    """For a `DATE`. With no year, it is the first from `earliest` on. None for such as June 31."""
    has_year = re.search(r"[0-9]{4}", text)
    for year in (earliest.year, earliest.year + 1):
        with suppress(ValueError):
            day = parser.parse(text if has_year else f"{text} {year}", dayfirst="-" not in text).date()
            if (has_year or day >= earliest) and abs(day.year - earliest.year) < 100:
                return day
    return None


def is_whole_days(span: str) -> bool:
    return all(unit[0] not in "mh" for _, unit in _lengths(span))


def after_span(span: str, start: datetime) -> datetime:
    """Whole days keep the time of day when the clocks change. Hours and minutes are time elapsed."""
    end = start if is_whole_days(span) else start.astimezone(UTC)
    for count, unit in _lengths(span):
        if unit.startswith(("business", "working")):
            for _ in range(int(count)):
                weekday = end.astimezone(start.tzinfo).weekday()
                end += timedelta(days=1 if weekday < FR.weekday else 7 - weekday)
        else:
            end += timedelta(**{_UNITS[unit[0]]: count})
    return end.astimezone(start.tzinfo)


def _lengths(span: str) -> list[tuple[float, str]]:
    found = re.findall(rf"\b({_AMOUNT})({_UNIT})", span)
    return [(_COUNTS.get(amount.strip()) or int(amount), unit) for amount, unit in found]
