"""Splits one message into sentences, program output and captions."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from onrecord.core.lazy_regex import lazy_regex
from onrecord.language.rendered_message import RenderedMessage
from onrecord.language.sentence_splitting import split_sentences
from onrecord.language.titles.filler import without_greeting, without_polite_opening
from onrecord.language.titles.phrasing import reworded
from onrecord.language.titles.vocabulary import DECISION, LEANS_BACK, PROBLEM, SETUP, WISH
from onrecord.language.topic_words import topic_words
from onrecord.markup.cleaning import clean
from onrecord.markup.from_slack.tree import CAPTIONS

_FENCE = lazy_regex(r"[> ]*(`{3,}+|~{3,}+)[^`]*$")
_MENTION = lazy_regex(r"\*\*(@[^*\n]{1,80})\*\*")
_CODE_WITH_A_MARK = lazy_regex(r"`([^`\s]{1,60}[?!])`")
_STEP = lazy_regex(r"(?:[0-9]{1,2}[.)]|[-•◦*]) ")
# Holds a name of several words together while the words around it are trimmed.
_NAME_SPACE = "\ue000"
# A message makes its point early. Pasted output is searched to its end.
_MOST_LINES, _MOST_SENTENCES, _LONGEST_LINE = 60, 40, 2000
_ENGLISH = lazy_regex(r"\b(?:the|is|are|and|it|you|with|this|that|when|not|have|to|of|for)\b", re.IGNORECASE)
# It says "[Card was declined]"
_QUOTED_ERROR = lazy_regex(
    r"(?i)\b(?:errors?|exception|warning|says|saying|get(?:ting)?|got|fail\w+ with)\b[^\"“`.]{0,40}[\"“`]+\s*"
    r"([^\W\d_][^\"”`\n]* [^\"”`\n]* [^\"”`\n]+)"
)
# {"msg": "[replica slot is gone]"}
_LOGGED = lazy_regex(r"\"(?:\w*[Mm]essage|msg|error\w*)\": ?\"((?:[^\"\\]|\\.){12,})")
_ROUTINE = lazy_regex(r"(?:^|[\s\[|:=\"])(?:INFO|DEBUG|TRACE)\b|(?:^|\[|level\W+)(?i:info|debug)\b")
_SOURCE_CODE = lazy_regex(
    r"^[(#/\"]|[{;,(]$| = |^\w+=\S+$| -> |\b(?:throw|raise|catch|except|import|def|class) "
)
# "at save (cart.js:12)"
_FRAME = lazy_regex(
    r"Traceback \(most recent|File \".*\", line [0-9]|at \S+ ?\(.*\)$|at \S+:[0-9]+"
    r"|goroutine [0-9]|During handling of the above|The above exception was"
)
# "Caused by: java.io.[IOException: disk full]"
_EXCEPTION = lazy_regex(
    r"(?:Uncaught |Caused by: |Exception in thread \"[^\"]*\" |E +)?(?:[a-z_][\w$]*\.)*"
    r"((?:[A-Z][\w:.]{0,80})?(?:Error|Exception|Timeout)(?: \[\w+\])?(?:: .*|$)"
    r"|(?:panic|fatal(?: error)?|error(?:\[\w+\]| \w+[0-9])?|FATAL|ERROR): .+)"
)
_LEVEL = lazy_regex(r"\b(?:ERROR|FATAL|CRITICAL|FAILED|ERR!?)[\]: ]+(?=\S)")
_TROUBLE = lazy_regex(
    r"(?i)(?<!\b0 )(?<!\bno )(?:error|fail)(?!\w*\W{1,3}0\b)|exception|fatal|denied|refused|timed? ?out"
    r"|not found|c(?:an|ould) ?not|unable|\bfault"
)


class TitleSentence(NamedTuple):
    # Without polite phrases.
    text: str
    topics: frozenset[str]
    is_step: bool
    is_problem: bool
    # It reports, asks or decides something.
    has_point: bool
    sets_scene: bool
    leans_back: bool

    @property
    def stands_alone(self) -> bool:
        return len(self.topics) >= 2 and not self.leans_back


class MessageParts:
    """All text here is redacted, before anything could cut a secret in two."""

    def __init__(self, rendered: RenderedMessage) -> None:
        self.rendered = rendered
        self.prose: list[str] = []
        self.output: list[str] = []
        self.captions: list[str] = []
        fenced = _fenced_lines(clean(rendered.markdown)) if re.search("```|~~~", rendered.markdown) else set()
        plain = "" if rendered.is_notice else clean(rendered.plain)
        for line in filter(None, map(_squeezed, plain.splitlines())):
            if " | " in line and rendered.subject and line not in rendered.subject:  # A table's row.
                self.captions.append(line)
            elif line.lstrip("> ") in fenced or _is_trace_line(line):
                self.output.append(line)
            else:
                (self.captions if line.startswith(CAPTIONS) else self.prose).append(line)

    @cached_property
    def is_foreign(self) -> bool:
        return not any(map(_ENGLISH.search, self.prose))

    @cached_property
    def error(self) -> str:
        line = _error_line(self.output)
        return line if len(line) > len("errors:") else ""

    @cached_property
    def quoted_error(self) -> str:
        found = _QUOTED_ERROR.search(clean(self.rendered.markdown[:_LONGEST_LINE]).partition("```\n")[0])
        quote = found[1].replace("\\", "").strip() if found else ""
        is_error = found and (found[0].startswith("get") or _TROUBLE.search(found[0]))
        # Markup would show, or could hide a secret.
        if not is_error or quote not in "\n".join(self.prose + self.output):
            return ""
        return quote if "rror" in quote else f"Error: {quote}"

    @cached_property
    def sentences(self) -> list[TitleSentence]:
        markdown = self.rendered.markdown
        names = {name.replace("\\", "") for name in _MENTION.findall(markdown)[:_MOST_SENTENCES]}
        # The mark in `empty?` ends no sentence.
        names |= {f"{code} " for code in _CODE_WITH_A_MARK.findall(markdown)[:_MOST_SENTENCES]}
        parts: list[tuple[str, bool]] = []
        lines = self.prose[:_MOST_LINES]
        if lines and self.is_foreign:
            lines[0] = without_greeting(lines[0])
        for line in lines:
            for name in sorted(names, reverse=True):
                line = line.replace(name, name.replace(" ", _NAME_SPACE))
            step = _STEP.match(line)
            parts += [(line[step.end() :], True)] if step else [(s, False) for s in split_sentences(line)]
        sentences = (_sentence(*part) for part in parts[:_MOST_SENTENCES])
        return [each for each in sentences if each.text]

    @cached_property
    def point(self) -> TitleSentence | None:
        """The sentence that best says what the message is about."""
        topical = [sentence for sentence in self.sentences if sentence.topics]
        if len(topical) > 1 and self.is_foreign:
            # Whatever the language, a greeting or an introduction is shorter than what it leads to.
            longest = max(len(each.text) for each in topical)
            topical = [each for each in topical if each.is_problem or len(each.text) > longest * 0.7]
        if not topical:
            return None
        best = max(topical, key=lambda each: _weight(each) - min(topical.index(each), 6) * 0.8)
        # One item does not speak for its list; the line that introduces the list does.
        before = reversed(self.sentences[: self.sentences.index(best)]) if best.is_step else ()
        introduction = next((each for each in before if not each.is_step), best)
        return introduction if introduction.stands_alone else best


def _squeezed(line: str) -> str:
    return " ".join(line[:_LONGEST_LINE].split())


def _fenced_lines(markdown: str) -> set[str]:
    lines, fence = set(), ""
    for line in markdown.splitlines():
        found = _FENCE.match(line)
        if found and found[1].startswith(fence):
            fence = "" if fence else found[1]
        elif fence:
            lines.add(_squeezed(line.lstrip("> ")))
    return lines


def _sentence(written: str, is_step: bool) -> TitleSentence:
    text = without_polite_opening(written.strip())
    core = reworded(text).rstrip(".!?")
    is_problem = bool(PROBLEM.search(core))
    has_point = is_problem or bool(WISH.search(text) or DECISION.search(text))
    sets_scene = bool(SETUP.match(core)) and not has_point
    leans_back = bool(LEANS_BACK.search(core))
    text = text.replace(_NAME_SPACE, " ")
    return TitleSentence(text, topic_words(core), is_step, is_problem, has_point, sets_scene, leans_back)


def _weight(sentence: TitleSentence) -> float:
    """People lead with their point, so a later sentence must be clearly better."""
    point = 3.5 if sentence.is_problem or sentence.text.endswith(("?", "？")) else 2.5 * sentence.has_point
    aside = 1.5 * (sentence.is_step or sentence.sets_scene)
    return min(len(sentence.topics), 4) * 0.75 + point + 3.5 * sentence.stands_alone - aside


def _is_trace_line(line: str) -> bool:
    """For output that was pasted without a code block."""
    is_logged = line[:1] in "[0123456789" and (_LEVEL.search(line) or _ROUTINE.search(line))
    return bool(is_logged or _FRAME.match(line) or _EXCEPTION.match(line) or re.match(r'"\w+": ', line))


def _error_line(lines: Sequence[str]) -> str:
    """The line that names the error, in a stack trace or a log."""
    kept = (line for line in lines if not (_FRAME.match(line) or _is_routine(line)))
    candidates = list(map(_unwrapped, kept))
    if exceptions := [found[1] for line in candidates if (found := _EXCEPTION.match(line))]:
        # Python and Java's "Caused by" put the cause last; the rest put it first.
        is_last = any(line.startswith(("Traceback", "Caused by")) for line in lines)
        return exceptions[-1 if is_last else 0]
    if logged := [line[found.end() :] for line in candidates if (found := _LEVEL.search(line))]:
        return next(filter(_TROUBLE.search, logged), logged[0])
    return next((line for line in candidates if _TROUBLE.search(line) and not _SOURCE_CODE.search(line)), "")


def _unwrapped(line: str) -> str:
    found = _TROUBLE.search(line) and _LOGGED.search(line)
    return f"ERROR {found[1]}" if found else line


def _is_routine(line: str) -> bool:
    """The first level on a line is its own. In "INFO retrying after ERROR 5", the second is only a word."""
    routine, level = _ROUTINE.search(line), _LEVEL.search(line) or _EXCEPTION.match(line)
    return bool(routine and not (level and level.start() <= routine.start()))
