"""Converts emoji shortcodes to characters, since GitHub and Slack name many emoji differently."""

import re
from functools import cache
from typing import Any

# Not inside a word or a number, so that 12:100:5 and std::a::b stay as they are.
SHORTCODES = r"(?<![A-Za-z0-9:])(?::[a-z0-9_+-]{1,80}:){1,40}(?![A-Za-z0-9])"
_SHORTCODES = re.compile(SHORTCODES)
_SHORTCODE = re.compile(r":(?P<name>[^:]+):(?::skin-tone-(?P<tone>[2-6]):)?")
_SKIN_TONES = {str(2 + step): f"{0x1F3FB + step:X}" for step in range(5)}


def emoji_for(shortcodes: str) -> str:
    """The characters. A workspace's own emoji stays a shortcode."""
    return _SHORTCODE.sub(_character, shortcodes)


def with_emoji(text: str) -> str:
    return _SHORTCODES.sub(lambda found: emoji_for(found[0]), text) if ":" in text else text


def _character(found: re.Match[str]) -> str:
    if (emoji := _by_name().get(found["name"])) is None:
        return found[0]
    return str(emoji.skin_variations.get(_SKIN_TONES.get(found["tone"]), emoji).char)


@cache
def _by_name() -> dict[str, Any]:
    # Loading takes about 40 ms, which many jobs never need to spend. The library's own look-up
    # misses second names that have a hyphen, such as flag-de.
    from emoji_data_python import emoji_data  # type: ignore[import-untyped]

    return {name: emoji for emoji in emoji_data for name in emoji.short_names}
