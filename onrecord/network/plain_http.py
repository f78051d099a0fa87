"""HTTP requests that go through no service's own client: downloads, web pages and MCP servers."""

from typing import Any

import requests


def send(method: str, url: str, timeout: float, **options: Any) -> requests.Response:
    """It follows no redirect, and leaves the body unread."""
    login = requests.utils.get_auth_from_url(url)
    auth = login if any(login) else without_netrc
    return requests.request(
        method, url, auth=auth, timeout=timeout, allow_redirects=False, stream=True, **options
    )


def without_netrc(request: requests.PreparedRequest) -> requests.PreparedRequest:
    """Given no `auth`, requests sends a login from ~/.netrc, even in place of our own token."""
    return request


def read_at_most(answer: requests.Response, most: int) -> bytes | None:
    """Its body, or None as soon as that has more than `most` bytes."""
    content = bytearray()
    for chunk in answer.iter_content(2**16):
        content += chunk
        if len(content) > most:
            return None
    return bytes(content)
