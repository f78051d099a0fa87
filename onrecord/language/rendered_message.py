"""A Slack message rendered as text, which is the input to titles, summaries and excerpts."""

from collections.abc import Sequence
from itertools import chain
from typing import Self

from pydantic import BaseModel, ConfigDict

from onrecord.markup.from_slack import FormField
from onrecord.markup.redaction import redact_source


class RenderedMessage(BaseModel):
    """One message, as `onrecord.markup.from_slack` renders it."""

    model_config = ConfigDict(frozen=True)

    ts: str
    author: str
    markdown: str
    plain: str
    permalink: str
    is_bot: bool = False
    # Slack wrote it, as when a huddle starts, so its words are no subject.
    is_notice: bool = False
    file_names: tuple[str, ...] = ()
    # A form's questions and answers.
    fields: tuple[FormField, ...] = ()
    # The part that says what it is about, such as an email's subject or one answer of a form.
    subject: str = ""

    def only_its_subject(self) -> Self:
        """As if a person had said just that."""
        update = {"plain": self.subject, "subject": "", "is_bot": False}
        return self.model_copy(update=update) if self.subject else self

    def without(self, secrets: Sequence[str]) -> Self:
        """A known secret may look like nothing, and once wording has cut it, no later check would find it."""
        texts = {self.markdown, self.plain, self.subject, *chain.from_iterable(self.fields)}
        redacted = {text: text and redact_source(text, secrets) for text in texts}
        if all(text == left for text, left in redacted.items()):
            return self
        update = {name: redacted[getattr(self, name)] for name in ("markdown", "plain", "subject")}
        fields = tuple(FormField(*(redacted[text] for text in each)) for each in self.fields)
        return self.model_copy(update={**update, "fields": fields})
