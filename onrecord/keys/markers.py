"""Idempotency markers: hidden comments and Slack metadata that show a write has been made.

Users' repositories and workspaces hold these formats.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict

from onrecord.core.lazy_regex import lazy_regex
from onrecord.keys.triggers import KEY, SlackThread, output_key
from onrecord.records.slack import SLACK_ID, TIMESTAMP, Identity, Message

# Slack silently drops metadata whose type holds a dot.
METADATA_TYPE = "onrecord_output"

_MARKER = lazy_regex(rf"<!-- onrecord:v1 key=({KEY})(?: thread=({SLACK_ID}):({TIMESTAMP}))? -->")
_PERMALINK = lazy_regex(
    rf"https://[\w.-]+/archives/({SLACK_ID})/p([0-9]{{1,11}})([0-9]{{6}})(?:\?[\w.=&-]*\w)?", re.ASCII
)
_HEADING = lazy_regex(r"^#{2,3} +(.*?)\s*$", re.MULTILINE)
_LEGACY_KEY = lazy_regex(
    rf"^[-*] +\**Slack intake key\W*`?(slack-reaction-intake:{SLACK_ID}:{TIMESTAMP}:inbox_tray)", re.MULTILINE
)


class Marker(BaseModel):
    """The hidden first line of what we write to GitHub. Trust it only from one of our own identities."""

    model_config = ConfigDict(frozen=True)

    key: str
    thread: SlackThread | None = None

    def __str__(self) -> str:
        thread = f" thread={self.thread.channel_id}:{self.thread.ts}" if self.thread else ""
        return f"<!-- onrecord:v1 key={self.key}{thread} -->"


def marker_in(body: str) -> Marker | None:
    if not (found := _MARKER.match(body)):
        return None
    thread = SlackThread(channel_id=found[2], ts=found[3]) if found[2] else None
    return Marker(key=found[1], thread=thread)


def legacy_marker_in(body: str) -> Marker | None:
    """The key of an issue that a gh-aw intake workflow filed."""
    # The request is copied above the real Source section, and may imitate one.
    headings = list(_HEADING.finditer(body))
    sources = [index for index, heading in enumerate(headings) if heading[1] == "Source"]
    if not sources:
        return None
    following = headings[sources[-1] + 1 :]
    section = body[headings[sources[-1]].end() : following[0].start() if following else None]
    found = _LEGACY_KEY.search(section)
    return Marker(key=output_key(found[1], "create_issue")) if found else None


def permalinks_in(body: str) -> dict[tuple[str, str], str]:
    """The linked messages, by channel and ts. A message that our own text links to is on the record."""
    return {(found[1], f"{found[2]}.{found[3]}"): found[0] for found in _PERMALINK.finditer(body)}


def metadata_for(key: str, github_url: str | None, notes: Mapping[str, str] | None = None) -> dict[str, Any]:
    link = {"github_url": github_url} if github_url else {}
    return {"event_type": METADATA_TYPE, "event_payload": {**(notes or {}), "key": key, **link}}


class OwnMessage(BaseModel):
    """A Slack message that the app wrote."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    key: str
    ts: str
    github_url: str | None = None
    notes: dict[str, Any] = {}


def own_messages(messages: Iterable[Message], identity: Identity) -> dict[str, OwnMessage]:
    """Our own messages, by key. Any app can attach metadata, so only ours counts."""
    found = {}
    for message in messages:
        if identity.wrote(message) and message.metadata and message.metadata.event_type == METADATA_TYPE:
            payload = message.metadata.event_payload
            if isinstance(key := payload.get("key"), str):
                found[key] = OwnMessage(
                    key=key, ts=message.ts, github_url=payload.get("github_url"), notes=payload
                )
    return found
