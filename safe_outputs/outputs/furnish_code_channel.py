"""The output that updates what a code channel shows beside its messages."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from onrecord.core.errors import RateLimited, ServiceError, Unavailable, tolerating
from onrecord.keys.triggers import SlackId
from onrecord.markup.for_canvas import canvas_markdown
from onrecord.markup.literal import fenced
from onrecord.markup.redaction import redact
from onrecord.markup.shortening import shorten
from onrecord.services import Services
from onrecord.slack.code_channels import canvas_in
from onrecord.slack.reader import SlackReader
from onrecord.slack.writer import SlackWriter
from safe_outputs.html_view import page_of
from safe_outputs.made import Made
from safe_outputs.outputs.base import UNLISTED, Output, Write
from safe_outputs.outputs.on_slack import SlackWrite, slack_writer
from safe_outputs.refusals import Refusal
from safe_outputs.scope import Scope
from safe_outputs.slack_readers import Readers
from safe_outputs.templates.general import GitHubText

_LARGEST_VIEW, _LONGEST_LABEL, _LONGEST_TITLE = 900_000, 128, 200
Call = Callable[[SlackWriter], None]


class FurnishCodeChannel(Output):
    """Set what is given, and leave the rest as it is."""

    only_for_rules = True

    type: Literal["furnish_code_channel"] = "furnish_code_channel"
    channel_id: SlackId
    title: str | None = None
    # Each is a key, a label, an icon and an address.
    context_bar: list[tuple[str, str, str, str]] = []
    pull_status: str | None = None
    pull_url: str | None = None
    # A tab's name, and an agent's HTML.
    html_view: tuple[str, str] | None = None
    plan_text: str | None = None
    diff: str | None = None
    commands: dict[str, str] | None = None

    def plan(self, scope: Scope) -> Write:
        Readers(scope, scope.policy.channel(self.channel_id)).must_share_the_repository()
        # A canvas is Markdown, in which a ping is written as an image. GitHub's rules leave neither.
        text = scope.github_text(GitHubText(text=self.plan_text)) if self.plan_text else None
        canvas = text and canvas_markdown(text, scope.settings.github_server_url)
        name, page = None, None
        if self.html_view:
            name, page = scope.title(self.html_view[0]), page_of(self.html_view[1], scope)
            if len(page.encode()) > _LARGEST_VIEW:
                raise Refusal("text-too-long", f"A page may have {_LARGEST_VIEW:,} bytes.")
        calls = list(self._calls(scope))
        return CodeChannelWrite(scope, self.channel_id, canvas, self.pull_url, name, page, calls)

    def _calls(self, scope: Scope) -> Iterator[Call]:
        items = [
            {"key": key, "label": shorten(label, _LONGEST_LABEL), "icon": icon, "url": url}
            for key, label, icon, url in self.context_bar
        ]
        yield lambda writer: writer.set_context_bar(self.channel_id, items, self.pull_status)
        if self.title:
            yield partial(self._rename, scope.title(self.title)[:_LONGEST_TITLE])
        if self.diff:
            # Redacted first, or the cut could leave half of a secret that no pattern knows.
            content = redact(self.diff[: 2 * _LARGEST_VIEW], scope.settings.secrets).encode()[:_LARGEST_VIEW]
            yield lambda writer: writer.show_diff(self.channel_id, content.decode(errors="ignore"))
        if self.commands is not None:
            listed = [
                {"name": name, "description": scope.title(about)} for name, about in self.commands.items()
            ]
            yield lambda writer: writer.set_commands(self.channel_id, listed)

    def _rename(self, title: str, writer: SlackWriter) -> None:
        # Where Slack will not have the title, the channel keeps its name.
        with tolerating("name_taken", "invalid_name"):
            writer.rename_code_channel(self.channel_id, title)


@dataclass(frozen=True)
class CodeChannelWrite(SlackWrite):
    canvas: str | None
    pull_request_tab: str | None
    # The tab's name, and its page.
    html_tab: str | None
    body: str | None
    calls: list[Call] = field(metadata=UNLISTED)

    def find(self, services: Services) -> None:
        """Each call replaces what the same call set before."""

    def perform(self, services: Services) -> Made:
        """A part that Slack refuses holds up no other."""
        writer, refusals = slack_writer(services), []
        parts = list(self.calls)
        if url := self.pull_request_tab:
            parts.append(lambda writer: writer.show_pull_request(self.channel_id, url))
        if page := self.body:
            parts.append(lambda writer: writer.show_html(self.channel_id, self.html_tab or "", page))
        if self.canvas:
            parts.append(partial(self._show_plan, services.slack, self.canvas))
        for part in parts:
            try:
                part(writer)
            except (RateLimited, Unavailable):
                raise
            except ServiceError as error:
                refusals.append(error)
        if refusals:
            raise refusals[0]
        return Made(channel_id=self.channel_id)

    def _show_plan(self, slack: SlackReader, markdown: str, writer: SlackWriter) -> None:
        show: Callable[[str], None] = partial(self._add_canvas, writer)
        if canvas_id := canvas_in(slack, self.channel_id):
            show = partial(writer.replace_canvas, self.channel_id, canvas_id)
        with tolerating("canvas_creation_failed", "canvas_editing_failed"):
            return show(markdown)
        # Slack does not list all that it refuses.
        return show(fenced(markdown, ""))

    def _add_canvas(self, writer: SlackWriter, markdown: str) -> None:
        canvas_id = None
        with tolerating("free_teams_cannot_create_non_tabbed_canvases"):
            canvas_id = writer.create_canvas("Plan", markdown)
        canvas_id = canvas_id or writer.create_canvas("Plan", markdown, self.channel_id)
        writer.show_canvas(self.channel_id, canvas_id, "Plan")
