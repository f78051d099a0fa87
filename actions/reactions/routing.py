"""Works out what the intake reactions on a message ask of its issue in one repository."""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from onrecord.core.skips import Skip
from onrecord.github.source import GitHubSource
from onrecord.routes.fields import WantedFields, wanted_by
from onrecord.routes.issue_forms import FormError, IssueForm, read_issue_form
from onrecord.settings import Settings
from onrecord.settings.routes import IssueFields

# By file name, each form or why it cannot be used.
Forms = Mapping[str, IssueForm | Skip]


def read_forms(channel_id: str, routes: Iterable[str], settings: Settings, github: GitHubSource) -> Forms:
    forms: dict[str, IssueForm | Skip] = {}
    for name in filter(None, {settings.issue_fields(channel_id, route).form for route in routes}):
        try:
            forms[name] = read_issue_form(github, name)
        except FormError as error:
            forms[name] = Skip(code="form-left-out", detail=str(error))
    return forms


class Routing(NamedTuple):
    """Routes go by name, and "" is the channel's intake emoji."""

    settings: Settings
    channel_id: str
    repository: str
    forms: Forms

    def form(self, routes: Sequence[str]) -> IssueForm | Skip | None:
        """A route's own comes before the channel's."""
        own = (self.settings.route(self.channel_id, route).form for route in routes)
        name = next(filter(None, own), None) or self.settings.issue_fields(self.channel_id, routes[0]).form
        return self.forms.get(name or "")

    def for_new_issue(self, routes: Sequence[str]) -> WantedFields:
        own = reduce(or_, map(self.added_by, routes))
        defaults = self.settings.issue_fields(self.channel_id, routes[0])
        # Any route's assignees and project replace the channel's.
        replaced = {"assignees": ()} if own.assignees else {}
        rest = defaults.model_copy(update=replaced | ({"project": None} if own.projects else {}))
        form = self.form(routes)
        return own | wanted_by(rest, form if isinstance(form, IssueForm) else None, self.repository)

    def added_by(self, route: str) -> WantedFields:
        """What the route itself asks for, without the channel's defaults."""
        return self._wanted(self.settings.route(self.channel_id, route))

    @property
    def defaults(self) -> WantedFields:
        return self._wanted(self.settings.channel(self.channel_id))

    def _wanted(self, fields: IssueFields) -> WantedFields:
        form = self.forms.get(fields.form or "")
        return wanted_by(fields, form if isinstance(form, IssueForm) else None, self.repository)
