"""Finds a deadline in a sentence, and the day that it means."""

import re
from datetime import date, datetime, timedelta
from functools import lru_cache

from dateutil.relativedelta import FR, SU, TU, relativedelta

from actions.language.dates import grammar
from actions.language.dates.grammar import CLOCK, DATE, MONTH, NEXT_WEEK, SLASHED_DATE, SPAN, TODAY, TOMORROW

# In a sentence, "sat" and "sun" are mostly other words.
_WEEKDAY = rf"(?:(?<=by )|(?!(?:sat|sun)\b)){grammar.WEEKDAY}"
_UP_TO = r"(?:(?<=by )|(?<=on )|(?<=due )|(?<=eta )|(?<=to )|(?<=until )|(?<=before )|(?<=for )|(?<=: ))"
# The most exact first: "EOD Thu" is Thursday, and "Friday 12 June" is the 12th.
_FORMS = {
    "calendar": DATE,
    "numeric": _UP_TO + SLASHED_DATE,
    "nth": rf"{_UP_TO}the [0-3]?\d(?:st|nd|rd|th)(?: of next month)?(?! (?!of|at|so|and|latest)\w)",
    "weekday": rf"(?<!the )(?:next (?:week,? (?:on |by )?)?|a week (?:from|on) )?{_WEEKDAY}(?:{NEXT_WEEK})?",
    "tomorrow": rf"{TOMORROW}|(?<!the )first thing(?=$|[,.!)]| (?:and|so|then|in) )|in the morning|overnight",
    # "In 3d" and "in 3m" may be no time at all, or months.
    "span": rf"(?:in|within|give me) (?:the next )?(?!\d+ ?[dm]\b)(?:{SPAN}|the (?:hour|day|week))",
    "week": r"eow|week after next|(?:end of (?:the |this |next )?|(?:early |this |next )+)week(?:end)?"
    r"|(?:the|this) weekend|during the week",
    "month": r"eo[mq]|(?:end of (?:the |this |next )?|this |next )(?:month|quarter)"
    rf"|end of (?:{MONTH}|q[1-4])",
    "today": rf"{TODAY}|eod|cob|eob|end of (?:the )?(?:day|play)|close of (?:business|play)"
    r"|this (?:arvo|pm)|(?:after|before|by) lunch(?:time)?"
    rf"|(?:by|before|at|eta|is) (?:{CLOCK})"
    r"|(?:by|before|(?<=me )until) (?:\d{1,2}(?:ish)?(?=$|,| and)|half (?:past )?\w+$)",
    "event": r"(?:end of (?:the |this )?|this |next )sprint"
    r"|(?:by|before|ahead of|in time for) (?:the |our |next )*(?:\w+ )?"
    r"(?:stand-?up|launch|release|demo|retro|freeze|meeting|sync|review|call|planning)",
}
_DEADLINE = re.compile(
    r"(?<![\w/#.-])(?<!last )(?<!earlier )(?<!since )(?<!from )(?<!every )(?<!of the )"
    rf"(?:{'|'.join(f'(?P<{form}>{pattern})' for form, pattern in _FORMS.items())})(?![\w/%-])"
)
# Every deadline has one of these words, or a digit. A test proves it.
_DEADLINE_CUES = frozenset(
    """
    mon tue tues wed weds wednes thu thur thurs fri sat satur sun monday tueday tuesday wedday wedsday
    wednesday thuday thurday thursday friday satday saturday sunday tomorrow tommorrow tomorow tommorow tmrw
    tmrrw tmr tmw today tonight overnight morning afternoon evening noon midday midnight lunch lunchtime arvo
    pm first day days week weeks weekend month quarter sprint eod eow eom eoq eob cob end close by before
    until ahead time min mins minute minutes hour hours hr hrs m h d w
    """.split()  # noqa: SIM905
)
_DIGIT = re.compile(r"\d")
# As in "why it failed on Monday".
_OF_THE_PAST = re.compile(
    r"\b(?:failed|broke|crashed|happened|went down|said|discussed|agreed|reported|raised|saw|found|was|were)"
    r" (?:on )?$"
)
_A_LIMIT = re.compile(r"\b(?:by|before|due|no later than) ")
_CLAUSE_START = re.compile(r".*(?:[,;] | [-–] |—| (?=(?:but|so|because|since|as) ))")
_RULED_OUT = re.compile(r"\bnot (?!until|till|before|later)(?:\w+ ){0,2}$")
# As in "the May 12 incident".
_A_NOUN = re.compile(r" (?!(?:of|at|so|and|after|before|latest|morning|afternoon|evening|eod)\b)[a-z]")
_FIRM = re.compile(r"^(?!so )(?:.*\b(?:will|going to|should|please|eta|due|by|before)\b|(?:on |or )?$)")
_RANK = {form: rank for rank, form in enumerate(_FORMS)}
# A numeric date can be read two ways. People promise things for the near future.
_NEAR = timedelta(days=90)
# "By June 3", said on June 5, is late rather than for next year.
_RECENT = timedelta(days=60)


def may_name_a_time(words: str, vocabulary: frozenset[str]) -> bool:
    """Far quicker than `deadline_in`."""
    return not vocabulary.isdisjoint(_DEADLINE_CUES) or bool(_DIGIT.search(words))


@lru_cache(maxsize=4096)  # Several rules ask about one sentence.
def deadline_in(words: str) -> str | None:
    exclusions = {
        each: exclusion for each in _DEADLINE.finditer(words) if (exclusion := _exclusion(each)) is not None
    }
    found = list(exclusions)
    if len(found) > 1 and (limit := _A_LIMIT.search(words)):
        # As in "the June 3 figures by Friday". In "tomorrow by noon", the limit is only the hour.
        after = [each for each in found if each.end() > limit.end()]
        found = after if any(each.lastgroup not in ("today", "event") for each in after) else found
    # Of two alike, the last: "from Tuesday to Thursday".
    best = min(
        reversed(found), key=lambda each: (exclusions[each], _RANK[each.lastgroup or ""]), default=None
    )
    return best[0] if best else None


def _exclusion(found: re.Match[str]) -> int | None:
    """0 where the day is given as a deadline, 1 where it may imply one, and None where it is none."""
    before, after = found.string[: found.start()], found.string[found.end() :]
    clause = before[start.end() :] if (start := _CLAUSE_START.match(before)) else before
    if _RULED_OUT.search(clause) or _OF_THE_PAST.search(before, max(len(before) - 16, 0)):
        return None
    names_a_thing = found.lastgroup == "calendar" and before.endswith("the ") and _A_NOUN.match(after)
    if names_a_thing or after.startswith("'s"):
        return 1 if before.removesuffix("the ").endswith(("before ", "by ", "for ", "in ")) else None
    return 0 if _FIRM.match(clause) else 1


def days_meant(deadline: str, said_at: datetime) -> list[date]:
    """`said_at` is in its author's time zone. No day for "before the launch", and two for "by 6/7"."""
    found, today = _DEADLINE.search(f"by {deadline}"), said_at.date()
    day = None
    match found and found.lastgroup:
        case "calendar":
            day = grammar.calendar_day(deadline, today - _RECENT)
        case "numeric":
            return _either_way_round(deadline, today)
        case "nth" if nth := int(deadline.split()[1][:-2]):
            day = today + relativedelta(months=int(nth < today.day or "next" in deadline), day=nth)
        case "weekday":
            day = grammar.coming(grammar.weekdays_in(deadline)[0], today, next_week="next" in deadline)
            day += timedelta(weeks=deadline.startswith("a week"))
        case "tomorrow":
            day = today + timedelta(days=2 if "after" in deadline else 1)
        case "span":
            day = grammar.after_span(deadline.replace("the next ", "").replace("the ", "a "), said_at).date()
        case "week":
            last = SU if "weekend" in deadline else TU if "early next" in deadline else FR
            day = grammar.coming(last.weekday, today, next_week="next" in deadline)
            day += timedelta(weeks="after" in deadline)
        case "month":
            day = _end_of_month(deadline, today)
        case "today":
            day = today
    return [day] if day else []


def _either_way_round(text: str, today: date) -> list[date]:
    first, second, *year = map(int, text.split("/"))
    in_year = f" {2000 + year[0] % 100}" if year else ""
    readings = {
        grammar.calendar_day(f"{date(2000, month, 1):%b} {day}{in_year}", today - _RECENT)
        for month, day in ((first, second), (second, first))
        if 1 <= month <= 12
    }
    days = sorted(filter(None, readings))
    return [day for day in days if today <= day <= today + _NEAR] or days


def _end_of_month(text: str, today: date) -> date | None:
    if named := re.search(r"q([1-4])", text):
        return today + relativedelta(months=(3 * int(named[1]) - today.month) % 12, day=31)
    if "quarter" in text or text == "eoq":
        return today + relativedelta(months=-today.month % 3 + 3 * ("next" in text), day=31)
    if "month" in text or text == "eom":
        return today + relativedelta(months=int("next" in text), day=31)
    day = grammar.calendar_day(f"28 {text.split()[-1]}", today - _RECENT)
    return day and day + relativedelta(day=31)
