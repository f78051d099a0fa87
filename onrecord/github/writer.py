"""Every write to the record. Only `safe_outputs` may import this."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NotRequired, TypedDict, Unpack, cast
from urllib.parse import quote

from onrecord.github.discussions import FIELDS, TEXT_FIELDS, Category, Discussion, comment_in, discussion_in
from onrecord.github.pulls import Pull
from onrecord.github.reader import GitHubReader
from onrecord.records.github import Comment, Issue

if TYPE_CHECKING:
    from github.Repository import Repository

_CREATE_DISCUSSION = f"""mutation ($input: CreateDiscussionInput!) {{
  createDiscussion(input: $input) {{ discussion {{ {FIELDS} }} }} }}"""
_EDIT_DISCUSSION = """mutation ($input: UpdateDiscussionInput!) {
  updateDiscussion(input: $input) { discussion { id } } }"""
_COMMENT_ON_DISCUSSION = f"""mutation ($input: AddDiscussionCommentInput!) {{
  addDiscussionComment(input: $input) {{ comment {{ {TEXT_FIELDS} }} }} }}"""
_ADD_TO_PROJECT = """mutation ($input: AddProjectV2ItemByIdInput!) {
  addProjectV2ItemById(input: $input) { item { id } } }"""
_TRANSFER = "mutation ($input: TransferIssueInput!) { transferIssue(input: $input) { issue { url } } }"


class Label(TypedDict):
    name: str
    color: NotRequired[str]
    description: NotRequired[str | None]


class IssueChanges(TypedDict, total=False):
    title: str
    body: str
    state: str
    state_reason: str
    duplicate_issue_id: int
    type: str
    milestone: int | str


class GitHubWriter:
    """Each method makes one call, and sends it once.

    A path is spelled out where PyGithub has no method, or its method needs a read or drops the answer.
    """

    def __init__(self, github: GitHubReader) -> None:
        self._client, self._path = github.client, github.path

    @cached_property
    def _repository(self) -> "Repository":
        return self._client.for_writing(self._path)

    def create_issue(
        self, title: str, body: str, labels: Sequence[str], **fields: object
    ) -> tuple[Issue, list[Label]]:
        given = {name: value for name, value in fields.items() if value}
        raw = self._send("POST", "issues", {"title": title, "body": body, "labels": list(labels), **given})
        return Issue.model_validate(raw), raw["labels"]

    def edit_issue(self, number: int, **changes: Unpack[IssueChanges]) -> Issue:
        return Issue.model_validate(self._send("PATCH", f"issues/{number}", changes))

    def add_assignees(self, number: int, logins: Sequence[str]) -> Issue:
        answer = self._send("POST", f"issues/{number}/assignees", {"assignees": list(logins)})
        return Issue.model_validate(answer)

    def remove_assignees(self, number: int, logins: Sequence[str]) -> None:
        self._send("DELETE", f"issues/{number}/assignees", {"assignees": list(logins)})

    def transfer(self, issue: Issue, to: GitHubReader) -> str:
        """Returns its new address. Its labels go with it, since some record what its thread was told."""
        place = {"issueId": issue.node_id, "repositoryId": to.repository().node_id}
        answer = self._client.mutate_across(
            to.full_name, _TRANSFER, input={**place, "createLabelsIfMissing": True}
        )
        return str(answer["transferIssue"]["issue"]["url"])

    def add_to_project(self, project_id: str, issue: Issue) -> None:
        """A repeat adds nothing."""
        self._client.mutate(_ADD_TO_PROJECT, input={"projectId": project_id, "contentId": issue.node_id})

    def add_sub_issue(self, parent: int, child: Issue) -> None:
        self._repository.get_issue(parent).add_sub_issue(child.id)

    def create_comment(self, number: int, body: str) -> Comment:
        return Comment.model_validate(self._repository.get_issue(number).create_comment(body).raw_data)

    def edit_comment(self, comment_id: int, body: str) -> None:
        self._send("PATCH", f"issues/comments/{comment_id}", {"body": body})

    def delete_comment(self, comment_id: int) -> None:
        self._send("DELETE", f"issues/comments/{comment_id}")

    def add_labels(self, number: int, names: Sequence[str]) -> list[Label]:
        """Returns all that the issue now has."""
        return list(self._send("POST", f"issues/{number}/labels", {"labels": list(names)}))

    def remove_label(self, number: int, name: str) -> None:
        # PyGithub leaves a slash in the name unescaped.
        self._send("DELETE", f"issues/{number}/labels/{quote(name, safe='')}")

    def create_label(self, name: str, **looks: str) -> None:
        self._send("POST", "labels", {"name": name, **looks})

    def edit_label(self, name: str, **looks: str) -> None:
        self._send("PATCH", f"labels/{quote(name, safe='')}", looks)

    def create_closed_milestone(self, title: str, description: str) -> tuple[int, str]:
        """Returns its number, and the description as GitHub stored it."""
        milestone = self._repository.create_milestone(title, "closed", description)
        return milestone.number, str(milestone.description)

    def delete_milestone(self, number: int) -> None:
        self._repository.get_milestone(number).delete()

    def create_pull(self, title: str, body: str, *, head: str, base: str, draft: bool) -> Pull:
        pull = self._repository.create_pull(base, head, title=title, body=body, draft=draft)
        return cast(Pull, pull.raw_data)

    def edit_pull(self, number: int, body: str) -> None:
        self._repository.get_pull(number).edit(body=body)

    def create_branch(self, name: str, sha: str) -> None:
        self._repository.create_git_ref(f"refs/heads/{name}", sha)

    def reset_branch(self, name: str, sha: str) -> None:
        self._send("PATCH", f"git/refs/heads/{name}", {"sha": sha, "force": True})

    def delete_branch(self, name: str) -> None:
        self._send("DELETE", f"git/refs/heads/{name}")

    def commit_file(self, branch: str, path: str, content: bytes, message: str, replaces: str | None) -> None:
        if replaces:
            self._repository.update_file(path, message, content, replaces, branch)
        else:
            self._repository.create_file(path, message, content, branch)

    def create_tree_with(self, path: str, text: str, tree: str) -> str:
        added = [{"path": path, "mode": "100644", "type": "blob", "content": text}]
        return str(self._send("POST", "git/trees", {"base_tree": tree, "tree": added})["sha"])

    def create_tree_without(self, paths: Sequence[str], tree: str) -> str:
        gone = [{"path": path, "mode": "100644", "type": "blob", "sha": None} for path in paths]
        return str(self._send("POST", "git/trees", {"base_tree": tree, "tree": gone})["sha"])

    def create_commit(self, message: str, tree: str, parent: str) -> str:
        commit = {"message": message, "tree": tree, "parents": [parent]}
        return str(self._send("POST", "git/commits", commit)["sha"])

    def create_discussion(self, category: Category, title: str, body: str) -> Discussion:
        place = {"repositoryId": category.repository_id, "categoryId": category.id}
        answer = self._client.mutate(_CREATE_DISCUSSION, input={**place, "title": title, "body": body})
        return discussion_in(answer["createDiscussion"]["discussion"])

    def edit_discussion(self, discussion: Discussion, title: str, body: str) -> None:
        changes = {"discussionId": discussion.node_id, "title": title, "body": body}
        self._client.mutate(_EDIT_DISCUSSION, input=changes)

    def comment_on_discussion(self, on: Discussion, body: str) -> Comment:
        answer = self._client.mutate(_COMMENT_ON_DISCUSSION, input={"discussionId": on.node_id, "body": body})
        return comment_in(answer["addDiscussionComment"]["comment"])

    def _send(self, verb: str, path: str, body: Any = None) -> Any:
        return self._client.send(verb, f"{self._path}/{path}", body)
