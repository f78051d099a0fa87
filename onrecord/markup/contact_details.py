"""Detects email addresses and phone numbers, which a body may hold but a title may not."""

import re
from collections.abc import Iterator

from onrecord.core.lazy_regex import lazy_regex
from onrecord.markup.secret_shapes import Range

_EMAIL = lazy_regex(
    r"""(?<![\w.+-]) (?:mailto:)? (?P<name>[\w.+-]{1,64}?(?:'[\w.+-]{1,40}?)?)
        (?:\\?@|%40|[ ]?[(\[]at[)\]][ ]?) (?:[\w-]{1,63}+\.){1,8}
        (?P<ending>[^\W\d_]{2,24}+) (?![^\W_]|_[a-z0-9])""",
    re.X,
)
# As in icon@2x.png and worker@1.service.
_FILE_ENDINGS = frozenset(
    {"gif", "jpeg", "jpg", "js", "json", "png", "service", "svg", "webp", "yaml", "yml"}
)

_DASH = "[-‐‑–]"
# As in "+1 415 (mobile) 555 0134".
_LABEL = r"[ ]?\([A-Za-z][A-Za-z .]{0,19}\)[ ]?"
_GAP = rf"[ ./]|[ ]?{_DASH}[ ]?"
# Both ways, since a label may as well stand between two numbers.
_DIGITS, _LABELLED_DIGITS = (
    lazy_regex(
        rf"""(?: (?<![A-Za-z0-9.+\#/$€£-])(?<!\w_) | (?<=[\#/.-])(?=[+(]) )
            \(?\+?\(?\d (?> (?: \)? (?:{gap})? \(? \d ){{6,40}} )""",
        re.X | re.A,
    )
    for gap in (_GAP, f"{_GAP}|{_LABEL}")
)
_PHONE = lazy_regex(
    r"""# With its country
        \(?\+\(?[1-9].* | 00[1-9]\d*[ -].*
        # North America
      | (?:1[ .-]?)? (?: \([2-9]\d\d\)[ -]?\d{3}[ .-]? | [2-9]\d\d(?:[ -]\d{3}[ -]|\.\d{3}\.) ) \d{4}
        # With a 0 before its area, as in most other countries
      | \(?0[1-9]\d{0,3}\)? (?: (?:[ /-]{1,3}\d{2,8}){1,4} | (?:\.\d\d){4} | \d{6,8} )
        # Brazil, India, China
      | \(\d{2,4}\)[ ]?\d{3,5}[ -]\d{4} | [6-9]\d{4}[ ]\d{5} | 1[3-9]\d[ -]\d{4}[ -]\d{4}""",
    re.X,
)
_NO_PHONE = lazy_regex(
    r"""(?:\d{4}[./-]\d\d?[./-]\d\d?|\d\d?[./-]\d\d?[./-]\d{4})(?:[ ].*)?  # A date
      | \d{1,3}(?:\.\d{1,3}){3} | \+?\d+\.\d+""",
    re.X,
)
_PHONE_CUE = lazy_regex(
    r"""(?: phone | 电话 | 電話 | \b(?: tel | tel[eé]fono? | mobile | cell | fax | whatsapp | sms | dial
            | (?:my|his|her|their)[ ]number | call[ ](?:me|us|him|her|them) | \Acall | please[ ]call
            | (?:call|ring|text|reach|contact)(?:ed|ing)? (?:[ ]\w{1,20}){0,2}? [ ](?:at|on|back) ) )
        (?:[ ]number|[ ]no\.?)? (?:[ ](?:is|to|from|at|on))? [ .:：=\#]{0,3} \Z""",
    re.I | re.X,
)
_MOST_DIGITS = 15
# East Asian keyboards type these. Each becomes one character, so positions hold.
_FROM_FULL_WIDTH = {ord(each) + 0xFEE0: each for each in "0123456789+-()@"} | {0x3000: " "}


def contact_details(text: str) -> Iterator[Range]:
    text = text.translate(_FROM_FULL_WIDTH)
    yield from _email_addresses(text)
    yield from _phone_numbers(text, _DIGITS)
    if "(" in text:
        yield from _phone_numbers(text, _LABELLED_DIGITS)


def _email_addresses(text: str) -> Iterator[Range]:
    for found in _EMAIL.finditer(text):
        is_host = found["name"] == "git" or text.endswith("://", 0, found.start())
        if not is_host and found["ending"].lower() not in _FILE_ENDINGS:
            yield found.span()


def _phone_numbers(text: str, digits: re.Pattern[str]) -> Iterator[Range]:
    for found in digits.finditer(text):
        start = found.start() + (found[0].startswith("(") and found[0].count("(") > found[0].count(")"))
        is_announced = bool(_PHONE_CUE.search(text, max(start - 60, 0), start))
        written = text[start : found.end()]
        # Other numbers may stand next to it, as in "Ticket 42 415-555-0132 3 times".
        starts = [0, *(gap.end() for gap in re.finditer("[ /]", written))]
        for first in starts:
            ends = [each - 1 for each in starts if each > first] + [len(written)]
            numbers = (written[first:end] for end in reversed(ends))
            if number := next((each for each in numbers if _is_phone(each, is_announced)), ""):
                yield start + first, start + first + len(number)


def _is_phone(written: str, is_announced: bool) -> bool:
    written = re.sub(_LABEL, " ", written)
    count = sum(map(str.isdigit, written))
    if not 7 <= count <= _MOST_DIGITS or _NO_PHONE.fullmatch(written) or not written[-1].isdigit():
        return False
    is_long_enough = count >= (8 if "+" in written else 10)
    return is_announced or (is_long_enough and bool(_PHONE.fullmatch(re.sub(_DASH, "-", written))))
