"""Reading a file by the hash of its content."""

import base64

from tests.rig.github import shapes
from tests.rig.github.git import blob_sha
from tests.rig.github.routes import REPO, not_found, route


@route("GET", REPO + "/git/blobs/{file_sha}", needs="contents:read")
def get_blob(request, file_sha):
    stored = (content for commit in request.repo.git.commits.values() for content in commit.files.values())
    content = next((content for content in stored if blob_sha(content) == file_sha), None)
    if content is None:
        raise not_found()
    return {
        "sha": file_sha,
        "node_id": f"B_{file_sha}",
        "url": f"{shapes.repo_url(request.github, request.repo)}/git/blobs/{file_sha}",
        "size": len(content),
        "encoding": "base64",
        "content": base64.encodebytes(content).decode(),
    }
