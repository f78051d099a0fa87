"""Finding every address in a text that Slack or GitHub would make clickable."""

import re
from collections.abc import Iterator
from functools import cache

from onrecord.markup.parsing import Block, parse, walk
from onrecord.markup.references import Reference, find_references
from onrecord.markup.spans import spans_of, text_of
from onrecord.markup.urls import (
    EMAIL,
    TRAILING_PUNCTUATION,
    URL_TAIL,
    host_matches,
    host_of,
    is_linkable,
    link_target,
)

__all__ = ["Reference", "find_links", "find_references", "host_matches", "host_of"]

_ADDRESS = re.compile(
    rf"""(?P<url> (?: https?:// | (?<![a-z0-9+])(?![a-z0-9+]{{1,20}}https?://)[a-z][a-z0-9+]{{1,20}}:// )
                  (?:[^\s/<>|]*@)? {URL_TAIL} )
       | (?<![\w.+-]) (?P<email>{EMAIL})(?![/@])
       | (?<![^\W_])(?<![^\W_][_-])(?<![\w.]/) (?P<host>[^\W_][\w-]{{0,62}}+(?:\.[^\W_][\w-]{{0,62}}+){{1,12}}+)
         (?!:// ) (?::\d{{1,5}}(?=/))? (?P<more>(?=/|\?\w))?""",
    re.I | re.X,
)
_PATH = re.compile(URL_TAIL)
_IP_ADDRESS = re.compile(r"\d{1,3}(?:\.\d{1,3}){3}")
# Without a path, most endings are likelier a file (.py, .md, .sh) or an attribute (.id, .name, .info).
_PLAINLY_DOMAINS = frozenset(
    [
        "ai",
        "app",
        "au",
        "be",
        "biz",
        "br",
        "ca",
        "ch",
        "cloud",
        "cn",
        "co",
        "com",
        "cz",
        "de",
        "dev",
        "dk",
        "edu",
        "es",
        "eu",
        "fi",
        "fr",
        "fyi",
        "ga",
        "gg",
        "gov",
        "gq",
        "ie",
        "io",
        "ir",
        "jp",
        "kr",
        "ly",
        "me",
        "mx",
        "net",
        "nl",
        "nz",
        "online",
        "org",
        "pt",
        "ru",
        "se",
        "site",
        "su",
        "tech",
        "tk",
        "tv",
        "tw",
        "ua",
        "uk",
        "us",
        "vip",
        "ws",
        "xyz",
        "za",
    ]
)


def find_links(markdown: str) -> list[str]:
    """Addresses in links, images, text and code, once each. E-mail addresses come as `mailto:` ones."""
    return list(dict.fromkeys(link for block in walk(parse(markdown)) for link in _in_block(block)))


def addresses_in(text: str) -> Iterator[str]:
    """URLs, bare domains and e-mail addresses in plain text."""
    position = 0
    while found := _ADDRESS.search(text, position):
        position = found.end()
        if found["email"]:
            yield f"mailto:{found['email']}"
        elif found["url"]:
            yield found["url"].rstrip(TRAILING_PUNCTUATION)
        elif _is_domain(found["host"].lower().rstrip("_-"), has_path=found["more"] is not None):
            if found["more"] is not None and (path := _PATH.match(text, position)):
                position = path.end()
            yield text[found.start() : position].rstrip(TRAILING_PUNCTUATION + "-")


def _in_block(block: Block) -> Iterator[str]:
    for token in block.inline:
        url = str(token.attrs.get("href") or token.attrs.get("src") or "")
        if is_linkable(url):
            yield link_target(url.partition("|")[0] if token.markup == "autolink" else url)
    spans = spans_of(block.inline)
    for span in spans:
        if span.link and is_linkable(span.link.url):
            yield link_target(span.link.url)
        yield from addresses_in(span.text)
    if len(spans) > 1:
        # Slack cannot style part of a word, so what stands either side of a style may run together.
        yield from addresses_in(text_of(span.saying(" ") if span.link else span for span in spans))
    yield from addresses_in(f"{block.token.info}\n{block.token.content}")


def _is_domain(host: str, *, has_path: bool) -> bool:
    ending = host.rpartition(".")[2]
    if host.startswith("www.") or ending in _PLAINLY_DOMAINS:
        return True
    return has_path and (ending in _top_level_domains() or bool(_IP_ADDRESS.fullmatch(host)))


@cache
def _top_level_domains() -> frozenset[str]:
    from linkify_it.tlds import TLDS

    return frozenset(name.lower() for name in TLDS) | {"example", "internal", "local", "test"}
