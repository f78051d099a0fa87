"""Finds members of the workspace by name, handle or e-mail address."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Self

from pydantic import BaseModel
from slack_sdk import WebClient

from onrecord.keys.triggers import digest
from onrecord.records.slack import User, is_outsider
from onrecord.slack.reader import SlackReader

# Slack allows 20 pages a minute.
_MOST_MEMBERS = 10_000
_MOST_MATCHES = 5


class Person(BaseModel):
    id: str
    name: str
    handles: tuple[str, ...] = ()
    # Enough to recognise an address, and not enough to tell it to a model.
    email_digest: str | None = None
    is_guest: bool = False

    @classmethod
    def of(cls, user: User) -> Self:
        return cls(id=user.id, name=user.name or user.id, is_guest=user.is_guest)


def email_digest(address: str) -> str:
    return digest(address.strip().casefold())


def members(slack: SlackReader) -> list[Person]:
    """Active people of the app's own organisation. Addresses need the scope users:read.email."""
    found = []
    for raw in islice(slack.client.read_pages(WebClient.users_list, "members", limit=1000), _MOST_MEMBERS):
        user, profile = User.from_api(raw), raw.get("profile") or {}
        if not (user.is_bot or user.is_deleted or is_outsider(user, slack.identity())):
            handles = tuple(filter(None, (raw.get("name"), profile.get("display_name"))))
            email = email_digest(profile["email"]) if profile.get("email") else None
            found.append(Person.of(user).model_copy(update={"handles": handles, "email_digest": email}))
    return found


def describe_matches(query: str, people: Iterable[Person]) -> str:
    """The best few, each with the reason. A part of a name is never taken for the person."""
    wanted = query.strip().removeprefix("@").casefold()
    reasons = ("id", "e-mail address", "handle", "name", "part of the name")
    ranked = sorted(
        (fits.index(True), person.name, person.id)
        for person in people
        if True in (fits := _fits(wanted, person))
    )
    lines = [f"{name} (id {id}), by {reasons[rank]}" for rank, name, id in ranked[:_MOST_MATCHES]]
    if len(ranked) > 1:
        lines.append(f"{len(ranked)} people match. Unless it is plain who is meant, ask.")
    return "\n".join(lines) or "Nobody matches."


def _fits(wanted: str, person: Person) -> Sequence[bool]:
    name, handles = person.name.casefold(), [handle.casefold() for handle in person.handles]
    return (
        wanted == person.id.casefold(),
        "@" in wanted and email_digest(wanted) == person.email_digest,
        wanted in handles,
        wanted == name,
        len(wanted) > 1 and any(wanted in each for each in (name, *handles)),
    )
