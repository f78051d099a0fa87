"""Makes a text safe to cut up: a secret that is cut in two no longer looks like one."""

from onrecord.core.invisible import strip_invisible
from onrecord.markup.redaction import redact


def clean(text: str) -> str:
    return redact(strip_invisible(text))


def clean_line(text: str) -> str:
    return " ".join(clean(text).split())
