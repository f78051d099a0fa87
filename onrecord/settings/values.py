"""The types of settings' values, parsed as people type them."""

import json
import re
from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict

from onrecord.records.slack import SLACK_ID, emoji_name

REPOSITORY = r"[A-Za-z0-9_][A-Za-z0-9_.-]*/(?:[A-Za-z0-9_-][A-Za-z0-9_.-]*|\.[A-Za-z0-9_-][A-Za-z0-9_.-]*)"
# These come from Actions, or from a gh-aw install.
_OTHERS_NAMES = ("slack_", "github_", "agent_", "launch_project_", "aw_token")


def variable_name(field: str) -> str:
    """The environment variable that sets a field, in lower case."""
    # GitHub lets no secret of ours start with GITHUB_, so the App's settings take the prefix too.
    keeps_its_name = field.startswith(_OTHERS_NAMES) and not field.startswith("github_app_")
    return field if keeps_its_name else f"onrecord_{field}"


class SettingsGroup(BaseModel):
    model_config = ConfigDict(
        alias_generator=variable_name,
        populate_by_name=True,
        frozen=True,
        defer_build=True,
        hide_input_in_errors=True,
    )


def _split(value: Any, separators: str) -> Any:
    if isinstance(value, int):
        return [str(value)]
    if not isinstance(value, str):
        return value
    if value.lstrip().startswith("["):
        try:
            return [str(entry) for entry in json.loads(value)]
        except json.JSONDecodeError as error:
            raise ValueError(f"it starts like a JSON list but is not one ({error.msg})") from None
    entries = (entry.strip().strip("\"'") for entry in re.split(separators, value))
    return [entry for entry in entries if entry]


def split_words(value: Any) -> Any:
    return _split(value, r"[,;\s]+")


def split_phrases(value: Any) -> Any:
    """For entries that may hold spaces, as labels do."""
    return _split(value, r"[,\n]+")


def parse_json(value: Any) -> Any:
    try:
        return json.loads(value) if isinstance(value, str) else value
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not JSON ({error.msg} at character {error.pos})") from None


def lower_case(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


def shaped(pattern: str, expected: str) -> AfterValidator:
    def check(value: str) -> str:
        if not re.fullmatch(pattern, value):
            raise ValueError(f"{value[:40]!r} is not {expected}")
        return value

    return AfterValidator(check)


ChannelId = Annotated[
    str, shaped(rf"(?=[CGD]){SLACK_ID}", "a channel id such as C0123ABCD (see the channel's About tab)")
]
UserId = Annotated[
    str, shaped(rf"\*|(?=[UW]){SLACK_ID}", "a member id such as U0123ABCD (profile > Copy member ID)")
]
MemberId = Annotated[
    str, shaped(rf"(?=[UW]){SLACK_ID}", "a member id such as U0123ABCD (profile > Copy member ID)")
]
Login = Annotated[
    str,
    AfterValidator(lambda login: login.removeprefix("@")),
    shaped(r"[A-Za-z0-9][A-Za-z0-9_-]{0,38}", "a GitHub login such as octocat"),
]
GroupId = Annotated[str, shaped(rf"(?=S){SLACK_ID}", "a user group's id such as S0123ABCD")]
RepositoryName = Annotated[str, shaped(REPOSITORY, "a repository such as acme/app")]
EmojiName = Annotated[
    str, AfterValidator(emoji_name), shaped(r"[\w+'-]+", "an emoji's name such as inbox_tray")
]
BaseUrl = Annotated[
    str,
    shaped(r"https?://[^\s/@]+(/\S*)?", "an http(s) address"),
    AfterValidator(lambda url: url.rstrip("/")),
]

ChannelIds = Annotated[tuple[ChannelId, ...], BeforeValidator(split_words)]
UserIds = Annotated[tuple[UserId, ...], BeforeValidator(split_words)]
GroupIds = Annotated[tuple[GroupId, ...], BeforeValidator(split_words)]
RepositoryNames = Annotated[tuple[RepositoryName, ...], BeforeValidator(split_words)]
EmojiNames = Annotated[tuple[EmojiName, ...], BeforeValidator(split_words)]
Words = Annotated[tuple[str, ...], BeforeValidator(split_words)]
LabelNames = Annotated[
    tuple[Annotated[str, shaped(r".{1,50}", "a label of up to 50 characters")], ...],
    BeforeValidator(split_phrases),
]
Phrases = Annotated[tuple[str, ...], BeforeValidator(split_phrases)]


def repository_named(name: str, repositories: Iterable[str]) -> str | None:
    """In any case, and with or without its owner, if that leaves just one."""
    found = {each for each in repositories if name.lower() in (each.lower(), each.lower().partition("/")[2])}
    return found.pop() if len(found) == 1 else None


def distinct(names: Iterable[str]) -> tuple[str, ...]:
    """In order. GitHub's names ignore case."""
    first: dict[str, str] = {}
    for name in names:
        first.setdefault(name.casefold(), name)
    return tuple(first.values())
