"""How a REST route is declared, and what its handler is given."""

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote, urlencode

from tests.rig.calls import Call, Reply
from tests.rig.clock import epoch
from tests.rig.github.records import ROLES, Repo, Token

REPO = "/repos/{owner}/{repo}"
ROUTES = []
PLACEHOLDERS = {"path": ".*", "ref": ".+", "branch": ".+", "issue_number": r"\d+", "comment_id": r"\d+"}


class GitHubError(Exception):
    def __init__(self, status, message, *errors):
        super().__init__(message)
        self.reply = error_reply(status, message, *errors)


def error_reply(status, message, *errors):
    body = {"message": message, "documentation_url": "https://docs.github.com/rest", "status": str(status)}
    return Reply(status, body | ({"errors": list(errors)} if errors else {}))


def not_found():
    return GitHubError(404, "Not Found")


def invalid(resource, field, code="invalid", message=None):
    error = {"resource": resource, "field": field, "code": code}
    return GitHubError(422, "Validation Failed", error | ({"message": message} if message else {}))


def check_text(resource, field, text, most, *, required=True):
    if required and not str(text or "").strip():
        raise invalid(resource, field, "missing_field")
    if len(str(text or "")) > most:
        raise invalid(resource, field, "custom", f"{field} is too long (maximum is {most} characters)")


def path_pattern(template):
    return re.compile(
        re.sub(r"\{([\w-]+)\}", lambda name: f"({PLACEHOLDERS.get(name[1], '[^/]+')})", template)
    )


@dataclass
class Route:
    method: str
    template: str
    pattern: re.Pattern
    handler: Callable
    needs: str | None
    auth: bool


def route(method, template, *, needs=None, auth=True):
    """Declare `handler(request, **placeholders)`, which returns a Reply or the JSON of a 200.

    `{owner}` and `{repo}` become `request.repo`. `needs` is a token permission such as "issues:write".
    With `auth=False` the handler judges `request.call.token` itself.
    """

    def register(handler):
        ROUTES.append(Route(method, template, path_pattern(template), handler, needs, auth))
        ROUTES.sort(key=lambda each: each.template.count("{"))
        find_route.cache_clear()
        return handler

    return register


@functools.cache
def find_route(method, path):
    for each in ROUTES:
        if each.method == method and (match := each.pattern.fullmatch(path)):
            names = re.findall(r"\{(\w+)\}", each.template)
            return each, dict(zip(names, map(unquote, match.groups()), strict=True))
    return None, {}


@dataclass
class Request:
    github: Any
    call: Call
    token: Token | None
    repo: Repo | None = None

    query = property(lambda self: self.call.query)
    json = property(lambda self: self.call.params or {})
    login = property(lambda self: self.token.login)

    def role(self, repo):
        if self.token.repos is None:
            granted = repo.collaborators.get(self.login.lower())
        else:
            granted = "write" if repo.full_name in self.token.repos else None
        return granted or ("none" if repo.private else "read")

    def has_role(self, role, repo=None):
        return ROLES.index(self.role(repo or self.repo)) >= ROLES.index(role)

    def visible_repo(self, full_name):
        repo = self.github.repos.get(full_name.lower())
        if repo is None or not self.has_role("read", repo):
            raise not_found()
        return repo

    def require(self, needs, repo=None):
        """Anyone who can see a repository may open issues and discussions there; an installation may not."""
        repo = repo or self.repo
        area, level = needs.split(":")
        if level == "read" and not repo.private:
            return
        permissions, is_person = self.token.permissions, self.token.repos is None
        permitted = permissions is None or permissions.get(area) in (level, "write")
        open_to_all = level == "read" or (is_person and area in ("issues", "discussions"))
        if not (permitted and (open_to_all or self.has_role("write", repo))):
            raise self.forbidden()

    def require_for(self, issue):
        """A pull request is changed through the issues' routes, but takes its own permission."""
        if issue.pull and self.token.repos is not None:
            self.require("pull-requests:write")

    def forbidden(self):
        kind = "personal access token" if self.token.repos is None else "integration"
        return GitHubError(403, f"Resource not accessible by {kind}")

    def issue(self, number):
        repo, number = self.repo, int(number)
        if issue := repo.issues.get(number):
            if issue.pull:  # GitHub does not say whether the issues' permission is enough.
                self.require("pull-requests:read")
            return issue
        if (moved := repo.transfers.get(number)) and self.has_role("read", moved.repo):
            path = self.call.path.partition(f"/issues/{number}")[2]
            url = f"{self.github.api_url}/repos/{moved.repo.full_name}/issues/{moved.number}{path}"
            redirect = GitHubError(301 if self.call.method == "GET" else 307, "Moved Permanently")
            redirect.reply.headers = {"Location": url}
            raise redirect
        if moved or number in repo.discussions or number > repo.last_number:
            raise not_found()
        raise GitHubError(410, "This issue was deleted")

    def updated_since(self, records):
        try:
            since = epoch(self.query.get("since", 0))
        except ValueError:
            raise invalid("Issue", "since") from None
        return [record for record in records if record.updated_at >= since]

    def page(self, records, show):
        """One page of a list, with the Link header. `show(github, record)` gives a record's JSON."""
        size = min(int(self.query.get("per_page", 30)), self.github.page_cap)
        number, last = int(self.query.get("page", 1)), -(-len(records) // size)
        pages = {"prev": number - 1, "first": 1} if number > 1 else {}
        pages |= {"next": number + 1, "last": last} if number < last else {}
        base = f"{self.github.api_url}{self.call.path}"
        links = [f'<{base}?{urlencode(self.query | {"page": n})}>; rel="{rel}"' for rel, n in pages.items()]
        shown = [show(self.github, record) for record in records[(number - 1) * size : number * size]]
        return Reply(200, shown, {"Link": ", ".join(links)} if links else {})
