"""Escapes the values in a template. All that is printed goes through `finalize`, so nothing is missed."""

import re
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import quote as percent_encode

from onrecord.markup.cleaning import clean
from onrecord.markup.for_github import github_inline, github_markdown, without_our_backticks
from onrecord.markup.literal import code_span, escape_markdown
from onrecord.markup.references import Reference
from onrecord.markup.urls import host_of
from safe_outputs.templates.base import Link, Markdown

# Free text is safe only as whole blocks: after a "- ", its code fences would open and close elsewhere.
_BLOCK_EDGE = "\0"
_NUMBER = re.compile(r"#\w+")


class Escaped(str):
    """Ready to print. String methods and filters return a plain `str`, which is escaped again."""


class EscapeRules(NamedTuple):
    for_slack: bool
    references: Mapping[str, Reference]
    secrets: tuple[str, ...]
    server_url: str

    def literal(self, text: str) -> str:
        text = without_our_backticks(text)
        if self.for_slack:
            return escape_markdown(self.clean(text))
        # Joined again with the spaces at its edges, which a template may be printing on purpose.
        lead, tail = text[: len(text) - len(text.lstrip(" "))], text[len(text.rstrip(" ")) :]
        return f"{lead}{github_inline(text, secrets=self.secrets)}{tail}" if text.strip(" ") else text

    def block(self, markdown: str) -> str:
        if self.for_slack:  # The whole message is converted, and made harmless, after the template.
            return markdown.replace(_BLOCK_EDGE, "")
        return _block(markdown, tuple(self.references.items()), self.secrets, self.server_url)

    def link(self, link: Link) -> str:
        if (address := _address(link.url, self.secrets)) is None:
            return self.literal(link.label)
        label = link.label if _NUMBER.fullmatch(link.label) else self.literal(link.label)
        return f"[{label}]({address})"

    def clean(self, text: str) -> str:
        return clean(text, self.secrets)


@lru_cache(maxsize=16)  # An item is rendered to look for an earlier copy of it, and again to be written.
def _block(
    markdown: str, references: tuple[tuple[str, Reference], ...], secrets: tuple[str, ...], server_url: str
) -> str:
    return github_markdown(markdown, references=dict(references), secrets=secrets, server_url=server_url)


@lru_cache(maxsize=256)  # A message is linked from its claim, its evidence and its quote.
def _address(url: str, secrets: tuple[str, ...]) -> str | None:
    if host_of(url) is None:
        return None
    return percent_encode(clean(url, secrets), safe="/:?#&=%+@,;~!$*'")


@dataclass(frozen=True)
class Hidden:
    """A fact for later runs, as an HTML comment. Ids and numbers, never text. It is never shortened."""

    name: str
    value: str

    def __str__(self) -> str:
        return f"<!-- onrecord:v1 {self.name}={self.value.replace('>', '')} -->"


class Footer(Hidden):
    """Added after the template, so that no override can leave it out."""


escaping: ContextVar[EscapeRules] = ContextVar("escaping")


def finalize(value: Any) -> str:
    if isinstance(value, Escaped):
        return value
    if isinstance(value, Markdown):
        return f"{_BLOCK_EDGE}{escaping.get().block(value)}{_BLOCK_EDGE}"
    if isinstance(value, Link):
        return escaping.get().link(value)
    if isinstance(value, Hidden):
        return "" if escaping.get().for_slack else str(value)
    return "" if value is None else escaping.get().literal(str(value))


def set_blocks_apart(rendered: str) -> str:
    pieces = (piece.rstrip().lstrip("\n") for piece in rendered.split(_BLOCK_EDGE))
    return "\n\n".join(piece for piece in pieces if piece)


def _quote(value: Any) -> Escaped:
    lines = set_blocks_apart(finalize(value)).split("\n")
    return Escaped(_BLOCK_EDGE + "\n".join(f"> {line}" if line else ">" for line in lines) + _BLOCK_EDGE)


def _code(value: Any) -> Escaped:
    return Escaped(code_span(" ".join(escaping.get().clean(str(value)).split())))


def _link(label: Any, url: Any) -> Link:
    return Link(str(label), str(url))


FILTERS: dict[str, Callable[..., Any]] = {"quote": _quote, "code": _code, "link": _link}
