"""Reading and changing reactions."""

from tests.rig.slack.methods import SlackError, find_message, flag, joined_channel, method, required


@method("reactions.get", scope="reactions:read")
def get(slack, args):
    channel, message = _target(slack, args)
    shown = channel.show(message, reactor_cap=None if flag(args, "full") else slack.reactor_cap)
    shown["permalink"] = slack.permalink(channel.id, message["ts"])
    return {"type": "message", "channel": channel.id, "message": shown}


@method("reactions.add", scope="reactions:write", write=True)
def add(slack, args):
    channel, message = _target(slack, args)
    name = required(args, "name")
    if channel.info["is_archived"]:
        raise SlackError("is_archived")
    if ":" in name.partition("::skin-tone-")[0] or " " in name:
        raise SlackError("invalid_name")
    if name in slack.app_reactions(channel.id, message["ts"]):
        raise SlackError("already_reacted")
    slack.react(channel.id, message["ts"], slack.bot_user_id, name)
    return {}


@method("reactions.remove", scope="reactions:write", write=True)
def remove(slack, args):
    channel, message = _target(slack, args)
    if required(args, "name") not in slack.app_reactions(channel.id, message["ts"]):
        raise SlackError("no_reaction")
    slack.unreact(channel.id, message["ts"], slack.bot_user_id, args["name"])
    return {}


def _target(slack, args):
    if not (args.get("channel") and args.get("timestamp")):
        raise SlackError("no_item_specified")
    channel = joined_channel(slack, args["channel"])
    return channel, find_message(channel, args["timestamp"])
