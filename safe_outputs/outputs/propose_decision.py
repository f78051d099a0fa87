"""The outputs that offer a decision record in a pull request, and that withdraw one."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from typing import Literal

from onrecord.core.errors import ServiceError
from onrecord.decisions import BRANCH_PREFIX
from onrecord.decisions.naming import NamingScheme, heading_start
from onrecord.forget.end_mark import end_marked
from onrecord.github.contents import branches_starting, message_of, names_in, tree_of
from onrecord.github.failures import remedies
from onrecord.github.pulls import pulls_from, pulls_since, read_pull
from onrecord.github.reader import CLOCK_SKEW, GitHubReader
from onrecord.github.writer import GitHubWriter
from onrecord.keys.triggers import ReactionKey, digest
from onrecord.markup.literal import escape_inline
from onrecord.records import labels
from onrecord.records.github import Issue
from onrecord.records.slack import time_of
from onrecord.services import Services
from safe_outputs import issues
from safe_outputs.branches import open_pull
from safe_outputs.keys.logged import numbers_logged
from safe_outputs.made import NEW, Made
from safe_outputs.outputs.base import Output, OwnName, Review, Write
from safe_outputs.outputs.on_github import GitHubWorded, Labels
from safe_outputs.refusals import Refusal
from safe_outputs.scope import Scope
from safe_outputs.templates.decisions import DecisionPull

_NO_PERMISSION: dict[int | None, str] = {
    403: "`onrecord init --with decisions` gives the job its permissions."
}
# How many branches to check for one that a killed run left without its pull request. Each costs a call.
_MOST_CHECKED = 10
# A record is named for what was decided, as in "Use Postgres".
_LEAD_IN = re.compile(
    r"\A(?:We(?:['’]ve| have)? (?:decided|agreed) (?:to|that)|Decision:) ([a-z])(?=[a-z]* )"
)


class ProposeDecision(GitHubWorded):
    """Add one file to the folder of decisions, on a branch of its own. Nothing here ever merges it."""

    only_for_rules = True

    type: Literal["propose_decision"] = "propose_decision"
    title: str
    labels: Labels = ()
    temporary_id: OwnName = None

    def plan(self, scope: Scope) -> Write:
        if not (folder := scope.settings.decisions_folder):
            raise Refusal("decisions-off", "ONRECORD_DECISIONS_FOLDER is no longer set.")
        title, names = scope.title(self.title), scope.policy.labels(self.labels)
        return DecisionProposal(scope, scope.policy.home, folder, title, self.text(scope), names)


@dataclass(frozen=True)
class DecisionProposal(Write):
    """A branch is named by its record's number, and only one run can create it. That settles a race."""

    repo: str
    folder: str
    title: str
    body: str
    labels: tuple[str, ...]

    def preview(self) -> Made:
        return Made(self.scope.address(self.repo, "pull", NEW), self.repo, NEW)

    def review(self) -> Review:
        item = {"title": self.title, "labels": self.labels}
        return Review("a decision record", item, self.body, repository=self.repo)

    def find(self, services: Services) -> Made | None:
        pull = self._pull(services.github(self.repo))
        return self._made(pull) if pull and pull.has_label(labels.FROM_SLACK) else None

    def logged(self, services: Services) -> Made | None:
        """A person may have edited its marker away."""
        numbers = numbers_logged(self.scope.key, self.repo, self.scope, services)
        if not any(numbers) or self._pull(services.github(self.repo)):
            return None
        return Made(self.scope.address(self.repo, "pull", numbers[-1]), self.repo, numbers[-1])

    def perform(self, services: Services) -> Made:
        github = services.github(self.repo)
        if (pull := self._pull(github)) is None:
            base = github.repository().default_branch
            with remedies(_NO_PERMISSION):
                branch = self._branch(github, base)
            body = f"{self.scope.marker}\n{self.scope.github_text(DecisionPull(folder=self.folder))}"
            opened = open_pull(
                github, self.title, end_marked(f"{body}\n\n{self.body}"), head=branch, base=base
            )
            pull = _as_a_pull(Issue.model_validate(opened))
        return self._made(issues.add_labels(github, pull, self.labels))

    def _pull(self, github: GitHubReader) -> Issue | None:
        opened = pulls_since(github, self.scope.batch.look_back_to - CLOCK_SKEW)
        pull = issues.marked_among(opened, self.scope.key, github)
        return pull and github.see(_as_a_pull(pull))

    def _branch(self, github: GitHubReader, base: str) -> str:
        # The branches first: a record that is merged between the two reads is then seen at least once.
        heads = branches_starting(github, BRANCH_PREFIX)
        ends = (name.removeprefix(BRANCH_PREFIX) for name in heads)
        claimed = sorted(int(end) for end in ends if end.isdecimal())
        own = f"{BRANCH_PREFIX}of-{digest(self.scope.key)}"
        for name in (own, *(f"{BRANCH_PREFIX}{number}" for number in claimed[-_MOST_CHECKED:])):
            if name in heads and self._trailer in message_of(github, heads[name]):
                return name
        if (parent := github.head_of(base)) is None:
            raise ServiceError("github-404", f"{base} has no commit to branch from. Push one first.")
        names = names_in(github, self.folder, parent)
        naming, writer, tree = NamingScheme.among(names), GitHubWriter(github), tree_of(github, parent)
        records = naming.numbered(names) if naming.digits else []
        latest = self._latest(github, records)
        for number in count(1 + max([0, *claimed, *(number for number, _ in records)])):
            path = f"{self.folder}/{naming.file_name(self._subject, number, self._day.date(), names)}"
            start = heading_start(number, latest) if naming.digits else ""
            text = f"# {start}{escape_inline(self._subject)}\n\n{self.body.strip()}\n"
            # It has none of Slack's words: in a commit, GitHub acts on mentions and closing keywords.
            message = f"Record a decision\n\n{self._trailer}"
            commit = writer.create_commit(message, writer.create_tree_with(path, text, tree), parent)
            branch = f"{BRANCH_PREFIX}{number}" if naming.digits else own
            try:
                writer.create_branch(branch, commit)
                break
            except ServiceError as error:
                if error.status != 422 or (head := github.head_of(branch)) is None:
                    raise
                if branch == own or self._trailer in message_of(github, head):
                    break
        return branch

    def _latest(self, github: GitHubReader, records: list[tuple[int, str]]) -> tuple[int, str] | None:
        for number, name in reversed(records):
            if name.endswith(".md"):
                return number, (github.file(f"{self.folder}/{name}") or b"").decode(errors="replace")
        return None

    @property
    def _trailer(self) -> str:
        return f"Onrecord-Decision: {digest(self.scope.key)}"

    @property
    def _subject(self) -> str:
        said = self.title.removeprefix(self.scope.settings.decision_prefix).strip()
        return _LEAD_IN.sub(lambda found: found[1].upper(), said)

    @property
    def _day(self) -> datetime:
        reaction = ReactionKey.parse(self.scope.key)
        return time_of(reaction.ts) if reaction else datetime.now(UTC)

    def _made(self, pull: Issue) -> Made:
        return Made(pull.html_url, self.repo, pull.number)


def _as_a_pull(pull: Issue) -> Issue:
    """Only GitHub's issue endpoints set `pull_request`, so this adds it."""
    return pull.model_copy(update={"pull_request": {}})


class WithdrawDecision(Output):
    """Close a decision's pull request that is not merged, and delete its branch."""

    only_for_rules = True

    type: Literal["withdraw_decision"] = "withdraw_decision"
    item_number: int

    def plan(self, scope: Scope) -> Write:
        return Withdrawal(scope, scope.policy.home, self.item_number)


@dataclass(frozen=True)
class Withdrawal(Write):
    repo: str
    item_number: int

    def find(self, services: Services) -> Made | None:
        return None if any(self._what_is_left(services.github(self.repo))) else self._made()

    def perform(self, services: Services) -> Made:
        github = services.github(self.repo)
        is_open, branch = self._what_is_left(github)
        with remedies(_NO_PERMISSION):
            if is_open:
                issues.edit_issue(github, self.item_number, state="closed")
            if branch:
                GitHubWriter(github).delete_branch(branch)
        return self._made()

    def _what_is_left(self, github: GitHubReader) -> tuple[bool, str | None]:
        """Once a branch is deleted, a later decision may take its name."""
        pull = read_pull(github, self.item_number)
        branch = str(pull["head"]["ref"])
        is_its_own = (
            branch.startswith(BRANCH_PREFIX)
            and github.head_of(branch) == pull["head"]["sha"]
            and all(each["number"] <= self.item_number for each in pulls_from(github, branch))
        )
        return pull["state"] == "open", branch if is_its_own else None

    def _made(self) -> Made:
        return Made(self.scope.address(self.repo, "pull", self.item_number), self.repo, self.item_number)
