"""The features of a candidate title, and their weights, which `benchmarks/fit_titles.py` fits."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from onrecord.language.titles.candidates import Candidate
from onrecord.language.titles.message_parts import MessageParts
from onrecord.language.titles.vocabulary import LEANS_BACK, PROBLEM, QUESTION, SETUP, WISH
from onrecord.language.topic_words import topic_words

WEIGHTS = Path(__file__).with_name("weights.toml")
_FAILURE = re.compile(r"(?i)(?:errors?|exception|\bfail(?:s|ed|ing)?)\b")
_SHAPES = {
    "code": r"[{}=;<>|$]|\w\(|^\W",
    "comma": r", ",
    "further-clause": r", (?:which|so|and|since|as)\b|\b(?:because|so that|and (?:\w+ly )?(?:i|we|it))\b",
    "ellipsis": r"…|\.\.",
    "speaker": r"\b(?:i|im|me|my|we|our|us)\b",
    "reader": r"\b(?:you|your|(?:any|some) ?(?:one|body))\b",
    "pointer": r"\b(?:this|these|those|here|above|below|following|such|same|other|else)\b",
    "pronoun": r"\b(?:it|its|them|they|one|ones)\b(?! (?:\w+ ){1,2}to\b)",
    "success": r"(?<!not )(?<!n\Wt )\b(?:work(?:s|ed|ing)|fine|success\w*|able|correctly)\b",
    "speaker-first": r"^(?:i|im|we)\b",
    "condition-first": r"^(?:if|when|since|as|because|after|while|for|in|with|on|from|to)\b",
    "set-up": SETUP.pattern,
    "leaning": LEANS_BACK.pattern,
    "conjunction-first": r"^(?:or|and|but|so|that|which|whether|like|just|not|then|even|also)\b",
}


@cache
def weights() -> dict[str, float]:
    groups = tomllib.loads(WEIGHTS.read_text("utf-8"))
    return {f"{group}:{name}": weight for group in groups for name, weight in groups[group].items()}


def features_of(
    candidates: Sequence[Candidate], source: MessageParts, replies: Sequence[MessageParts]
) -> Iterator[tuple[str, list[str]]]:
    said = Counter(stem for each in source.sentences for stem in _stems(each.text))
    answers = [line for each in replies for line in each.prose]
    echoed = _stems(" ".join(source.output + answers)[:4000])
    mood = "error" if source.error else _kind(" ".join(each.text for each in source.sentences))
    for title, form, place, before, after in candidates:
        # A statement that is cut from a question keeps the mark, but asks nothing.
        is_cut = form == "clause" and (before or after) and not QUESTION.match(title)
        text = title.rstrip("?") if is_cut else title
        stems, kind = _stems(text), _kind(text)
        features = [f"form:{form}", f"form:{form}-in-{mood}", f"says:{kind}", f"says:{kind}-in-{mood}"]
        features += [f"has:{name}" for name, shape in _SHAPES.items() if re.search(shape, text, re.I)]
        features += _at_least("characters", len(text), 20, 30, 40, 55, 70, 85, 100)
        features += _at_least("topics", len(stems), 2, 3, 4, 5, 7, 9)
        features += _at_least("topics_repeated", sum(said[stem] > 1 for stem in stems), 1, 2, 3, 5)
        features += _at_least("topics_in_output_or_replies", len(stems & echoed), 1, 2, 4)
        features += _at_least("percent_kept", 100 * len(stems & {*said}) // (len(said) or 1), 35, 60, 90)
        for side, dropped in (("dropped_before", before), ("dropped_after", after)):
            if dropped:
                features.append(f"{side}:{_kind(dropped)}")
            features += _at_least(f"topics_{side}", len(topic_words(dropped)), 1, 3, 6)
        if form == "clause" and after.lstrip(", ").startswith("but "):
            features.append("dropped_after:but")
        if place is not None:
            own = source.sentences[place]
            features.append(f"sentence:{_kind(own.text)}{'' if own.stands_alone else '-leaning'}")
            earlier = sum(len(each.topics) > 1 for each in source.sentences[:place])
            features += _at_least("sentences_before", earlier, 1, 2, 3, 5)
        yield title, features


def _kind(text: str) -> str:
    if "?" in text:
        return "question"
    kinds = {"failure": _FAILURE, "problem": PROBLEM, "wish": WISH}
    return next((kind for kind, words in kinds.items() if words.search(text)), "plain")


def _stems(text: str) -> set[str]:
    """Crude, but a stemmer is slow to load."""
    return {word[:5] for word in topic_words(text)}


def _at_least(name: str, value: int, *steps: int) -> list[str]:
    return [f"{name}:{step}" for step in steps if value >= step]
