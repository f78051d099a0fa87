"""Settings for reactions: who may use which, in which channel, and what happens then."""

from functools import cached_property
from itertools import combinations
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainValidator,
    StringConstraints,
    model_validator,
)

from onrecord.meanings import Meaning
from onrecord.records.slack import emoji_name
from onrecord.settings.routes import IssueFields, Route, RouteName
from onrecord.settings.values import (
    ChannelId,
    ChannelIds,
    EmojiNames,
    GroupIds,
    Login,
    MemberId,
    Phrases,
    SettingsGroup,
    UserIds,
    lower_case,
    parse_json,
    shaped,
    split_phrases,
    split_words,
)

CopyText = Annotated[Literal["auto", "always", "never"], BeforeValidator(lower_case)]
CopyAmount = Annotated[Literal["message", "excerpt", "thread"], BeforeValidator(lower_case)]
Meanings = Annotated[
    tuple[Annotated[Meaning, BeforeValidator(lower_case)], ...], BeforeValidator(split_words)
]
MemberIds = Annotated[tuple[MemberId, ...], BeforeValidator(split_words)]
Hours = Annotated[float, Field(ge=0, le=24 * 30)]
# `none` for no prefix: an empty variable would mean the default.
TitlePrefix = Annotated[
    str,
    StringConstraints(strip_whitespace=True, max_length=32),
    AfterValidator(lambda text: "" if text == "none" else text),
]
# No part starts with a dot, which keeps it inside the repository and out of .github.
Folder = Annotated[
    str,
    shaped(r"\w[\w .-]*(/\w[\w .-]*)*/?", "a folder such as docs/adr"),
    AfterValidator(lambda path: path.rstrip("/")),
]
TemplateVariant = Annotated[str, shaped(r"[a-z0-9_-]+", "a name in lower case, such as bugs")]


def _all_or_apps(value: Any) -> bool | tuple[str, ...]:
    if str(value).lower() in ("true", "false"):
        return str(value).lower() == "true"
    apps = split_phrases(value) if isinstance(value, str) else value
    if not isinstance(apps, list | tuple) or not all(isinstance(app, str) and app.strip() for app in apps):
        raise ValueError('write true, or a list of apps such as ["Sentry"]')
    return tuple(app.strip() for app in apps)


class ChannelSettings(IssueFields):
    """One channel's overrides of the general settings, and its issues' defaults."""

    emoji: EmojiNames = ()
    file_every_message: Annotated[bool | tuple[str, ...], PlainValidator(_all_or_apps)] = False
    reactions: Meanings | None = None
    review_reactions: Meanings | None = None
    title_prefix: TitlePrefix | None = None
    template: TemplateVariant | None = None
    copy_text: CopyText | None = None
    copy_amount: CopyAmount | None = None
    copy_images: bool | None = None
    sync_threads: bool | None = None
    free_text: bool = True
    audience: Annotated[Literal["team", "outside"], BeforeValidator(lower_case)] | None = None
    share_repository: bool = False
    triagers: MemberIds | None = None
    nudge_after_hours: Hours | None = None


_NO_DEPARTURES = ChannelSettings.model_construct()


class ReactionSettings(SettingsGroup):
    slack_allowed_channel_ids: ChannelIds = ()
    slack_allowed_user_ids: UserIds = ()
    slack_allowed_trigger_usergroups: GroupIds = ()
    allow_outsiders: bool = False
    triagers: MemberIds = ()
    nudge_after_hours: Hours = 0
    buttons: bool = True

    slack_reaction_intake: EmojiNames = (Meaning.INTAKE.default_emoji,)
    slack_reaction_context: EmojiNames = (Meaning.CONTEXT.default_emoji,)
    slack_reaction_decision: EmojiNames = (Meaning.DECISION.default_emoji,)
    slack_reaction_risk: EmojiNames = (Meaning.RISK.default_emoji,)
    slack_reaction_done: EmojiNames = (Meaning.DONE.default_emoji,)
    reactions: Meanings = tuple(Meaning)
    review_reactions: Meanings = ()

    title_prefix: TitlePrefix = "[Slack Intake]"
    decision_prefix: TitlePrefix = "[Decision Candidate]"
    risk_prefix: TitlePrefix = "[Slack Risk]"
    decisions_folder: Folder | None = None

    copy_text: CopyText = "auto"
    copy_amount: CopyAmount = "excerpt"
    copy_images: bool = False
    sync_threads: bool = False
    launch_labels: Phrases = ("launch",)
    channels: Annotated[dict[ChannelId, ChannelSettings], BeforeValidator(parse_json)] = {}
    routes: Annotated[dict[RouteName, Route], BeforeValidator(parse_json)] = {}
    people: Annotated[dict[MemberId, Login], BeforeValidator(parse_json)] = {}

    def emoji_for(self, meaning: Meaning) -> tuple[str, ...]:
        names: tuple[str, ...] = getattr(self, f"slack_reaction_{meaning}", (meaning.default_emoji,))
        return names

    @model_validator(mode="after")
    def _one_meaning_per_emoji(self) -> Self:
        seen: dict[str, Meaning] = {}
        for meaning in self._meanings_in_use():
            for name in self.emoji_for(meaning):
                if seen.setdefault(name, meaning) != meaning:
                    raise ValueError(
                        f":{name}: is set for both SLACK_REACTION_{seen[name].upper()} and "
                        f"SLACK_REACTION_{meaning.upper()}. Give one of them another emoji"
                    )
        tables = {f"routes.{name}": route.emoji for name, route in self.routes.items()}
        tables |= {f"channels.{name}": channel.emoji for name, channel in self.channels.items()}
        for table, names in tables.items():
            if taken := next((name for name in names if seen.get(name) not in (None, Meaning.INTAKE)), None):
                raise ValueError(
                    f":{taken}: is set for both [{table}] and SLACK_REACTION_{seen[taken].upper()}. "
                    "Give one of them another emoji"
                )
        return self

    @model_validator(mode="after")
    def _one_route_per_emoji(self) -> Self:
        for (one, first), (other, second) in combinations(self.routes.items(), 2):
            meet = first.channels == second.channels or {*(first.channels or ())} & {*(second.channels or ())}
            if meet and (shared := sorted({*first.emoji} & {*second.emoji})):
                raise ValueError(
                    f":{shared[0]}: is set for both [routes.{one}] and [routes.{other}]. "
                    "Give one of them another emoji, or other `channels`"
                )
        return self

    def _meanings_in_use(self) -> list[Meaning]:
        in_channels = {meaning for channel in self.channels.values() for meaning in channel.reactions or ()}
        return [meaning for meaning in Meaning if meaning in in_channels or meaning in self.reactions]

    @cached_property
    def _meaning_by_emoji(self) -> dict[str, Meaning]:
        return {name: meaning for meaning in self._meanings_in_use() for name in self.emoji_for(meaning)}

    def meaning_of(self, reaction: str, channel_id: str) -> Meaning | None:
        name = emoji_name(reaction)
        if name in self.channel(channel_id).emoji or self.route_of(name, channel_id):
            return Meaning.INTAKE
        return self._meaning_by_emoji.get(name)

    def route_of(self, reaction: str, channel_id: str) -> str:
        """The name of the emoji's route there, or "". One that names the channel beats one for all."""
        if not self.routes:
            return ""
        name = emoji_name(reaction)
        found = [
            (route.channels is None, each)
            for each, route in self.routes.items()
            if name in route.emoji and (route.channels is None or channel_id in route.channels)
        ]
        return min(found)[1] if found else ""

    def routes_in(self, channel_id: str) -> dict[str, Route]:
        """Those that can be asked for there, each with the emoji that do so."""
        found = {}
        for name, route in self.routes.items() if Meaning.INTAKE in self.reactions_in(channel_id) else ():
            if emoji := tuple(each for each in route.emoji if self.route_of(each, channel_id) == name):
                found[name] = route.model_copy(update={"emoji": emoji})
        return found

    def intake_route(self, channel_id: str) -> str:
        """The route that has taken the intake emoji there, or ""."""
        intake = self.slack_reaction_intake
        return self.route_of(intake[0], channel_id) if intake else ""

    def channel(self, channel_id: str) -> ChannelSettings:
        return self.channels.get(channel_id) or _NO_DEPARTURES

    def reactions_in(self, channel_id: str) -> tuple[Meaning, ...]:
        own = self.channel(channel_id).reactions
        return self.reactions if own is None else own

    def files_from(self, channel_id: str) -> bool:
        """Whether the reactions job has anything to do there."""
        return bool(self.reactions_in(channel_id) or self.channel(channel_id).file_every_message)

    def title_prefix_in(self, channel_id: str) -> str:
        own = self.channel(channel_id).title_prefix
        return self.title_prefix if own is None else own

    def reviewed_in(self, channel_id: str) -> tuple[Meaning, ...]:
        own = self.channel(channel_id).review_reactions
        return self.review_reactions if own is None else own

    def nudge_hours_in(self, channel_id: str) -> float:
        own = self.channel(channel_id).nudge_after_hours
        return self.nudge_after_hours if own is None else own

    def triagers_in(self, channel_id: str) -> tuple[str, ...]:
        own = self.channel(channel_id).triagers
        return self.triagers if own is None else own

    def syncs(self, channel_id: str) -> bool:
        own = self.channel(channel_id).sync_threads
        return self.sync_threads if own is None else own

    def copies_images(self, channel_id: str) -> bool:
        own = self.channel(channel_id).copy_images
        return self.copy_images if own is None else own
