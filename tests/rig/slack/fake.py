"""The fake Slack: its state, and the way from a request to a method."""

import functools
import itertools
import json
from urllib.parse import parse_qsl

from tests.rig.calls import Reply
from tests.rig.service import FakeService, load_endpoints
from tests.rig.slack.methods import METHODS, SlackError, require_scope
from tests.rig.slack.people import People
from tests.rig.slack.workspace import Workspace
from tests.rig.tools import ROOT
from tests.rig.yaml_files import load_yaml

MANIFEST = ROOT / "workflows" / "slack-app-manifest.yml"
SIGN_IN_PAGE = b"<!DOCTYPE html><html><title>Slack</title><body>Sign in to your workspace</body></html>"


@functools.cache
def default_scopes():
    if MANIFEST.exists():
        return frozenset(load_yaml(MANIFEST)["oauth_config"]["scopes"]["bot"])
    by_channel = [
        f"{kind}:{use}" for kind in ("channels", "groups", "im", "mpim") for use in ("read", "history")
    ]
    return frozenset([*by_channel, "files:read", *(each.scope for each in METHODS.values() if each.scope)])


class FakeSlack(Workspace, People, FakeService):
    service = "slack"
    token = "xoxb-1111-2222-madeupfortests"
    app_token = "xapp-1-A0ONRECORD-madeupfortests"
    signing_secret = "made-up-signing-secret"
    team_id = "T0ACME"
    enterprise_id = None
    app_id = "A0ONRECORD"
    bot_id = "B0ONRECORD"
    bot_user_id = "UBOT"
    workspace_url = "https://acme.slack.com/"

    page_cap = None  # The most messages in a page, whatever limit is asked for.
    reactor_cap = None  # The most users listed under a reaction, except by reactions.get with `full`.
    reply_lookup = "alone"  # For a reply's ts, conversations.replies gives it "alone" or its "thread".
    reply_to_deleted = "thread"  # Under a tombstone, a reply lands in the "thread" or in the "channel".
    files_origin = None  # Where a download is redirected, if not to this server.
    paid_plan = True  # Without it, messages over 90 days old are hidden.
    has_code_channels = False
    has_home_tab = True

    def __init__(self, faults=None, clock=None):
        load_endpoints("tests.rig.slack.api")
        super().__init__(faults, clock)
        self.api_url = f"{self.url}/api/"
        self.scopes = set(default_scopes())
        self.scopes_used = set()
        self.users, self.channels, self.usergroups, self.emoji, self.files = {}, {}, {}, {}, {}
        self.posts, self.ephemerals = [], []
        self._issued_ts = set()
        self._event_ids = itertools.count(1)
        self.add_user(self.bot_user_id, "onrecord", bot=True)

    def has_scope(self, scope):
        self.scopes_used.add(scope)
        return scope in self.scopes

    @property
    def is_agent(self):
        """Declaring the app as an agent is what adds this scope."""
        return self.has_scope("assistant:write")

    @is_agent.setter
    def is_agent(self, is_declared):
        (self.scopes.add if is_declared else self.scopes.discard)("assistant:write")

    def describe(self, call):
        call.name = (
            "files.download" if call.path.startswith("/files-pri/") else call.path.removeprefix("/api/")
        )
        method = METHODS.get(call.name)
        call.is_write = bool(method and method.write)
        call.params = dict(call.query)
        if call.headers.get("content-type", "").partition(";")[0] != "application/json":
            call.params |= dict(parse_qsl(call.body.decode()))
        elif call.body and method and method.accepts_json:
            call.params |= json.loads(call.body)

    def handle(self, call):
        if call.name == "files.download":
            return self._download(call)
        try:
            body = {"ok": True} | self._authorised_method(call).handler(self, call.params)
        except SlackError as error:
            body = error.body
        return Reply(200, body, {"x-oauth-scopes": ",".join(sorted(self.scopes))})

    def fault_reply(self, fault):
        match fault.kind:
            case "status":
                return Reply(fault.status, b"<html>Server Error</html>", {"Content-Type": "text/html"})
            case "error":
                return Reply(200, {"ok": False, "error": fault.error})
            case "stored-internal-error":
                return Reply(200, {"ok": False, "error": "internal_error"})
        return Reply(429, {"ok": False, "error": "ratelimited"}, {"Retry-After": fault.retry_after})

    def _authorised_method(self, call):
        method = METHODS.get(call.name)
        if method is None:
            self.violations.append(
                f"The fake Slack has no method {call.name}: add it in tests/rig/slack/api/"
            )
            raise SlackError("unknown_method", req_method=call.name)
        token = call.token or call.params.get("token")
        if token != getattr(self, method.token):
            raise SlackError("invalid_auth" if token else "not_authed")
        require_scope(self, method.scope)
        return method

    def _download(self, call):
        if call.token != self.token or not self.has_scope("files:read"):
            return Reply(200, SIGN_IN_PAGE, {"Content-Type": "text/html; charset=utf-8"})
        if call.path not in self.files:
            return Reply(404, b"<html>File not found</html>", {"Content-Type": "text/html"})
        if "origin" not in call.query:  # As on Grid.
            return Reply(302, b"", {"Location": f"{self.files_origin or self.url}{call.path}?origin=1"})
        content, mimetype = self.files[call.path]
        return Reply(200, content, {"Content-Type": mimetype})
