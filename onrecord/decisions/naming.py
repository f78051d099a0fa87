"""Names a new record as its folder names the others."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from typing import Self

_DATED = re.compile(r"(?:19|20)[0-9]{2}(-?)[01][0-9]\1[0-3][0-9]([-_ ])")
_NUMBERED = re.compile(r"((?:[A-Za-z]{1,10}[-_]?)?)([0-9]{1,6})([-_ ]|\.[a-z]+$|$)")
_NO_RECORD = re.compile(r"[._]|(?:readme|index|toc|contributing)\b|(?:adr.)?template", re.IGNORECASE)
_NUMBERED_HEADING = re.compile(r"^# ([A-Za-z]{0,10}[- ]?)([0-9]+)([.:]? |\s[-\u2013] )(?![-\u2013])", re.M)
_LONGEST_SLUG = 60


@dataclass(frozen=True)
class NamingScheme:
    """The defaults are those of adr-tools and MADR: 0001-use-postgres.md."""

    prefix: str = ""
    # 0 where records have no number.
    digits: int = 4
    date_format: str = ""
    # Empty where a number is the whole name.
    separator: str = "-"

    @classmethod
    def among(cls, names: Collection[str]) -> Self:
        """The scheme that most of these names follow. Plain names win only if there is no other kind."""
        ways = Counter(way for name in sorted(names, reverse=True) if (way := cls._of(name)))
        if ways:
            return ways.most_common(1)[0][0]
        is_plain = any(name.endswith(".md") and not _NO_RECORD.match(name) for name in names)
        return cls(digits=0) if is_plain else cls()

    @classmethod
    def _of(cls, name: str) -> Self | None:
        if dated := _DATED.match(name):
            return cls(digits=0, date_format=dated[1].join(("%Y", "%m", "%d")), separator=dated[2])
        if numbered := _NUMBERED.match(name):
            digits = len(numbered[2]) if numbered[2].startswith("0") or len(numbered[2]) > 2 else 1
            return cls(numbered[1], digits, separator=numbered[3] if len(numbered[3]) == 1 else "")
        return None

    def numbered(self, names: Collection[str]) -> list[tuple[int, str]]:
        """The numbered records, lowest first. Templates, which may be numbered 9999, are left out."""
        found = (_NUMBERED.match(name) for name in names if not _DATED.match(name))
        ours = (each for each in found if each and each[1].lower() == self.prefix.lower())
        return sorted((int(each[2]), each.string) for each in ours if not _is_a_template(each))

    def file_name(self, subject: str, number: int, day: date, taken: Collection[str]) -> str:
        start = f"{self.prefix}{number:0{self.digits}}" if self.digits else day.strftime(self.date_format)
        slug = _slug(subject).replace("-", self.separator) if self.separator else ""
        stem = self.separator.join(filter(None, (start, slug)))
        names = (f"{stem}{f'-{count}' * (count > 1)}.md" for count in range(1, len(taken) + 2))
        return next(name for name in names if name not in taken)


def heading_start(number: int, latest: tuple[int, str] | None) -> str:
    """Such as "7. " or "ADR-007: ". `latest` is the number and the text of the record to go by."""
    if latest is None:
        return f"{number}. "
    found = _NUMBERED_HEADING.search(latest[1])
    if found is None or int(found[2]) != latest[0]:
        return ""
    return f"{found[1]}{number:0{len(found[2])}}{found[3]}"


def _is_a_template(numbered: re.Match[str]) -> bool:
    rest = numbered.string[numbered.end() :].lower()
    return re.fullmatch(r"(?:adr.)?template\.[a-z]+", rest) is not None


def _slug(subject: str) -> str:
    letters = unicodedata.normalize("NFKD", subject.lower().replace("'", "").replace("\u2019", ""))
    slug = "-".join(re.findall(r"[a-z0-9]+", "".join(c for c in letters if not unicodedata.combining(c))))
    if len(slug) > _LONGEST_SLUG:
        slug = slug[: _LONGEST_SLUG + 1].rsplit("-", 1)[0]
    return slug or "decision"
