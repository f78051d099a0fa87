"""The jobs. A module here is a job of its name, with either or both of:

run(event: Event, session: LiveSession)     for `onrecord run`
dry_run(saved: Saved, session: Session)     for `onrecord dry-run --job NAME`
"""

import pkgutil
from collections.abc import Callable
from importlib import import_module
from typing import Literal

from onrecord.errors import InputError


def job_names() -> list[str]:
    return [module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__)]


def entry_point(job: str, kind: Literal["run", "dry_run"]) -> Callable[..., None]:
    found = _find(job, kind)
    if found is None:
        names = ", ".join(name for name in job_names() if _find(name, kind))
        raise InputError(f"There is no job {job[:40]!r} to {kind.replace('_', '-')}. The jobs are: {names}.")
    return found


def _find(job: str, kind: str) -> Callable[..., None] | None:
    if job not in job_names():
        return None
    return getattr(import_module(f"{__name__}.{job.replace('-', '_')}"), kind, None)
