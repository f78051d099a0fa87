"""Reads the GitHub event that started this run, and picks the job for it."""

import json
import re
from typing import Any, NamedTuple, Self, TypeVar

from pydantic import BaseModel, ValidationError

from onrecord.core.errors import InputError, describe_problems
from onrecord.keys.triggers import ON_TIME
from onrecord.settings import Settings

Model = TypeVar("Model", bound=BaseModel)

# The first word of a key is `slack-` and the job's name, but for these.
_JOB_BY_KEY = {
    "reaction": "reactions",
    "message": "reactions",
    "postback": "postbacks",
    "mention": "mentions",
}
_JOB_BY_EVENT = {
    "issues": "postbacks",
    "issue_comment": "postbacks",
    "push": "event-files",
    "workflow_run": "report-back",
}
_DRAFT_COMMAND = re.compile(r"\s*/(send|discard)\b", re.IGNORECASE)


class Event(NamedTuple):
    name: str
    payload: dict[str, Any]

    @classmethod
    def of_this_run(cls, settings: Settings) -> Self | None:
        path = settings.github_event_path
        if path is None or settings.github_event_name is None:
            return None
        try:
            payload = json.loads(path.read_bytes())
        except (OSError, ValueError) as error:
            raise InputError(f"GITHUB_EVENT_PATH ({path}) is no readable JSON file: {error}") from None
        if not isinstance(payload, dict):
            raise InputError(f"GITHUB_EVENT_PATH ({path}) must hold a JSON object, as GitHub writes it.")
        return cls(settings.github_event_name, payload)

    @property
    def inputs(self) -> dict[str, Any]:
        """Anyone with write access can make these up. An empty one is unset."""
        given = self.payload.get("client_payload") or self.payload.get("inputs")
        return (
            {name: value for name, value in given.items() if value != ""} if isinstance(given, dict) else {}
        )

    def inputs_as(self, model: type[Model]) -> Model:
        try:
            return model.model_validate(self.inputs)
        except ValidationError as error:
            raise InputError(f"The workflow's inputs are wrong: {describe_problems(error)}.") from None

    @property
    def number(self) -> int | None:
        """The number of the issue, pull request or discussion that the event is about."""
        subjects = (self.payload.get(name) for name in ("issue", "pull_request", "discussion"))
        return next((subject.get("number") for subject in subjects if isinstance(subject, dict)), None)

    def is_by_hand(self, settings: Settings) -> bool:
        """A person pressed "Run workflow". A rerun is no new request."""
        is_the_bridge = str(self.inputs.get("key")).endswith(ON_TIME)  # It may have a person's token.
        is_a_person = self.payload.get("sender", {}).get("type") == "User" and not is_the_bridge
        return self.name == "workflow_dispatch" and is_a_person and settings.github_run_attempt in (None, "1")

    @property
    def job(self) -> str:
        if isinstance(key := self.inputs.get("key"), str):
            name = key.partition(":")[0].removeprefix("slack-")
            return _JOB_BY_KEY.get(name.partition("-")[0], name)
        if self.name == "issue_comment" and _DRAFT_COMMAND.match(
            self.payload.get("comment", {}).get("body", "")
        ):
            return "drafts"
        if self.name in _JOB_BY_EVENT:
            return _JOB_BY_EVENT[self.name]
        raise InputError(f"This {self.name} event has no input `key` to say which job is meant. Pass --job.")
