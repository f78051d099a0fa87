"""Decides which URLs a batch may link to."""

import re
from collections.abc import Iterable

from onrecord.core.lazy_regex import lazy_regex
from onrecord.markup.urls import host_matches, host_of
from onrecord.settings import Settings
from safe_outputs.batch import Batch
from safe_outputs.refusals import Refusal

_PLAIN_ADDRESS = lazy_regex(r"[\w.:/#?=&%+~\[\]-]{1,400}", re.ASCII)
_NUMBERED_PAGE = lazy_regex(
    r"/[^/]+/[^/#?]+(?:/(?:issues|pull|discussions|milestone|actions/runs)/(?:[0-9]{1,15}|NEW)"
    r"(?:#(?:issue|discussion)comment-[0-9]{1,15})?|/releases/tag/v?[0-9.]{1,15})?/?"
)
_CLIMBS = lazy_regex(r"/(\.|%2e){1,2}(?=[/?#]|$)", re.IGNORECASE)


class LinkPolicy:
    def __init__(self, settings: Settings, batch: Batch) -> None:
        self.settings = settings
        self.batch = batch

    def source_url(self, url: str) -> str:
        homes = (f"{self.settings.github_server_url}/{name}".lower() for name in self._repositories)
        inside = any(re.match(rf"{re.escape(home)}([/#?]|$)", url.lower()) for home in homes)
        if not inside or not _PLAIN_ADDRESS.fullmatch(url) or _CLIMBS.search(url):
            raise Refusal(
                "source-url-not-allowed",
                "github_source_url must be a page of GITHUB_REPOSITORY or of ONRECORD_ALLOWED_REPOSITORIES.",
            )
        return url

    def is_wordless(self, source_url: str) -> bool:
        page = source_url.removeprefix(self.settings.github_server_url)
        return self.batch.by_rules or bool(_NUMBERED_PAGE.fullmatch(page))

    def check(self, addresses: Iterable[str]) -> None:
        """A link that a model wrote can carry data out. One that a person wrote is part of the record."""
        if self.batch.by_rules:
            return
        for address in addresses:
            if address.startswith("mailto:") and "?" not in address:
                continue
            host = host_of(address)
            if host is None or not self.is_trusted_host(host):
                # Only the registered end of the name: the rest could be the very data being smuggled.
                shown = ".".join(host.split(".")[-2:])[:60] if host else "an address that is not on the web"
                raise Refusal("link-not-allowed", f"A link to {shown} is not in ONRECORD_ALLOWED_LINK_HOSTS.")
            if self.batch.is_a_turn and self._is_a_strangers_repository(address, host):
                detail = "A link to another repository needs its host in ONRECORD_ALLOWED_LINK_HOSTS."
                raise Refusal("link-not-allowed", detail)

    def _is_a_strangers_repository(self, address: str, host: str) -> bool:
        """Its owner can see which of its pages are opened."""
        settings = self.settings
        is_github = host in (host_of(settings.github_server_url), "redirect.github.com")
        if not is_github or host_matches(host, [*settings.allowed_link_hosts, *self.batch.link_hosts]):
            return False
        path = address.partition("://")[2].partition("/")[2].lower()
        is_ours = any(re.match(rf"{re.escape(name.lower())}([/#?]|$)", path) for name in self._repositories)
        return not is_ours or bool(_CLIMBS.search(address))

    def is_trusted_host(self, host: str) -> bool:
        settings = self.settings
        slack, github = host_of(settings.slack_api_url), host_of(settings.github_server_url)
        built_in = [f"{github}", "redirect.github.com", "slack.com", "*.slack.com", f"*.{slack}"]
        return host_matches(host, [*built_in, *settings.allowed_link_hosts, *self.batch.link_hosts])

    @property
    def _repositories(self) -> list[str]:
        return self.batch.repositories(self.settings)
