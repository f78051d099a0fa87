"""Turns the #channels and @names in the flags into Slack's ids."""

import difflib
import re
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

from onrecord.core.errors import InputError
from onrecord.network.retry import RetryPolicy
from onrecord.settings import Settings
from onrecord.slack.client import SlackClient
from onrecord.slack.listings import NamedId, list_channels, list_groups, list_people
from onrecord_cli.init.flags import Flags

# A person's name may hold spaces, so it ends only where another name, an id or a * starts.
_BETWEEN_ENTRIES = re.compile(r"[,;]|\s+(?=[#@*]|[CGSUW][A-Z]*\d[A-Z\d]*\b)")
_SIGNS = {"channel": "#", "user": "@", "group": "@", "coder": "@"}


class SlackNames:
    """Slack is asked, and the settings are read, only once there is a name."""

    def __init__(self, settings: Callable[[], Settings]) -> None:
        self._settings = settings

    def resolved(self, flags: Flags) -> Flags:
        found: list[NamedId] = []
        ids: dict[str, Any] = {}
        names = dict(flags.names)
        for flag, sign in _SIGNS.items():
            entries = [entry.strip() for entry in _BETWEEN_ENTRIES.split(getattr(flags, flag))]
            for number, entry in enumerate(entries):
                if entry.startswith(sign):
                    found.append(listed := self._find(flag, entry))
                    entries[number], names[listed.id] = listed.id, f"{sign}{listed.names[0]}"
                    ids[flag] = ",".join(entries)
        has_private = flags.has_private or any(each.is_private for each in found)
        return replace(flags, **ids, names=names, has_private=has_private)

    def _find(self, flag: str, entry: str) -> NamedId:
        if self._settings().slack_bot_token is None:
            raise InputError(
                f"--{flag}: {entry[:40]!r} is not a {'channel' if flag == 'channel' else 'Slack'} id. "
                "A name needs SLACK_BOT_TOKEN, in .env or the environment. With no Slack app yet, give "
                "the id (see the About tab, or the profile), or leave this out and run init again later."
            )
        known, name = self._known(flag), entry[1:].casefold()
        found = [each for each in known if name in map(str.casefold, each.names)]
        if len(found) > 1:
            choices = ", ".join(f"{each.id} ({' / '.join(map(repr, _distinct(each)))})" for each in found)
            raise InputError(f"--{flag}: {entry!r} could be any of {choices}. Give the id.")
        if not found:
            names = [other.casefold() for each in known for other in each.names]
            similar = difflib.get_close_matches(name, names, n=1)
            hint = f" Did you mean {entry[0] + similar[0]!r}?" if similar else ""
            raise InputError(f"--{flag}: Slack shows no {entry[:80]!r}.{hint}{self._out_of_sight(flag)}")
        return found[0]

    def _known(self, flag: str) -> list[NamedId]:
        if flag == "channel":
            return self._channels
        people = [] if flag == "group" else self._people
        return people if flag == "coder" else [*people, *(self._groups or ())]

    def _out_of_sight(self, flag: str) -> str:
        if flag == "channel":
            return " A private channel shows once the app is in it, and has `--with private-channels`."
        if flag == "coder":
            return " It takes people, and no user group."
        if self._groups is None:
            return " User groups show on a paid plan, once the app has `--with user-groups`."
        return ""

    @cached_property
    def _client(self) -> SlackClient:
        return SlackClient(self._settings(), RetryPolicy(rate_limit_wait=120))

    @cached_property
    def _channels(self) -> list[NamedId]:
        return list_channels(self._client)

    @cached_property
    def _people(self) -> list[NamedId]:
        return list_people(self._client)

    @cached_property
    def _groups(self) -> list[NamedId] | None:
        return list_groups(self._client)


def _distinct(listed: NamedId) -> list[str]:
    return list(dict.fromkeys(listed.names))
