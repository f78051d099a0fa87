"""Hides the GitHub address in a message's metadata from readers who may not know of it.

In a shared channel, the other organisation's people and apps can read the metadata too.

The key changes with the Slack token. So that threads keep their issues then, the metadata also has a hint:
the address, with the start of a digest in place of the repository's name, such as `c/issues/12`. That is
just long enough to tell the team's repositories apart, and too short to give a name away.
"""

import re
from typing import Any

from onrecord.keys.markers import METADATA_TYPE
from onrecord.keys.triggers import digest
from onrecord.records.slack import Message
from onrecord.sealing import seal_text, unseal_text
from onrecord.settings import Settings

SEALED_URL = "sealed_url"
_HINT = "url_hint"
_NUMBERED = re.compile(r"(?:issues|pull)/[0-9]+(?:#issuecomment-[0-9]+)?")


def with_address_sealed(metadata: dict[str, Any], settings: Settings) -> dict[str, Any]:
    payload = dict(metadata["event_payload"])
    if url := payload.pop("github_url", None):
        payload |= {SEALED_URL: seal_text(url, settings), _HINT: _hint_for(url, settings)}
    return metadata | {"event_payload": payload}


def with_address_opened(message: Message, settings: Settings) -> Message:
    metadata = message.metadata
    if not (metadata and metadata.event_type == METADATA_TYPE and SEALED_URL in metadata.event_payload):
        return message
    payload = metadata.event_payload
    url = unseal_text(str(payload[SEALED_URL]), settings) or _from_hint(str(payload.get(_HINT, "")), settings)
    opened = metadata.model_copy(update={"event_payload": payload | {"github_url": url}})
    return message.model_copy(update={"metadata": opened}) if url else message


def _hint_for(url: str, settings: Settings) -> str:
    """Empty unless it is an issue or a pull request of a configured repository. Other paths hold words."""
    for name in settings.repositories:
        start = f"{settings.github_server_url}/{name}/"
        if url.lower().startswith(start.lower()) and _NUMBERED.fullmatch(path := url[len(start) :]):
            whole = digest(name.lower())
            prefixes = (whole[:length] for length in range(1, len(whole)))
            return f"{next((each for each in prefixes if _only_match(each, settings)), whole)}/{path}"
    return ""


def _from_hint(hint: str, settings: Settings) -> str | None:
    prefix, _, path = hint.partition("/")
    name = _only_match(prefix, settings) if _NUMBERED.fullmatch(path) else None
    return name and f"{settings.github_server_url}/{name}/{path}"


def _only_match(prefix: str, settings: Settings) -> str | None:
    names = [name for name in settings.repositories if digest(name.lower()).startswith(prefix)]
    return names[0] if len(names) == 1 else None
