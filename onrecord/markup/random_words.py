"""Finds long random-looking words, which count as secrets unless form or context says otherwise."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby

from onrecord.core.lazy_regex import lazy_regex
from onrecord.markup.randomness import is_random, is_readable
from onrecord.markup.secret_shapes import Range

_SHORTEST = 20
_SHORTEST_HEX = 32
_DIGEST_LENGTHS = (32, 40, 56, 64, 96, 128)
_LOOK_BACK = 60

_WORD = lazy_regex(rf"(?<![\w+/~.-])[\w+/~.-]{{{_SHORTEST},}}+(?:={{1,2}}(?![\w=\"']\w))?", re.A)
_URL = lazy_regex(r"(?:://|(?<![\w.-])(?:[a-z0-9-]{1,63}+\.){1,5}[a-z]{2,6}/)[^\s<>\"`|]*+")
_PART = lazy_regex(r"[A-Za-z0-9+]+")
_HEX = lazy_regex(r"[0-9a-f]+|[0-9A-F]+")
_ULID = lazy_regex("0[0-7][0-9A-HJKMNP-TV-Z]{24}")
_LONG_HEX = lazy_regex(rf"[0-9a-f]{{{_SHORTEST_HEX},}}|[0-9A-F]{{{_SHORTEST_HEX},}}")

_FOLDER = lazy_regex(r"(?:\A|/)(?:[A-Z]?[a-z]{3,}+(?:[._-][\w.-]*+)?|[.~]\.?|\.[a-z]++)/")
_WINDOWS_FOLDER = lazy_regex(r"(?:\b[A-Z]:|\\[\w .-]{2,})\\\Z")
_FILE_OR_HOST = lazy_regex(r"\.(?:[a-z][a-z0-9]{1,7})\Z")
_IMAGE = lazy_regex(r"\w/[\w.-]+[:@]\Z")
_KINDS_OF_ID = (
    r"id|[ug]uid|ulid|cid|arn|trace(?:parent)?|span|request|req|correlation|transaction|txn?|event|evt|msg"
    r"|commit|rev(?:ision)?|sha-?\d{0,3}|md5|h1|hash|digest|checksum|integrity|etag|fingerprint|thumbprint"
    r"|version|build|release|branch|main|master|tag|image|container|job|run|cache|cursor|nonce|boundary"
)
_LABEL = lazy_regex(
    rf"(?:(?<![a-z])(?:{_KINDS_OF_ID})|(?-i:(?<=[a-z0-9])(?:I[dD]|Hash))|(?:trace|request|span)id|pub(?:lic)?.?key"
    r"|ssh-(?:rsa|ed25519)|nistp\d+)s?(?:-\d)?(?:[\"'`*]{0,3}(?: is| was| ?[:=#])?[ \"'`*(\[]{0,4})\Z"
    r"|;base64,\Z",
    re.I,
)
_SESSION_LABEL = lazy_regex(r"(?:sess(?:ion)?|secret).?id\W*\Z", re.I)
_SAYS_WHAT_IT_IS = lazy_regex(
    rf"(?:[a-z]+[_.-]){{0,3}}(?i:{_KINDS_OF_ID})[_.-]|0x[0-9a-fA-F]+\Z|v?\d+\.\d+"
    r"|[A-Z]{1,6}_[k-l][\w-]{6,40}\Z"  # A node of GitHub's API
    r"|_{1,2}Z[NLTS\d]"  # A symbol of C++ or Rust
)
_CERTIFICATE = lazy_regex(
    r"BEGIN (?:CERTIFICATE|(?:RSA |PGP )?PUBLIC KEY)[A-Z ]{0,10}-{5}[\w\s+/=\\]*+(?=-{5}END)", re.A
)
# What is random in an address mostly names a page, unless the address says that it lets one in.
_LETS_ONE_IN = lazy_regex(
    r"(?:hooks?|tokens?|secrets?|keys?|reset|invit(?:e|ation)s?|verify|confirm|magic|auth|login|password)"
    r"(?:[_-][a-z]+)?/(?P<between>(?:[\w-]+/){0,2})\Z|/bot\d+:\Z",
    re.I,
)
_PARAMETER = lazy_regex(r"[?&#](?!utm_|list=|page|cursor|after=|before=)[\w.-]{1,40}(?<!id)(?<!ids)=\Z", re.I)


def random_words(text: str) -> Iterator[Range]:
    if max(map(len, text.split()), default=0) < _SHORTEST:
        return
    if not (words := list(_WORD.finditer(text))):
        return
    urls, certificates = ([found.span() for found in each.finditer(text)] for each in (_URL, _CERTIFICATE))
    for found in words:
        if _is_within(found.end(), urls):
            yield from _in_address(found)
        elif not _is_within(found.end(), certificates):
            yield from _unless_explained(found)


def _unless_explained(found: re.Match[str]) -> Iterator[Range]:
    word = found[0].strip(".~")
    start = found.start() + found[0].index(word)
    if _holds_random(word) and not _is_explained(word, found.string[max(start - _LOOK_BACK, 0) : start]):
        yield start, start + len(word)


def _is_within(end: int, ranges: list[Range]) -> bool:
    index = bisect_right(ranges, end - 1, key=lambda each: each[0])
    return index > 0 and end <= ranges[index - 1][1]


def _in_address(found: re.Match[str]) -> Iterator[Range]:
    start = found.start()
    if _PARAMETER.search(found.string, max(start - _LOOK_BACK, 0), start):
        yield from _unless_explained(found)
    for step in found[0].rstrip(".").split("/"):
        is_long = len(step) >= _SHORTEST and not _FILE_OR_HOST.search(step)
        cue = is_long and _LETS_ONE_IN.search(found.string, max(start - _LOOK_BACK, 0), start)
        # Further on, as in /auth/commit/, hex digits are more likely a hash.
        if cue and (_holds_random(step) or (not cue["between"] and _LONG_HEX.fullmatch(step))):
            yield start, start + len(step)
        start += len(step) + 1


def _holds_random(word: str) -> bool:
    if _HEX.fullmatch(word):
        return len(word) > 40 and len(word) not in _DIGEST_LENGTHS and _is_random_hex(word)
    # A hash stands alone. Hex digits that are joined to a vendor's letters are a key.
    if any(map(_is_random_hex, _LONG_HEX.findall(word))):
        return bool(re.search("[A-Za-z]{2}", _LONG_HEX.sub("-", word))) and "/" not in word
    return any(map(_is_random_stretch, _stretches(word)))


def _is_random_hex(digits: str) -> bool:
    return len(set(digits)) >= 10 and not digits.isdigit()


def _stretches(word: str) -> Iterator[str]:
    """What is left between a name's words and numbers."""
    for is_plain, run in groupby(_PART.finditer(word), key=lambda part: _is_plain(part[0])):
        if not is_plain:
            parts = list(run)
            yield word[parts[0].start() : parts[-1].end()]


def _is_plain(part: str) -> bool:
    return len(part) >= 4 and (bool(_HEX.fullmatch(part) or _ULID.fullmatch(part)) or is_readable(part))


def _is_random_stretch(stretch: str) -> bool:
    parts = _PART.findall(stretch)
    if any(len(part) >= _SHORTEST and is_random(part) for part in parts):
        return True
    # Base64 has separators of its own. Pods, Slack's ids and the like have more of them, and one case.
    has_both_cases = any(re.search("[a-z][0-9]*[A-Z]", part) for part in parts)
    is_long = len(stretch) >= max(_SHORTEST, 6 * len(parts))
    return has_both_cases and is_long and "." not in stretch and is_random(stretch)


def _is_explained(word: str, before: str) -> bool:
    is_path = "+" not in word and not word.endswith("=") and _FOLDER.search(word)
    if is_path or _FILE_OR_HOST.search(word) or _WINDOWS_FOLDER.search(before) or _IMAGE.search(before):
        return True
    return bool(_SAYS_WHAT_IT_IS.match(word)) or is_named_as_an_id(before)


def is_named_as_an_id(before: str) -> bool:
    """Whether this text, which comes just before a value, calls it an id, a hash or the like."""
    return bool(_LABEL.search(before)) and not _SESSION_LABEL.search(before)
