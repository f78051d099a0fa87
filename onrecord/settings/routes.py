"""Routes: where an emoji or a channel files an issue, and with what."""

import difflib
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    StringConstraints,
    model_validator,
)

from onrecord.settings.values import (
    ChannelIds,
    EmojiNames,
    LabelNames,
    Login,
    RepositoryName,
    distinct,
    shaped,
    split_words,
)

FORMS_FOLDER = ".github/ISSUE_TEMPLATE"
MOST_ASSIGNEES = 10


def _as_text(value: Any) -> Any:
    """A milestone may be called 2027."""
    return str(value) if type(value) is int else value


def _project_number(value: Any) -> Any:
    if type(value) not in (int, str) or not str(value).isdecimal() or not 0 < int(value) < 2**31:
        raise ValueError("write the number that ends the project's address, such as 4")
    return value


def _few_enough(logins: tuple[str, ...]) -> tuple[str, ...]:
    if len(logins) > MOST_ASSIGNEES:
        raise ValueError(f"GitHub takes {MOST_ASSIGNEES} assignees at most")
    return logins


# It becomes part of a key.
RouteName = Annotated[str, shaped(r"[A-Za-z0-9_-]{1,60}", "a name of letters, digits, - and _")]
_Name = Annotated[
    str, StringConstraints(strip_whitespace=True), BeforeValidator(_as_text), shaped(r".{1,255}", "a name")
]
_FormName = Annotated[
    str,
    AfterValidator(lambda name: name.removeprefix(f"{FORMS_FOLDER}/")),
    shaped(r"[^/\\\n]{1,200}\.ya?ml", f"the name of a file in {FORMS_FOLDER}, such as bug.yml"),
]


class IssueFields(BaseModel):
    """What a route or a channel says of its issues."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    repository: RepositoryName | None = None
    labels: LabelNames = ()
    type: _Name | None = None
    assignees: Annotated[tuple[Login, ...], BeforeValidator(split_words), AfterValidator(_few_enough)] = ()
    milestone: _Name | None = None
    project: Annotated[int, BeforeValidator(_project_number)] | None = None
    form: _FormName | None = None

    @model_validator(mode="before")
    @classmethod
    def _has_known_keys(cls, written: Any) -> Any:
        for key in written if isinstance(written, dict) else ():
            if key not in cls.model_fields:
                similar = difflib.get_close_matches(str(key).lower(), cls.model_fields, n=1)
                hint = f"Did you mean {similar[0]}" if similar else f"It takes {', '.join(cls.model_fields)}"
                raise ValueError(f"there is no key {str(key)[:40]!r}. {hint}{'?' if similar else ''}")
        return written


class Route(IssueFields):
    emoji: EmojiNames = ()
    channels: ChannelIds | None = None

    @model_validator(mode="after")
    def _can_be_asked_for(self) -> Self:
        if not self.emoji:
            raise ValueError('it needs an emoji, such as emoji = ["bug"]')
        if self.channels == ():
            raise ValueError("its `channels` is empty. Name a channel, or remove the key to allow them all")
        return self

    @property
    def description(self) -> str:
        """Completes "React with this to ..."."""
        parts = {
            "in": self.repository,
            "as": self.type,
            "by the form": self.form,
            "labelled": ", ".join(self.labels),
            "for": ", ".join(self.assignees),
        }
        return " ".join(["file an issue", *(f"{word} {value}" for word, value in parts.items() if value)])


def layered(defaults: IssueFields, route: IssueFields, home: str) -> IssueFields:
    """Labels add up, and the route's other keys win. `home` is the channel's own repository."""
    repository = route.repository or home
    # A form and a milestone belong to one repository, and a project to one owner.
    is_home = repository.lower() == home.lower()
    same_owner = repository.split("/")[0].lower() == home.split("/")[0].lower()
    return IssueFields.model_construct(
        repository=repository,
        labels=distinct((*defaults.labels, *route.labels)),
        type=route.type or defaults.type,
        assignees=route.assignees or defaults.assignees,
        milestone=route.milestone or (defaults.milestone if is_home else None),
        project=route.project or (defaults.project if same_owner else None),
        form=route.form or (defaults.form if is_home else None),
    )
