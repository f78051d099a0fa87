"""Stored records as GraphQL shows them."""

from tests.rig.clock import iso
from tests.rig.github.graph import GraphError


def actor(login):
    """Unlike REST, GraphQL drops "[bot]": only `__typename` tells an app from a person of that name."""
    if login is None:
        return None
    return {"__typename": "Bot" if login.endswith("[bot]") else "User", "login": login.removesuffix("[bot]")}


def repository(request, repo):
    return {
        "__typename": "Repository",
        "record": repo,
        "id": repo.node_id,
        "name": repo.name,
        "nameWithOwner": repo.full_name,
        "url": f"{request.github.server_url}/{repo.full_name}",
        "isPrivate": repo.private,
        "visibility": "PRIVATE" if repo.private else "PUBLIC",
        "hasIssuesEnabled": repo.has_issues,
        "hasDiscussionsEnabled": repo.has_discussions,
    }


def category(repo, name):
    slug = name.lower().replace(" ", "-")
    return {"__typename": "DiscussionCategory", "id": f"DIC_{repo.id}_{slug}", "name": name, "slug": slug}


def issue(request, record):
    return _numbered(request, "Issue", record) | {
        "state": record.state.upper(),
        "stateReason": record.state_reason and record.state_reason.upper(),
        "closed": record.state == "closed",
        "closedAt": iso(record.closed_at),
        "lastEditedAt": iso(record.last_edited_at),
        "editor": actor(record.editor),
        "labels": [{"name": name} for name in record.labels],
    }


def discussion(request, record):
    return _numbered(request, "Discussion", record) | {
        "category": category(record.repo, record.category),
        "closed": False,
    }


def comment(request, record, typename):
    node_id = f"{'IC' if typename == 'IssueComment' else 'DC'}_{record.id}"
    return _authored(request, typename, record) | {"id": node_id, "lastEditedAt": iso(record.last_edited_at)}


def find(request, node_id):
    """The object that a global id names, among those that the token may see."""
    for repo in request.github.repos.values():
        if not request.has_role("read", repo):
            continue
        if repo.node_id == node_id:
            return repository(request, repo)
        for records, show in ((repo.discussions, discussion), (repo.issues, issue)):
            for record in records.values():
                if record.node_id == node_id:
                    return show(request, record)
    raise unresolved(node_id)


def find_record(request, node_id, typename):
    node = find(request, node_id)
    if node["__typename"] != typename:
        raise unresolved(node_id)
    return node["record"]


def unresolved(node_id):
    return GraphError("NOT_FOUND", f"Could not resolve to a node with the global id of '{node_id}'")


def _numbered(request, typename, record):
    return _authored(request, typename, record) | {
        "id": record.node_id,
        "number": record.number,
        "title": record.title,
        "locked": record.locked,
        "repository": repository(request, record.repo),
    }


def _authored(request, typename, record):
    return {
        "__typename": typename,
        "record": record,
        "fullDatabaseId": str(record.id),
        "body": record.body or "",
        "url": record.html_url,
        "author": actor(record.author),
        "viewerDidAuthor": record.author == request.login,
        "createdAt": iso(record.created_at),
        "updatedAt": iso(record.updated_at),
    }
