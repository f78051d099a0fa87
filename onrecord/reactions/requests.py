"""Finds the reactions on a message that request work, as Slack has them now."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from onrecord.access.allowlists import person_denial, reaction_denial
from onrecord.core.skips import Skip
from onrecord.keys.markers import OwnMessage
from onrecord.keys.triggers import ReactionKey
from onrecord.meanings import Meaning
from onrecord.reactions.live_check import is_a_live_check
from onrecord.records.slack import Message, emoji_name
from onrecord.settings import Settings
from onrecord.slack.source import SlackSource


class Ask(NamedTuple):
    key: ReactionKey
    # With `file_every_message`, there is neither. Saved files may lack the person.
    emoji: str
    user_id: str | None


def key_for(reaction: str, channel_id: str, ts: str, settings: Settings) -> ReactionKey | None:
    """The work that an emoji on that message names, if any."""
    meaning, route = settings.meaning_of(reaction, channel_id), settings.route_of(reaction, channel_id)
    # The intake emoji keeps its key under a route, so that adding the route files nothing again.
    route = "" if route == settings.intake_route(channel_id) else route
    return ReactionKey(meaning, channel_id, ts, route) if meaning else None


def keys_on(message: Message, settings: Settings) -> list[ReactionKey]:
    """The work that its reactions name, whoever added them. This needs no network."""
    keys = {key_for(each.name, message.channel_id, message.ts, settings) for each in message.reactions}
    meanings, routes = list(Meaning), ["", *settings.routes]
    return sorted(filter(None, keys), key=lambda key: (meanings.index(key.meaning), routes.index(key.route)))


def check_ask(key: ReactionKey, message: Message, settings: Settings, slack: SlackSource) -> Ask | Skip:
    """One allowed person among those who reacted is enough."""
    denial = reaction_denial(key, settings) or subject_denial(message, slack)
    if denial is None:
        denial = Skip(code="reaction-removed", detail="The reaction is no longer on the message.")
        for emoji, user_id in reactors_of(key, message, settings, slack):
            denial = person_denial(user_id, settings, slack) if user_id else _unknown_reactor(settings)
            if denial is None:
                return Ask(key, emoji, user_id)
    return denial.about(key)


def allowed_asks(key: ReactionKey, message: Message, settings: Settings, slack: SlackSource) -> list[Ask]:
    """One for each allowed person who reacted."""
    reactors = {user_id: emoji for emoji, user_id in reactors_of(key, message, settings, slack)}
    return [
        Ask(key, emoji, user_id)
        for user_id, emoji in reactors.items()
        if user_id and not person_denial(user_id, settings, slack)
    ]


def subject_denial(message: Message, slack: SlackSource) -> Skip | None:
    if message.is_deleted:
        return Skip(code="message-not-found", detail="The message was deleted.")
    if slack.identity().wrote(message) and not is_a_live_check(message, slack.identity()):
        return Skip(code="own-message", detail="The message is the app's own.")
    return None


def reactors_of(
    key: ReactionKey, message: Message, settings: Settings, slack: SlackSource
) -> Iterator[tuple[str, str | None]]:
    for reaction in slack.reactions(message):
        if key_for(reaction.name, key.channel_id, key.ts, settings) == key:
            people: Sequence[str | None] = reaction.users or [None]
            yield from ((emoji_name(reaction.name), user_id) for user_id in people)


def _unknown_reactor(settings: Settings) -> Skip | None:
    if "*" in settings.slack_allowed_user_ids:
        return None
    return Skip(code="user-not-allowed", detail="The file does not say who reacted, and an allowlist is set.")


def notes_for(ask: Ask) -> dict[str, str]:
    """For the metadata of a route's reply."""
    return {"emoji": ask.emoji} if ask.key.route else {}


def was_answered_before_a_rename(key: ReactionKey, replies: Iterable[OwnMessage], settings: Settings) -> bool:
    """A key holds its route's name, so a renamed route's reactions would otherwise count as new."""
    noted = ((ReactionKey.parse(each.key), each.notes.get("emoji")) for each in replies)
    return any(
        earlier and emoji and earlier != key and key_for(emoji, key.channel_id, earlier.ts, settings) == key
        for earlier, emoji in noted
    )
