"""Finds the answers that a message gives: under a label, or in a shape that says what it is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from actions.reactions.forms.topics import key_words, likeness, plain_words, topic_of
from onrecord.core.lazy_regex import lazy_regex
from onrecord.language.rendered_message import RenderedMessage
from onrecord.routes.issue_forms import FormQuestion

CODE_BLOCK = lazy_regex(r"^(`{3,})[^`\n]*\n(.*?)\n\1$", re.MULTILINE | re.DOTALL)
_LABEL = lazy_regex(r"(?:[-*] )?\**([^\W\d][^:*`\n]{0,59}?)(?:\**:\**(?: +(.*)|$)|(?<=[\w?])\*\*$)")
_NUMBERED = lazy_regex(r"^1\\?[.)] .+(?:\n+[0-9]+\\?[.)] .+)+", re.MULTILINE)
_EXPECTED = lazy_regex(
    r"(?:^|(?<=[.!?] ))(?:I|We)(?:'d| would)? expect(?:ed)? .*?(?:[.!](?= |$)|$)", re.MULTILINE
)
_VERSION = lazy_regex(r"(?:(\w+) )?(version |v)?([0-9]+(?:\.[0-9]+)+(?:-[\w.]*\w)?)\b", re.IGNORECASE)
_NAMES_NO_PRODUCT = ("", "on", "in", "with", "using", "running", "app", "to", "since")
_CLAUSES = lazy_regex(r"(?<=[.!?;,])\s+|\n+|\s+(?=but\b|while\b|whereas\b|unlike\b)", re.IGNORECASE)
# Such a clause may name what is *not* affected. "Does not work on Safari" does say that it is.
_FAILS = lazy_regex(r"(?:n['’]t|not|never|no longer|stopped) (?:work|load|open|start)\w*", re.IGNORECASE)
_DOUBT = lazy_regex(
    r"\b(?:not|no|never|works?|worked|working|fine|ok|okay|except|unlike|if|maybe|perhaps|might|could|will"
    r"|try|tried|before|previously|used to|from|unaffected)\b|n['’]t\b|\?",
    re.IGNORECASE,
)
_USUAL = {
    "browser": ("Chrome", "Edge", "Firefox", "Safari"),
    "system": ("Android", "iOS", "Linux", "macOS", "Ubuntu", "Windows"),
}
_MOST_READ = 20_000


@dataclass(frozen=True)
class Answer:
    markdown: str
    message: RenderedMessage
    label: str = ""


def labelled(message: RenderedMessage, questions: Sequence[FormQuestion]) -> Iterator[Answer]:
    """A Workflow Builder form's fields, or lines such as "Version: 2.4" that name one of the questions."""
    if message.fields:
        yield from (Answer(each.markdown, message, each.label) for each in message.fields if each.markdown)
        return
    label, lines, in_code = "", list[str](), False
    for line in [*message.markdown[:_MOST_READ].split("\n"), None]:
        found = None if line is None or in_code else _LABEL.match(line.rstrip("\\ "))
        is_label = found and (found[2] or not label or _is_asked(found[1], questions))
        is_over = line is None or (not line.strip() and not in_code and any(lines))
        if is_label or is_over:
            if label and (text := "\n".join(lines).strip().rstrip("\\")):
                yield Answer(text, message, label)
            label, lines = "", []
        if found and is_label:
            label, lines = found[1] if _is_asked(found[1], questions) else "", [found[2] or ""]
        elif line is not None:
            lines.append(line)
            in_code ^= line.startswith("```")


def _is_asked(label: str, questions: Sequence[FormQuestion]) -> bool:
    """A sentence may end in a colon too."""
    least = 1 if len(label.split()) <= 3 else 2
    return any(likeness(each.label, label) >= least or likeness(each.id, label) == 2 for each in questions)


def by_shape(question: FormQuestion, message: RenderedMessage) -> str:
    """Code for the logs, a numbered list for the steps, "I expected…" and a version's number."""
    markdown = message.markdown[:_MOST_READ]
    prose = CODE_BLOCK.sub("", markdown)
    match topic_of(question.label):
        case "logs" if question.type == "textarea":
            return "\n\n".join(found[0] for found in CODE_BLOCK.finditer(markdown))
        case "steps" if question.type == "textarea" and (found := _NUMBERED.search(prose)):
            return found[0]
        case "expected" if found := _EXPECTED.search(prose):
            return found[0]
        case "browser" | "system" as topic if "version" not in key_words(question.label):
            return ", ".join(_used(_USUAL[topic], prose).values())
        case "version":
            return _version(key_words(question.label) - {"version", "release"}, prose)
    return ""


def _version(product: set[str], prose: str) -> str:
    numbers = set()
    for clause in _stated(prose):
        for name, word, number in _VERSION.findall(clause):
            word, name = (name, "") if name.lower() == "version" and not word else (word, name)
            is_unnamed = bool(word) and name.lower() in _NAMES_NO_PRODUCT
            if key_words(name) == product if product else is_unnamed:
                numbers.add(number)
    return numbers.pop() if len(numbers) == 1 else ""


def chosen(question: FormQuestion, answer: str) -> list[str]:
    """The options that an answer to this very question names."""
    said = [plain_words(part) for part in (answer, *re.split(r"[,;\n]| and ", answer))]
    exact = [each for each in question.options if plain_words(each) and plain_words(each) in said]
    # "High" is "P1 - High (blocks work)", and "Safari 17" is "Safari".
    return exact or [
        each
        for each in question.options
        if any(name and name in said for name in map(plain_words, re.split(r" [-–—/] |[:(]", each)))
        or any(re.fullmatch(rf"{re.escape(plain_words(each))} [0-9.]+", part) for part in said)
    ]


def mentioned(question: FormQuestion, message: RenderedMessage) -> list[str]:
    """Only browsers and systems, as in "fails on Safari". Any other option may be just a word."""
    if topic_of(question.label) not in ("browser", "system"):
        return []
    return list(_used(question.options, CODE_BLOCK.sub("", message.markdown[:_MOST_READ])))


def _used(options: Sequence[str], prose: str) -> dict[str, str]:
    """Each that the prose says it happens on, with the words that say so."""
    stated, found = "\n".join(_stated(prose)), {}
    for option in options:
        name = re.sub(r"^(?:microsoft|google|mozilla|apple) ", "", plain_words(option))
        lead = r"\b(?:on|in|using|under) (?:\S+ (?:and|or) )?(?:mobile )?"
        said = re.search(
            rf"{lead}({re.escape(name)}(?: [0-9]+(?:\.[0-9]+)*\b)?)(?![\w-]| cases?)", stated, re.I
        )
        if said and name not in ("", "other", "all", "any"):
            found[option] = said[1]
    return found


def _stated(prose: str) -> Iterator[str]:
    return (each for each in _CLAUSES.split(prose) if not _DOUBT.search(_FAILS.sub("", each)))
