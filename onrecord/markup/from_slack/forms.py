"""Forms, as Workflow Builder and other apps post them: each question in bold, and then its answer."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from onrecord.core.lazy_regex import lazy_regex
from onrecord.markup.from_slack.tree import BOLD, Block, Paragraph, Rule, SlackSpan, Unread, text_of
from onrecord.markup.from_slack.write import write_markdown, write_plain

_LONGEST_LABEL = 200
_SUBMITTED = lazy_regex(r"\b(?:report|request|submi[st]|form\b|feedback|ticket)|(?<!\S)@\w", re.I)
# The questions whose answer says what the form is about, the best first.
_ASKS_FOR_THE_SUBJECT = (
    re.compile(r"\b(?<!job )(?:title|subject|summary|headline)\b", re.I),
    re.compile(r"\b(?:wrong|happen|problem|issue|bug|question|request|need|help|idea|feedback)", re.I),
    re.compile(r"\b(?:descri|detail)", re.I),
)
_ASKS_FOR_A_DETAIL = lazy_regex(
    r"\b(?:steps?|expect\w*|should|type|kind|category|area|priority|urgen\w+|who|when|where|which|how (?!can)"
    r"|requeste[rd]|name|link|url)\b",
    re.I,
)
_LOOKS_LIKE_A_SENTENCE = lazy_regex(r"(?:\S+\s+){3}\S|[\u3040-\u9fff]{8}")


class FormField(NamedTuple):
    label: str
    # The answer, which is empty if there was none.
    markdown: str
    plain: str


class WorkflowForm(NamedTuple):
    # What comes before the first question.
    heading: str
    fields: tuple[FormField, ...]

    @property
    def subject(self) -> str:
        """The answer that says what it is about. An alert has fields too, but its heading says that."""
        asks = any(field.label.endswith("?") for field in self.fields)
        if self.heading and not asks and not _SUBMITTED.search(self.heading):
            return ""
        answered = [each for each in self.fields if each.plain and not each.plain.startswith(("@", "http"))]
        likely = [each for each in answered if not _ASKS_FOR_A_DETAIL.search(each.label)]
        named = [each.plain for asks in _ASKS_FOR_THE_SUBJECT for each in likely if asks.search(each.label)]
        sentences = [each.plain for each in (*likely, *answered) if _LOOKS_LIKE_A_SENTENCE.search(each.plain)]
        return next(iter([*(each for each in named if " " in each), *sentences, *named]), "")


def read_workflow_form(blocks: Sequence[Block]) -> WorkflowForm:
    """With fewer than two questions it is no form, unless its heading says that it was submitted."""
    parts: list[tuple[str, list[Block]]] = [("", [])]
    lines = list(_lines(blocks))
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        label, rest = _question(line)
        asked, answer = parts[-1]
        is_bold_answer = asked and not answer and not rest and not (following and _text(following))
        if label and not is_bold_answer:
            parts.append((label, [Paragraph(rest)] if rest else []))
        else:
            answer.append(line)
    fields = [FormField(label, write_markdown(_joined(body)), write_plain(body)) for label, body in parts]
    heading = fields.pop(0).plain
    if not heading and fields and not fields[0].plain and not fields[0].label.endswith("?"):
        heading = fields.pop(0).label
    is_form = len(fields) > 1 or "submission" in heading
    return WorkflowForm(heading, tuple(fields) if is_form else ())


def _lines(blocks: Sequence[Block]) -> Iterator[Block]:
    """Each line of a paragraph as a paragraph of its own, and an empty one where it ends."""
    for block in blocks:
        if isinstance(block, (Rule, Unread)):
            continue
        if not isinstance(block, Paragraph):
            yield block
            continue
        lines: list[list[SlackSpan]] = [[]]
        for span in block.spans:
            for index, text in enumerate(span.text.split("\n")):
                lines += [[]] if index else []
                lines[-1] += [SlackSpan(text, span.style, span.url, span.is_code)] if text else []
        yield from map(Paragraph, [*lines, []])


def _question(line: Block) -> tuple[str, list[SlackSpan]]:
    """A line in bold, or bold words that end in a colon or a question mark; then the rest of the line."""
    if not isinstance(line, Paragraph):
        return "", []
    bold = list(takewhile(lambda span: span.style & BOLD and span.text[0] != "@", line.spans))
    label, rest = text_of(bold).strip(), line.spans[len(bold) :]
    if text_of(rest).startswith(":"):
        label, rest = f"{label}:", [SlackSpan(rest[0].text[1:], rest[0].style), *rest[1:]]
    has_more = bool(text_of(rest).strip())
    if (
        len(label) > _LONGEST_LABEL
        or any(span.url for span in bold)
        or (has_more and label[-1:] not in ":?：")
    ):
        return "", []
    return label.rstrip(":： "), rest if has_more else []


def _text(line: Block) -> str:
    return write_plain([line])


def _joined(lines: Sequence[Block]) -> list[Block]:
    blocks: list[Block] = []
    for line in lines:
        if isinstance(line, Paragraph) and blocks and isinstance(last := blocks[-1], Paragraph):
            last.spans += [SlackSpan("\n"), *line.spans]
        else:
            blocks.append(Paragraph([*line.spans]) if isinstance(line, Paragraph) else line)
    return blocks
