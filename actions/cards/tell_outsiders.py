"""Tells an outside thread of an Undo. It was promised news, and has no card that would show the change."""

from collections.abc import Iterator

from actions.cards.click_context import ClickContext, locate
from actions.shared.ties import has_left, is_a_duplicate
from onrecord.core.errors import NOT_INSTALLED, tolerating
from onrecord.github.source import issue_number_in
from onrecord.keys.markers import own_messages
from onrecord.keys.triggers import ReactionKey
from onrecord.meanings import Meaning
from safe_outputs.batch import Batch
from safe_outputs.outputs.slack_post_message import SlackPostMessage
from safe_outputs.templates.outsiders import OutsideReply


def tell_outsiders_of_undo(context: ClickContext) -> bool:
    """False if the post failed and a retry could help."""
    session, thread = context.session, context.click.thread
    is_outside = session.publisher.audiences.is_outside(thread.channel_id, thread.ts)
    if not (is_outside and session.settings.posts_in(thread.channel_id)):
        return True
    reported = set(_reported_issues(context))
    if not reported or any(_is_still_tracked(*each, context) for each in reported):
        return True
    post = SlackPostMessage.in_thread(thread, OutsideReply(news="taken-back"))
    batch = Batch(
        f"{context.click.key}:told", [post], by_rules=True, thread=thread, repository=context.repository
    )
    return not any(each.went_wrong and each.may_pass for each in session.publisher.publish_quietly(batch))


def _reported_issues(context: ClickContext) -> Iterator[tuple[str, int]]:
    """The repository and number of each issue for which the thread got a reply."""
    settings, slack = context.session.settings, context.session.slack
    messages = slack.thread(context.click.channel_id, context.click.thread_ts)
    for reply in own_messages(messages, slack.identity()).values():
        key, url = ReactionKey.parse(reply.key), reply.github_url or ""
        for name in settings.repositories if key and key.meaning == Meaning.INTAKE else ():
            if number := issue_number_in(url, server_url=settings.github_server_url, repository=name):
                yield name, number


def _is_still_tracked(repository: str, number: int, context: ClickContext) -> bool:
    with tolerating(NOT_INSTALLED, 403, 404, 410):
        found = locate(repository, number, context.session)
        if found is None or found.issue.html_url == context.issue.html_url:
            return False
        issue, github = found.issue, found.github
        is_live = issue.is_open or is_a_duplicate(issue, github)
        return is_live and not has_left(context.click.thread, issue, github)
    return True
