"""The result of one `/forget`, worded so that the issue's readers may see it."""

from contextlib import suppress
from dataclasses import dataclass, field

from actions.forget.texts import Text
from actions.shared.phrases import quiet_url
from onrecord.core.errors import ServiceError
from onrecord.github.source import GitHubSource
from onrecord.records.github import Comment
from safe_outputs.outputs.copy_image import BRANCH
from safe_outputs.templates.base import GitHubTemplate, Link
from safe_outputs.templates.escaping import Footer
from safe_outputs.templates.forget import Change, ForgottenComment, Left, Removed, Trouble, UnfinishedComment


@dataclass
class ForgetResult:
    # Where the reply goes.
    github: GitHubSource
    server_url: str
    removed: list[Removed] = field(default_factory=list)
    left: list[Left] = field(default_factory=list)
    images: int = 0
    slack_messages: int = 0
    renamed: list[Text] = field(default_factory=list)
    shared: list[Text] = field(default_factory=list)
    inexact: list[Text] = field(default_factory=list)
    pulls: list[Text] = field(default_factory=list)
    # The pull requests of decision records.
    merged: list[Text] = field(default_factory=list)
    withdrawn: list[Text] = field(default_factory=list)
    is_recorded: bool = False
    # False where only links to the messages were ever written.
    had_text: bool = False

    def remove(self, text: Text, changes: list[Change]) -> None:
        self.removed.append(Removed(place=self._link(text), changes=changes))

    def leave(self, what: Trouble, where: Text | str | None, code: str | None = None) -> None:
        """Records something that was not removed. `where` is a text or a repository's name."""
        if isinstance(where, Text):
            place = self._link(where)
        else:
            place = Link(where, f"{self.server_url}/{where}") if where and self._may_name(where) else None
        if (left := Left(what=what, place=place, code=code or "")) not in self.left:
            self.left.append(left)

    def wording(self, by: str, resume: Footer | None) -> GitHubTemplate:
        told = ForgottenComment(
            by=by,
            removed=self.removed,
            images=self.images,
            slack_messages=self.slack_messages,
            renamed=self._links(self.renamed),
            shared=self._links(self.shared),
            inexact=self._links(self.inexact),
            pulls=self._links(self.pulls),
            merged=[self._link(each) for each in self.merged],
            withdrawn=[self._link(each) for each in self.withdrawn],
            is_recorded=self.is_recorded,
            had_text=self.had_text,
            images_branch=BRANCH if any(each.what == "images" for each in self.left) else None,
        )
        return UnfinishedComment(**dict(told), left=self.left, resume=resume) if self.left else told

    def _links(self, texts: list[Text]) -> list[Link]:
        return list(filter(None, map(self._link, texts)))

    def _link(self, text: Text) -> Link | None:
        if not self._may_name(text.repository):
            return None
        number = f"{'' if self._is_here(text.repository) else text.repository}#{text.number}"
        label = f"a comment on {number}" if isinstance(text.written, Comment) else number
        return Link(label, quiet_url(text.written.html_url))

    def _may_name(self, repository: str) -> bool:
        with suppress(ServiceError):
            return self._is_here(repository) or self.github.repository().private
        return False

    def _is_here(self, repository: str) -> bool:
        return repository.lower() == self.github.repository().full_name.lower()
