"""Any agent's output file, as a batch for the gate."""

import json
import re
from typing import Any

from actions.event import Event
from actions.publish.dry_settings import dry_settings
from onrecord.errors import InputError
from onrecord.logs import log
from onrecord.settings import Settings
from onrecord.settings.values import REPOSITORY
from onrecord.skips import Skip
from onrecord.triggers import KEY, SlackThread, ThreadInputs, digest
from safe_outputs.batch import Batch
from safe_outputs.report import Report

_LONGEST_KEY = 200
_MAY_BE_SO_ALREADY = (None, "add_labels", "close_issue", "slack_add_reaction")


def batch_of(items: list[Any], file_name: str, key: str | None, settings: Settings) -> Batch:
    if key is not None and not (re.fullmatch(KEY, key) and len(key) <= _LONGEST_KEY):
        raise InputError(f"A key has up to {_LONGEST_KEY} letters, digits and the characters _ . : / -")
    event = Event.of_this_run(settings)
    return Batch(
        key or _default_key(items, file_name, settings),
        items,
        thread=_thread_of(event) if event else None,
        triggering_number=event.number if event else None,
    )


def dry_settings_for(batch: Batch, settings: Settings) -> Settings:
    items = [item for item in batch.items if isinstance(item, dict)]
    channels = [str(item["channel_id"]) for item in items if "channel_id" in item]
    source = re.compile(rf"{re.escape(settings.github_server_url)}/({REPOSITORY})")
    named = (found[1] for item in items if (found := source.match(str(item.get("github_source_url")))))
    return dry_settings(
        settings,
        repository=settings.github_repository or next(named, "example/repository"),
        channel_ids=[*channels, *([batch.thread.channel_id] if batch.thread else [])],
    )


def shared_key_warning(report: Report, settings: Settings) -> Skip | None:
    """On a run's first attempt, a witness for the default key means that one step has published twice."""
    repeats = (each for each in report.outcomes if each.code == "already-written")
    if settings.github_run_attempt != "1" or all(each.type in _MAY_BE_SO_ALREADY for each in repeats):
        return None
    detail = "This step has published before in this run. If that was other work, give each its own `key`."
    log.warning(detail)
    return Skip(code="key-in-use", detail=detail)


def _default_key(items: list[Any], file_name: str, settings: Settings) -> str:
    """A rerun keeps its run's id, though its agent may choose other words. Elsewhere, use the words."""
    if settings.github_run_id is None:
        return f"publish:{digest(json.dumps(items, sort_keys=True))}"
    step = (settings.github_job, settings.job_index, settings.github_action, file_name)
    return f"publish:{settings.github_run_id}:{digest(*map(str, step))}"


def _thread_of(event: Event) -> SlackThread | None:
    return (
        event.inputs_as(ThreadInputs).thread if {"channel_id", "thread_ts"} <= event.inputs.keys() else None
    )
