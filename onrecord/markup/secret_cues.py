"""Finds values that their context marks as secret: in prose, flags, headers, cookies, queries, settings.

The weaker the cue, the more the value must look like a secret. `--password` takes any word, "with password"
takes one that is not a plain word, and "key" takes only a long random one.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from onrecord.core.lazy_regex import lazy_regex
from onrecord.markup.randomness import may_be_random
from onrecord.markup.secret_shapes import (
    Range,
    is_commit_of_a_fix,
    is_last_word_a_password,
    is_remark,
    is_stand_in,
)
from onrecord.markup.secret_values import could_be_key, could_be_password, is_uuid

_IN_OTHER_LANGUAGES = (
    "passwort|kennwort|wachtwoord|contraseña|senha|mot de passe|lösenord|salasana|hasło|heslo|şifre"
    "|пароль|パスワード|密码|密碼|비밀번호|패스워드"
)
_PASSWORD = rf"""(?: pass?w(?:or)?ds? | pass(?:phrase|code) | pss?wd
    | (?:(?<![a-z])|(?<=db)|(?<=user)) (?:pwd?|psw) | {_IN_OTHER_LANGUAGES.replace(" ", "[ ]")} )"""
_PASSWORD_STARTS = f"pass|pasw|pw|psw|pssw|{_IN_OTHER_LANGUAGES}"
_KEY = r"""(?: secret | token | key | credentials? | authorization | cookie | licen[cs]e
    | (?<![a-z])(?:creds|pat|psk|sid|jwt|salt|bearer|hmac) | sess(?:ion)?[_-]?id | _session(?=[=:])
    | (?<![a-z])auth(?=[\\"']{0,2}[ ]?[:=]) | schlüssel | clave | ключ | токен )"""
_KEY_STARTS = (
    "secret|token|key|cred|auth|cookie|licen|pat|psk|sid|jwt|salt|bearer|hmac|sess|_session"
    "|schlüssel|clave|ключ|токен"
)
# As in SECRET_KEY_BASE or passwordProd, but not in password_file or keyId, which only tell of the secret.
_TELLS_OF = r"""(?: id|name|file|path|dir|ur[il]|arn|ref|type|kind|alias|hash|sha|md5|digest|fingerprint
    |version|class|provider|store|len|size|policy|encod|algo|field|prefix|pattern|format|expir|ttl|env )"""
_REST_OF_NAME = rf"""(?> (?: (?:[_-]|(?-i:(?=[A-Z][a-z]))) (?!{_TELLS_OF})
    (?-i:[A-Z]?[a-z]{{1,12}}+|[A-Z]{{1,12}}+) | [_-]?\d{{1,2}}+ ){{0,2}} ) (?![a-z0-9_-])"""
_SIGN = r"""(?: [\\"'`*\]]{0,4}+ [ \t]{0,20}+ (?:=>|[!=]==?|->|→|:=|:-|[:=：](?![:=])|[–—-](?=[ ]))
    (?:\*{1,2}(?=\s))? )"""
_VERB = r"""(?: (?: ['’]s | [ ](?:is|was|are|to|as|ist|lautet|es|est|é|(?:should|will|must|would)[ ]be)
    (?:[ ](?:now|still|just|actually|currently|(?:set|reset|changed)[ ]to))? ) :? (?=\s) | [は是为] )"""
# "the password for the staging database is"
_WHICH = r"""(?: [ ](?:for|of|on|to|in|at|from|that|we|i|you|für|para|pour|du|de)
    (?:[ ][^\s,;!?:=]{1,40}+(?<!\.)){1,6}? | [ ]\([^()\n]{1,40}+\) )"""
_ANNOUNCES = f"{_WHICH}?? (?:{_SIGN}|{_VERB})"
_GAP = r"[ \t]{0,20}+"
_NEXT_LINE = r"""(?: [ \t|>-]{0,20}+ (?>(?:\r?\n[ \t>]{0,20}+){1,2})
    (?: ```(?:[a-z]{0,12}\n)?[ \t>]{0,20}+ | [-•][ ] )? )"""
# How XML and lists of variables give the value of a name.
_THEN_VALUE = (
    r"""(?: </(?:name|key)>\s{0,40}+<(?:value|string)> | ["']?,?\s{1,40}+["']?value["']?[:=][ ]? )"""
)
_LOGIN = r"(?<![a-z])(?:cred(?:ential)?s?|log[ ]?in|sign[ ]in|account|user(?:name)?[ ]?/[ ]?pass(?:word)?)"
_LATER = r"(?:[ ][^\n|;&]{0,200}?)??[ ]"
_VALUE = r"""(?= \\?["'“‘`] (?P<quoted>[^\n"'”’`]{1,100}?) \\?["'”’`]
    | ["'“‘`]{0,3}+ (?P<bare>[^\s"`]{1,100}+) )"""

_END_OF_VALUE = lazy_regex(r"""[\s"`]|\\["n]|</|<br|[&;,][\w-]{1,40}=|\]\(|\Z""")
_PUNCTUATION = ".,;:?)]}>'”’。"
_OPENS_NOTHING = lazy_regex(
    r"(?:pub(?:lic|lishable)?|primary|foreign|partition|sort|row|cache|object|s3|idempotency|dedupe?|routing"
    r"|unique|record|message|lock|trigger|host|gpg|pgp|page|next|continuation|resume)[ _.-]?\Z",
    re.I,
)
_TALK_OF_A_COMMIT = lazy_regex(r"\b(?:commit|hash|sha|id)\b", re.I)
_TALK = lazy_regex("and|are|argument|but|does|flag|for|from|instead|not|option|parameter|the|was|when|with")
_COOKIES = lazy_regex(r"""cookies?["']?[ ]?[:=][ ]?["']?|(?<!\S)(?:--cookie|-b)[ ]["']?""", re.I)
_COOKIE = lazy_regex(r"""[ ]?([\w.$-]{1,80}+)=([^\s;"'`]*+)(?:;(?>(?:[ ]?[A-Za-z]{1,12};)*))?""")
_COOKIE_ATTRIBUTES = ("domain", "expires", "max-age", "path", "samesite")


class _Candidate(NamedTuple):
    value: str
    cue: re.Match[str]
    end: int

    @property
    def before(self) -> str:
        return self.cue.string[max(self.cue.start() - 30, 0) : self.cue.start()]


def _is_any_word(found: _Candidate) -> bool:
    return len(found.value) >= 3 and not _TALK.fullmatch(found.value) and found.value[0] not in "-/[=("


def _is_password(found: _Candidate) -> bool:
    return could_be_password(found.value)


def _is_announced_password(found: _Candidate) -> bool:
    if _is_password(found) or re.fullmatch(r"\d{6,12}", found.value):
        return True
    # "Send the password to support" ends in a plain word too.
    is_stated = found.cue[0].rstrip().endswith((":", " is", " was"))
    return is_stated and is_last_word_a_password(found.value, found.cue.string, found.end)


def _is_password_below(found: _Candidate) -> bool:
    """Below `password:` may as well stand the next setting."""
    return _is_password(found) and not found.cue.string.startswith(":", found.end)


def _is_key(found: _Candidate) -> bool:
    if not could_be_key(found.value) or _OPENS_NOTHING.search(found.before):
        return False
    start = found.end - len(found.value)
    if _TALK_OF_A_COMMIT.search(found.cue[0]) or is_commit_of_a_fix(found.value, found.cue.string, start):
        return False
    # Anything has a key, so by itself that word does not make a secret of a UUID.
    is_vague = found.cue[0][:3].lower() == "key" and not re.search(r"(?:api |[\w-])\Z", found.before, re.I)
    return not (is_vague and is_uuid(found.value))


def _is_key_or_password(found: _Candidate) -> bool:
    return _is_key(found) or _is_password(found)


def _is_digits(found: _Candidate) -> bool:
    return bool(re.fullmatch(r"\d{4,8}", found.value))


class _Rule(NamedTuple):
    # What the cue can start with, in lower case and between bars. Trying it only there saves time.
    starts: str
    cue: str
    accepts: Callable[[_Candidate], bool]


_PASSWORD_NAME, _KEY_NAME = _PASSWORD + _REST_OF_NAME, _KEY + _REST_OF_NAME
_FLAG = r"(?<![\w-])--?(?!no-|ask-)[a-z-]{0,20}?"
_USER = r"""["']?[^\s:]{1,80}+:"""
_RULES_FOR_THE_NEXT_LINE = (
    _Rule(_PASSWORD_STARTS, f"{_PASSWORD_NAME} {_ANNOUNCES} {_NEXT_LINE}", _is_password_below),
    _Rule(_KEY_STARTS, f"{_KEY_NAME} {_ANNOUNCES} {_NEXT_LINE}", _is_key),
)
_RULES = (
    *_RULES_FOR_THE_NEXT_LINE,
    # Prose, headers, queries and settings
    _Rule(_PASSWORD_STARTS, f"{_PASSWORD} {_ANNOUNCES} {_GAP}", _is_announced_password),
    _Rule(_PASSWORD_STARTS, rf"""{_PASSWORD_NAME} (?:{_SIGN}|[ \t(]|["'],) {_GAP}""", _is_password),
    _Rule("pass", rf"(?:(?<![a-z])|(?<=db)|(?<=sql)|(?<=my))pass (?:{_SIGN}|[ ]is[ ]) {_GAP}", _is_password),
    _Rule("user|login", r"(?:user(?:name)?|login):?[ ]\S{1,60}+[ ](?:and[ ])?pass[ ]", _is_password),
    _Rule(_KEY_STARTS, f"{_KEY_NAME} {_ANNOUNCES} {_GAP}", _is_key),
    _Rule(_KEY_STARTS, rf"""{_KEY_NAME} (?:[ \t(>]|["'],|{_THEN_VALUE}) {_GAP}""", _is_key),
    _Rule("auth", rf"authorization {_SIGN} {_GAP} [\"']? [a-z-]{{2,20}}+[ ]", _is_key),
    _Rule(
        "cred|login|log in|sign in|account|user",
        rf"""{_LOGIN} {_WHICH}?? (?:{_SIGN}|{_VERB}|[ ]with)?
            [ ]`?[\w.@+-]{{1,60}}+`? (?:[ ]/[ ]|[:/](?!/))""",
        _is_password,
    ),
    _Rule(
        "pin|otp|2fa|mfa|verification",
        rf"(?<![a-z])(?:(?-i:PIN)|otp|(?:2fa|mfa|pin|verification)[ ]code) {_ANNOUNCES} {_GAP}",
        _is_digits,
    ),
    # XML and SQL
    _Rule("pass", rf"password(?:>(?=[^<\s]{{1,100}}+</)|{_THEN_VALUE})", _is_any_word),
    _Rule("secret", rf"secret(?:[._-]?key)?(?:>|{_THEN_VALUE})", _is_key_or_password),
    _Rule("identified|pass", r"(?-i:IDENTIFIED[ ]BY|PASSWORD)[ ](?=')", _is_any_word),
    _Rule("user", r"user[ ]\S{1,80}+[ ]identified(?:[ ]with[ ]\S{1,40}+)?[ ]by[ ]", _is_password),
    # Flags
    _Rule("--| -", rf"[ ]?{_FLAG}(?:pass(?:word|wd|phrase)|(?:store|key)pass)[ ]", _is_any_word),
    _Rule("--", rf"{_FLAG}(?:pass|pwd?|token|secret|api-?key)[ =]", _is_key_or_password),
    _Rule("mysql|mariadb", rf"(?:mysql|mariadb)[a-z-]{{0,10}}+ {_LATER} (?-i:-p)", _is_any_word),
    _Rule("sshpass", r"sshpass[ ]-p[ ]?", _is_any_word),
    _Rule("login|mongo|sqlcmd", rf"(?:login|mongo[a-z]{{0,8}}+|sqlcmd) {_LATER} -p[ ]", _is_password),
    _Rule("redis-cli", rf"redis-cli {_LATER} -a[ ]", _is_any_word),
    _Rule("ldap", rf"ldap[a-z]{{3,8}}+ {_LATER} (?-i:-w)[ ]", _is_any_word),
    _Rule("curl", rf"curl {_LATER} (?:-u[ ]?|--(?:proxy-)?user[ =]) {_USER}", _is_any_word),
    _Rule("--| -", rf"(?:[ ]-u[ ]|--user[ =]) {_USER}", _is_password),
)
_RULES_BY_START = {
    start: [rule for rule in _RULES if start in rule.starts.split("|")]
    for each in _RULES
    for start in each.starts.split("|")
}


def cued_values(text: str) -> Iterator[Range]:
    yield from _by_rules(_RULES, text)
    if "ookie" in text or "OOKIE" in text or "curl" in text:
        yield from _cookies(text)


def values_below_their_cue(text: str) -> Iterator[Range]:
    if "\n" in text:
        yield from _by_rules(_RULES_FOR_THE_NEXT_LINE, text)


def _by_rules(rules: Sequence[_Rule], text: str) -> Iterator[Range]:
    # İ is the one letter that is longer in lower case, and would shift all after it.
    lowered = text.replace("İ", "I").lower()
    for start in filter(lowered.__contains__, _RULES_BY_START):
        for rule in _RULES_BY_START[start]:
            if rule in rules:
                yield from _values_after(rule, start, text, lowered)


@cache  # On first use, since most jobs need few of them and each takes milliseconds.
def _compiled(cue: str) -> re.Pattern[str]:
    return re.compile(cue + _VALUE, re.I | re.X)


def _values_after(rule: _Rule, start: str, text: str, lowered: str) -> Iterator[Range]:
    pattern, position = _compiled(rule.cue), 0
    while (index := lowered.find(start, position)) >= 0:
        position = index + 1
        if (cue := pattern.match(text, index)) and (secret := _secret_after(cue, rule)):
            position = secret[1]
            yield secret


def _secret_after(cue: re.Match[str], rule: _Rule) -> Range | None:
    """Only the beginning of a long value is judged, so that many cues in one word cost little."""
    start, end = cue.span("quoted") if cue["quoted"] else _bare_value(cue, cue.end("bare"))
    value = cue.string[start:end]
    if not value or is_stand_in(value) or is_remark(value) or not rule.accepts(_Candidate(value, cue, end)):
        return None
    return (start, end) if cue["quoted"] else _bare_value(cue, len(cue.string))


def _bare_value(cue: re.Match[str], reach: int) -> Range:
    start = cue.start("bare")
    end = _END_OF_VALUE.search(cue.string, start, reach)
    return start, start + len(cue.string[start : end.start() if end else reach].rstrip(_PUNCTUATION))


def _cookies(text: str) -> Iterator[Range]:
    """A cookie of any name may be the one that signs its holder in."""
    position = 0
    while header := _COOKIES.search(text, position):
        position = header.end()
        while cookie := _COOKIE.match(text, position):
            position, value = cookie.end(), cookie[2].rstrip(_PUNCTUATION)
            is_value = cookie[1].lower() not in _COOKIE_ATTRIBUTES and not is_stand_in(value)
            if is_value and len(value) >= 8 and (could_be_password(value[:100]) or may_be_random(value)):
                yield cookie.start(2), cookie.start(2) + len(value)
