"""Templates and the kinds of field that they take. A plain `str` is always shown literally."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict

from onrecord.core.modules import load_modules


class Markdown(str):
    """Someone's own words, whose formatting is kept and whose side effects are not."""


FreeText = Annotated[str, AfterValidator(Markdown)]


@dataclass(frozen=True)
class Link:
    """A deliberate link, which stays live."""

    label: str
    url: str
    number: int | str | None = None

    @classmethod
    def to_issue(cls, number: int, url: str) -> "Link":
        return cls(f"#{number}", url, number)


@dataclass(frozen=True)
class Earlier:
    """Becomes a `Link` to what an earlier item with this `temporary_id` made."""

    temporary_id: str


class Fields(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Template(Fields):
    name: ClassVar[str]
    destination: ClassVar[Literal["github", "slack"]]
    # The rest state facts that the rules have checked, and an agent must not be able to imitate them.
    for_agents: ClassVar[bool] = False
    # Its free text is in the repository already, so a draft there shows nobody anything new.
    quotes_the_repository: ClassVar[bool] = False
    # It says nothing of the team's work, or only what a maintainer meant for guests and outsiders.
    suits_outsiders: ClassVar[bool] = False
    # It tells of what an agent read or did.
    is_the_agents: ClassVar[bool] = False
    # Slack gets it as a Markdown block.
    is_an_answer: ClassVar[bool] = False

    def for_outsiders(self) -> "Template | None":
        """What guests and outsiders get in its place. Unless a template says otherwise, nothing."""
        return self if self.suits_outsiders else None

    @property
    def has_free_text(self) -> bool:
        return bool(self.free_text())

    @property
    def may_quote_slack(self) -> bool:
        """Names count too, so a template that takes one must say so."""
        return self.has_free_text

    def free_text(self) -> list[str]:
        return [value for value in self.leaves() if isinstance(value, Markdown) and value]

    def leaves(self) -> list[Any]:
        return self._leaves

    @cached_property
    def _leaves(self) -> list[Any]:
        found: list[Any] = []
        map_leaves(self, found.append)
        return found


class GitHubTemplate(Template):
    destination = "github"


class SlackTemplate(Template):
    destination = "slack"


def map_leaves(value: Any, change: Callable[[Any], Any], *, most: int | None = None) -> Any:
    """The fields as plain data, with each value changed and each list cut to `most` entries."""
    if isinstance(value, str):  # Most are, and the other checks are slow.
        return change(value)
    if isinstance(value, (list, tuple)):
        return [map_leaves(inner, change, most=most) for inner in value[:most]]
    if isinstance(value, BaseModel):
        fields = vars(value).items()  # Cached properties are among them.
        return {name: map_leaves(inner, change, most=most) for name, inner in fields if name[0] != "_"}
    return change(value)


def all_templates() -> dict[str, type[Template]]:
    load_modules("safe_outputs.templates")
    return {kind.name: kind for kind in _descendants(Template) if hasattr(kind, "name")}


def _descendants(kind: type[Template]) -> Iterator[type[Template]]:
    for child in kind.__subclasses__():
        yield child
        yield from _descendants(child)
