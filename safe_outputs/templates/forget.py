"""Templates for `/forget`: its replies, and what replaces a removed text."""

from typing import Literal

from pydantic import InstanceOf

from safe_outputs.templates.base import Fields, GitHubTemplate, Link
from safe_outputs.templates.escaping import Footer

Change = Literal["text", "title", "lines", "draft", "decision"]
Trouble = Literal["text", "pull", "decision", "images", "slack", "scan", "budget", "ledger"]


class ForgottenText(GitHubTemplate):
    name = "forgotten_text"
    permalinks: list[str]
    # So that a later command can remove what this one could not.
    images: InstanceOf[Footer] | None = None


class Removed(Fields):
    # None in a repository that the reply's readers may not know of.
    place: Link | None
    changes: list[Change]


class Left(Fields):
    what: Trouble
    place: Link | None = None
    code: str = ""


class ForgetAnswer(GitHubTemplate):
    by: str
    removed: list[Removed]
    images: int
    slack_messages: int
    # Places with a title or lines by a person, and those where a person's lines could not be told apart.
    renamed: list[Link]
    shared: list[Link]
    inexact: list[Link]
    pulls: list[Link]
    # The pull requests of decision records. None in a repository that may not be named.
    merged: list[Link | None] = []
    withdrawn: list[Link | None] = []
    is_recorded: bool
    had_text: bool = True
    # Set where images are still on it.
    images_branch: str | None


class ForgottenComment(ForgetAnswer):
    name = "forgotten_comment"


class UnfinishedComment(ForgetAnswer):
    """A template of its own, so that a team's wording for success is never used for this."""

    name = "not_forgotten_comment"
    left: list[Left]
    resume: InstanceOf[Footer] | None = None


class ForgottenLedger(GitHubTemplate):
    name = "forgotten_ledger"


class ForgottenEntry(GitHubTemplate):
    name = "forgotten_entry"
    messages: int
    threads: int
    entry: InstanceOf[Footer]
