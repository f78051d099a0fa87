"""Fits the reconciler's weights to labelled chat, and tests them on each workspace with that one left out.

    pip install scikit-learn
    PYTHONPATH=. python benchmarks/fit_worth.py examples.jsonl

Each line is a thread: `workspace`, `messages`, and `follows`, which is the message before it or null.
A message has `id`, `user`, `ts` and `text`. Its `labels` map a sentence to one of these:

0  No commitment.
1  A commitment that is conversation, is done on the spot, or matters only to its author.
2  One that somebody else would miss, but the thread shows that it was kept, answered or given up.
3  The same, and still open.
"""

import json
import sys
from collections import Counter, defaultdict
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score

from actions.reconcile.gather.remarks import Exchange, Remark
from actions.reconcile.rules import worth
from actions.reconcile.rules.commitments import commitments_in
from actions.reconcile.rules.fulfilled import settle

# A word that few workspaces use is a name or their jargon.
FEWEST_WORKSPACES, FEWEST_USES, LIGHTEST = 5, 10, 0.03
# To report what is no commitment at all is the worst mistake.
IMPORTANCE = {"matters": (2, 0.7, 0.7, 1.3), "open": (1, 1, 1, 1)}


class Example(NamedTuple):
    workspace: str
    label: int
    features: dict


def remark(message):
    at = datetime.fromtimestamp(float(message["ts"]), UTC)
    return Remark(message["id"], message["user"], message["text"], at, is_current=True)


def examples_of(thread):
    labels = {each["id"]: each.get("labels", {}) for each in thread["messages"]}
    follows = thread["follows"] and remark(thread["follows"])
    conversation = Exchange("slack", [remark(each) for each in thread["messages"]], follows=follows)
    commitments = list(commitments_in(conversation, lambda _: UTC, {}))
    # Settling changes their subjects and dates.
    said = {each: worth.of_what_was_said(each) for each in commitments}
    settle(commitments)
    for each in commitments:
        own = [label for sentence, label in labels[each.remark.address].items() if sentence in each.statement]
        if own and each.kind != "completion":
            followed = None if each.is_settled else worth.of_what_followed(each)
            yield Example(thread["workspace"], max(own), {"matters": said[each], "open": followed})


def examples_in(path):
    for thread in map(json.loads, Path(path).read_text("utf-8").splitlines()):
        yield from examples_of(thread)


def flat(features):
    return {name: factor for names, factor in features for name in names}


def fit(examples, question):
    least = 2 if question == "matters" else 3
    examples = [
        each for each in examples if each.features[question] and each.label >= 2 * (question == "open")
    ]
    uses = defaultdict(Counter)
    for each in examples:
        for name in flat(each.features[question]):
            uses[name][each.workspace] += 1
    common = {name for name, by in uses.items() if len(by) >= FEWEST_WORKSPACES and by.total() >= FEWEST_USES}
    table = DictVectorizer()
    rows = table.fit_transform(
        {k: v for k, v in flat(each.features[question]).items() if k in common} for each in examples
    )
    model = LogisticRegression(C=0.12, max_iter=500).fit(
        rows,
        [each.label >= least for each in examples],
        sample_weight=[IMPORTANCE[question][each.label] for each in examples],
    )
    weights = zip(table.feature_names_, model.coef_[0], strict=True)
    kept = {name: round(float(weight), 2) for name, weight in weights if abs(weight) >= LIGHTEST}
    return {"": round(float(model.intercept_[0]), 2), **kept}


def main(path):
    examples = list(examples_in(path))
    for workspace, _ in Counter(each.workspace for each in examples).most_common(8):
        others = [each for each in examples if each.workspace != workspace]
        matters, is_open = fit(others, "matters"), fit(others, "open")
        own = [each for each in examples if each.workspace == workspace and each.features["open"]]
        chances = [
            worth.chance(matters, each.features["matters"]) * worth.chance(is_open, each.features["open"])
            for each in own
        ]
        precision = average_precision_score([each.label == 3 for each in own], chances)
        print(f"{workspace}: average precision {precision:.2f}, on {len(own)} sentences")
    weights = {question: fit(examples, question) for question in IMPORTANCE}
    Path(worth.__file__).with_suffix(".json").write_text(json.dumps(weights, indent=0) + "\n", "utf-8")


if __name__ == "__main__":
    main(sys.argv[1])
