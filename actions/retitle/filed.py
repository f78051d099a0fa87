"""The list of new issues that the reaction's job passes on, encrypted. The model's job lacks the key."""

from collections.abc import Iterator, Sequence

from pydantic import BaseModel, TypeAdapter

from actions.runtime.session import LiveSession
from actions.shared.model_titles import Subject
from onrecord.core.errors import InputError
from onrecord.keys.triggers import SlackThread, digest
from onrecord.sealing import seal_text, unseal_text
from onrecord.settings import Settings


class FiledIssue(BaseModel):
    key: str
    repository: str
    number: int
    thread: SlackThread
    prefix: str
    # The ts of the marked message, and of each that the model is shown.
    focus: str
    shown: list[str]
    # Digests of the issue as it was filed.
    title: str
    body: str


_LIST = TypeAdapter(list[FiledIssue])


def filed_in(session: LiveSession, subjects: Sequence[Subject]) -> Iterator[tuple[FiledIssue, Subject]]:
    """The issues that this run has made. A draft is left to its reviewer."""
    by_key = {each.key: each for each in subjects}
    for outcome in session.report.having("written"):
        made, subject = outcome.made, by_key.get(outcome.key or "")
        if not (subject and made.repository and made.number) or outcome.redirected_from:
            continue
        if (issue := session.services.github(made.repository).issue(made.number)) and issue.is_open:
            filed = FiledIssue(
                key=subject.key,
                repository=made.repository,
                number=issue.number,
                thread=subject.thread,
                prefix=subject.prefix,
                focus=subject.focus.ts,
                shown=[each.ts for each in subject.shown],
                title=digest(issue.title),
                body=digest(issue.body),
            )
            yield filed, subject


def sealed(filed: Sequence[FiledIssue], settings: Settings) -> str:
    return seal_text(_LIST.dump_json(list(filed)).decode(), settings)


def unsealed(text: str, settings: Settings) -> list[FiledIssue]:
    if (plain := unseal_text(text, settings)) is None:
        raise InputError("The input `filed` does not open. Give the output of the job that filed the issue.")
    return _LIST.validate_json(plain)
