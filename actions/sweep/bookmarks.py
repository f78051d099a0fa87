"""Where the next sweep resumes: a file, which Actions keeps as an artifact."""

import io
import zipfile
import zlib
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

from pydantic import BaseModel

from onrecord.core.concealment import concealment
from onrecord.core.locks import state_folder
from onrecord.github.downloads import download_artifact
from onrecord.github.workflows import artifacts_named, read_run, runs_of
from onrecord.records.github import Moment
from onrecord.scanning.bookmark import Bookmark, Marks, short_digest
from onrecord.sealing import seal, unseal
from onrecord.services import Services
from onrecord.settings import Settings
from safe_outputs.audit import append

# As the run action names it.
ARTIFACT = "onrecord-sweep-bookmark"
_FILE = "bookmark.json"
_ONE_PAGE, _MOST_BYTES = 100, 32 * 2**20


class IssueMarks(BaseModel):
    # Every issue that last changed before this has been checked.
    issues_until: Moment | None = None
    # Both by the issue's name in a run's inputs: the issue itself, and the replies in its thread.
    issues: Marks = {}
    replies: Marks = {}


class RepositoryMarks(IssueMarks):
    # When it last had its turn.
    swept_at: float = 0
    commands_until: Moment


class SweepBookmark(Bookmark, IssueMarks):
    reminders: Marks = {}
    report_backs: Marks = {}
    # The hub's other repositories, by digest.
    others: dict[str, RepositoryMarks] = {}


def load_bookmark(services: Services) -> SweepBookmark | None:
    """A runner that is used again has the file too, though maybe not the latest."""
    file, run_id = _file_of(services.settings), services.settings.github_run_id
    stored = (file.read_bytes() if file.exists() else None, run_id and _uploaded(run_id, services))
    opened = (unseal(each, services.settings) or each for each in stored if each)
    found = [bookmark for each in opened if (bookmark := SweepBookmark.parse(each))]
    return max(found, key=lambda each: each.scanned_at or each.began_at, default=None)


def save_bookmark(bookmark: SweepBookmark, settings: Settings) -> None:
    file = _file_of(settings)
    file.parent.mkdir(parents=True, exist_ok=True)
    unfinished = file.with_suffix(".new")
    content = bookmark.model_dump_json().encode()
    unfinished.write_bytes(seal(content, settings) if concealment else content)
    unfinished.replace(file)
    append(settings.github_output, f"bookmark={file}\n")


def _file_of(settings: Settings) -> Path:
    return state_folder() / "sweeps" / short_digest(settings.repository.lower()) / _FILE


def _uploaded(run_id: str, services: Services) -> bytes | None:
    """Any run can upload under this name, so only this workflow's on the default branch count."""
    github = services.github()
    listed = artifacts_named(github, ARTIFACT)
    if not (artifacts := [each for each in islice(listed, _ONE_PAGE) if not each["expired"]]):
        return None
    workflow = read_run(github, run_id)["workflow_id"]
    runs = islice(runs_of(github, workflow, branch=github.repository().default_branch), _ONE_PAGE)
    trusted = {each["id"] for each in runs if each["event"] in ("schedule", "workflow_dispatch")}
    ours = [each for each in artifacts if (each.get("workflow_run") or {}).get("id") in trusted]
    if not ours:
        return None
    newest = max(ours, key=lambda each: each["created_at"])["id"]
    fetch = partial(
        download_artifact, newest, "the last sweep's bookmark", github, services.settings, _MOST_BYTES
    )
    return _unzipped(services.retry_policy.call_with_retries(fetch) or b"")


def _unzipped(archive: bytes) -> bytes | None:
    with (
        suppress(zipfile.BadZipFile, zlib.error, KeyError, EOFError),
        zipfile.ZipFile(io.BytesIO(archive)) as opened,
        opened.open(_FILE) as file,
    ):
        return file.read(_MOST_BYTES)
    return None
