"""Fits the weights that choose among a message's candidate titles, and measures them.

Give it a file of JSON lines, each with `workspace`, `thread` (rendered messages, the marked one first) and
`labels`: for each candidate's text, 2 if a maintainer would keep it, 1 if it needs an edit, and 0 if it
misleads or says nothing. Each workspace is measured with weights that were fitted on the others.
"""

import argparse
import json
import math
from collections import Counter, defaultdict
from pathlib import Path

from onrecord.language.titles import RenderedMessage, Talk
from onrecord.language.titles.ranking import WEIGHTS
from onrecord.language.titles.subject import ThreadSubjects
from onrecord.language.titles.title import choices_for

ROUNDS, PENALTY, FEWEST_MESSAGES, SMALLEST_WEIGHT = 40, 10, 15, 0.13
HEADER = "# Written by benchmarks/fit_titles.py. A number as a name means: at least that many.\n"


def labelled(row):
    """Each candidate's features and label, which is None if it has none."""
    talk = Talk(RenderedMessage(**each) for each in row["thread"])
    choices = choices_for(ThreadSubjects(talk, talk.parsed_messages[0], talk.parsed_messages[0]), 120)
    labels = {text.rstrip("?"): label for text, label in row["labels"].items()} | row["labels"]
    return [(set(each), labels.get(text, labels.get(text.rstrip("?")))) for text, each in choices.items()]


def fit(messages):
    """Logistic regression on pairs of one message's candidates, by AdaGrad."""
    seen = Counter(name for each in messages for name in set().union(*(features for features, _ in each)))
    weights = {name: 0.0 for name in sorted(seen) if seen[name] >= FEWEST_MESSAGES}
    pairs = []
    for each in messages:
        known = [(features & weights.keys(), label) for features, label in each if label is not None]
        some = [(a - b, b - a, high - low) for a, high in known for b, low in known if high > low]
        pairs += [(better, worse, gap / math.sqrt(len(some))) for better, worse, gap in some]
    squares = Counter()
    for _ in range(ROUNDS):
        slopes = {name: -PENALTY * weight for name, weight in weights.items()}
        for better, worse, worth in pairs:
            push = worth / (1 + math.exp(sum(map(weights.get, better)) - sum(map(weights.get, worse))))
            for name in better:
                slopes[name] += push
            for name in worse:
                slopes[name] -= push
        for name, slope in slopes.items():
            squares[name] += slope**2
            weights[name] += 0.2 * slope / math.sqrt(squares[name] + 1)
    return {name: round(weight, 2) for name, weight in weights.items() if abs(weight) >= SMALLEST_WEIGHT}


def as_toml(weights):
    groups = defaultdict(list)
    for feature in sorted(weights, key=lambda name: (name.partition(":")[0], len(name), name)):
        group, _, name = feature.partition(":")
        groups[group].append(f"{name} = {weights[feature]}\n")
    return HEADER + "".join(f"\n[{group}]\n{''.join(lines)}" for group, lines in groups.items())


def show(name, picks):
    good, usable, bad, unlabelled = (picks[label] for label in (2, 1, 0, None))
    print(f"{name}: {good} good, {usable} usable, {bad} bad, {unlabelled} unlabelled, of {picks.total()}")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("labels", type=Path)
parser.add_argument("--write", action="store_true", help="fit on every workspace, and replace the weights")
options = parser.parse_args()
workspaces = defaultdict(list)
for row in map(json.loads, options.labels.read_text("utf-8").splitlines()):
    workspaces[row["workspace"]] += filter(None, [labelled(row)])
if options.write:
    WEIGHTS.write_text(as_toml(fit([each for some in workspaces.values() for each in some])), "utf-8")
    raise SystemExit
total = Counter()
for name, held_out in workspaces.items():
    fitted = fit([each for other in workspaces.keys() - {name} for each in workspaces[other]])
    best = (max(each, key=lambda pair: sum(fitted.get(f, 0) for f in pair[0])) for each in held_out)
    picks = Counter(label for _, label in best)
    show(name, picks)
    total += picks
show("all", total)
