"""Finds secrets by their format. Each finder yields the start and end of what must go."""

import re
from collections.abc import Iterator

from onrecord.core.lazy_regex import lazy_regex
from onrecord.markup.randomness import may_be_random

Range = tuple[int, int]

_TOKENS = (
    r"xox[a-z](?:\.xox[a-z])?-(?=[a-z]?\d)[\w%+-]{8,}",  # Slack
    r"xapp-\d-[\w-]{8,}",
    r"gh[pousr]_[\w-]{20,}(?:\.[\w-]{8,}){0,2}",  # GitHub, with its ghs_<app id>_<JWT> form
    r"ghs_\d+_[\w-]+(?:\.[\w-]+){1,2}",
    r"github_pat_\w{20,}",
    r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16,}",  # AWS
    r"AIza[\w-]{30,}",  # Google
    r"(?:GOCSPX-|ya29\.)[\w-]{20,}(?:\.[\w-]{8,})*",
    r"(?:hf|gsk|r8|npm|do[por]_v1|whsec|lin_api|ntn|shpat)_[A-Za-z0-9]{30,}",
    r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}",  # Stripe
)
# These prefixes also end ordinary words ("task-"), so they count only at the start of one.
_WORD_TOKENS = (
    r"sk-(?:ant|proj|svcacct|admin|or)-[\w-]{16,}",  # Anthropic, OpenAI, OpenRouter
    r"(?:sk|xai|pplx)-[A-Za-z0-9]{20,}[\w-]*",
    r"(?:glpat-|pypi-AgE)[\w-]{20,}",
    r"SG\.[\w-]{16,64}\.[\w-]{16,}",  # SendGrid
)
_WEBHOOKS = (
    r"hooks\.slack(?:-gov)?\.com/(?:services|workflows|triggers|actions|commands|app)/",
    r"(?:\w{1,9}\.)?discord(?:app)?\.com/api/webhooks/",
    r"[\w-]{1,63}\.webhook\.office\.com/",
    r"hooks\.zapier\.com/hooks/",
)
# Each with a piece, in lower case, that all its matches hold. Text without that is spared the search.
_SHAPES = tuple(
    (piece, lazy_regex(pattern, re.A))
    for piece, pattern in (
        ("", "(" + "|".join(_TOKENS) + ")"),
        ("", r"(?<![A-Za-z0-9])(" + "|".join(_WORD_TOKENS) + ")"),
        ("eyj", r"(?<![\w-])[_-]*+(eyJ[\w-]{8,}+\.[\w-]{2,}+\.[\w-]*)"),  # JWT
        ("hook", r"(?i)(?<![a-z0-9])((?:https?://)?(?:" + "|".join(_WEBHOOKS) + r")[\w/@%-]{8,})"),
        ("@", r"""://([^\s/:<>"`?#]*+:[^\s/<>"`|]+|[\w-]{20,}+)@"""),  # credentials in a URL
        (
            "authorization",
            r"""(?i)authorization["']?[ ]?[:=][ ]?["']?(?:bearer|basic|token)[ ]+([\w.~+/=-]{6,})""",
        ),
        ("bearer", r"(?i)\bbearer[ ]+(?=[a-z_.~+/=-]{0,64}\d)([\w.~+/=-]{12,})"),
        ("sig", r"(?i)[?&](?:sig|signature|x-amz-signature|x-goog-signature)=([\w%+/=-]{16,})"),
    )
)

_ASSIGNMENT = lazy_regex(
    r"""(?: (?P<password> pass(?:word|wd|phrase|code) | (?<![a-z])pwd | _pass )
          | secret | token | (?:api|access|secret|private|account|signing|handoff|encryption)[ _-]?key )
        ["'`*]{0,3}
        (?: (?P<tight>=(?![=>\s]))
          | [ \t]{0,20} (?:=>|:=|[:=](?![:=]))
          | (?P<verb>[ ](?:is|was)) (?:[ ]now)? (?::|(?=[ ])) )
        (?:\*{1,2}(?=[ ]))? [ \t]{0,20}
        (?: (?P<quote>["'`“‘]) (?P<quoted>[^\n]{1,200}?) (?:(?P=quote)|[”’])
          | ["'`“‘]? (?P<bare>[^\s"`]{1,64}) )""",
    re.I | re.X,
)
_IN_EVERY_ASSIGNMENT = lazy_regex("pass|pwd|secret|token|key")
_REST_OF_VALUE = lazy_regex(r"""(?:[^\s"`&;]++|[&;](?![\w-]{1,40}=))*""")
# A name for a secret, or a stand-in for one: $TOKEN, <your key>, ****, os.environ["KEY"], a link.
_STAND_IN = lazy_regex(
    r"\$[{(]|\$[A-Z_]+\Z|[<{]|%[(s]|\\?\[redacted|[*x•.…_-]+\Z|https?://|[A-Za-z_][A-Za-z_.]*[(\[](?!\d)"
    r"|[A-Z]+(?:_[A-Z]+)+\Z|(?:self|settings|config|secrets|env|process|os|args)\.[A-Za-z_.]+\Z"
)
_ORDINARY_WORD = lazy_regex(r"[^\W\d_][^\W\d_A-Z]*(?:['’/-][^\W\d_A-Z]+)*|[A-Z]+")
_REMARK = lazy_regex(
    "bad|blank|broken|changed|correct|empty|expired|false|fine|gone|hidden|incorrect|invalid|long|missing"
    "|none|null|optional|required|reset|rotated|same|short|str|string|true|undefined|unknown|unset|updated"
    "|valid|weak|wrong|yes|different|here|okay|ready|right|stale|strong",
    re.I,
)
_NAME_IN_CODE = lazy_regex(r"[A-Za-z_]++(?P<member>(?>(?:\??\.[A-Za-z_]++)+)(?:\(|\Z)|\[\d\]?\Z)?")
_NAMES_A_PASSWORD = lazy_regex(r"(?:(?:\A|[._])(?:password|passwd|pwd)|[a-z]Password)\Z")
_NAMES_A_KEY = lazy_regex(r"(?:(?:\A|_)(?:token|key|secret)|[a-z](?:Token|Key|Secret|Credentials?))\Z")
_CODE_GOES_ON = lazy_regex(r"[,)]|;(?!\w)| [|}]")
_THE_FIX_IS = lazy_regex(r"\b(?:fix|commit|patch) (?:for|to|of) [\w ]{1,40} (?:is|was) `?\Z", re.I)
_PROSE_ENDINGS = ("ed", "ing", "ble", "re")
_CLAUSE_END = lazy_regex(r"[ \t]*(?:\n|\Z)")

_KEY_EDGE = lazy_regex(r"-{0,5}(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-{0,5}")
_KEY_GAP = r"(?>(?:[\s>]++|\\[rn])*)"
_KEY_BODY = lazy_regex(
    rf"(?>(?:{_KEY_GAP}(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n]*|[A-Za-z0-9+/=]{{16,}}+))*)"
    r"(?:(?:\n|\\n)[A-Za-z0-9+/=]++(?=[.…]*(?:\n|\Z)))?"
)
_KEY_BODY_BACKWARDS = lazy_regex(r"(?>(?:\s|[rn]\\)*)[A-Za-z0-9+/=]*+(?:[\s\\]++[A-Za-z0-9+/=]{16,}+)+")


def tokens(text: str) -> Iterator[Range]:
    lowered = text.lower()
    for piece, shape in _SHAPES:
        if piece in lowered:
            for found in shape.finditer(text):
                yield found.span(1)


def assigned_values(text: str) -> Iterator[Range]:
    """The value in `password: x`, `API_KEY=x` or `the password is x`."""
    if not _IN_EVERY_ASSIGNMENT.search(text.casefold()):
        return
    position = 0
    while found := _ASSIGNMENT.search(text, position):
        position, end = found.span("quoted") if found["quoted"] else _bare_value(found, found.end())
        value = text[position:end]
        if value and not is_stand_in(value) and _is_secret(value, found):
            start, position = position, end if found["quoted"] else _bare_value(found, len(text))[1]
            yield start, position


def private_keys(text: str) -> Iterator[Range]:
    """PEM blocks, also those that have lost their first or last line."""
    if "PRIVATE KEY" not in text:
        return
    edges = list(_KEY_EDGE.finditer(text))
    for before, edge, after in zip([None, *edges], edges, [*edges[1:], None], strict=False):
        if edge[1] == "BEGIN" and after and after[1] == "END":
            yield edge.start(), after.end()
        elif edge[1] == "BEGIN":
            body = _KEY_BODY.match(text, edge.end(), after.start() if after else len(text))
            if body and body[0]:
                yield edge.start(), body.end()
        elif body := _KEY_BODY_BACKWARDS.match(text[before.end() if before else 0 : edge.start()][::-1]):
            yield edge.start() - body.end(), edge.end()


def is_stand_in(value: str) -> bool:
    return bool(_STAND_IN.match(value))


def is_remark(value: str) -> bool:
    """It says how the secret is, as in "password: wrong"."""
    return bool(_REMARK.fullmatch(value))


def is_commit_of_a_fix(value: str, text: str, start: int) -> bool:
    """As in "the fix for the token is", before a hash at `start`."""
    is_hash = re.fullmatch("[0-9a-f]{7,40}", value)
    return bool(is_hash and _THE_FIX_IS.search(text, max(start - 70, 0), start))


def is_last_word_a_password(word: str, text: str, end: int) -> bool:
    """A plain word that ends its line at `end`, and is no participle or adjective by its looks."""
    is_word = len(word) >= 4 and word.isascii() and word.isalpha() and not word.isupper()
    return is_word and not word.endswith(_PROSE_ENDINGS) and bool(_CLAUSE_END.match(text, end))


def _bare_value(found: re.Match[str], reach: int) -> Range:
    """An unquoted value ends before closing punctuation, or the next parameter of a query."""
    start = found.start("bare")
    value = _REST_OF_VALUE.match(found.string, start, reach)
    return start, start + len(value[0].rstrip(".,;:?)}>'") if value else "")


def _is_variable(value: str, found: re.Match[str]) -> bool:
    """As in `apiKey = options.apiKey` and `connect(password=db_password)`."""
    name = _NAME_IN_CODE.match(value)
    if not name or not (name["member"] or name[0] == value) or may_be_random(name[0]):
        return False
    sign = found.string[found.start() : found.start("bare")].rstrip() if found["bare"] else ""
    if not sign.endswith(("=", ":", "=>")):
        return False
    is_code = _CODE_GOES_ON.match(found.string, found.start("bare") + len(value)) or (
        found.string.endswith(("self.", "this."), 0, found.start())
    )
    if found["password"]:
        # People do choose my_password, and write it after a colon.
        return bool(_NAMES_A_PASSWORD.search(value) and (name["member"] or (is_code and "=" in sign)))
    return bool(name["member"] or (is_code and _NAMES_A_KEY.search(value)))


def _is_secret(value: str, found: re.Match[str]) -> bool:
    word = value.strip("*_~!")
    if is_remark(word) or _is_variable(value, found):
        return False
    if is_commit_of_a_fix(value, found.string, max(found.start("quoted"), found.start("bare"))):
        return False
    is_word = bool(_ORDINARY_WORD.fullmatch(word))
    if not found["password"]:
        is_random = len(value) >= 20 and "-" not in value if is_word else len(value) >= 8
        return is_random and value.isascii() and " " not in value
    if found["quoted"] or found["tight"] or not is_word:
        return len(value) >= 3
    # "password: swordfish" gives one away; "password: ask Sam" and "the password is outdated" do not.
    is_prose = found["verb"] and word.endswith(_PROSE_ENDINGS)
    return not is_prose and len(word) >= 4 and bool(_CLAUSE_END.match(found.string, found.end()))
