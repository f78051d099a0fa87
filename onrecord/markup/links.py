"""Finds every URL in a text that Slack or GitHub would make clickable."""

import re
from collections.abc import Iterator
from functools import cache

from onrecord.core.lazy_regex import lazy_regex
from onrecord.markup.parsing import Block, parse, walk
from onrecord.markup.references import with_references
from onrecord.markup.spans import LinkSpan, spans_of
from onrecord.markup.urls import (
    EMAIL,
    TRAILING_PUNCTUATION,
    URL_TAIL,
    bare_urls,
    is_linkable,
    link_target,
)

_ADDRESS = lazy_regex(
    rf"""(?P<url> (?: https?:// | (?<![a-z0-9+])(?![a-z0-9+]{{1,20}}https?://)[a-z][a-z0-9+]{{1,20}}:// )
                  (?:[^\s/<>|]*@)? {URL_TAIL} )
       | (?<![\w.+-]) (?P<email>{EMAIL})(?![/@])
       | (?<![^\W_]) (?<![^\W_][_-]) (?<![\w.]/)
         (?P<host> [^\W_][\w-]{{0,62}}+ (?>(?:\.[^\W_][\w-]{{0,62}}+){{1,12}}) )
         (?!://|\() (?::\d{{1,5}}(?=/))? (?P<more>(?=/|\?\w))?""",
    re.I | re.X,
)
_PATH = lazy_regex(URL_TAIL)
_IP_ADDRESS = lazy_regex(r"\d{1,3}(?:\.\d{1,3}){3}")
# Without a path, most endings are likelier a file (.py, .md, .sh) or an attribute (.id, .name).
_PLAINLY_DOMAIN = lazy_regex(
    "ai|app|au|be|biz|br|ca|ch|cloud|cn|co|com|cz|de|dev|dk|edu|es|eu|fi|fr|fyi|ga|gg|gov|gq|ie|info|io|ir"
    "|jp|kr|ly|me|mx|net|nl|nz|online|org|pt|ru|se|site|su|tech|tk|tv|tw|ua|uk|us|vip|ws|xyz|za"
)
_SHORT_NAME = lazy_regex(r"[\w-]+\.\w+")  # Socket.IO
_ON_THIS_MACHINE = lazy_regex(r"https?://(?:localhost|127\.0\.0\.1)(?::[0-9]+)?(?:/|$)")
_IN_CODE = lazy_regex(r"(?!www\.)[\w.]+|(?:postgres(?:ql)?|mysql|sqlite|redis|mongodb|amqp|s3)://\S*")
_FILE_ENDING = lazy_regex("cc|java|md|ml|mov|pl|pm|py|rs|sh|so|tf|zip")
_AUTOLINKED = ("http://", "https://", "www.", "mailto:")


def find_links(markdown: str) -> list[str]:
    """Addresses in links, images, text and code, once each. E-mail addresses come as `mailto:` ones."""
    return list(dict.fromkeys(link for block in walk(parse(markdown)) for link in _in_block(block)))


def addresses_in(text: str, *, eager: bool = False) -> Iterator[str]:
    """URLs, bare domains and e-mail addresses in plain text. `eager` takes any name but a file's."""
    position = 0
    while found := _ADDRESS.search(text, position):
        position = found.end()
        if found["email"]:
            yield f"mailto:{found['email']}"
        elif found["url"]:
            yield found["url"].rstrip(TRAILING_PUNCTUATION)
        elif _is_domain(found["host"].lower().rstrip("_-"), has_path=found["more"] is not None, eager=eager):
            if found["more"] is not None and (path := _PATH.match(text, position)):
                position = path.end()
            yield text[found.start() : position].rstrip(TRAILING_PUNCTUATION + "-")
    # Readers differ on where a URL next to an @ starts and ends, so the converters' reading counts too.
    yield from (text[start:end] for start, end in bare_urls(text))


def _in_block(block: Block) -> Iterator[str]:
    for token in block.inline:
        url = str(token.attrs.get("href") or token.attrs.get("src") or "")
        if is_linkable(url):
            yield link_target(url.partition("|")[0] if token.markup == "autolink" else url)
    spans = with_references(spans_of(block.inline), {})
    for span in spans:
        if span.link:
            yield link_target(span.link.url)
        yield from addresses_in(span.text)
    if len(spans) > 1:
        # Where a style or a link is not kept, its text runs together with its neighbours.
        yield from addresses_in(
            "".join(" " if span.link == LinkSpan(span.text) else span.text for span in spans)
        )
    yield from addresses_in(f"{block.token.info}\n{block.token.content}")


def _is_domain(host: str, *, has_path: bool, eager: bool) -> bool:
    ending = host.rpartition(".")[2]
    if host.startswith("www.") or _PLAINLY_DOMAIN.fullmatch(ending):
        return True
    is_likely = has_path or (eager and not _FILE_ENDING.fullmatch(ending))
    return is_likely and (ending in _top_level_domains() or bool(_IP_ADDRESS.fullmatch(host)))


@cache
def _top_level_domains() -> frozenset[str]:
    from linkify_it.tlds import TLDS  # type: ignore[import-untyped]

    return frozenset(name.lower() for name in TLDS) | {"example", "internal", "local", "test"}


def harmless_names(markdown: str) -> set[str]:
    """What talk about code is full of, and which looks like an address but can take no data anywhere."""
    spans = [span for block in walk(parse(markdown)) for span in spans_of(block.inline)]
    outside_code = {
        address
        for span in spans
        for address in (
            [link_target(span.link.url)] if span.link else () if span.is_code else addresses_in(span.text)
        )
    }
    return {
        address
        for address in find_links(markdown)
        if _SHORT_NAME.fullmatch(address)
        or _ON_THIS_MACHINE.match(address)
        or (address not in outside_code and _IN_CODE.fullmatch(address))
    }


def find_live_links(markdown: str) -> list[str]:
    """The URLs that GitHub makes clickable. Unlike Slack, it leaves code and bare domains alone."""
    links = []
    for span in (span for block in walk(parse(markdown)) for span in spans_of(block.inline)):
        if span.link and is_linkable(span.link.url):
            links.append(link_target(span.link.url))
        if not span.is_code:
            links += (found for found in addresses_in(span.text) if found.lower().startswith(_AUTOLINKED))
    return links
