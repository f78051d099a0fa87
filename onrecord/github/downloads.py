"""Files that GitHub keeps on another host, such as artifacts and logs."""

import requests

from onrecord.github.failures import explain, unavailable
from onrecord.github.reader import GitHubReader
from onrecord.network.plain_http import read_at_most, send
from onrecord.settings import Settings


def download_artifact(
    artifact_id: int, what: str, github: GitHubReader, settings: Settings, most_bytes: int
) -> bytes | None:
    return _download(f"/actions/artifacts/{artifact_id}/zip", what, github, settings, most_bytes)


def download_log(job_id: int, github: GitHubReader, settings: Settings, most_bytes: int) -> bytes | None:
    return _download(f"/actions/jobs/{job_id}/logs", "a job's log", github, settings, most_bytes)


def _download(
    path: str, what: str, github: GitHubReader, settings: Settings, most_bytes: int
) -> bytes | None:
    """`path` is within the repository. None where the file is too large."""
    call = f"the download of {what}"
    url = f"{settings.github_api_url}{github.path}{path}"
    headers = {"Authorization": f"Bearer {github.client.token}"}
    try:
        pointer = send("GET", url, settings.timeout_seconds, headers=headers)
        pointer.close()
        if not pointer.is_redirect:
            raise explain(call, pointer.status_code, pointer.headers, None)
        # The address is signed, and the token stays with GitHub.
        with send("GET", pointer.headers["Location"], settings.timeout_seconds) as answer:
            answer.raise_for_status()
            return read_at_most(answer, most_bytes)
    except requests.RequestException as error:
        raise unavailable(call, type(error).__name__) from None
