"""What the outputs to Slack share."""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from pydantic import Field

from onrecord.records.slack import Message
from onrecord.services import Services
from onrecord.settings.gate import SafeMode
from onrecord.slack.writer import SlackWriter
from onrecord.write_log import names
from safe_outputs.keys.logged import numbers_logged
from safe_outputs.made import Made
from safe_outputs.outputs.base import Worded, Write
from safe_outputs.refusals import Refusal
from safe_outputs.scope import Scope
from safe_outputs.slack_readers import OUTSIDERS_READ_IT, Note, Readers
from safe_outputs.templates.general import SlackText


class Content(NamedTuple):
    # What a reviewer would edit, and what Slack gets.
    markdown: str
    text: str
    markdown_block: str | None
    is_free_text: bool
    may_be_private: bool
    source_url: str | None
    # Its readers may not know of it, so the metadata holds it sealed.
    hides_source: bool
    # An agent's words, for outsiders.
    needs_approval: bool
    note: Note | None
    # They get other words than were asked for.
    is_for_outsiders: bool

    def needs_review(self, safe_mode: SafeMode) -> bool:
        return safe_mode == "strict" or (safe_mode == "on" and self.is_free_text)


class SlackWorded(Worded):
    cap = 3
    text_field = "text"
    needs_source: ClassVar[bool] = True

    text: str | None = Field(None, description="Markdown.")
    github_source_url: str | None = Field(
        None, description="The record that the message is about: its address, or an earlier temporary_id."
    )

    def content(self, readers: Readers, *, may_wait: bool = False) -> Content:
        """What needs review is refused, unless the caller says that it will hold or drop that."""
        scope, channel_id = readers.scope, readers.channel_id or ""
        if not may_wait and scope.settings.safe_mode_in(channel_id) != "off":
            detail = f"Safe mode is on, and {self.name} cannot wait as a draft. Post a new message instead."
            raise Refusal("blocked-by-safe-mode", detail)
        asked_for = self.worded_by(None if self.text is None else SlackText(text=self.text), "slack")
        source_url = self._source_url(scope)
        readers.must_read_the_thread(asked_for)
        template = readers.wording(asked_for)
        # An address can say anything too.
        is_free_text = template.has_free_text or not (
            source_url is None or scope.links.is_wordless(source_url)
        )
        if is_free_text:
            scope.policy.free_text_in(channel_id)
        limit = scope.settings.slack_text_limit
        if not scope.batch.by_rules and sum(map(len, template.free_text())) > limit:
            raise Refusal("text-too-long", f"A message may have {limit:,} characters. Shorten it.")
        needs_approval = readers.need_approval(template)
        if needs_approval and not may_wait:
            raise Refusal(
                "outside-channel", f"{OUTSIDERS_READ_IT} Post a new message, which can be approved."
            )
        markdown, text = readers.render(template, source_url)
        return Content(
            markdown,
            text,
            readers.markdown_block(template, markdown, source_url),
            is_free_text,
            is_free_text and not template.quotes_the_repository,
            source_url,
            source_url is not None and not readers.can_open(source_url),
            needs_approval,
            readers.note(asked_for, template, source_url),
            template is not asked_for,
        )

    def _source_url(self, scope: Scope) -> str | None:
        source = (self.github_source_url or "").strip()
        if source.lstrip("#").startswith("aw_"):
            return scope.made_by(source).url
        if source:
            return source if scope.batch.by_rules else scope.links.source_url(source)
        if self.needs_source and not (scope.batch.by_rules or scope.batch.reviewed):
            raise Refusal("missing-source-url", "Give github_source_url: the GitHub page that this is about.")
        return None


def slack_writer(services: Services) -> SlackWriter:
    return SlackWriter(services.slack.client)


def logged_post(channel_id: str, root_ts: str | None, scope: Scope, services: Services) -> Made | None:
    if not (scope.batch.repository or scope.settings.github_repository):
        return None
    name = names.posted(channel_id, root_ts, scope.key)
    is_logged = numbers_logged(name, scope.policy.home, scope, services)
    return Made(channel_id=channel_id, is_gone=True) if is_logged else None


def see_post(
    channel_id: str, ts: str, root_ts: str | None, metadata: dict[str, Any], services: Services
) -> None:
    """Notes the post for the write log, under its intended destination."""
    bot_id = services.slack.identity().bot_id
    posted = {"ts": ts, "thread_ts": root_ts, "bot_id": bot_id, "metadata": metadata}
    services.slack.see(Message.from_api(channel_id, posted))


@dataclass(frozen=True)
class SlackWrite(Write):
    channel_id: str

    @property
    def needs_slack(self) -> bool:
        return True

    def made(self, ts: str, *, was_there: bool = False) -> Made:
        return Made(channel_id=self.channel_id, ts=ts, was_there=was_there)
