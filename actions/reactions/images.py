"""Finds the images in a thread that can be copied to GitHub."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from onrecord.records.slack import SLACK_ID, Message
from onrecord.settings import Settings
from onrecord.slack.downloads import IMAGE_TYPES, MOST_BYTES, is_slacks_own
from safe_outputs.outputs.copy_image import CopyImage


class SlackImage(NamedTuple):
    message_ts: str
    # Where the copy will be.
    url: str
    copy: CopyImage


def images_in(messages: Sequence[Message], repository: str, settings: Settings) -> Iterator[SlackImage]:
    for message in messages:
        for file in message.files:
            suffix = IMAGE_TYPES.get(str(file.get("mimetype")))
            url, size = str(file.get("url_private")), file.get("size")
            fits = not isinstance(size, int) or size <= MOST_BYTES
            is_copyable = suffix and fits and is_slacks_own(url, settings)
            if is_copyable and re.fullmatch(SLACK_ID, file.get("id") or ""):
                copy = CopyImage(path=f"slack-images/{file['id']}.{suffix}", slack_url=url)
                yield SlackImage(message.ts, copy.address(settings.github_server_url, repository), copy)
