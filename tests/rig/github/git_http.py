"""Fetching and pushing, served by git itself from a real repository that mirrors the fake's commits."""

import base64
import gzip
import os
import re
import subprocess
from functools import cache

from tests.rig.calls import Reply
from tests.rig.github.git_mirror import Mirror
from tests.rig.github.routes import GitHubError, Request

_PATH = re.compile(r"\(site\)/([^/]+/[^/]+)\.git(/info/refs|/git-upload-pack|/git-receive-pack)")
_ENV = {
    "PATH": os.environ["PATH"],
    "GIT_CONFIG_NOSYSTEM": "1",
    # With so high a limit, what is pushed is stored as loose objects, which the mirror can read.
    "GIT_CONFIG_PARAMETERS": "'core.fsync=none' 'receive.autogc=false' 'receive.unpackLimit=1000000'",
}


def is_git(call):
    return bool(_PATH.fullmatch(call.path))


def answer(github, call):
    name, action = _PATH.fullmatch(call.path).groups()
    token = github.tokens.get(base64.b64decode(call.token).decode().partition(":")[2])
    if token is None:
        return Reply(401, b"", {"WWW-Authenticate": 'Basic realm="GitHub"'})
    request = Request(github, call, token)
    try:
        repo = request.visible_repo(name)
        request.require("contents:write" if "receive" in f"{action}{call.query}" else "contents:read", repo)
    except GitHubError as error:
        return Reply(error.reply.status, b"Write access to repository not granted.")
    mirror = mirror_of(github, repo)
    reply = _serve(mirror.folder, call, action)
    if action == "/git-receive-pack":
        mirror.take_in(token.login, github.now())
    return reply


def mirror_of(github, repo=None):
    """Up to date. Each commit that the fake has made gets its real id in the fake too."""
    repo = github.find_repo(repo)
    with github.lock:
        mirrors = github.extra.setdefault("mirrors", {})
        if repo.id not in mirrors:
            mirrors[repo.id] = Mirror(repo.git)
        mirrors[repo.id].give_out()
        return mirrors[repo.id]


def _serve(folder, call, action):
    """Does what `git http-backend` does, without its two more processes for each request."""
    service, protocol = call.query.get("service", action[1:]), call.headers.get("git-protocol", "")
    if service not in ("git-upload-pack", "git-receive-pack"):
        return Reply(403, b"Please upgrade your git client.")
    if action == "/info/refs":
        body = _advertisement(folder, service, protocol)
        return Reply(200, body, {"Content-Type": f"application/x-{service}-advertisement"})
    if call.headers.get("content-type") != f"application/x-{service}-request":
        return Reply(415, b"")
    given = gzip.decompress(call.body) if call.headers.get("content-encoding") == "gzip" else call.body
    body = _run(folder, service, protocol, given=given)
    return Reply(200, body, {"Content-Type": f"application/x-{service}-result"})


def _advertisement(folder, service, protocol):
    if (service, protocol) == ("git-upload-pack", "version=2"):
        return _capabilities()
    first = f"# service={service}\n"
    return f"{len(first) + 4:04x}{first}0000".encode() + _run(folder, service, protocol, "--advertise-refs")


@cache
def _capabilities():
    """In version 2 a fetch starts with these alone, which are the same for every repository."""
    empty = Mirror(None)
    return _run(empty.folder, "git-upload-pack", "version=2", "--advertise-refs")


def _run(folder, service, protocol, *options, given=b""):
    command = ["git", service.removeprefix("git-"), "--stateless-rpc", *options, folder]
    return subprocess.check_output(command, input=given, env=_ENV | {"GIT_PROTOCOL": protocol})
