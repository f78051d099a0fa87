"""Shortcodes as characters, since GitHub knows many emoji by other names than Slack does."""

import re
from functools import lru_cache

# Not inside a word or a number, so that 12:100:5 and std::a::b stay as they are.
SHORTCODES = r"(?<![A-Za-z0-9:])(?::[a-z0-9_+-]{1,80}:){1,40}(?![A-Za-z0-9])"
_SHORTCODES = re.compile(SHORTCODES)


@lru_cache(maxsize=4096)
def emoji_for(shortcodes: str) -> str:
    """The characters. A workspace's own emoji stays a shortcode."""
    # The table takes about 30 ms to load, which most jobs never need to spend.
    from emoji_data_python import replace_colons

    characters: str = replace_colons(shortcodes)
    return characters


def with_emoji(text: str) -> str:
    return _SHORTCODES.sub(lambda found: emoji_for(found[0]), text) if ":" in text else text
