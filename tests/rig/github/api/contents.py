"""Reading and committing single files."""

import base64
from urllib.parse import quote

from tests.rig.calls import Reply
from tests.rig.github import shapes
from tests.rig.github.git import blob_sha
from tests.rig.github.routes import REPO, GitHubError, not_found, route

CONTENTS = REPO + "/contents/{path}"


@route("GET", CONTENTS, needs="contents:read")
def get_contents(request, path):
    ref = request.query.get("ref", request.repo.default_branch)
    commit = request.repo.git.resolve(ref)
    if commit is None:
        raise GitHubError(404, f"No commit found for the ref {ref}")
    if path not in commit.files:
        return _listing(request, commit, path)
    content = commit.files[path]
    if "raw" in request.call.headers.get("accept", ""):
        return Reply(200, content, {"Content-Type": "application/vnd.github.raw"})
    if len(content) > 2**20:
        return _entry(request, commit, path) | {"encoding": "none", "content": ""}
    return _entry(request, commit, path) | {
        "encoding": "base64",
        "content": base64.encodebytes(content).decode(),
    }


@route("PUT", CONTENTS, needs="contents:write")
def put_contents(request, path):
    git, fields = request.repo.git, request.json
    branch = fields.get("branch", request.repo.default_branch)
    if git.head(branch) is None:
        raise GitHubError(404, f"Branch {branch} not found")
    old = git.head(branch).files.get(path)
    if old is not None and "sha" not in fields:
        raise GitHubError(422, 'Invalid request.\n\n"sha" wasn\'t supplied.')
    if old is not None and fields["sha"] != blob_sha(old):
        raise GitHubError(409, f"{path} does not match {fields['sha']}")
    changes = {path: base64.b64decode(fields["content"])}
    commit = git.commit(branch, changes, fields["message"], request.login, request.github.now())
    url = f"{shapes.repo_url(request.github, request.repo)}/git/commits/{commit.sha}"
    shown = {"sha": commit.sha, "message": commit.message, "url": url}
    return Reply(201 if old is None else 200, {"content": _entry(request, commit, path), "commit": shown})


def _listing(request, commit, folder):
    prefix = f"{folder.rstrip('/')}/" if folder else ""
    names = {path.removeprefix(prefix).split("/")[0] for path in commit.files if path.startswith(prefix)}
    if not names:
        raise not_found()
    return [_entry(request, commit, prefix + name) for name in sorted(names)[:1000]]


def _entry(request, commit, path):
    content, api = commit.files.get(path, b""), shapes.repo_url(request.github, request.repo)
    site = f"{request.github.server_url}/{request.repo.full_name}"
    links = {
        "self": f"{api}/contents/{quote(path)}?ref={commit.sha}",
        "git": f"{api}/git/blobs/{blob_sha(content)}",
        "html": f"{site}/blob/{commit.sha}/{quote(path)}",
    }
    return {
        "type": "file" if path in commit.files else "dir",
        "name": path.rpartition("/")[2],
        "path": path,
        "sha": blob_sha(content),
        "size": len(content),
        "url": links["self"],
        "git_url": links["git"],
        "html_url": links["html"],
        "download_url": f"{site}/raw/{commit.sha}/{quote(path)}",
        "_links": links,
    }
