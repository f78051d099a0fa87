"""A user's file as text or as JSON. An error names the place, and quotes nothing from the file."""

import io
import json
import re
from collections.abc import Iterator
from typing import Any

from onrecord.core.errors import InputError

MAX_NESTING = 200
_CONTAINERS = {dict, list}
_NOT_SPACE = re.compile(r"\S")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def decode(data: bytes, name: object) -> str:
    """UTF-8 or UTF-16, with every line ending as a newline."""
    try:
        return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data)).read()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name} is not Unicode text at line {line}. Save it as UTF-8.") from None


def json_values(text: str, name: str, **options: Any) -> Iterator[Any]:
    """One value for JSON, and several for JSON Lines. `options` are those of `json.JSONDecoder`."""
    decoder, end = json.JSONDecoder(**options), 0
    too_deep = f"{name} is nested more than {MAX_NESTING} levels deep, which is the limit. Remove that part."
    while start := _NOT_SPACE.search(text, end):
        try:
            value, end = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            raise InputError(
                f"{name} is not valid JSON at line {error.lineno} column {error.colno}. Correct it there, "
                "or save it again if it was cut short. JSON has no comments, code fences or trailing commas."
            ) from None
        except RecursionError:
            raise InputError(too_deep) from None
        except ValueError:
            raise InputError(f"{name} holds a number with too many digits. Remove it.") from None
        if _is_too_deep(value):
            raise InputError(too_deep)
        yield _encodable(value) if _SURROGATE.search(text, start.start(), end) else value


def _encodable(value: Any) -> Any:
    """JSON can spell half of an emoji, which no later step could write."""
    if isinstance(value, dict):
        return {name: _encodable(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return list(map(_encodable, value))
    return value.encode(errors="ignore").decode() if type(value) is str else value


def _is_too_deep(value: Any) -> bool:
    level = [[value]]
    for _ in range(MAX_NESTING + 1):
        inside = (each.values() if isinstance(each, dict) else each for each in level)
        if not (level := [one for values in inside for one in values if type(one) in _CONTAINERS]):
            return False
    return True
