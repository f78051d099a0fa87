"""The output that pushes a task's patch and opens its pull request."""

from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from pydantic import Field, InstanceOf
from pydantic.json_schema import SkipJsonSchema

from onrecord.audience import ANYONE
from onrecord.forget.end_mark import end_marked
from onrecord.forget.our_lines import extended
from onrecord.github.pulls import Pull, pulls_from, pulls_since
from onrecord.github.reader import GitHubReader
from onrecord.github.remote import Remote
from onrecord.github.source import ACTIONS_BOT
from onrecord.github.writer import GitHubWriter
from onrecord.keys.triggers import digest
from onrecord.services import Services
from safe_outputs import issues
from safe_outputs.branches import open_pull
from safe_outputs.commits import ProposedCommit, Pusher
from safe_outputs.keys.earlier import EarlierWrite, on_github
from safe_outputs.keys.logged import numbers_logged
from safe_outputs.made import NEW, Made
from safe_outputs.outputs.base import UNLISTED, OwnName, Write
from safe_outputs.outputs.on_github import GitHubWorded
from safe_outputs.patches import check_patch
from safe_outputs.refusals import Refusal
from safe_outputs.scope import BODY_LIMIT, Scope


@dataclass(frozen=True)
class TaskBranch:
    number: int

    def __str__(self) -> str:
        return f"onrecord/task-{self.number or 'NEW'}"

    def aside_for(self, patch: str) -> str:
        """The branch that takes a patch which collides with a person's commit."""
        return f"{self}-aside-{digest(patch)[:8]}"


class CreatePullRequest(GitHubWorded):
    """Open a draft pull request on a branch of its own. Nothing here ever merges one."""

    cap = 1

    type: Literal["create_pull_request"] = "create_pull_request"
    title: str
    patch: str = Field(description="The output of `git diff`, against the default branch.", repr=False)
    temporary_id: OwnName = None
    # JSON cannot make an instance, so only our own code can choose the branch.
    task: SkipJsonSchema[InstanceOf[TaskBranch] | None] = None

    def may_quote_its_thread(self, scope: Scope) -> bool:
        """A patch can say anything. A task's is wanted all the same, unless that makes a secret public."""
        audiences, thread = scope.audiences, scope.batch.thread
        if super().may_quote_its_thread(scope) or not (self.task and thread):
            return True
        source = audiences.of_channel(thread.channel_id, thread.root_ts)
        is_confidential = source.has_outsiders or source.reach == "members"
        return is_confidential and audiences.of_repository(scope.policy.home) == ANYONE

    def plan(self, scope: Scope) -> Write:
        if not scope.settings.code_user_ids:
            raise Refusal("tasks-off", "Pull requests are off. ONRECORD_CODE_USER_IDS turns them on.")
        # A task's turn may have run commands and changed nothing.
        paths = check_patch(self.patch, scope.settings) if self.patch or not self.task else []
        branch = str(self.task or f"onrecord/{digest(scope.key)}")
        repository, title = scope.policy.repository(self.repo), scope.title(self.title)
        return PullRequestWrite(
            scope, repository, branch, title, self.text(scope), tuple(paths), self.patch, self.task
        )


@dataclass(frozen=True)
class PullRequestWrite(Write):
    """The first time it opens the draft. Later ones add a commit, and add to the description."""

    repo: str
    branch: str
    title: str
    body: str
    paths: tuple[str, ...]
    patch: str = field(metadata=UNLISTED)
    task: TaskBranch | None = field(metadata=UNLISTED)

    def preview(self) -> Made:
        return Made(self.scope.address(self.repo, "pull", NEW), self.repo, NEW)

    def verify(self, services: Services) -> None:
        pull = self._pull(services)
        if pull and pull["state"] != "open" and not self.find(services):
            raise Refusal("pull-request-closed", f"#{pull['number']} is merged or closed. Start a new task.")

    def earlier(self, services: Services, prefix: str) -> list[EarlierWrite]:
        github = services.github(self.repo)
        opened = reversed(pulls_since(github, self.scope.batch.look_back_to))
        return on_github(
            opened,
            github,
            prefix,
            lambda pull: Made(pull.html_url, self.repo, pull.number),
            self.body,
            self.title,
        )

    def find(self, services: Services) -> Made | None:
        if (pull := self._pull(services)) is None:
            return None
        github = services.github(self.repo)
        is_told = self._marker in (pull["body"] or "") or issues.find_comment(
            github, pull["number"], self._key
        )
        return self._made(pull) if is_told else None

    def logged(self, services: Services) -> Made | None:
        """The log entry of the comment that is used when the description has no room."""
        pull = self._pull(services) if numbers_logged(self._key, self.repo, self.scope, services) else None
        return self._made(pull) if pull else None

    def perform(self, services: Services) -> Made:
        github = self._pusher(services)
        if self.patch:
            with TemporaryDirectory(prefix="onrecord-") as folder:
                self._push(github, Path(folder))
        # Read after the push, during which a person may edit the description.
        if (pull := self._pull(services)) is None:
            return self._made(self._open(github))
        told = pull["body"] or ""
        longer = extended(told, f"---\n\n{self._marker}\n{self.body}")
        if len(longer) <= BODY_LIMIT and issues.can_append(told):
            GitHubWriter(github).edit_pull(pull["number"], longer)
        else:
            marker = self.scope.marker.model_copy(update={"key": self._key})
            issues.post_comment(services.github(self.repo), pull["number"], f"{marker}\n{self.body}")
        return self._made(pull)

    def _push(self, github: GitHubReader, folder: Path) -> None:
        settings, base = self.scope.settings, github.repository().default_branch
        pusher = Pusher(Remote(settings, self.repo, github.client.token_to_write("contents")), folder)
        exists = bool(github.head_of(self.branch))
        starts_workflows = not (settings.github_run_id and github.client.login() == ACTIONS_BOT)
        if starts_workflows:
            pusher.check_workflows(base)
        # Not the title: in a commit, GitHub acts on mentions and closing keywords wherever they stand.
        message = f"Change {len(self.paths)} file{'s' * (len(self.paths) != 1)}"
        change = ProposedCommit(self.patch, message, self.scope.key, starts_workflows)
        onto = self.branch if exists else base
        if pusher.push_patch(change, onto=onto, branch=self.branch):
            return
        if self.task:
            # A new branch may start further back. Its pull request then shows the conflict.
            refuge = self.task.aside_for(self.patch) if exists else self.branch
            is_kept = github.head_of(refuge) or pusher.push_further_back(change, onto=onto, branch=refuge)
            if is_kept and not exists:
                return
        raise Refusal("patch-conflict", "The patch does not apply: the branch has changed. Ask again.")

    def _open(self, github: GitHubReader) -> Pull:
        closes = f"Closes #{self.task.number}\n\n" if self.task else ""
        body = end_marked(f"{self.scope.marker}\n{closes}{self._marker}\n{self.body}")
        base = github.repository().default_branch
        return open_pull(github, title=self.title, body=body, head=self.branch, base=base, draft=True)

    @property
    def _key(self) -> str:
        """A task's turn that is retried goes on from its branch, and may then have more to add."""
        return f"{self.scope.key}:{digest(self.patch)}" if self.task else self.scope.key

    @property
    def _marker(self) -> str:
        return f"<!-- onrecord:v1 updates={digest(self._key)} -->"

    def _pull(self, services: Services) -> Pull | None:
        return next(iter(pulls_from(services.github(self.repo), self.branch)), None)

    def _made(self, pull: Pull) -> Made:
        return Made(pull["html_url"], self.repo, pull["number"])

    def _pusher(self, services: Services) -> GitHubReader:
        """The job's own token where that reaches, since its pushes and pull requests start no workflow."""
        settings = services.settings
        if settings.has_app and self.repo.lower() == settings.repository.lower():
            return services.with_github_token(settings.github_token).github(self.repo)
        return services.github(self.repo)
