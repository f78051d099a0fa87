"""How well related issues are ranked, on a tracker whose own people marked its duplicates.

    bench_related.py [FILE ...]

Each file has JSON lines, oldest first, with `id`, `title`, `body` and `dups`. See docs/figures.md.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

from benchmarks.measuring import report
from onrecord.github.source import PAGE
from onrecord.records.github import Issue
from onrecord.related.ranking import Index
from onrecord.related.terms import words_in

CREDIT = "GitBugs (av9ash/gitbugs; Avinash Patil, arXiv:2504.09651; CC BY 4.0)"
SEARCH_WORDS = 6


def originals_in(rows):
    """By a report's position, those of the earlier reports that it is a duplicate of."""
    position, originals = {row["id"]: at for at, row in enumerate(rows)}, defaultdict(set)
    for at, row in enumerate(rows):
        for other in (position[each] for each in row["dups"] if each in position):
            originals[max(at, other)].add(min(at, other))
    return originals


def measure(path):
    rows = [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]
    issues = [Issue(number=at, title=row["title"], body=row["body"]) for at, row in enumerate(rows)]
    texts = [f"{issue.title}\n{issue.body}" for issue in issues]
    words, whole, originals = [set(words_in(text)) for text in texts], Index(issues), originals_in(rows)
    unmarked = (
        at
        for at, row in enumerate(rows)
        if not row["dups"] and row.get("resolution", "").lower() != "duplicate"
    )
    alone = [at for at in unmarked if at > PAGE and at % 8 == 1 and at not in originals]

    def among_all(at, text):
        return whole.rank(text, range(at, len(rows)))

    def in_two_calls(at, text):
        """The search is a stand-in: the issues that have most of the words, and of those the newest."""
        index = Index(issues[max(0, at - PAGE) : at])
        wanted = set(index.distinctive_words(text)[:SEARCH_WORDS])
        hits = sorted((count, other) for other in range(at) if (count := len(wanted & words[other])))
        index.add(issues[other] for _, other in hits[-PAGE:])
        return index.rank(text)

    print(f"{Path(path).name}: {len(originals)} duplicates, and {len(alone)} of the reports that have none")
    titles = [issue.title for issue in issues]
    for what, rank, said in [
        ("All earlier issues", among_all, texts),
        ("The same, by the title alone", among_all, titles),
        ("In two calls", in_two_calls, texts),
    ]:
        ranked = {at: rank(at, said[at]) for at in (*sorted(originals), *alone)}
        right = [
            [each for each in ranked[at][:3] if each.issue.number in originals[at]]
            for at in sorted(originals)
        ]
        wrong = [any(each.likely for each in ranked[at]) for at in alone]
        goal = 0.6 if said is texts else None
        report(f"{what}: in the first three", share(right), at_least=goal)
        report("  of every second one, which was not tuned on", share(right[1::2]))
        report("  the original is called likely", share([any(m.likely for m in each) for each in right]))
        report("  one is called likely, where there is none", share(wrong), at_most=0.12)


def share(results):
    return sum(map(bool, results)) / len(results)


print(
    f"Related issues, on {CREDIT}"
    if sys.argv[1:]
    else "Related issues: give the data with make bench BUGS=FILE"
)
for each in sys.argv[1:]:
    measure(each)
