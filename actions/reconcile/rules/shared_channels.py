"""Gives each commitment in a channel that files into several repositories to the report of just one."""

from collections.abc import Mapping
from functools import cache

from actions.reconcile.gather.record import RepositoryRecord
from actions.reconcile.rules.commitments import Commitment
from actions.reconcile.rules.find_issue import IssueMatch, Linker
from onrecord.settings import Settings

_STRONGEST_FIRST = ("name", "thread", "title")


class Linkers:
    """For one repository's report. `records` has the others too, by lower-case name."""

    def __init__(self, repository: str, records: Mapping[str, RepositoryRecord], settings: Settings) -> None:
        self._here, self._records, self._settings = repository.lower(), records, settings
        self._linker, self._repositories_for = cache(self._new_linker), cache(settings.repositories_for)

    def match(self, commitment: Commitment) -> IssueMatch:
        """It goes to the repository that tracks it, or else to its channel's own."""
        message = commitment.remark.message
        names = (
            [name.lower() for name in self._repositories_for(message.channel_id)] if message else [self._here]
        )
        if names == [self._here]:
            return self._linker(self._here, True).match(commitment)
        matches = {
            name: self._linker(name, name == names[0]).match(commitment)
            for name in names
            if name in self._records
        }
        tracking = (name for name, match in matches.items() if match.numbers)
        owner = min(tracking, key=lambda name: _STRONGEST_FIRST.index(matches[name].by), default=names[0])
        return matches[owner] if owner == self._here else IssueMatch("elsewhere")

    def _new_linker(self, name: str, is_home: bool) -> Linker:
        return Linker(self._records[name], self._settings.github_server_url, is_home=is_home)
