"""Repositories, the token's owner, and who may do what."""

from tests.rig.clock import iso
from tests.rig.github import shapes
from tests.rig.github.routes import REPO, GitHubError, route

# `permission` knows only the older roles; `role_name` is exact.
OLDER_ROLES = {"triage": "read", "maintain": "write"}


@route("GET", REPO)
def get_repo(request):
    return shapes.repo(request.github, request.repo)


@route("GET", "/user")
def get_user(request):
    if request.token.repos is not None:
        raise request.forbidden()
    return {
        **shapes.user(request.github, request.login),
        **dict.fromkeys(["name", "bio", "blog", "company", "email", "hireable", "location"]),
        **dict.fromkeys(["followers", "following", "public_gists", "public_repos"], 0),
        **dict.fromkeys(["created_at", "updated_at"], iso(0)),
    }


@route("GET", REPO + "/collaborators/{username}/permission")
def get_permission(request, username):
    if not request.has_role("write"):
        raise GitHubError(403, "Must have push access to view collaborator permission.")
    if username.lower() not in request.github.accounts:
        raise GitHubError(404, f"{username} is not a user")
    role = request.repo.collaborators.get(username.lower(), "none" if request.repo.private else "read")
    role_name = "" if role == "none" else role
    user = shapes.user(request.github, username) | {"role_name": role_name}
    return {"permission": OLDER_ROLES.get(role, role), "role_name": role_name, "user": user}
