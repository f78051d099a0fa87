"""People's comments on an issue, each with its command if it has one."""

import re
from typing import NamedTuple

from onrecord.core.lazy_regex import lazy_regex
from onrecord.github.source import GitHubSource, command_in, trusted_marker
from onrecord.markup.github_html import without_html
from onrecord.records.github import Comment, Issue

FOR_THE_THREAD = ("ask", "slack")
# GitHub folds away the message that a reply by email quotes, which is often a colleague's comment.
_QUOTED_EMAIL = lazy_regex(
    r"""^(?:
        # "On DATE, NAME <ADDRESS> wrote:" in any language, which may be wrapped. GitHub masks the address.
        (?:(?=.*20[0-9]{2})(?=.*[0-9]:[0-9]).*\n(?!.*[0-9]:[0-9])|.+\n(?=[>\ <]*(?:notifications|\*{3})@))?
        .*(?:notifications@github\.com|\*{3}@\*{3}\.\*{3})
      | [>\ ]*On\ (?=.*[0-9]).*(?:\n.*)?\bwrote:\ *$
      | [>\ ]*-{2,}\ ?Original\ Message\ ?-{2,}
      | [>\ ]*[_-]{5,}\ *\n+\**From:
      | [>\ ]*\**From:.*\n[>\ ]*\**(?:Sent|Date):
    )""",
    re.MULTILINE | re.VERBOSE,
)
# An answer typed into the quoted mail. Where the mail is not marked as quoted, no answer can be told from it.
_QUOTED_AT_ONCE = lazy_regex(r".*\n+>")
_BETWEEN_QUOTES = lazy_regex(r"^>.*\n\n+((?:[^>\n].*\n)+)(?=\n*>)", re.MULTILINE)
_SIGNATURE = lazy_regex(r"^(?:-- |Sent from my \w+(?: \w+){0,2}|Get Outlook for .*)$", re.MULTILINE)
# Whoever has the address in it can unsubscribe the comment's author.
_FOOTER = lazy_regex(
    r"Reply to this email directly|You are receiving this because|/notifications/unsubscribe"
)


class IssueComment(NamedTuple):
    """A comment by a person or by another app."""

    comment: Comment
    by_writer: bool
    # The word after a leading slash, and the rest.
    command: str | None
    text: str

    @property
    def subject(self) -> str:
        """The end of the key under which it goes to the thread."""
        return f"{'ask' if self.command == 'ask' else 'comment'}:{self.comment.id}"


def people_comments(issue: Issue, github: GitHubSource) -> list[IssueComment]:
    found = []
    for comment in github.comments(issue.number):
        if comment.user and trusted_marker(comment, github) is None:
            command, text = command_in(comment, github) or (None, comment.body)
            text = own_words(text) if command in FOR_THE_THREAD else text
            by_writer = github.is_ours(comment.user) or github.can_write(comment.user)
            found.append(IssueComment(comment, by_writer, command, text.strip()))
    return found


def own_words(comment: str) -> str:
    """The comment as Markdown, without the parts that GitHub hides from its author."""
    text = comment.replace("\r\n", "\n")
    for pattern in (_QUOTED_EMAIL, _SIGNATURE):
        # The first line is the command's own.
        if found := pattern.search(text, len(text.partition("\n")[0])):
            answers = _BETWEEN_QUOTES.findall(text, found.end()) if pattern is _QUOTED_EMAIL else []
            is_inline = answers and _QUOTED_AT_ONCE.match(text, found.end())
            text = "\n\n".join([text[: found.start()].rstrip("\n"), *(answers if is_inline else ())])
    return without_html(_before_the_footer(text)).strip()


def _before_the_footer(text: str) -> str:
    """For an email with no line that introduces the quotation. All that is quoted goes with the footer."""
    if not (found := _FOOTER.search(text)):
        return text
    first, *lines = text[: found.start()].split("\n")
    lines = lines[:-1]
    while lines and (lines[-1].startswith(">") or not lines[-1].strip(" —-")):
        lines.pop()
    return "\n".join([first, *lines])
