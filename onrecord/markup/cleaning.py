"""Removes invisible characters and then secrets, since the first could hide the second."""

from collections.abc import Iterable

from onrecord.core.invisible import strip_invisible
from onrecord.markup.redaction import redact


def clean(text: str, known: Iterable[str] = ()) -> str:
    return redact(strip_invisible(text), known)


def clean_line(text: str) -> str:
    return " ".join(clean(text).split())
