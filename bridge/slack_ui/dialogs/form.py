"""The "File an issue" form, in which a person words an issue. It says who will be able to read it."""

from dataclasses import dataclass
from functools import cached_property

from bridge.slack_ui.dialogs import blocks
from bridge.slack_ui.dialogs.payloads import Json, View
from bridge.slack_ui.dialogs.pickers import assignee_picker, label_picker
from onrecord.audience import may_copy_text
from onrecord.cards.requests import Submission
from onrecord.core.errors import ServiceError
from onrecord.core.logs import log
from onrecord.forget.filtered_slack import WithoutForgotten
from onrecord.github.reader import GitHubReader
from onrecord.keys.triggers import digest
from onrecord.language.render import conversation, render_messages
from onrecord.language.titles import title_for
from onrecord.markup.redaction import redact, redact_contact_details
from onrecord.related import RelatedIssues
from onrecord.services import Services
from onrecord.settings import Settings

TITLE = "File an issue"
DESTINATION = "destination"
_UNKNOWN_READERS = "I could not find out who can read {}. Write as if anyone on the internet could."


@dataclass(frozen=True)
class DestinationOption:
    repository: str
    route: str = ""

    @property
    def value(self) -> str:
        return digest(self.repository, self.route)

    def __str__(self) -> str:
        return f"{self.route} ({self.repository})" if self.route else self.repository


def destinations(channel_id: str, settings: Settings) -> dict[str, DestinationOption]:
    """The channel's own, then its routes, then the other repositories."""
    routes = (each for each in settings.routes_in(channel_id) if each != settings.intake_route(channel_id))
    listed = [DestinationOption(settings.repository_for(channel_id, route), route) for route in ("", *routes)]
    listed += (
        DestinationOption(each)
        for each in settings.repositories
        if each.lower() != listed[0].repository.lower()
    )
    return {each.value: each for each in listed}


def answers(submission: Submission, view: View) -> dict[str, object]:
    """Raises Incomplete where Slack should keep the form open."""
    if view.has(DESTINATION) and view.chosen(DESTINATION) != (
        DestinationOption(submission.repository, submission.route).value,
    ):
        raise blocks.Incomplete(
            DESTINATION, "I am finding out who can read that. Check below, and submit again."
        )
    if not view.typed("title"):
        raise blocks.Incomplete("title", "Give it a title.")
    return {
        **{name: view.typed(name) for name in ("title", "description")},
        **{name: view.chosen(name) for name in ("labels", "assignees") if view.has(name)},
        "joins": next((each for each in view.chosen("joins") if each != blocks.NONE), None),
    }


@dataclass(frozen=True)
class Form:
    submission: Submission
    services: Services
    # The open form, when it is redrawn because another destination was chosen.
    before: View | None = None

    def draw(self) -> Json:
        """It works without GitHub, since the request can wait in the inbox."""
        submission = self.submission
        is_public, copies, readers = True, False, _UNKNOWN_READERS.format(submission.repository)
        texts, choices = self._typed or ("", ""), []
        try:
            is_public, copies, readers = self._is_public, self._may_copy, self._readers()
            texts = self._texts
            choices = self._choices()
        except ServiceError as error:
            log.warning("a part of the form is missing", extra={"code": error.code, "detail": str(error)})
        here = DestinationOption(submission.repository, submission.route).value
        # Slack keeps what is in an input for as long as its block's id stays the same.
        choices = [each | {"block_id": f"{nth}:{here}"} for nth, each in enumerate(choices)]
        parts = [
            *self._destination_menu(here),
            blocks.section(readers),
            blocks.text_input("title", "Title", texts[0]),
            blocks.text_input("description", "Description", texts[1], is_long=True, optional=True),
            *choices,
        ]
        told = submission.model_copy(update={"is_public": is_public, "copies_the_thread": copies})
        return blocks.dialog(TITLE, "Submit", told, parts)

    def _destination_menu(self, here: str) -> list[Json]:
        offered = destinations(self.submission.channel_id, self.services.settings)
        menu = blocks.select(
            DESTINATION, "File it in", {key: str(each) for key, each in offered.items()}, here
        )
        return [menu | {"dispatch_action": True}] if len(offered) > 1 else []

    def _readers(self) -> str:
        readers = blocks.readers(self.submission.repository, self._is_public)
        if self._may_copy:
            return f"{readers} Your name goes with it, and so does a copy from this thread."
        return f"{readers} Nothing else is copied from this channel, but for a link to the message."

    def _choices(self) -> list[Json]:
        submission, github = self.submission, self._github
        fields = submission.fields(self.services.settings)
        matches = RelatedIssues(github).to("\n".join(self._texts), may_search=self._may_copy)
        return [
            *blocks.issue_choice("joins", "Or add it to a related issue", matches, "No, file a new issue"),
            *label_picker(github, fields.labels, self.services.settings),
            *assignee_picker(github, fields.assignees),
        ]

    @cached_property
    def _texts(self) -> tuple[str, str]:
        """The title and the description."""
        submission, settings = self.submission, self.services.settings
        if typed := self._typed:
            return typed
        if (settings.channel(submission.channel_id).copy_text or settings.copy_text) == "never":
            return "", ""
        slack = WithoutForgotten(self.services).slack
        said = conversation(slack.thread(submission.channel_id, submission.thread_ts), slack)
        rendered = render_messages(said, slack, settings, repository_is_private=not self._is_public)
        if (focus := next((each for each in rendered if each.ts == submission.message_ts), None)) is None:
            return "", ""
        description = redact(focus.markdown, settings.secrets)
        if not self._may_copy:
            description = redact_contact_details(description)
        return title_for(focus, rendered), description

    @property
    def _typed(self) -> tuple[str, str] | None:
        return (self.before.typed("title"), self.before.typed("description")) if self.before else None

    @property
    def _github(self) -> GitHubReader:
        return self.services.github(self.submission.repository)

    @property
    def _is_public(self) -> bool:
        return not self._github.repository().private

    @property
    def _may_copy(self) -> bool:
        channel, settings = self.services.slack.channel(self.submission.channel_id), self.services.settings
        return may_copy_text(channel, repository_is_private=not self._is_public, settings=settings)
