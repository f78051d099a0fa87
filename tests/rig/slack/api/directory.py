"""Who and what is in the workspace."""

from tests.rig.slack.methods import SlackError, flag, method, required


@method("auth.test", accepts_json=True)
def auth_test(slack, args):
    return {
        "url": slack.workspace_url,
        "team": "Acme",
        "user": "onrecord",
        "team_id": slack.team_id,
        "user_id": slack.bot_user_id,
        "bot_id": slack.bot_id,
        "is_enterprise_install": False,
    } | ({"enterprise_id": slack.enterprise_id} if slack.enterprise_id else {})


@method("users.info", scope="users:read")
def users_info(slack, args):
    if args.get("user") not in slack.users:
        raise SlackError("user_not_found")
    return {"user": slack.users[args["user"]]}


@method("usergroups.list", scope="usergroups:read")
def usergroups_list(slack, args):
    hidden = None if flag(args, "include_users") else "users"
    groups = _usergroups(slack).values()
    return {"usergroups": [{key: value for key, value in group.items() if key != hidden} for group in groups]}


@method("usergroups.users.list", scope="usergroups:read")
def usergroup_members(slack, args):
    group = _usergroups(slack).get(required(args, "usergroup"))
    if group is None:
        raise SlackError("no_such_subteam")
    return {"users": list(group["users"])}


@method("emoji.list", scope="emoji:read")
def emoji_list(slack, args):
    return {"emoji": dict(slack.emoji)}


def _usergroups(slack):
    if not slack.paid_plan:
        raise SlackError("plan_upgrade_required")
    return slack.usergroups
