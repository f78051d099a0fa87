"""Seals what people type, and what must be kept where others can read it.

The key comes from the Slack token, which the bridge and the jobs share.
"""

import base64
import hashlib
import zlib

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV

from onrecord.core.errors import InputError
from onrecord.settings import Settings

_TEXT = [b"text"]


def seal(plain: bytes, settings: Settings) -> bytes:
    """The same each time, so that a sealed name can be a concurrency group's."""
    return _cipher(settings).encrypt(plain, None)


def unseal(sealed: bytes, settings: Settings) -> bytes | None:
    try:
        return _cipher(settings).decrypt(sealed, None)
    except InvalidTag:
        return None


def seal_text(text: str, settings: Settings) -> str:
    packed = zlib.compress(text.encode(errors="replace"))
    return base64.urlsafe_b64encode(_cipher(settings).encrypt(packed, _TEXT)).decode()


def unseal_text(sealed: str, settings: Settings) -> str | None:
    """None where it was changed, or sealed under another token."""
    try:
        return zlib.decompress(_cipher(settings).decrypt(base64.urlsafe_b64decode(sealed), _TEXT)).decode()
    except (InvalidTag, ValueError):
        return None


def _cipher(settings: Settings) -> AESSIV:
    if settings.slack_bot_token is None:
        raise InputError("SLACK_BOT_TOKEN is not set. Add it to the repository's secrets.")
    secret = settings.slack_bot_token.get_secret_value()
    return AESSIV(hashlib.sha512(f"onrecord hub\0{secret}".encode()).digest())
