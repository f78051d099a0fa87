"""Templates for guests and people from other organisations, who are told nothing else."""

from typing import Literal

from safe_outputs.templates.base import FreeText, SlackTemplate

OutsideNews = Literal[
    "recorded",
    "also-recorded",
    "added",
    "held",
    "not-recorded",
    "taken-back",
    "too-many",
    "accepted",
    "needs-info",
    "duplicate",
    "completed",
    "partly-done",
    "not_planned",
    "partly-not-planned",
    "reopened",
    "trouble",
    "help",
    "working",
    "idle",
    "told-privately",
    "unavailable",
]


class OutsideReply(SlackTemplate):
    name = "outside_reply"
    suits_outsiders = True

    news: OutsideNews


class OutsideMessage(SlackTemplate):
    """What a maintainer sent with /ask or /slack."""

    name = "outside_message"
    suits_outsiders = True
    quotes_the_repository = True

    text: FreeText
    is_a_question: bool


class OutsideAnswer(SlackTemplate):
    name = "outside_answer"
    suits_outsiders = True
    is_the_agents = True
    is_an_answer = True

    text: FreeText
    is_recorded: bool
    unread_files: list[str]
