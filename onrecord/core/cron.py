"""Reads the five fields of a cron line, as GitHub's `schedule` takes them."""

import re
from datetime import datetime, time, timedelta
from typing import NamedTuple, Self

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
_NAMES = {name: n for names, first in ((_MONTHS, 1), (_WEEKDAYS, 0)) for n, name in enumerate(names, first)}
_RANGES = ((0, 59), (0, 23), (1, 31), (1, 12), (0, 7))
_PART = re.compile(r"(?:\*|(\w+)(?:-(\w+))?)(?:/([1-9][0-9]?))?")
_LOOK_BACK_DAYS = 8


class Cron(NamedTuple):
    minutes: list[int]
    hours: list[int]
    days: list[int]
    months: list[int]
    weekdays: list[int]
    # Where a line names both days and weekdays, cron takes either.
    takes_either: bool

    @classmethod
    def parse(cls, line: str) -> Self:
        fields = line.lower().split()
        try:
            minutes, hours, days, months, weekdays = (
                _values(field, *bounds) for field, bounds in zip(fields, _RANGES, strict=True)
            )
        except ValueError:
            raise ValueError(f'{line[:40]!r} is no cron line such as "17 6 * * 1-5"') from None
        takes_either = not (fields[2].startswith("*") or fields[4].startswith("*"))
        return cls(minutes, hours, days, months, [each % 7 for each in weekdays], takes_either)

    def last_due(self, now: datetime) -> datetime | None:
        """In the time zone of `now`. None if that is over a week ago."""
        for day in (now.date() - timedelta(days=back) for back in range(_LOOK_BACK_DAYS)):
            matches = (day.day in self.days, day.isoweekday() % 7 in self.weekdays)
            if day.month in self.months and (any(matches) if self.takes_either else all(matches)):
                times = (time(hour, minute) for hour in self.hours for minute in self.minutes)
                moments = (datetime.combine(day, each, now.tzinfo) for each in times)
                if past := [each for each in moments if each.timestamp() <= now.timestamp()]:
                    return past[-1]
        return None


def _values(field: str, least: int, most: int) -> list[int]:
    values: set[int] = set()
    for part in field.split(","):
        if not (found := _PART.fullmatch(part)):
            raise ValueError(part)
        first, last, step = (each and int(_NAMES.get(each, each)) for each in found.groups())
        start = least if first is None else int(first)
        end = int(last) if last is not None else most if first is None or step else start
        if not least <= start <= end <= most:
            raise ValueError(part)
        values.update(range(start, end + 1, int(step or 1)))
    return sorted(values)
