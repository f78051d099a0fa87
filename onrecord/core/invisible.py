"""Removes invisible characters, except where a script or an emoji needs them."""

from onrecord.core.lazy_regex import lazy_regex

# Controls (but for tab and newline), format characters, fillers, selectors, tags and surrogates.
INVISIBLE = (
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f"
    r"\u202a-\u202e\u2060-\u206f\u3164\ud800-\udfff\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\ufffe\uffff"
    r"\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
_EMOJI = (
    r"[\xa9\xae\u203c\u2049\u2122\u2139\u2190-\u27ff\u2900-\u2bff\u3030\u303d\u3297\u3299"
    r"\U0001f000-\U0001faff]"
)
# Arabic, Syriac, the Indic scripts, Myanmar, Khmer and Mongolian.
_JOINING_LETTER = r"[\u0620-\u0dff\u1000-\u109f\u1780-\u17b3\u17b6-\u17ff\u1820-\u18af]"
# Tags can spell any text unseen, so only the three flags that are drawn keep theirs.
_FLAG_TAGS = "|".join(
    "".join(chr(0xE0000 + ord(letter)) for letter in f"gb{nation}\x7f") for nation in ("eng", "sct", "wls")
)
_NEEDED = "|".join(
    (
        rf"(?<=\U0001f3f4)(?:{_FLAG_TAGS})",
        rf"(?<={_EMOJI})(?:\ufe0f?\u200d(?={_EMOJI})|[\ufe0e\ufe0f])",
        r"(?<=[0-9#*])\ufe0f(?=\u20e3)",
        rf"(?<={_JOINING_LETTER})[\u200c\u200d]",
        r"(?<=[\u05d0-\u05f4\u0620-\u06ff])[\u200e\u200f]",
        r"(?<=[\u1820-\u18af])[\u180b-\u180f]",
        r"(?<=[\u3400-\u9fff])[\ufe00-\ufe02\U000e0100-\U000e011f]",
    )
)
_ANY = lazy_regex(INVISIBLE)
_CANDIDATE = lazy_regex(rf"(?={INVISIBLE})(?:({_NEEDED})|.)")
_COLOUR = lazy_regex(r"[\x1b\u241b]\[[0-9;]{0,30}[mK]")
# Copying often loses a code's first character. "[30m" may be minutes, but not in text that resets its colour.
_BARE_COLOUR = lazy_regex(r"\ufffd?\[[0-9]{1,3}(?:;[0-9]{1,3}){0,8}m(?!\])")
_RESET = lazy_regex(r"\[(?:00?|22|39|[0-9;]{1,30};[0-9]{1,3})m(?!\])")
_LINE_END = lazy_regex(r"\r\n?|[\x0b\x0c\x85\u2028\u2029]")


def strip_invisible(text: str) -> str:
    """Drop what cannot be seen, except inside emoji and scripts that need it. Line ends become `\\n`."""
    if text.isascii() and text.replace("\n", "").isprintable():
        return text
    text = _LINE_END.sub("\n", _COLOUR.sub("", text))
    return _CANDIDATE.sub(lambda found: found[1] or "", text) if _ANY.search(text) else text


def without_colours(text: str) -> str:
    """Drop the codes that a terminal turns into colours."""
    if "[" not in text:
        return text
    text = _COLOUR.sub("", text)
    return _BARE_COLOUR.sub("", text) if _RESET.search(text) else text
