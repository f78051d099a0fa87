"""What a team chooses. `Choices` are kept for the next run, and `Access` goes in the settings file."""

import difflib
import re
from typing import Annotated, Any, Self, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ValidationError, model_validator

from onrecord.core.errors import InputError, reason_for
from onrecord.settings.bridge import Delivery
from onrecord.settings.reactions import Meanings
from onrecord.settings.schedules import LOCAL_SCHEDULES
from onrecord.settings.values import REPOSITORY, ChannelIds, GroupIds, UserIds, shaped, split_words
from onrecord_cli.features import FEATURES, Feature, events_for, with_needs

_Answers = TypeVar("_Answers", bound=BaseModel)
_NEED_A_BRIDGE = ("form", "home", "dms", "tasks")
_EVENTS_PATH = "/slack/events"


def _feature(written: str) -> str:
    name = written.lower().replace("_", "-")
    if name not in FEATURES:
        similar = difflib.get_close_matches(name, FEATURES, n=1)
        hint = f"Did you mean {similar[0]}?" if similar else f"Choose from: {', '.join(FEATURES)}"
        raise ValueError(f"there is no feature {written[:40]!r}. {hint}")
    return name


def _bridge(written: str) -> str:
    if written.lower() in ("socket", "none"):
        return written.lower()
    if not re.fullmatch(r"https://[^\s/@?#]+(/[^\s?#]*)?", written):
        raise ValueError(f"{written[:60]!r} is not socket, none, or an https:// address")
    return written.rstrip("/").removesuffix(_EVENTS_PATH) + _EVENTS_PATH


def _all_as_none(written: Any) -> Any:
    return None if written == "all" else written


FeatureNames = Annotated[tuple[Annotated[str, AfterValidator(_feature)], ...], BeforeValidator(split_words)]
Source = Annotated[str, shaped(rf"{REPOSITORY}@\w[\w./-]*", "OWNER/REPO@REF, with a commit, tag or branch")]


class Choices(BaseModel):
    features: FeatureNames = ("reactions", "postback")
    # None is all of them.
    reactions: Annotated[Meanings | None, BeforeValidator(_all_as_none)] = None
    # socket, none, or the address that Slack sends events to.
    bridge: Annotated[str, AfterValidator(_bridge)] = "socket"
    delivery: Delivery = "workflow_dispatch"
    source: Source | None = None
    copilot: bool = False

    @model_validator(mode="after")
    def _can_work(self) -> Self:
        if not self.features:
            raise ValueError("choose at least one feature, such as reactions")
        needy = [*filter(self.has, _NEED_A_BRIDGE)]
        if self.delivery != "workflow_dispatch":
            needy.append(f"{self.delivery} delivery")
        if self.bridge == "none" and needy:
            raise ValueError(f"{needy[0]} needs a bridge. Leave it out, or pass --bridge socket")
        if self.delivery == "event_file" and self.has("code-channels"):
            raise ValueError("code-channels do not work with event_file delivery. Leave one of them out")
        return self

    @property
    def chosen(self) -> list[Feature]:
        implied = {"sweep": self.bridge == "none", "event-files": self.delivery == "event_file"}
        chosen = with_needs([*self.features, *filter(implied.get, implied)])
        names = {each.name for each in chosen} - {"forget"}
        # Post-back's workflow obeys /forget. Without it, another must.
        if self.uses_actions and "postback" not in names:
            names.add("forget")
        if self.bridge != "none" and names >= {"reactions", "postback"}:
            names.add("form")
        if "code-channels" in names:  # Code channels do not work with `event_file` delivery.
            names.discard("event-files")
        return with_needs(names)

    def has(self, name: str) -> bool:
        return FEATURES[name] in self.chosen

    @property
    def uses_actions(self) -> bool:
        return self.delivery != "local"

    @property
    def local_schedules(self) -> dict[str, str]:
        """By job. In Actions, each workflow holds its own."""
        is_on = {job: self.has("reconciler" if job == "reconcile" else job) for job in LOCAL_SCHEDULES}
        return {job: line for job, line in LOCAL_SCHEDULES.items() if is_on[job] and not self.uses_actions}

    @property
    def events(self) -> list[str]:
        """With no events, there is no bridge to run."""
        return [] if self.bridge == "none" else events_for(self.chosen)

    @property
    def needs_dotenv(self) -> bool:
        """Whether anything runs outside Actions, and so has tokens of its own."""
        return bool(self.events) or not self.uses_actions

    @property
    def events_url(self) -> str | None:
        return None if self.bridge in ("socket", "none") else self.bridge


class Access(BaseModel):
    """Each is named as its flag is. Where one is None, the settings file stays as it is."""

    channel: ChannelIds | None = None
    user: UserIds | None = None
    group: GroupIds | None = None
    coder: UserIds | None = None
    names: dict[str, str] = {}


def feature_names(flag: str, written: str) -> list[str]:
    try:
        return [_feature(name) for name in split_words(written)]
    except ValueError as error:
        raise _about(flag, str(error)) from None


def checked(answers: type[_Answers], **given: Any) -> _Answers:
    try:
        return answers(**given)
    except ValidationError as error:
        problem = error.errors()[0]
        flag = str(problem["loc"][0]) if problem["loc"] else None
        raise _about(flag, reason_for(problem)) from None


def _about(flag: str | None, reason: str) -> InputError:
    return InputError(f"{f'--{flag}: ' if flag else ''}{reason}{'' if reason.endswith('?') else '.'}")
