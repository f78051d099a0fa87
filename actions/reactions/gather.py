"""Reads all that the rules need for the reactions in one thread."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from actions.reactions.continuation import continuation_of
from actions.reactions.destinations import Destination
from actions.reactions.earlier_records import (
    asks_again,
    fate_of,
    filed_by,
    is_new,
    latest_round,
    reply_key,
    was_told,
)
from actions.reactions.new_reactions import NewReactions, reason_to_skip
from actions.reactions.originals import originals_of, was_taken_back
from actions.reactions.routing import read_forms
from actions.reactions.thread_context import ReactionRequest, Repeat, ThreadContext
from actions.shared.thread_record import ThreadRecord, forgotten_on
from onrecord.audience import may_copy_text
from onrecord.cards.credits import was_undone
from onrecord.core.skips import Skip
from onrecord.github.source import GitHubSource
from onrecord.keys.markers import OwnMessage, own_messages
from onrecord.keys.triggers import ReactionKey, SlackThread
from onrecord.language.render import conversation, render_messages
from onrecord.meanings import Meaning
from onrecord.reactions.requests import Ask, check_ask, was_answered_before_a_rename
from onrecord.records.github import Issue
from onrecord.records.slack import Message, ts_order
from onrecord.related import RelatedIssues
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource
from onrecord.write_log import names
from onrecord.write_log.answered import logged_replies
from onrecord.write_log.transfers import Followed

_DELETED = Skip(code="deleted", detail="What this reaction led to was deleted, and nobody new has asked.")


def gather_thread(
    messages: Sequence[Message],
    repository: str,
    destinations: Mapping[ReactionKey, Destination],
    settings: Settings,
    slack: SlackSource,
    github: GitHubSource,
    related: RelatedIssues,
    new: NewReactions | None = None,
    follow: Callable[[int], Followed | None] = lambda _: None,
    unasked: ReactionKey | None = None,
) -> ThreadContext:
    """For those of `destinations` that go to one repository. `unasked` is one that needs no reaction."""
    thread = SlackThread(channel_id=messages[0].channel_id, ts=messages[0].root_ts)
    record = ThreadRecord(github, settings, follow)
    replies = own_messages(messages, slack.identity())
    trigger, noticed = new.trigger if new else None, set(map(ReactionKey.parse, replies))

    def is_left_open(key: ReactionKey) -> bool:
        """A notice, such as "which issue?", leaves its reaction open however old the message."""
        log = github.write_log()
        return key in noticed or names.found_no_issue(key) in log or bool(logged_replies(key, messages, log))

    answered: dict[ReactionKey, Issue | None] = {}
    checked: list[tuple[Ask | Skip, Message]] = []
    rounds: dict[ReactionKey, int] = {}
    repeat = None
    for message in messages:
        for key in (each for each in destinations if each.ts == message.ts):
            if destinations[key].repository.lower() != repository.lower():
                continue
            rounds[key] = round = latest_round(key, replies, github)
            reply = replies.get(reply_key(key, round))
            is_told = bool(reply) or was_told(key, round, thread, github)
            is_told |= not settings.posts_in(key.channel_id) and names.added(key) in github.write_log()
            is_told |= was_answered_before_a_rename(key, replies.values(), settings)
            fate = fate_of(key, round, github) if key == trigger or not is_told else None
            if fate == "deleted":
                asked = asks_again(key, message, settings, slack) if key == trigger else []
                if ask := next((each for each in asked if is_new(each, github)), None):
                    rounds[key] += 1
                elif asked:
                    repeat = Repeat(asked, slack.permalink(message))
                checked.append((ask or _DELETED.about(key), message))
            elif (
                (issue := filed_by(key, round, reply, record) if reply else None)
                and was_undone(issue, github, by_reaction=True)
            ) or (
                key == trigger
                and reply
                and was_taken_back(reply, thread, record)
                and asks_again(key, message, settings, slack)
            ):  # So this reaction is a new one.
                rounds[key] += 1
                checked.append((check_ask(key, message, settings, slack), message))
            elif is_told or fate == "moved":
                answered[key] = issue
                if key == trigger and issue and was_undone(issue, github):
                    repeat = Repeat(
                        asks_again(key, message, settings, slack), slack.permalink(message), was_undone=True
                    )
            elif key == unasked:
                checked.append((Ask(key, emoji="", user_id=None), message))
            elif not is_left_open(key) and (skip := reason_to_skip(key, new, settings)):
                checked.append((skip, message))
            else:
                checked.append((check_ask(key, message, settings, slack), message))
    skips = [result for result, _ in checked if isinstance(result, Skip)]
    context = ThreadContext(thread, repository, skips, answered, repeat, [each.ts for each in messages])
    context = replace(context, destinations=destinations, replied=replies.keys())
    asks = [(result, message) for result, message in checked if isinstance(result, Ask)]
    if not asks:
        return context
    asks.sort(key=lambda each: (list(Meaning).index(each[0].key.meaning), ts_order(each[0].key.ts)))
    context = _with_slack_side(context, asks, rounds, messages, settings, slack, github)
    context = _with_github_side(
        context, conversation(messages, slack), list(replies.values()), record, related
    )
    return _with_routes(context, record)


def gather_ask(
    ask: Ask,
    message: Message,
    messages: Sequence[Message],
    repository: str,
    settings: Settings,
    slack: SlackSource,
    github: GitHubSource,
) -> ThreadContext:
    """For a request that no reaction made."""
    thread = SlackThread(channel_id=message.channel_id, ts=message.root_ts)
    replies = own_messages(messages, slack.identity())
    context = ThreadContext(thread, repository, times=[each.ts for each in messages], replied=replies.keys())
    context = _with_slack_side(context, [(ask, message)], {ask.key: 1}, messages, settings, slack, github)
    record, said = ThreadRecord(github, settings), conversation(messages, slack)
    context = _with_github_side(context, said, list(replies.values()), record, RelatedIssues(github))
    return _with_routes(context, record)


def _with_routes(context: ThreadContext, record: ThreadRecord) -> ThreadContext:
    """It costs no call where the settings ask for nothing."""
    keys = [each.ask.key for each in context.requests if each.ask.key.meaning == Meaning.INTAKE]
    forms = read_forms(context.thread.channel_id, (key.route for key in keys), record.settings, record.github)
    context = replace(context, forms=forms)
    if not any(context.routing(record.settings).for_new_issue([key.route]) for key in keys):
        return context
    homes = ((issue, record.home_of(issue)) for issue in context.filed.values())
    return replace(
        context,
        events={issue.html_url: home.events(issue.number) for issue, home in homes if home},
        added=[key for key in keys if names.added(key) in record.github.write_log()],
    )


def _with_slack_side(
    context: ThreadContext,
    asks: Sequence[tuple[Ask, Message]],
    rounds: dict[ReactionKey, int],
    messages: Sequence[Message],
    settings: Settings,
    slack: SlackSource,
    github: GitHubSource,
) -> ThreadContext:
    channel, is_private = slack.channel(context.thread.channel_id), github.repository().private
    may_copy = may_copy_text(channel, repository_is_private=is_private, settings=settings)
    requests = []
    for ask, message in asks:
        user = slack.user(ask.user_id) if may_copy and ask.user_id else None
        asked_by = user.name if user else None
        author_id = "" if message.is_from_bot else message.user_id or ""
        people = author_id, (ask.user_id if ask.emoji or ask.key.form else slack.identity().user_id) or ""
        requests.append(ReactionRequest(ask, slack.permalink(message), asked_by, rounds[ask.key], *people))
    if not may_copy:
        return replace(context, requests=requests)
    rendered = render_messages(
        conversation(messages, slack), slack, settings, repository_is_private=is_private
    )
    more = continuation_of(messages[0], [ask.key for ask, _ in asks], slack, settings)
    context = replace(
        context, continuation=render_messages(more, slack, settings, repository_is_private=is_private)
    )
    if is_private and settings.copies_images(channel.id):
        from actions.reactions.images import images_in  # Few jobs need it.

        context = replace(context, images=list(images_in([*messages, *more], context.repository, settings)))
    return replace(context, requests=requests, rendered=rendered, channel_name=channel.public_name)


def _with_github_side(
    context: ThreadContext,
    messages: Sequence[Message],
    replies: Sequence[OwnMessage],
    record: ThreadRecord,
    related: RelatedIssues,
) -> ThreadContext:
    filed = record.filed_from(context.thread, messages, replies)
    asked = {each.key_of("create_issue") for each in context.requests}
    filed = {key: each for key, each in filed.items() if key in asked or not record.is_undone(each)}
    unfiled = [each.ask.key for each in context.requests if each.key_of("create_issue") not in filed]
    named: dict[str, list[Issue]] = {}
    if reacted_to := {key.ts for key in unfiled if key.meaning != Meaning.INTAKE}:
        named = record.named_in(sorted(messages, key=lambda message: message.ts not in reacted_to))
    reports = {key.ts for key in unfiled if key.meaning == Meaning.INTAKE}
    originals = originals_of(reports, context.thread, messages, replies, record)
    linked = [*filed.values(), *(issue for each in named.values() for issue in each)] if unfiled else []
    linked += (each.issue for each in originals.values())
    # The thread may no longer name the issue that has a reaction's comment.
    logged = (record.github.write_log().numbers(each.key_of("add_comment")) for each in context.requests)
    linked += filter(None, (record.github.issue(number) for numbers in logged for number in numbers))
    homes = ((issue, record.home_of(issue)) for issue in linked)
    forgotten = {address for issue, home in homes if home for address in forgotten_on(issue, home)}
    rendered = [each for each in context.rendered if (context.thread.channel_id, each.ts) not in forgotten]
    more = [each for each in context.continuation if (context.thread.channel_id, each.ts) not in forgotten]
    context = replace(context, continuation=more)
    context = replace(
        context, filed=filed, named=named, comments=record.comments_on(linked), rendered=rendered
    )
    moved = {url: home.repository().full_name if home else None for url, home in record.moved.items()}
    context = replace(context, moved=moved)
    own = [issue.number for issue in filed.values()]
    matches = {
        each.ts: related.to(each.plain, own, may_search=True)
        for each in rendered
        if each.ts in reports - originals.keys()
    }
    return replace(context, related=matches, originals=originals)
