"""Renders a template and its fields to final text within the length limit."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from onrecord.markup.for_slack import MrkdwnWriter, slack_text
from onrecord.markup.for_slack_block import block_markdown
from onrecord.markup.references import Reference, find_references
from onrecord.markup.shortening import shorten
from onrecord.settings import Settings
from safe_outputs.refusals import Refusal
from safe_outputs.templates.base import Earlier, Link, Markdown, Template, map_leaves
from safe_outputs.templates.escaping import EscapeRules, Footer, escaping, set_blocks_apart
from safe_outputs.templates.library import Library

CUT_NOTICE = "_Shortened to fit GitHub's size limit. The rest is at the source._"
_SHORTEST_FIELD = 300
_CUT_REFERENCE = re.compile(r"#aw_\w{0,60}…\Z", re.IGNORECASE)

Resolve = Callable[[str], Link]


class Rendered(NamedTuple):
    text: str
    # As it was cut. A cut can bring a link to life, by taking the end of its code span.
    free_text: list[str]


class Renderer:
    def __init__(self, settings: Settings, overrides_folder: Path | None) -> None:
        self._settings = settings
        self._library = Library(overrides_folder)
        for channel_id, channel in settings.channels.items():
            if overrides_folder and channel.template and not self._library.has_variant(channel.template):
                example = overrides_folder / f"intake_issue.{channel.template}.md.j2"
                raise Refusal(
                    "bad-template", f"{channel_id} uses the template {channel.template}. Add {example}."
                )

    def for_github(self, template: Template, variant: str | None, resolve: Resolve, limit: int) -> Rendered:
        footer = "".join(f"\n\n{value}" for value in template.leaves() if isinstance(value, Footer))
        fitted = self._fitted(template, variant, resolve, limit - len(footer))
        return fitted._replace(text=fitted.text + footer)

    def _fitted(self, template: Template, variant: str | None, resolve: Resolve, limit: int) -> Rendered:
        """Where it is too long, the longest fields give way, so that links and structure stay whole."""
        render = partial(self._render, template, variant, resolve)
        longest = max((len(value) for value in template.leaves() if isinstance(value, str)), default=0)
        field_limit, entries = min(longest, limit), len(template.leaves())
        rendered = render(field_limit, entries)
        if len(rendered.text) <= limit and longest <= limit:
            return rendered
        room = limit - len(CUT_NOTICE) - 2
        while len(rendered.text) > room:
            ratio = 0.95 * room / len(rendered.text)
            if field_limit > _SHORTEST_FIELD:
                field_limit = max(_SHORTEST_FIELD, int(field_limit * ratio))
            elif entries:
                entries = int(entries * ratio)
            else:
                raise Refusal("bad-template", f"{template.name} is too long for GitHub even with no text.")
            rendered = render(field_limit, entries)
        return rendered._replace(text=f"{rendered.text}\n\n{CUT_NOTICE}")

    def slack_markdown(self, template: Template, variant: str | None, resolve: Resolve) -> str:
        """The message before it is converted, which is the form that a reviewer edits."""
        return self._render(template, variant, resolve, 4 * self._settings.slack_text_limit, None).text

    def for_slack(
        self,
        markdown: str,
        resolve: Resolve,
        source_url: str | None,
        trusted_host: Callable[[str], bool],
        limit: int,
    ) -> str:
        convert = partial(
            slack_text,
            markdown,
            references=_references(find_references(markdown), resolve),
            secrets=self._settings.secrets,
            trusted_host=trusted_host,
        )
        text = convert(limit=limit)
        if source_url is None:
            return text
        link = f"<{source_url.replace('&', '&amp;')}>"
        # A link to its issue will do for a comment.
        if any(re.search(rf"{re.escape(each)}[|>]", text) for each in (link[:-1], link.partition("#")[0])):
            return text
        return f"{convert(limit=limit - len(link) - 1)}\n{link}".lstrip()

    def for_markdown_block(
        self, markdown: str, resolve: Resolve, trusted_host: Callable[[str], bool]
    ) -> str | None:
        references = _references(find_references(markdown), resolve)
        return block_markdown(markdown, MrkdwnWriter(references, self._settings.secrets, trusted_host))

    def _render(
        self, template: Template, variant: str | None, resolve: Resolve, field_limit: int, entries: int | None
    ) -> Rendered:
        rules = EscapeRules(
            for_slack=template.destination == "slack",
            references={},
            secrets=self._settings.secrets,
            server_url=self._settings.github_server_url,
        )
        free_text: list[str] = []

        def prepare(value: Any) -> Any:
            if isinstance(value, Earlier):
                return resolve(value.temporary_id)
            if isinstance(value, str) and len(value) > field_limit:
                # Redacted first, or the cut could leave half of a secret that no pattern knows.
                cut = shorten(rules.clean(value[: 2 * field_limit + 10_000]), field_limit)
                value = Markdown(cut) if isinstance(value, Markdown) else cut
            if isinstance(value, Markdown):
                free_text.append(value)
            return value

        values = map_leaves(template, prepare, most=entries)
        referring = (_CUT_REFERENCE.sub("", text) for text in free_text)
        references = _references({id for text in referring for id in find_references(text)}, resolve)
        token = escaping.set(rules._replace(references=references))
        try:
            return Rendered(set_blocks_apart(self._library.render(template.name, variant, values)), free_text)
        finally:
            escaping.reset(token)


def _references(temporary_ids: set[str], resolve: Resolve) -> Mapping[str, Reference]:
    links = {temporary_id: resolve(temporary_id) for temporary_id in temporary_ids}
    return {temporary_id: Reference(link.label, link.url) for temporary_id, link in links.items()}
