"""Detects payment card numbers, by issuer prefix, length and check digit."""

import re
from collections.abc import Iterator

from onrecord.core.lazy_regex import lazy_regex
from onrecord.markup.random_words import is_named_as_an_id
from onrecord.markup.secret_shapes import Range

_FOUR_DIGITS = lazy_regex("[0-9][0-9]{3}")
_CARD = lazy_regex(
    r"""(?<![\w/+\#-])(?<!\d[.,])
        (?: \d{14,19} | \d{4}([ \xa0.-]) (?: \d{6}\1\d{4,5} | \d{4}\1\d{4}\1\d{3,4}(?P<more>\1\d{3}\b)? ) )
        (?![\w]|[.,-]\d)""",
    re.X | re.A,
)
_ISSUED = lazy_regex(
    r"""4\d{15}(?:\d{3})?  # Visa
      | (?:5[1-5]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720)\d{12}  # Mastercard
      | 3[47]\d{13}  # American Express
      | 3(?:0[0-5]|[689]\d)\d{11}(?:\d\d)?  # Diners Club
      | (?:35(?:2[89]|[3-8]\d)|6011|64[4-9]\d|6[257]\d\d|220[0-4])\d{12}(?:\d{3})?  # JCB, Discover, others
    """,
    re.X,
)


def card_numbers(text: str) -> Iterator[Range]:
    if not _FOUR_DIGITS.search(text):
        return
    for found in _CARD.finditer(text):
        if is_named_as_an_id(text[max(found.start() - 30, 0) : found.start()]):
            continue
        # Three more digits may belong to the number, or be the security code. They go either way.
        if _is_card(found[0]) or _is_card(found[0].removesuffix(found["more"] or "")):
            yield found.span()


def _is_card(written: str) -> bool:
    digits = re.sub(r"\D", "", written)
    luhn = sum(sum(divmod(int(digit) * (1 + index % 2), 10)) for index, digit in enumerate(reversed(digits)))
    return luhn % 10 == 0 and bool(_ISSUED.fullmatch(digits))
