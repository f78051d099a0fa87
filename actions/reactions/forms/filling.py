"""Gives each of a form's questions its answer, laid out as GitHub does when a person sends the form."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from actions.reactions.forms.evidence import CODE_BLOCK, Answer, by_shape, chosen, labelled, mentioned
from actions.reactions.forms.topics import likeness, plain_words, topic_of
from onrecord.language.rendered_message import RenderedMessage
from onrecord.markup.literal import escape_markdown, fenced
from onrecord.routes.issue_forms import FormQuestion, IssueForm
from safe_outputs.templates.reactions import FormSection

_ESCAPE = re.compile(r"\\([^\w\s]|_|$)", re.MULTILINE)
_TYPED_NUMBER = re.compile(r"^([0-9]+)\\(?=[.)] )", re.MULTILINE)


@dataclass(frozen=True)
class Filled:
    sections: list[FormSection]
    drawn_from: list[RenderedMessage]


def fill(
    form: IssueForm, focus: RenderedMessage | None, thread: Sequence[RenderedMessage], repository: str
) -> Filled:
    """With no `focus`, nothing may be copied."""
    questions = [_without_the_product(each, repository) for each in form.body]
    messages = _reporters(focus, thread) if focus else []
    answers = _by_label(questions, [each for message in messages for each in labelled(message, questions)])
    main = _main_question(questions)
    if focus and main is not None and main not in answers and not focus.fields:
        answers[main] = Answer(focus.markdown, focus)
    sections = []
    for index, question in enumerate(questions):
        if index not in answers and (found := _unlabelled(question, messages)):
            answers[index] = found
        text = _laid_out(question, answers[index].markdown if index in answers else "")
        sections.append(FormSection(label=form.body[index].label, answer=text, is_main=index == main))
    return Filled(sections, [each.message for each in answers.values()])


def _without_the_product(question: FormQuestion, repository: str) -> FormQuestion:
    """In acme/ledger, "Ledger version" is "Version"."""
    label, product = plain_words(question.label), plain_words(repository.partition("/")[2])
    if topic_of(label) != "version":
        return question
    return question.model_copy(update={"label": f" {label} ".replace(f" {product} ", " ")})


def _reporters(focus: RenderedMessage, thread: Sequence[RenderedMessage]) -> list[RenderedMessage]:
    """Someone else's browser or version is not the reporter's. A form that opens the thread counts."""
    others = (each for each in thread if each.ts != focus.ts)
    return [
        focus,
        *(each for each in others if each.author == focus.author or (each is thread[0] and each.fields)),
    ]


def _by_label(questions: Sequence[FormQuestion], given: Sequence[Answer]) -> dict[int, Answer]:
    """Each answer goes to one question, the closest match first."""
    pairs = [
        (-_likeness(question, answer), index, place)
        for index, question in enumerate(questions)
        for place, answer in enumerate(given)
    ]
    taken: dict[int, int] = {}
    for score, index, place in sorted(pairs):
        if score and index not in taken and place not in taken.values():
            taken[index] = place
    answers = {index: _cut_to_fit(questions[index], given[place]) for index, place in taken.items()}
    main = _main_question(questions)
    spare = (each for place, each in enumerate(given) if place not in taken.values() and each.message.fields)
    told = next((each for each in spare if topic_of(each.label) in ("problem", "actual")), None)
    return {main: told} | answers if told and main is not None else answers


def _cut_to_fit(question: FormQuestion, answer: Answer) -> Answer:
    """What follows "Version: 2.4" on the next line is no part of it."""
    if question.type in ("textarea", "checkboxes") or answer.message.fields:
        return answer
    return replace(answer, markdown=answer.markdown.partition("\n")[0].rstrip("\\ "))


def _likeness(question: FormQuestion, answer: Answer) -> int:
    text = _cut_to_fit(question, answer).markdown
    if question.type == "upload" or (question.options and not _options(question, text)):
        return 0
    if question.type == "input" and topic_of(answer.label) == "steps" and "\n" in answer.markdown:
        return 0  # Beside a box for the steps, "Reproduction" asks for a link.
    return (
        2
        if question.id and likeness(question.id, answer.label) == 2
        else likeness(question.label, answer.label)
    )


def _main_question(questions: Sequence[FormQuestion]) -> int | None:
    """The question that asks what the problem is."""
    topics = {
        index: topic_of(each.label)
        for index, each in enumerate(questions)
        if each.type == "textarea" and not each.render
    }
    first = next(iter(topics), None)
    best = (
        index
        for wanted in ("problem", "both", "actual", "solution")
        for index in topics
        if topics[index] == wanted
    )
    return next(best, first if first is not None and topics[first] is None else None)


def _unlabelled(question: FormQuestion, messages: Sequence[RenderedMessage]) -> Answer | None:
    """A checkbox is never ticked this way: most are a person's promise."""
    for message in (each for each in messages if not each.fields):
        if question.type == "dropdown":
            text = ", ".join(mentioned(question, message)) or by_shape(question, message)
        else:
            text = by_shape(question, message) if question.type in ("input", "textarea") else ""
        if text and (not question.options or _options(question, text)):
            return Answer(text, message)
    return None


def _options(question: FormQuestion, answer: str) -> list[str]:
    found = chosen(question, _ESCAPE.sub(r"\1", answer))
    return found if len(found) == 1 or question.multiple or question.type == "checkboxes" else []


def _laid_out(question: FormQuestion, answer: str) -> str:
    if question.type == "checkboxes":
        ticked = _options(question, answer)
        return "\n".join(f"- [{'x' if each in ticked else ' '}] {each}" for each in question.options)
    if question.type == "dropdown":
        return escape_markdown(", ".join(_options(question, answer)))
    if question.render and answer:
        code = "\n\n".join(found[2] for found in CODE_BLOCK.finditer(answer))
        is_all_code = not CODE_BLOCK.sub("", answer).strip()
        language = re.sub(r"[^\w+#-]", "", question.render)
        return fenced(code if is_all_code else _ESCAPE.sub(r"\1", answer), language)
    # Numbers that someone typed are text in Slack, and a list here.
    return _TYPED_NUMBER.sub(r"\1", answer) if topic_of(question.label) == "steps" else answer
