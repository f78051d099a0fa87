"""Decides whether a value could be the password or key that the words before it announce."""

import re

from onrecord.core.lazy_regex import lazy_regex
from onrecord.markup.randomness import is_readable, may_be_random

_KEY_CHARACTERS = lazy_regex(r"(?:[A-Za-z0-9-]{1,12}[:|])?[\w+/~.%-]{12,}+={0,2}", re.A)
_UUID = lazy_regex(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.I)
_HEX = lazy_regex("[0-9a-f]{16,}", re.I)
_PATH_OR_FILE = lazy_regex(r"(?:\A|/)[a-z][a-z_.-]{2,}/|\.[a-z]{2,8}\Z|\Aarn:")
_NAME_OR_PLACE = lazy_regex(
    r"""[~.]{0,2}/[\w.-]+/.* | [A-Z]:\\.* | [\w:]+://.* | -.* | [\#@].* | [\w.+-]+@[\w-]+(?:\.[\w-]+)+
      | [\w/-]+(?:\.[A-Za-z_][\w-]*)*\.[a-z_][A-Za-z_]*(?::\d+)?  # A file, a host or a setting
      | [a-z][\w.-]*(?:/[a-z][\w.-]*)+ | (?:[a-z]+[0-9]?[a-z]*[_-])+[a-z]+ | [A-Z0-9]+(?:_[A-Z0-9]+)+
      | [A-Za-z_][\w.]*(?:\(.*|<[A-Z].*|=[^=].*)  # Code
      | [A-Z]+-\d+ | [UWCGDT]0[A-Z0-9]{7,10} | v?\d+(?:\.\d+)+.* | \d+-?[A-Za-z]{1,2}
      | \d+-[a-z]+ | \d{4}-\d\d-.*
      | (?i: (?:sha|md|aes|rsa|utf|base|oauth|argon|pbkdf|pkcs|x|ipv|tls|ssl|https?|[hre]s|ed|u?int|float)
             v?-?\d+[a-z]{0,2} | scram-.* )""",
    re.X,
)
_HUMPS = lazy_regex(r"[A-Z]?[a-z]+|[A-Z]+[0-9]?(?![a-z])|[0-9]+")


def could_be_password(value: str) -> bool:
    """Letters with digits or signs among them, or drawn at random, and not the name of anything."""
    if len(value) < 6 or " " in value or not value.isascii() or _NAME_OR_PLACE.fullmatch(value):
        return False
    if _is_name_in_code(value):
        return False
    is_mixed = re.search(r"[0-9]|[!@#$%^&*+]\w", value) and re.search("[A-Za-z]", value)
    return bool(is_mixed) or (len(value) >= 10 and may_be_random(value))


def could_be_key(value: str) -> bool:
    """Long and random. A hash or a UUID will do, since many keys have those forms."""
    if not _KEY_CHARACTERS.fullmatch(value):
        return False
    if is_uuid(value) or _HEX.fullmatch(value):
        return not value.isdigit()
    if ("+" not in value and _PATH_OR_FILE.search(value)) or _is_name_in_code(value):
        return False
    if any(len(part) >= 10 and may_be_random(part) for part in re.split("[_.:/-]", value)):
        return True
    return len(value) >= 20 and bool(re.search("[0-9]", value)) and may_be_random(value)


def is_uuid(value: str) -> bool:
    return bool(_UUID.fullmatch(value))


def _is_name_in_code(value: str) -> bool:
    """Such as S3AFileSystem or getOAuth2Token. A password made of words has its digits at the end."""
    humps = _HUMPS.findall(value)
    words = [hump for hump in humps if is_readable(hump)]
    is_wordy = len(words) >= 2 and sum(map(len, words)) >= 0.65 * len(value)
    return value.isalnum() and is_wordy and not value[-1].isdigit()
