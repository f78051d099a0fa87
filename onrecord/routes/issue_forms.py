"""Reads a repository's issue form. GitHub has no API that files by one."""

import re
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from onrecord.core.decoding import decode
from onrecord.core.errors import InputError, ServiceError, describe_problems
from onrecord.github.source import GitHubSource
from onrecord.settings.routes import FORMS_FOLDER
from onrecord.settings.values import split_phrases

_ANSWERED = ("input", "textarea", "dropdown", "checkboxes", "upload")
# As "[Bug]: ", "fix(cli): " or an emoji. What follows it is a placeholder for the reporter to replace.
_PREFIX = re.compile(r"[^\w\[<(]*(?:(?:\[[^\]]{1,30}\] ?)+[:-]?|[^:<\[]{1,24}:|\w+$)?")
_PLACEHOLDER = re.compile(
    r"<[^>]*>|\[[^\]]*\b(?:title|here|brief|short|your|describe)\b[^\]]*\]", re.IGNORECASE
)


def _one_line(value: Any) -> Any:
    text = value.get("label") if isinstance(value, dict) else value  # A checkbox is a table.
    return " ".join(text.split()) if isinstance(text, str) else text


def _names(value: Any) -> Any:
    names = split_phrases(value)
    return [name for name in names if name] if isinstance(names, list) else names


_Text = Annotated[str, BeforeValidator(_one_line)]
_Names = Annotated[tuple[_Text, ...], BeforeValidator(_names)]


class FormError(InputError):
    """Its first sentence is the cause, and the second the fix."""


class FormQuestion(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    type: str
    id: str = ""
    label: _Text = Field(min_length=1)
    options: tuple[_Text, ...] = ()
    multiple: bool = False
    # The language of the code block that holds the answer.
    render: str = ""

    @model_validator(mode="before")
    @classmethod
    def _flattened(cls, raw: Any) -> Any:
        attributes = raw.get("attributes") if isinstance(raw, dict) else None
        return {**raw, **attributes} if isinstance(attributes, dict) else raw


def _questions(body: Any) -> Any:
    if not isinstance(body, list):
        return body
    return [each for each in body if not isinstance(each, dict) or each.get("type") in _ANSWERED]


class IssueForm(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    title: _Text = ""
    labels: _Names = ()
    type: _Text = ""
    assignees: _Names = ()
    # As "acme/4".
    projects: _Names = ()
    body: Annotated[tuple[FormQuestion, ...], BeforeValidator(_questions), Field(min_length=1)]

    @property
    def title_prefix(self) -> str:
        found = _PREFIX.match(_PLACEHOLDER.sub("", self.title).strip())
        prefix = found[0].strip() if found else ""
        return prefix if prefix.strip(":- ") else ""


def read_issue_form(github: GitHubSource, name: str) -> IssueForm:
    import yaml  # Most runs have no form.

    path, repository = f"{FORMS_FOLDER}/{name}", github.repository().full_name
    try:
        # An owner's default forms are in its public repository `.github`.
        content = github.file(path) or github.file(path, f"{repository.partition('/')[0]}/.github")
    except ServiceError as error:
        if error.status != 403:
            raise
        raise FormError(f"The token cannot read {name} in {repository}. Give it Contents: read.") from None
    if content is None:
        raise FormError(f"{repository} has no {path}. Add it to the default branch, or correct `form`.")
    try:
        # This loader makes only text, so an option such as No or 3.10 stays as it was written.
        raw = yaml.load(decode(content, path), yaml.BaseLoader)
        return IssueForm.model_validate(raw if isinstance(raw, dict) else {})
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = f"it is not YAML at line {mark.line + 1}" if mark else "it is not YAML"
    except ValidationError as error:
        cause = describe_problems(error, most=1)
    except (InputError, RecursionError):
        cause = "it is not UTF-8 text"
    raise FormError(f"{name} in {repository} is no issue form ({cause}). Correct the file.")
