"""Recognises a URL in text, and works out where a browser would go."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from urllib.parse import quote, unquote

_PLAIN = r"""[^\s<>`|"()\[\]“”…\u3001-\u303f，！？（）]++"""
# Brackets belong to a URL only in pairs, as in /wiki/Ada_(language) and ?id[]=1.
URL_TAIL = rf"(?>(?:{_PLAIN}|\((?:{_PLAIN})?\)|\[(?:{_PLAIN})?\](?!\())+)"
TRAILING_PUNCTUATION = ".,:;!?*_~'’\\"
EMAIL = r"[\w.+-]++@[\w-]++(?>(?:\.[\w-]++)+)"

_WWW_HOST = r"(?<![\w.@/-])www(?>(?:\.[^\W_][\w-]{0,62}+(?<!_)){2,9})(?::\d{1,5})?"
_BARE_URL = re.compile(rf"https?://{URL_TAIL}|{_WWW_HOST}(?:(?=[/?#]){URL_TAIL})?", re.I)
_LINKABLE = re.compile(rf"https?://[^/\\?#\s]|mailto:{EMAIL}(?:\?|\Z)", re.I | re.A)
_UNSAFE_IN_LINK = re.compile(r"""[\s<>`|"\\]""")
_WEB_PREFIX = re.compile(
    r"https?:[/\\]*|[/\\]{2,}|(?=[\w-]++(?>(?:\.[\w-]++)+)\.?(?::\d+)?(?:[/?#]|\Z))", re.I
)
_HOST = re.compile(r"\[[^\]]*\]|[^:]*")
_TAB_OR_LINE_END = re.compile(r"[\t\r\n]")
_AUTHORITY_END = re.compile(r"[/\\?#]")
_CONTROLS_AND_SPACE = "".join(map(chr, range(0x21)))
_LONGEST_LABEL = 63


def bare_urls(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each `http://`, `https://` or `www.` address in plain text."""
    for found in _BARE_URL.finditer(text):
        yield found.start(), found.start() + len(found[0].rstrip(TRAILING_PUNCTUATION))


def is_linkable(url: str) -> bool:
    return bool(_LINKABLE.match(url))


def link_target(url: str) -> str:
    """The same address, without the characters that end a link in Markdown or in Slack."""
    # Browsers read a backslash before the query as a slash; encoding it could change the host.
    path, mark, query = url.partition("?")
    return _UNSAFE_IN_LINK.sub(lambda found: quote(found[0]), path.replace("\\", "/") + mark + query)


def host_of(url: str) -> str | None:
    """The host a browser would visit, in lower-case ASCII. None unless the address is a web address."""
    url = _TAB_OR_LINE_END.sub("", url).strip(_CONTROLS_AND_SPACE)
    if not (prefix := _WEB_PREFIX.match(url)):
        return None
    authority = _AUTHORITY_END.split(url[prefix.end() :], maxsplit=1)[0]
    host = _HOST.findall(authority.rpartition("@")[2])[0]
    return _canonical(unquote(host)) or None


def host_matches(host: str | None, patterns: Iterable[str]) -> bool:
    """`example.com` matches only itself, and `*.example.com` only its subdomains."""
    if not host:
        return False
    name = _canonical(host)
    return any(
        name.endswith(pattern[1:]) if pattern.startswith("*.") else name == pattern
        for pattern in map(_canonical, patterns)
    )


@lru_cache(maxsize=64)
def _canonical(host: str) -> str:
    labels = unicodedata.normalize("NFKC", host).lower().replace("。", ".").removesuffix(".").split(".")
    return ".".join(map(_ascii_label, labels))


def _ascii_label(label: str) -> str:
    if label.isascii() or len(label) > _LONGEST_LABEL:
        return label
    # Not the idna codec: it turns ß into ss, which browsers treat as another host.
    return "xn--" + label.encode("punycode").decode()
