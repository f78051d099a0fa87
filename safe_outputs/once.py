"""Writing exactly once to services that take no idempotency key."""

from dataclasses import replace

from onrecord.errors import Unavailable
from onrecord.logs import log
from onrecord.services import Services
from safe_outputs.made import Made
from safe_outputs.outputs.base import Write


def write_once(write: Write, services: Services) -> Made:
    """The caller is alone in its concurrency group, so nothing comes between the look and the write."""
    if found := write.find(services):
        return replace(found, was_there=True)
    attempt = 0
    while True:
        try:
            return write.perform(services)
        except Unavailable as error:
            log.warning("the outcome of a write is unknown, so it is read back", extra={"cause": str(error)})
            services.patience.pause(attempt)
            services.forget()
            if found := write.find(services):
                return found
            attempt += 1
            if attempt >= services.patience.attempts:
                raise
