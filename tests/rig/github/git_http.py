"""Fetching and pushing, served by git itself from a real repository that mirrors the fake's commits."""

import base64
import gzip
import io
import os
import re
import subprocess
import tempfile
from email.parser import BytesHeaderParser
from urllib.parse import urlencode

from tests.rig.calls import Reply
from tests.rig.github.git import Commit
from tests.rig.github.routes import GitHubError, Request

_PATH = re.compile(r"\(site\)/([^/]+/[^/]+)\.git(/info/refs|/git-upload-pack|/git-receive-pack)")
_ENV = {
    "PATH": os.environ["PATH"],
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_PARAMETERS": "'core.fsync=none' 'receive.autogc=false' 'fastimport.unpackLimit=0'",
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
    reply = mirror.serve(call, action, token.login)
    if action == "/git-receive-pack":
        mirror.take_in(token.login, github.now())
    return reply


def mirror_of(github, repo=None):
    """Up to date. Each commit that the fake has made gets its real id in the fake too."""
    repo = github.find_repo(repo)
    with github.lock:
        mirrors = github.extra.setdefault("mirrors", {})
        if repo.id not in mirrors:
            mirrors[repo.id] = _Mirror(repo.git)
        mirrors[repo.id].give_out()
        return mirrors[repo.id]


class _Mirror:
    def __init__(self, store):
        self._store, self._temporary, self._real = store, tempfile.TemporaryDirectory(), {None: None}
        self.folder, self._refs = self._temporary.name, {}
        self._git("init", "--quiet", "--bare", "--template=")

    def _git(self, *arguments, given=b"", **env):
        return subprocess.check_output(["git", *arguments], cwd=self.folder, input=given, env=_ENV | env)

    def give_out(self):
        for ref, sha in self._store.refs.items():
            for commit in reversed([each for each in self._store.log(sha) if each.sha not in self._real]):
                self._write(commit)
            self._store.refs[ref] = self._real[sha]
        if self._refs != self._store.refs:
            orders = [f"delete {ref}\n" for ref in {"refs/scratch", *self._refs} - self._store.refs.keys()]
            orders += [f"update {ref} {sha}\n" for ref, sha in self._store.refs.items()]
            self._git("update-ref", "--stdin", given="".join(orders).encode())
            self._refs = dict(self._store.refs)

    def _write(self, commit):
        parent = self._real[commit.parent]
        script = b"commit refs/scratch\nmark :1\n"
        script += b"committer Tests <tests@example.com> %d +0000\n" % commit.time
        script += (
            _data(commit.message.encode()) + (f"from {parent}\n".encode() if parent else b"") + b"deleteall\n"
        )
        for path, content in commit.files.items():
            script += f"M 100644 inline {path}\n".encode() + _data(content)
        sha = self._git("fast-import", "--quiet", "--force", given=script + b"get-mark :1\n").decode().strip()
        self._real |= {commit.sha: sha, sha: sha}
        self._store.commits[sha] = Commit(
            sha, parent, commit.message, commit.author, commit.time, commit.files
        )

    def take_in(self, login, now):
        for line in self._git("for-each-ref", "--format=%(refname) %(objectname)").decode().splitlines():
            ref, head = line.split()
            for row in self._git("rev-list", "--reverse", "--parents", head).decode().splitlines():
                sha, parent, *_ = *row.split(), None
                if sha not in self._real:
                    files = self._files_of(sha)
                    message = self._git("log", "-1", "--format=%B", sha).decode()
                    self._real[sha], self._store.commits[sha] = (
                        sha,
                        Commit(sha, parent, message, login, now, files),
                    )
            self._store.refs[ref] = self._refs[ref] = head

    def _files_of(self, sha):
        paths = self._git("ls-tree", "-r", "-z", "--name-only", sha).decode().split("\0")[:-1]
        wanted = "".join(f"{sha}:{path}\n" for path in paths).encode()
        blobs = io.BytesIO(self._git("cat-file", "--batch=%(objectsize)", given=wanted))
        return {path: blobs.read(int(blobs.readline()) + 1)[:-1] for path in paths}

    def serve(self, call, action, login):
        output = self._git(
            "http-backend",
            given=gzip.decompress(call.body) if call.headers.get("content-encoding") == "gzip" else call.body,
            GIT_PROJECT_ROOT=self.folder,
            GIT_HTTP_EXPORT_ALL="1",
            GIT_PROTOCOL=call.headers.get("git-protocol", ""),
            PATH_INFO=action,
            QUERY_STRING=urlencode(call.query),
            REQUEST_METHOD=call.method,
            CONTENT_TYPE=call.headers.get("content-type", ""),
            REMOTE_USER=login,
        )
        head, _, body = output.partition(b"\r\n\r\n")
        return Reply(200, body, dict(BytesHeaderParser().parsebytes(head)))


def _data(content):
    return b"data %d\n%b\n" % (len(content), content)
