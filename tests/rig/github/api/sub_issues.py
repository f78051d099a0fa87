"""Sub-issues, which are named by database id and not by number."""

from tests.rig.calls import Reply
from tests.rig.github import shapes
from tests.rig.github.routes import REPO, GitHubError, invalid, not_found, route

ISSUE = REPO + "/issues/{issue_number}"


@route("GET", ISSUE + "/sub_issues", needs="issues:read")
def list_sub_issues(request, issue_number):
    return request.page(request.issue(issue_number).sub_issues, shapes.issue)


@route("GET", ISSUE + "/parent", needs="issues:read")
def get_parent(request, issue_number):
    parent = request.issue(issue_number).parent
    if parent is None:
        raise GitHubError(404, "No parent issue found")
    return shapes.issue(request.github, parent)


@route("POST", ISSUE + "/sub_issues", needs="issues:write")
def add_sub_issue(request, issue_number):
    parent, child = request.issue(issue_number), issue_by_id(request, request.json.get("sub_issue_id"))
    if child in _lineage(parent) or child.repo.owner != parent.repo.owner:
        raise _refusal("Sub issue must have the same owner, and may not be its own ancestor")
    if child.parent is parent or (child.parent and not request.json.get("replace_parent")):
        raise _refusal("Issue may not contain duplicate sub-issues and Sub issue may only have one parent")
    check_room(parent)
    request.github.set_parent(child, parent)
    return Reply(201, shapes.issue(request.github, parent))


def issue_by_id(request, issue_id):
    for repo in request.github.repos.values():
        for issue in repo.issues.values():
            if issue.id == issue_id and not issue.pull and request.has_role("read", repo):
                return issue
    raise not_found()


def check_room(parent):
    if len(parent.sub_issues) >= 100 or len(_lineage(parent)) >= 8:
        raise _refusal("Parent cannot have more than 100 sub-issues or 8 levels")


def _lineage(issue):
    return [issue, *_lineage(issue.parent)] if issue else []


def _refusal(message):
    return invalid("Issue", "sub_issue_id", "custom", message)
