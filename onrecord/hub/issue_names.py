"""Names an issue in the inputs, the name and the concurrency group of a post-back run.

It is `12` where the run starts, and `acme/mobile#12` elsewhere. A public hub seals that.
"""

import hashlib

from onrecord.core.errors import InputError
from onrecord.hub.repositories import runs_in
from onrecord.keys.triggers import SEALED, PostbackInputs, postback_key
from onrecord.sealing import seal, unseal
from onrecord.services import Services
from onrecord.settings import Settings

_DIGEST_BYTES, _NUMBER_BYTES = 8, 4


def postback_inputs(
    repository: str, number: int, services: Services, key: str | None = None
) -> PostbackInputs:
    host = runs_in(repository, services)
    if host.lower() == repository.lower():
        name = str(number)
    elif services.github(host).repository().private:
        name = f"{repository.lower()}#{number}"
    else:
        plain = _digest(repository) + number.to_bytes(_NUMBER_BYTES)
        name = SEALED + seal(plain, services.settings).hex()
    return PostbackInputs(key=key or run_key(name), issue=name)


def run_key(name: str) -> str:
    return postback_key(*name.split("#"))


def issue_named(name: str, settings: Settings) -> tuple[str, int]:
    """Its repository and its number. Anyone who can start a run can make up a name."""
    if name.isdigit():
        return settings.repository, int(name)
    digest, number = _unsealed(name, settings) if name.startswith(SEALED) else _parsed(name)
    for repository in settings.repositories:
        if _digest(repository) == digest:
            return repository, number
    raise InputError("The input `issue` names a repository that is not in the settings.")


def _parsed(name: str) -> tuple[bytes, int]:
    repository, _, number = name.partition("#")
    return _digest(repository), int(number)


def _unsealed(name: str, settings: Settings) -> tuple[bytes, int]:
    if plain := unseal(bytes.fromhex(name.removeprefix(SEALED)), settings):
        return plain[:_DIGEST_BYTES], int.from_bytes(plain[_DIGEST_BYTES:])
    raise InputError("The input `issue` does not open. Give the bridge and the hub the same SLACK_BOT_TOKEN.")


def _digest(repository: str) -> bytes:
    """Always the same length, so that a sealed name's length does not reveal the repository."""
    return hashlib.sha256(repository.lower().encode()).digest()[:_DIGEST_BYTES]
