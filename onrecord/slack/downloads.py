"""Downloads a file that someone shared in Slack."""

from collections.abc import Collection
from urllib.parse import urljoin, urlsplit

import requests

from onrecord.core.errors import ServiceError
from onrecord.network.plain_http import read_at_most, send
from onrecord.settings import Settings
from onrecord.slack.failures import unavailable

IMAGE_TYPES = {"image/png": "png", "image/jpeg": "jpg", "image/gif": "gif", "image/webp": "webp"}
MOST_BYTES = 10 * 2**20
_MOST_REDIRECTS = 3
_NO_FILE = "Slack gave no file. Add the scope files:read to the app."


def is_slacks_own(url: str, settings: Settings) -> bool:
    """A file's address can be anyone's, and the token goes with the request."""
    api = urlsplit(settings.slack_api_url)
    hosts = (
        f"{api.scheme}://{api.netloc}",
        f"https://files.{api.netloc}",
        f"https://files-origin.{api.netloc}",
    )
    return url.startswith(tuple(f"{host}/files-pri/" for host in hosts))


def download(
    url: str, settings: Settings, types: Collection[str] = IMAGE_TYPES, most: int = MOST_BYTES
) -> bytes:
    if settings.slack_bot_token is None or not is_slacks_own(url, settings):
        raise _not_readable("The file is not kept by Slack, so it stays a link.")
    try:
        with _get(url, settings.slack_bot_token.get_secret_value(), settings) as answer:
            if answer.status_code >= 500 or answer.status_code == 429:
                answer.raise_for_status()
            # Without the scope, Slack answers 200 with its sign-in page.
            if answer.headers.get("Content-Type", "").partition(";")[0] not in types or not answer.ok:
                raise _not_readable(_NO_FILE)
            content = read_at_most(answer, most)
    except requests.RequestException as error:
        raise unavailable("the download of a file", type(error).__name__) from None
    if content is None:
        raise _not_readable(f"The file is over {most // 2**20} MiB, so it stays a link.")
    return content


def _get(url: str, token: str, settings: Settings) -> requests.Response:
    """Slack's second host wants the token too, which requests would not send there."""
    headers = {"Authorization": f"Bearer {token}"}
    for _ in range(_MOST_REDIRECTS + 1):
        answer = send("GET", url, settings.timeout_seconds, headers=headers)
        if not answer.is_redirect:
            return answer
        answer.close()
        if not is_slacks_own(url := urljoin(url, answer.headers["Location"]), settings):
            break  # As to the sign-in page.
    raise _not_readable(_NO_FILE)


def _not_readable(cause: str) -> ServiceError:
    return ServiceError("file-not-readable", cause)
