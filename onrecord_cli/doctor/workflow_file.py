"""Parses a workflow that a team may have edited in any way."""

import re
from functools import lru_cache
from typing import Any

import yaml

from onrecord.core.errors import InputError

# Parsing is slow, and repositories have the same files.
_parse = lru_cache(maxsize=64)(yaml.safe_load)


class WorkflowFile:
    def __init__(self, name: str, content: bytes) -> None:
        self.name = name
        try:
            self._document = _mapping(_parse(content))
        except (yaml.YAMLError, ValueError) as error:
            mark = getattr(error, "problem_mark", None)
            place = f"line {mark.line + 1}" if mark else "the file"
            raise InputError(f"It is not YAML. Correct {place}.") from None

    @property
    def run_name(self) -> str:
        return str(self._document.get("run-name", ""))

    def trigger(self, event: str) -> dict[Any, Any] | None:
        written = self._document.get("on", self._document.get(True))  # YAML 1.1 reads `on` as true.
        triggers = written if isinstance(written, dict) else dict.fromkeys(words(written))
        return _mapping(triggers[event]) if event in triggers else None

    def inputs(self) -> dict[str, bool]:
        """For each, whether a dispatch must give it."""
        declared = _mapping((self.trigger("workflow_dispatch") or {}).get("inputs"))
        rules = {str(name): _mapping(each) for name, each in declared.items()}
        return {name: each.get("required") is True and "default" not in each for name, each in rules.items()}

    def actions(self) -> list[str]:
        return list(dict.fromkeys(action for job in self._jobs() for action in _actions_of(job)))

    def lets_the_gate_write(self, permission: str) -> bool:
        writing = [job for job in self._jobs() if any("/actions/run" in each for each in _actions_of(job))]
        committing = [job for job in writing if not _only_improves(job)]
        granted = [job.get("permissions", self._document.get("permissions")) for job in committing]
        # With no `permissions`, the repository's default holds, which may be either.
        return all(
            each in (None, "write-all") or _mapping(each).get(permission) == "write" for each in granted
        )

    def permissions_of_the_model(self) -> list[dict[Any, Any] | None]:
        """For each job that runs a model. None where they are not listed, and so may be any."""
        jobs = [job for job in self._jobs() if re.search("/actions/propose|model-api-key", str(job))]
        granted = (job.get("permissions", self._document.get("permissions")) for job in jobs)
        return [None if each in (None, "write-all") else _mapping(each) for each in granted]

    def _jobs(self) -> list[dict[Any, Any]]:
        return [_mapping(job) for job in _mapping(self._document.get("jobs")).values()]


def words(written: Any) -> list[str]:
    """Actions takes one value wherever it takes a list."""
    return [str(each) for each in (written if isinstance(written, list) else [written]) if each is not None]


def _only_improves(job: dict[Any, Any]) -> bool:
    return any("filed" in _mapping(_mapping(step).get("with")) for step in job["steps"])


def _actions_of(job: dict[Any, Any]) -> list[str]:
    steps = job["steps"] if isinstance(job.get("steps"), list) else []
    return [str(step["uses"]) for step in steps if "uses" in _mapping(step)]


def _mapping(value: Any) -> dict[Any, Any]:
    return value if isinstance(value, dict) else {}
