"""Counts, from a git log, which files change most, which change together, and who knows each."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice

# A commit starts with two NULs, which no name or address can hold.
LOG_OPTIONS = ("--format=%x00%x00%aN <%aE>", "-z", "--name-status", "--find-renames=100%", "--no-merges")
_MOST_FILES, _MOST_PAIRS = 15, 10
# A commit to more files than this is a reformat or a move, and says nothing of any one of them.
_SWEEPING = 30
_LEAST_TOGETHER = 3


@dataclass(frozen=True)
class Commit:
    author: str
    paths: frozenset[str]


def commits_in(log: str) -> Iterator[Commit]:
    """Newest first. A file that was moved with no edit goes by its latest name."""
    moved: dict[str, str] = {}
    for record in log.split("\0\0")[1:]:
        author, *rest = record.strip("\0").split("\0")
        fields, paths, moves = iter(rest), set(), {}
        for status, path in zip(fields, fields, strict=False):
            if status.strip().startswith("R"):
                new = next(fields, path)
                moves[path] = moved.get(new, new)
            else:
                paths.add(moved.get(path, path))
        moved |= moves
        if 0 < len(paths) <= _SWEEPING and "[bot]" not in author:
            yield Commit(author, frozenset(paths))


def describe(commits: Sequence[Commit], existing: Collection[str], wanted: Collection[str]) -> Iterator[str]:
    """A pair is listed if one of its files is wanted, so the other may be in any folder."""
    authors: dict[str, Counter[str]] = defaultdict(Counter)
    together: Counter[tuple[str, str]] = Counter()
    for commit in commits:
        paths = sorted(path for path in commit.paths if path in existing)
        together.update(pair for pair in combinations(paths, 2) if pair[0] in wanted or pair[1] in wanted)
        for path in paths:
            authors[path][commit.author] += 1
    changes = Counter({path: counts.total() for path, counts in authors.items()})
    ranked = [path for path, _ in changes.most_common() if path in wanted]
    yield f"Of {len(commits)} commits. Merges, bots and commits to over {_SWEEPING} files are left out."
    yield "\nChanged most:" if ranked else "None changed a file there."
    for path in ranked[:_MOST_FILES]:
        [(first, count)] = authors[path].most_common(1)
        people = f"authors {len(authors[path])}, of whom {_main_authors(authors[path])} made 80%"
        yield f"{path}: commits {changes[path]}; {people}; most ({count}) by {first}"
    # As a share of the commits to either. Otherwise a changelog would pair with everything.
    shares = Counter(
        {
            (one, other): 100 * count // (changes[one] + changes[other] - count)
            for (one, other), count in together.items()
            if count >= _LEAST_TOGETHER
        }
    )
    if shares:
        yield "\nChanged together:"
    pairs = sorted(shares, key=lambda pair: -shares[pair] * together[pair])
    for pair in islice(_each_with_a_new_file(pairs), _MOST_PAIRS):
        yield f"{' and '.join(pair)}: commits {together[pair]}, {shares[pair]}% of those to either"


def _each_with_a_new_file(pairs: Sequence[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Otherwise five files that always change together would fill the list with their ten pairs."""
    listed: set[str] = set()
    for pair in pairs:
        if not listed.issuperset(pair):
            yield pair
        listed.update(pair)


def _main_authors(counts: Counter[str]) -> int:
    """The fewest people who made four fifths of the commits."""
    most = sorted(counts.values(), reverse=True)
    return next(people for people in range(1, len(most) + 1) if 5 * sum(most[:people]) >= 4 * sum(most))
