"""Templates for conversations with the app."""

from typing import Annotated, Literal, Self

from pydantic import Field

from onrecord.meanings import Meaning
from onrecord.settings import Settings
from safe_outputs.templates.base import Earlier, Fields, FreeText, GitHubTemplate, Link, SlackTemplate
from safe_outputs.templates.outsiders import OutsideAnswer, OutsideReply


class AgentRecord(GitHubTemplate):
    """The body of an issue or a comment that the agent proposed."""

    name = "agent_record"

    # Both are empty where nothing may be copied.
    text: FreeText
    asked_by: list[str]
    # Empty for `onrecord ask`.
    permalink: str

    @property
    def may_quote_slack(self) -> bool:
        return bool(self.text or self.asked_by)


class Filed(Fields):
    action: Literal["create_issue", "add_comment"]
    link: Link | Earlier


class ChangeMade(Fields):
    issue: Link
    control: str
    added: list[str]
    removed: list[str]
    original: Link | None
    why_not: str | None


WhyNotRead = Literal["too-many", "too-large", "other-type", "unreadable", "no-images"]


class AttachmentNotice(Fields):
    file: Annotated[str, Field(max_length=60)]
    reason: WhyNotRead


class AnswerReply(SlackTemplate):
    name = "answer_reply"
    is_the_agents = True
    is_an_answer = True

    text: FreeText
    # These come with the last part of a long answer.
    filed: list[Filed] = []
    told: list[str] = []
    closings_to_approve: int = 0
    changes: list[ChangeMade] = []
    attachments: list[AttachmentNotice] = []

    def for_outsiders(self) -> SlackTemplate | None:
        unread = [each.file for each in self.attachments]
        return OutsideAnswer(text=self.text, is_recorded=bool(self.filed), unread_files=unread)


class WithdrawnPart(SlackTemplate):
    name = "withdrawn_part"
    suits_outsiders = True


class TurnFailedNotice(SlackTemplate):
    name = "turn_failed_notice"

    code: str
    run: Link | None = None

    def for_outsiders(self) -> SlackTemplate | None:
        return OutsideReply(news="trouble")


class EmojiMeaning(Fields):
    emoji: str
    meaning: Meaning
    description: str

    @classmethod
    def all_in(cls, channel_id: str, settings: Settings) -> list[Self]:
        meanings, routes = settings.reactions_in(channel_id), settings.routes_in(channel_id)
        found = [
            cls(emoji=settings.emoji_for(each)[0], meaning=each, description=each.description)
            for each in meanings
            if each != Meaning.INTAKE or not settings.intake_route(channel_id)
        ]
        described = {route.emoji[0]: route.description for route in routes.values()}
        if Meaning.INTAKE in meanings:
            described = (
                dict.fromkeys(settings.channel(channel_id).emoji, Meaning.INTAKE.description) | described
            )
        return found + [
            cls(emoji=emoji, meaning=Meaning.INTAKE, description=words) for emoji, words in described.items()
        ]


class HelpReply(SlackTemplate):
    name = "help_reply"

    # None at the bridge, which need not be told.
    has_model: bool | None
    reactions: list[EmojiMeaning]
    has_reminders: bool = False

    @classmethod
    def for_channel(cls, channel_id: str, settings: Settings, *, has_model: bool | None) -> Self:
        is_allowed = channel_id in settings.slack_allowed_channel_ids
        reactions = EmojiMeaning.all_in(channel_id, settings) if is_allowed else []
        return cls(has_model=has_model, reactions=reactions, has_reminders=settings.reminders)

    def for_outsiders(self) -> SlackTemplate | None:
        return OutsideReply(news="unavailable" if self.has_model is False else "help")


class StatusReply(SlackTemplate):
    name = "status_reply"

    unfinished: int
    run: Link | None
    turns: int
    model: str | None
    tokens: str
    cost: str | None

    def for_outsiders(self) -> SlackTemplate | None:
        return OutsideReply(news="working" if self.unfinished else "idle")


class CommandReply(SlackTemplate):
    name = "command_reply"

    result: Literal["reset", "cancelled", "not-yours", "nothing-to-cancel", "reminders-off", "unknown"]

    def for_outsiders(self) -> SlackTemplate | None:
        return OutsideReply(news="unavailable") if self.result == "reminders-off" else self
