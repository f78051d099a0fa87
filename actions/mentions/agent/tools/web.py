"""Tools that search and read the team's own websites, and no others."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import urljoin

import requests
from pydantic import Field
from urllib3.exceptions import LocationParseError
from urllib3.util import parse_url

from actions.mentions.agent.tool_context import ToolContext
from actions.model.tools import Tool, ToolError, paged, tools_of
from onrecord.markup.urls import host_matches
from onrecord.network.plain_http import send
from onrecord.settings.agent import is_safe_transport

ROUTES = ("web",)
_MOST_REDIRECTS = 5
_MOST_CHARACTERS, _MOST_WORDS = 400, 50
_MOST_BYTES = 2 * 2**20
_READABLE = ("text/html", "application/xhtml+xml", "text/plain", "text/markdown")


def tools(context: ToolContext) -> Iterator[Tool]:
    return tools_of(_Web(context))


@dataclass
class _Web:
    context: ToolContext

    def web_search(self, query: Annotated[str, Field(max_length=200)]) -> str:
        """Search the team's websites."""
        queries = _queries(query, self.context.settings.web_domains)
        results = {result["url"]: result for each in queries for result in self._search(each)}.values()
        # The query is the model's, and could undo the `site:` in it.
        ours = [each for each in results if self._is_listed(each["url"])]
        for each in ours:
            self.context.hits.setdefault(each["url"], each["title"])
        return (
            "\n\n".join(f"{each['title']}\n{each['url']}\n{each.get('description', '')}" for each in ours)
            or "Nothing."
        )

    def web_fetch(self, url: str, page: int = 1) -> str:
        """Read a page of one of the team's websites."""
        for _ in range(_MOST_REDIRECTS + 1):
            if not self._is_listed(url):
                raise ToolError(
                    f"Only https pages of {', '.join(self.context.settings.web_domains)} may be read."
                )
            with self._get(url) as answer:
                if not answer.is_redirect:
                    title, text = _read(answer, 2 * self.context.settings.timeout_seconds)
                    self.context.pages[url] = title or url
                    return paged(text, page)
                url = urljoin(url, answer.headers["Location"])
        raise ToolError("The page redirects too often.")

    def _search(self, query: str) -> list[dict[str, Any]]:
        settings = self.context.settings
        key = settings.brave_api_key.get_secret_value() if settings.brave_api_key else ""
        with self._get(
            f"{settings.brave_api_url}/res/v1/web/search",
            params={"q": query, "count": 10, "text_decorations": "false"},
            headers={"X-Subscription-Token": key, "Accept": "application/json"},
        ) as answer:
            if answer.status_code != 200:
                raise ToolError(f"The search failed with HTTP {answer.status_code}.")
            return (answer.json().get("web") or {}).get("results") or []

    def _is_listed(self, url: str) -> bool:
        try:
            parts = parse_url(url)  # As the request itself will read it.
        except LocationParseError:
            return False
        is_plain = (
            not parts.auth and is_safe_transport(parts.url) and (parts.scheme == "http" or not parts.port)
        )
        return is_plain and host_matches(parts.host or "", self.context.settings.web_domains)

    def _get(self, url: str, **options: Any) -> requests.Response:
        try:
            return send("GET", url, self.context.settings.timeout_seconds, **options)
        except requests.RequestException as error:
            raise ToolError(f"The server did not answer ({type(error).__name__}).") from None


def _queries(words: str, domains: Sequence[str]) -> list[str]:
    """The fewest queries that name every site within Brave's limits."""
    head = " ".join(words.split()[: _MOST_WORDS // 2])
    queries: list[str] = []
    for site in dict.fromkeys(f"site:{domain.removeprefix('*.')}" for domain in domains):
        longer = f"{queries[-1]} OR {site}" if queries else ""
        if longer and len(longer) <= _MOST_CHARACTERS and len(longer.split()) <= _MOST_WORDS:
            queries[-1] = longer
        else:
            queries.append(f"{head} {site}")
    return queries


def _read(answer: requests.Response, seconds: float) -> tuple[str, str]:
    """The title and the text."""
    kind = answer.headers.get("Content-Type", "").partition(";")[0].lower()
    if not answer.ok or kind not in _READABLE:
        raise ToolError(f"There is no page to read there (HTTP {answer.status_code}).")
    content, deadline = b"", time.monotonic() + seconds
    while len(content) < _MOST_BYTES and (more := answer.raw.read1(2**16, decode_content=True)):
        content += more
        if time.monotonic() > deadline:
            raise ToolError("The page takes too long to come.")
    if "html" not in kind:
        return "", content.decode(errors="replace")
    from bs4 import BeautifulSoup  # Without the extra `agent`, a turn must get far enough to say so.

    page = BeautifulSoup(content, "html.parser")
    for aside in page(["script", "style", "nav", "footer", "noscript"]):
        aside.decompose()
    return page.title.get_text() if page.title else "", (page.main or page).get_text("\n", strip=True)
