"""Parses single values of a saved record, in the spellings that real files have."""

import re
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from onrecord.records.slack import SLACK_ID, TIMESTAMP

Raw = dict[str, Any]

_ID = re.compile(SLACK_ID)
_TS = re.compile(TIMESTAMP)
_LINK = re.compile(r"https://[\w.-]+(?::[0-9]+)?/[\w./?=&%+~#;-]*", re.ASCII)
_PERMALINK = re.compile(rf"(https://[^/]+/)archives/({SLACK_ID})/p([0-9]{{1,11}})([0-9]{{6}})(?![0-9])")
_MOMENT = TypeAdapter(datetime)


class OddRecord(Exception):
    """One record cannot be used. The message is the cause, and holds nothing from the file."""


def first(raw: Raw, *names: str) -> Any:
    """The first of these fields that holds something."""
    for name in names:
        if value := raw.get(name):
            return value
    return None


def inner(raw: Raw, name: str) -> Raw:
    value = raw.get(name)
    return value if isinstance(value, dict) else {}


def words(value: Any) -> str | None:
    return value.strip() or None if isinstance(value, str) else None


def slack_id(value: Any, what: str) -> str | None:
    if isinstance(value, dict):
        value = value.get("id")
    if isinstance(value, str) and (checked := _checked_id(value)):
        return checked
    if value is None or value == "":
        return None
    raise OddRecord(f"a {what} id that is not one")


@lru_cache(maxsize=2**14)
def _checked_id(value: str) -> str | None:
    return value.strip() if _ID.fullmatch(value.strip()) else None


def timestamp(value: Any) -> str | None:
    if isinstance(value, str) and _TS.fullmatch(stripped := value.strip()):
        return stripped
    if value is None or value == "":
        return None
    # A double tells microseconds apart until the year 2242, so no digit of a numeric ts is lost.
    if type(value) in (int, float) and 0 <= value < 1e11:
        return timestamp(f"{value:.6f}")
    raise OddRecord("a timestamp that is not like 1710000000.000100")


def moment(value: Any) -> float | None:
    """Seconds since 1970, from those or from an ISO 8601 time, which is UTC unless it says otherwise."""
    if not value:
        return None
    try:
        time = _MOMENT.validate_python(value)
    except ValidationError:
        return None
    return (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp() if time.year < 9000 else None


def link(value: Any) -> str | None:
    """Only an address that is safe to put in Markdown as it is."""
    return value if isinstance(value, str) and _LINK.fullmatch(value) else None


def workspace_in(permalink: str | None) -> str | None:
    found = _PERMALINK.match(permalink or "")
    return found[1] if found else None


def place_in(permalink: Any) -> tuple[str | None, str | None]:
    """The channel and the ts."""
    found = _PERMALINK.match(link(permalink) or "")
    return (found[2], f"{found[3]}.{found[4]}") if found else (None, None)


def channel_of(raw: Raw) -> str | None:
    return slack_id(first(raw, "channel_id", "channel"), "channel") or place_in(raw.get("permalink"))[0]


def ts_of(raw: Raw) -> str | None:
    return timestamp(first(raw, "message_ts", "ts")) or place_in(raw.get("permalink"))[1]
