"""A pattern is tried only on sentences that have one of its cues, so it must not be able to match without.

`_X_CUES` holds the cues of the pattern `_X` in the same module.
"""

import re
from importlib import import_module
from pkgutil import walk_packages
from re import _parser  # Nothing public shows the structure of a pattern.

import pytest

import actions.language
from actions.language.commitments.patterns import phrases
from actions.language.commitments.sentences import sentences_in

MODULES = [import_module(each.name) for each in walk_packages(actions.language.__path__, "actions.language.")]
CUED = [
    pytest.param(getattr(module, name.removesuffix("_CUES")), cues, name == "_DEADLINE_CUES", id=name)
    for module in MODULES
    for name, cues in vars(module).items()
    if name.endswith("_CUES")
]
# Stands for letters that the pattern leaves open. No word with it is a cue.
ANY = "…"


def without_a_cue(pattern, cues, digit_is_one=False):
    """A text that the pattern may match though it has no cue, or None. Look-arounds rule nothing out."""

    # `ways` has an example of the text so far for each word that it may be in the middle of.
    def after(nodes, ways):
        for operation, value in nodes:
            kind = operation.name
            if kind == "LITERAL":
                ways = add(chr(value), ways)
            elif kind == "IN" and all(each.name == "LITERAL" for each, _ in value):
                ways = any_of(add(chr(code), ways) for _, code in value)
            elif kind == "IN" and all(is_digits(*each) for each in value):
                ways = add("0", ways)
            elif kind in ("IN", "ANY", "NOT_LITERAL"):
                ways = add(" ", ways) | add(ANY, ways)
            elif kind == "BRANCH":
                ways = any_of([after(choice, ways) for choice in value[1]])
            elif kind == "SUBPATTERN":
                ways = after(value[-1], ways)
            elif kind.endswith("_REPEAT"):
                ways = repeated(*value, ways)
            elif (kind == "AT" and value.name != "AT_NON_BOUNDARY") or (
                kind == "ASSERT_NOT" and is_any_letter(value[1])
            ):
                ways = add("", ways)
            else:
                assert kind in ("ASSERT", "ASSERT_NOT"), f"Teach this test about {kind}."
        return ways

    def repeated(least, most, nodes, ways):
        rounds = [ways]
        for _ in range(min(most, least + 2)):
            rounds.append(after(nodes, rounds[-1]))
        return any_of(rounds[least:])

    def add(character, ways):
        if character.isdigit() and digit_is_one:
            return {}
        if character == ANY or "a" <= character <= "z":
            return {begun(word + character): text + character for word, text in ways.items()}
        return any_of({"": text + character} for word, text in ways.items() if word not in cues)

    def begun(word):
        return word if word in starts else ANY

    starts = {cue[:length] for cue in cues for length in range(1, len(cue) + 1)}
    return next(iter(after(_parser.parse(pattern.pattern), {ANY: ""}).values()), None)


def is_digits(operation, value):
    return str(value) == "CATEGORY_DIGIT" or (
        operation.name == "RANGE" and "".join(map(chr, value)).isdigit()
    )


def is_any_letter(nodes):
    return len(nodes) == 1 and nodes[0][0].name == "IN" and str(nodes[0][1][0]) == "(CATEGORY, CATEGORY_WORD)"


def any_of(choices):
    return {word: text for ways in choices for word, text in ways.items()}


@pytest.mark.parametrize(("pattern", "cues", "digit_is_one"), CUED)
def test_no_match_lacks_a_cue(pattern, cues, digit_is_one):
    text = without_a_cue(pattern, cues, digit_is_one)
    assert text is None, f"Add a word of {text!r} to the cues."


@pytest.mark.parametrize(
    ("pattern", "missed"),
    [
        (phrases("is (?:blocked|stuck)"), "is stuck"),
        (phrases("(?:un)?blocked"), "unblocked"),
        (phrases(r"blocked[a-z]?"), f"blocked{ANY}"),
        (phrases("(?:blocked )?on you"), "on you"),
        (re.compile(r"\bblocked"), "blocked"),
        (phrases(r"(?:\S+ ){0,3}blocked(?: on \w+)?"), None),
    ],
)
def test_a_missing_cue_is_noticed(pattern, missed):
    assert without_a_cue(pattern, {"blocked"}) == missed


def test_a_cue_is_any_run_of_letters():
    [sentence] = sentences_in("Friday's v2 sign-off")
    assert sentence.vocabulary == {"friday", "s", "v", "sign", "off"}
