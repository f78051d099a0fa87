"""Makes the week, one thread at a time. The same seed, size and settings give the same week."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from random import Random
from typing import Any

from onrecord.keys.markers import Marker, metadata_for
from onrecord.keys.triggers import ReactionKey, SlackThread, output_key
from onrecord.meanings import Meaning
from onrecord.settings import Settings
from onrecord_cli.simulate import words
from onrecord_cli.simulate.repository import DAY, HOUR, MadeUpRepository, Record, moment

# A Monday, when the weekly reports are due.
DEFAULT_END = date(2026, 6, 8)
_WORKSPACE = "https://made-up.slack.com/"
_APP = {"user_id": "U0MADEUPAPP", "bot_id": "B0MADEUPAPP", "team_id": "T0MADEUP", "url": _WORKSPACE}


@dataclass(frozen=True)
class Size:
    messages: int
    # Those that are open when the week begins.
    issues: int
    # Of the messages, about.
    share_naming_an_issue: float = 0.05


class MadeUpWeek:
    def __init__(self, seed: int, size: Size, settings: Settings, end: date = DEFAULT_END) -> None:
        self._seed, self._size, self._settings, self._chance = seed, size, settings, Random(seed)
        self._now = int(datetime.combine(end, time(9), UTC).timestamp())
        self._repository = MadeUpRepository(self._chance, self._now, settings.github_server_url)
        # The team's own ids, where it has named any, so that its allowlists and routes apply.
        made_up = [f"C0MADEUP{n}" for n in range(1, min(3 + size.messages // 2000, 30) + 1)]
        self._channels = list(settings.slack_allowed_channel_ids) or made_up
        made_up = [f"U0MADEUP{n}" for n in range(1, min(8 + size.messages // 500, 500) + 1)]
        self._allowed = [each for each in settings.slack_allowed_user_ids if each != "*"] or made_up
        self._people = list(dict.fromkeys([*self._allowed, *made_up]))
        self._messages: list[Record] = []
        self._events: list[Record] = []
        self._filed = 0
        self._is_sampling = True
        # Of the thread that is being made.
        self._topic: dict[str, str] = {}
        self._channel, self._at = "", 0

    def as_fixture(self) -> Record:
        for _ in range(self._size.issues):
            self._repository.add_older(words.TITLE.format(**self._new_topic()))
        self._talk()
        self._repository.add_approved_draft(self._channels[0])
        names = words.CHANNELS
        return {
            "note": f"Made up by `onrecord simulate --seed {self._seed}`. Nobody said or did any of this.",
            "fetched_at": moment(self._now),
            "identity": _APP,
            "channels": [
                {"channel_id": each, "channel_name": f"made-up-{names[n] if n < len(names) else n}"}
                for n, each in enumerate(self._channels)
            ],
            "users": [{"id": each, "real_name": self._name(), "tz": "UTC"} for each in self._people],
            "usergroups": [
                {"id": each, "users": self._allowed}
                for each in self._settings.slack_allowed_trigger_usergroups
            ],
            "messages": sorted(self._messages, key=lambda each: each["message_ts"]),
            "events": sorted(self._events, key=lambda each: each["received_at"]),
            **self._repository.as_fixture(),
        }

    def _talk(self) -> None:
        # Per thousand threads. A thread has about three messages.
        naming = 3000 * self._size.share_naming_an_issue
        weights: dict[Callable[[], object], float] = {
            self._filed_report: 20,
            self._report: 60,
            self._decision: 30,
            self._risk: 20,
            self._about_an_issue: naming,
            self._promise: 200,
            lambda: self._mention(words.QUESTION): 5,
            lambda: self._mention(words.REMINDER): 2,
            lambda: self._thread(words.CHAT, words.REPLIES): 663 - naming,
        }
        kinds = list(weights)
        # Each comes up once, and lately, so that a small week has work for every job.
        first = kinds[::-1]
        while len(self._messages) < self._size.messages:
            self._is_sampling = bool(first)
            self._start_thread()
            (first.pop() if first else self._chance.choices(kinds, list(weights.values()))[0])()

    def _start_thread(self) -> None:
        """In working hours, and seldom on the two days before the end."""
        chance = self._chance
        [days] = [1] if self._is_sampling else chance.choices(range(1, 8), (1, 1, 8, 8, 8, 8, 8))
        self._at = self._now - days * DAY + chance.randrange(8 * HOUR)
        self._topic, self._channel = self._new_topic(), chance.choice(self._channels)

    def _filed_report(self) -> None:
        """One that has its issue already."""
        root = self._say(self._chance.choice(words.REPORTS))
        if self._is_full or not self._react(root, Meaning.INTAKE, 1):
            return
        ts = root["message_ts"]
        key, thread = (
            str(ReactionKey(Meaning.INTAKE, self._channel, ts)),
            SlackThread(channel_id=self._channel, ts=ts),
        )
        marker = Marker(key=output_key(key, "create_issue"), thread=thread)
        permalink = f"{_WORKSPACE}archives/{self._channel}/p{ts.replace('.', '')}"
        title = words.TITLE.format(**self._topic)
        issue = self._repository.add_filed(title, self._at, marker, permalink, self._filed)
        self._filed += 1
        url = self._repository.url_of(issue)
        reply = self._say(f"Filed as <{url}|#{issue['number']}>", root)
        reply |= {"author_id": _APP["user_id"], "bot_id": _APP["bot_id"]}
        reply["metadata"] = metadata_for(output_key(key, "slack_post_message"), url)

    def _report(self) -> None:
        self._react(self._thread(words.REPORTS, words.FINDINGS), Meaning.INTAKE, 0.5)

    def _decision(self) -> None:
        self._react(self._thread(words.DECISIONS, words.REPLIES), Meaning.DECISION, 0.3)

    def _risk(self) -> None:
        self._react(self._thread(words.RISKS, words.REPLIES), Meaning.RISK, 0.3)

    def _promise(self) -> None:
        self._thread(words.PROMISES, words.ANSWERS)

    def _about_an_issue(self) -> None:
        issue = self._repository.issues[self._chance.randrange(self._size.issues)]
        ways = (f"#{issue['number']}", f"<{self._repository.url_of(issue)}>")
        self._topic["issue"] = self._chance.choice(ways)
        meaning, text = self._chance.choice(list(words.ABOUT_AN_ISSUE.items()))
        self._react(self._thread([text], words.REPLIES), Meaning(meaning), 0.2)

    def _mention(self, text: str) -> None:
        message = self._say(f"<@{_APP['user_id']}> {text}")
        message["author_id"] = self._chance.choice(self._allowed)
        self._note_event("app_mention", message, message["author_id"])

    def _thread(self, openings: Sequence[str], replies: Sequence[str]) -> Record:
        root = self._say(self._chance.choice(openings))
        for text in self._chance.sample(replies, self._chance.randrange(5)):
            if not self._is_full:
                self._say(text, root)
        return root

    def _say(self, text: str, root: Record | None = None) -> Record:
        self._at += self._chance.randrange(20, 1200)
        message = {
            "channel_id": self._channel,
            "message_ts": f"{self._at}.{len(self._messages) % 10**6:06}",
            "author_id": self._chance.choice(self._people),
            "text": text.format(**self._topic),
        }
        self._messages.append(message | ({"thread_ts": root["message_ts"]} if root else {}))
        return self._messages[-1]

    def _react(self, message: Record, meaning: Meaning, share: float) -> bool:
        emoji = self._settings.emoji_for(meaning)
        if not emoji or (self._chance.random() >= share and not self._is_sampling):
            return False
        user_id = self._chance.choice(self._allowed)
        message["reactions"] = [{"name": emoji[0], "count": 1, "users": [user_id]}]
        self._note_event("reaction_added", message, user_id, reaction=emoji[0])
        return True

    def _note_event(self, kind: str, message: Record, user_id: str, **more: Any) -> None:
        place = {name: message[name] for name in ("channel_id", "message_ts")}
        self._events.append(
            {"type": kind, **place, "user_id": user_id, "received_at": moment(self._at + 5), **more}
        )

    def _new_topic(self) -> dict[str, str]:
        choice = self._chance.choice
        return {
            "area": choice(words.AREAS),
            "part": choice(words.PARTS),
            "fault": choice(words.FAULTS),
            "document": choice(words.DOCUMENTS),
            "day": choice(words.DAYS),
            "customer": self._name(),
            "person": choice(self._people),
        }

    def _name(self) -> str:
        return "".join(self._chance.choices(words.SYLLABLES, k=3)).capitalize()

    @property
    def _is_full(self) -> bool:
        return len(self._messages) >= self._size.messages
