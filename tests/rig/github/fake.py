"""The fake GitHub: its state, and the way from a request to a route."""

import hashlib
import itertools
import json
import re

from tests.rig.calls import Reply
from tests.rig.github import git_http, graph, openapi
from tests.rig.github.people import People
from tests.rig.github.routes import GitHubError, Request, error_reply, find_route, not_found
from tests.rig.github.store import Store
from tests.rig.service import FakeService, load_endpoints, locked
from tests.rig.tools import OPENAPI

# As on Enterprise Server. With the API apart from the site, mixing up the two addresses fails.
REST_PREFIX = "/api/v3"
GRAPHQL_PATH = "/api/graphql"


class FakeGitHub(Store, People, FakeService):
    service = "github"
    page_cap = 100
    milestone_cap = 65_536  # Characters in a description. GitHub documents no limit.
    run_details = True  # False: a workflow dispatch answers 204 even when asked for the run's id.
    on_dispatch = None  # Called with each Dispatch, before it is answered.

    def __init__(self, faults=None, clock=None, *, check=True):
        load_endpoints("tests.rig.github.api")
        super().__init__(faults, clock)
        self.check = check and OPENAPI.exists()
        self.server_url = self.url
        self.api_url = self.url + REST_PREFIX
        self.graphql_url = self.url + GRAPHQL_PATH
        self.repos, self.accounts, self.tokens = {}, {}, {}
        self.dispatches = []
        self._unchecked = []
        self._ids = itertools.count(5_000_000_001)  # Past 32 bits and far from any number, as real ids are.
        self.repo = self.add_repo("acme/app")
        self.token = self.actions_token()

    def issue(self, number, repo=None):
        return self.find_repo(repo).issues[number]

    @locked
    def issues(self, repo=None):
        return [issue for issue in self.find_repo(repo).issues.values() if not issue.pull]

    @locked
    def pulls(self, repo=None):
        return [issue for issue in self.find_repo(repo).issues.values() if issue.pull]

    @locked
    def comments(self, repo=None):
        return list(self.find_repo(repo).comments.values())

    @locked
    def discussions(self, repo=None):
        return list(self.find_repo(repo).discussions.values())

    @property
    def visible_writes(self):
        """All but those to the write log, and an App's signing in."""
        return [call for call in self.writes if not re.search("/milestones|/access_tokens", call.name)]

    @property
    def counted(self):
        """The calls that used up some of the rate limit: all but a 304, and an App's own."""
        answered = (call for call in self.calls if call.token in self.tokens)
        return [call for call in answered if not (call.reply and call.reply.status == 304)]

    def forget_the_write_log(self):
        """As if an earlier release, or another period's run, had written what is there."""
        self.repo.milestones.clear()

    @locked
    def files(self, ref=None, repo=None):
        repo = self.find_repo(repo)
        return dict(repo.git.resolve(ref or repo.default_branch).files)

    @locked
    def take_violations(self):
        """Exchanges are checked here, not as they happen, so that checking slows no call."""
        calls, self._unchecked = self._unchecked, []
        return super().take_violations() + [problem for call in calls for problem in openapi.problems(call)]

    def describe(self, call):
        is_rest = call.path.startswith(f"{REST_PREFIX}/")
        if is_rest:
            call.path = call.path.removeprefix(REST_PREFIX)
        elif call.path == GRAPHQL_PATH:
            call.path = "/graphql"
        else:
            call.path = f"(site){call.path}"
        call.name = f"{call.method} {call.path}"
        call.params = json.loads(call.body) if call.body and call.path.startswith("/") else None
        if call.name == "POST /graphql":
            call.is_write = bool(re.match(r"\s*mutation\b", call.params["query"]))
        else:
            call.is_write = call.method != "GET" and not call.path.endswith("/git-upload-pack")
        if is_rest and self.check:
            with self.lock:
                self._unchecked.append(call)

    def handle(self, call):
        if git_http.is_git(call):
            return git_http.answer(self, call)
        try:
            result = (
                graph.execute(self._authenticate(call)) if call.name == "POST /graphql" else self._rest(call)
            )
        except GitHubError as error:
            return error.reply
        reply = result if isinstance(result, Reply) else Reply(200, result)
        return _conditional(call, reply) if call.method == "GET" and reply.status == 200 else reply

    def fault_reply(self, fault):
        wait = {"Retry-After": fault.retry_after}
        match fault.kind:
            case "rate-limit" | "secondary-limit":
                message = "You have exceeded a secondary rate limit. Please wait a few minutes."
                reply = error_reply(429 if fault.kind == "rate-limit" else 403, message)
                reply.headers = wait
            case "primary-limit":
                reply = error_reply(403, "API rate limit exceeded for installation.")
                reset = int(self.clock.now()) + fault.retry_after
                reply.headers = {
                    "X-RateLimit-Limit": 1000,
                    "X-RateLimit-Remaining": 0,
                    "X-RateLimit-Reset": reset,
                }
            case "status" if fault.status == 307:
                moved = f"{self.api_url}/repositories/{self.repo.id}"
                reply = Reply(307, {"message": "Moved Permanently", "url": moved}, {"Location": moved})
            case "error":  # As GraphQL fails: inside a 200.
                reply = Reply(200, {"data": None, "errors": [{"type": fault.error, "message": fault.error}]})
            case _:
                reply = error_reply(fault.status, "Server Error" if fault.status >= 500 else "Refused")
        return reply

    def _authenticate(self, call):
        if call.token not in self.tokens:
            raise GitHubError(401, "Bad credentials" if call.token else "Requires authentication")
        return Request(self, call, self.tokens[call.token])

    def _rest(self, call):
        route, found = find_route(call.method, call.path)
        arguments = dict(found)
        if route is None:
            self.violations.append(
                f"The fake GitHub has no route {call.name}: add it in tests/rig/github/api/"
            )
            raise not_found()
        if not route.auth:
            return route.handler(Request(self, call, None), **arguments)
        request = self._authenticate(call)
        if "repo" in arguments:
            request.repo = request.visible_repo(f"{arguments.pop('owner')}/{arguments.pop('repo')}")
        if route.needs:
            request.require(route.needs)
        return route.handler(request, **arguments)


def _conditional(call, reply):
    """An ETag holds for one address, one token and one body. So an App's hourly new token defeats it."""
    asked = json.dumps([call.path, call.query, call.token], sort_keys=True).encode()
    etag = f'W/"{hashlib.sha256(asked + reply.encode()[0]).hexdigest()}"'
    if call.headers.get("if-none-match") == etag:
        return Reply(304, None, {"ETag": etag})
    reply.headers = reply.headers | {"ETag": etag}
    return reply
