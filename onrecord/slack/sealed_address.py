"""Hides the GitHub address in a message's metadata from readers who may not know of it.

In a shared channel, the other organisation's people and apps can read the metadata too.
"""

from typing import Any

from onrecord.keys.markers import METADATA_TYPE
from onrecord.records.slack import Message
from onrecord.sealing import seal_text, unseal_text
from onrecord.settings import Settings

SEALED_URL = "sealed_url"


def with_address_sealed(metadata: dict[str, Any], settings: Settings) -> dict[str, Any]:
    payload = dict(metadata["event_payload"])
    if url := payload.pop("github_url", None):
        payload[SEALED_URL] = seal_text(url, settings)
    return metadata | {"event_payload": payload}


def with_address_opened(message: Message, settings: Settings) -> Message:
    """Under another token it stays sealed. The message still has its key, so nothing is repeated."""
    metadata = message.metadata
    if not (metadata and metadata.event_type == METADATA_TYPE and SEALED_URL in metadata.event_payload):
        return message
    url = unseal_text(str(metadata.event_payload[SEALED_URL]), settings)
    opened = metadata.model_copy(update={"event_payload": metadata.event_payload | {"github_url": url}})
    return message.model_copy(update={"metadata": opened}) if url else message
