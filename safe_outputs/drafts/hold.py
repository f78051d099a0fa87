"""Turns a write into a draft."""

from dataclasses import dataclass, field, replace
from typing import Any

from onrecord.audience import may_go
from onrecord.core.errors import tolerating
from onrecord.keys.markers import Marker
from onrecord.keys.triggers import DRAFT_SUFFIX
from onrecord.markup.cleaning import clean
from onrecord.markup.parsing import TEMPORARY_ID
from onrecord.records import labels
from onrecord.services import Services
from safe_outputs import issues
from safe_outputs.batch import Step
from safe_outputs.drafts.form import write_form
from safe_outputs.keys.earlier import EarlierWrite
from safe_outputs.made import NEW, Made
from safe_outputs.outputs.base import UNLISTED, Review, Write
from safe_outputs.refusals import Refusal
from safe_outputs.scope import BODY_LIMIT, Scope
from safe_outputs.templates.general import Draft

# Leaves room in an issue for the rest of the draft.
DRAFT_BODY_LIMIT = BODY_LIMIT - 4000


def held_if_needed(write: Write, step: Step) -> Write:
    review, scope = write.review(), write.scope
    reason = step.hold or (review.reason if review else None)
    if reason is None or scope.batch.reviewed:
        return write
    if review is None:
        raise Refusal("draft-cannot-hold", f"A draft cannot stand for {step.item.name}.")
    item = {"type": step.item.name, **review.item}
    item.pop(step.item.text_field, None)
    text = None if review.text is None else as_reviewed(review.text, scope)
    marker = Marker(key=f"{scope.key}{DRAFT_SUFFIX}", thread=scope.batch.thread)
    wording = Draft(summary=review.summary, reason=reason, has_text=text is not None)
    body = f"{marker}\n{scope.github_text(wording)}\n\n{write_form(item, text)}"
    if len(body) > BODY_LIMIT:
        raise Refusal("draft-cannot-hold", "The text is too long for a draft. Shorten it.")
    return DraftWrite(
        scope, write, review, scope.policy.home, scope.title(f"[Draft] Approve {review.summary}"), body
    )


def as_reviewed(text: str, scope: Scope) -> str:
    """By the time that it is sent, the batch's temporary ids will mean nothing."""

    def address(found: Any) -> str:
        is_known = found[1].lower() in scope.earlier
        return (scope.made_by(found[1]).url or "") if is_known else str(found[0])

    return TEMPORARY_ID.sub(address, clean(text, scope.settings.secrets))


@dataclass(frozen=True)
class DraftWrite(Write):
    held: Write = field(metadata=UNLISTED)
    held_review: Review = field(metadata=UNLISTED)
    repo: str
    title: str
    body: str
    labels: tuple[str, ...] = (labels.DRAFT,)

    @property
    def needs_slack(self) -> bool:
        return self.held.needs_slack

    def preview(self) -> Made:
        return Made(self.scope.address(self.repo, "issues", NEW), self.repo, NEW, kind="draft")

    def verify(self, services: Services) -> None:
        self.held.verify(services)
        if not self._keeps_the_audience(services):
            raise Refusal(
                "draft-would-expose",
                f"A draft in {self.repo} would show this text to more people than were meant to see it. "
                "Use a private repository, or set copy_text to always for the channel.",
            )

    def earlier(self, services: Services, prefix: str) -> list[EarlierWrite] | None:
        return self.held.earlier(services, prefix)

    def find(self, services: Services) -> Made | None:
        return _find_draft(self.scope, services) or self.held.find(services)

    def logged(self, services: Services) -> Made | None:
        return _logged_draft(self.scope, services) or self.held.logged(services)

    def perform(self, services: Services) -> Made:
        github = services.github(self.repo)
        issue = issues.file_issue(github, self.title, self.body, self.labels)
        return replace(issues.made_issue(github, issue), kind="draft")

    def _keeps_the_audience(self, services: Services) -> bool:
        review = self.held_review
        if review.channel_id:
            thread = self.scope.batch.thread
            channel_ids = (review.channel_id, *([thread.channel_id] if thread else []))
            return all(self.scope.audiences.may_copy(each, self.repo) for each in channel_ids)
        if review.text and review.repository not in (None, self.repo):
            # Two private repositories need not have the same readers.
            return not services.github(review.repository).repository().private
        # Even with no text, it says that the other repository has such an issue.
        source, draft = map(
            self.scope.audiences.of_repository, (review.item.get("repo") or self.repo, self.repo)
        )
        return may_go(source, draft)


def may_have_a_draft(write: Write, services: Services) -> bool:
    batch, settings = write.scope.batch, services.settings
    if batch.reviewed or batch.tells_of_trouble or not (write.needs_slack and write.review()):
        return False
    return bool(settings.has_github_credentials and settings.github_repository)


def earlier_draft(write: Write, services: Services) -> Made | None:
    """A draft, even a discarded one, still stands for its message after safe mode is switched off."""
    if not may_have_a_draft(write, services):
        return None
    with tolerating(403, 410):  # This token, or this repository, can hold no drafts.
        draft = _find_draft(write.scope, services) or _logged_draft(write.scope, services)
        return replace(draft, was_there=True) if draft else None
    return None


def _logged_draft(scope: Scope, services: Services) -> Made | None:
    made = issues.logged_issue(scope.policy.home, f"{scope.key}{DRAFT_SUFFIX}", scope, services)
    return made and replace(made, kind="draft")


def _find_draft(scope: Scope, services: Services) -> Made | None:
    github = services.github(scope.policy.home)
    issue = issues.find_issue(github, f"{scope.key}{DRAFT_SUFFIX}", scope.batch.look_back_to)
    return replace(issues.made_issue(github, issue), kind="draft") if issue else None
