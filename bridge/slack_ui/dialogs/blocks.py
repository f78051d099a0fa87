"""Block Kit for dialogs, cut to Slack's limits. What people wrote is plain text, never markup."""

from collections.abc import Mapping, Sequence

from bridge.slack_ui.dialogs.payloads import DIALOG, Json
from onrecord.cards.requests import Request
from onrecord.markup.shortening import shorten
from onrecord.related import RankedIssue
from safe_outputs.cards import mrkdwn

LONGEST_TITLE, LONGEST_TEXT = 256, 3000
NONE = "none"
_LONGEST_HEADING, _LONGEST_OPTION, _MOST_OPTIONS = 24, 75, 100


class Incomplete(Exception):
    """Slack keeps the dialog open, and shows the reason under that input."""

    def __init__(self, name: str, reason: str) -> None:
        super().__init__(name)
        self.name, self.reason = name, reason


def plain(text: str, limit: int = LONGEST_TEXT) -> Json:
    return {"type": "plain_text", "text": shorten(text, limit), "emoji": False}


def section(text: str) -> Json:
    return {"type": "section", "text": plain(text)}


def notice(title: str, text: str) -> Json:
    return {
        "type": "modal",
        "title": plain(title, _LONGEST_HEADING),
        "close": plain("Close"),
        "blocks": [section(text)],
    }


def dialog(title: str, submit: str, request: Request, blocks: Sequence[Json]) -> Json:
    return {
        "type": "modal",
        "callback_id": DIALOG,
        "title": plain(title, _LONGEST_HEADING),
        "submit": plain(submit),
        "private_metadata": request.model_dump_json(),
        "blocks": list(blocks),
    }


def readers(repository: str, is_public: bool) -> str:
    if is_public:
        return f"{repository} is public: anyone on the internet will be able to read this."
    return f"{repository} is private: everyone with access to it on GitHub will be able to read this."


def text_input(
    name: str, label: str, value: str = "", *, is_long: bool = False, optional: bool = False
) -> Json:
    most = LONGEST_TEXT if is_long else LONGEST_TITLE
    element: Json = {"type": "plain_text_input", "multiline": is_long, "max_length": most}
    return _input(
        name, label, element | without_empty(initial_value=shorten(value, most, at="line")), optional
    )


def select(name: str, label: str, labels: Mapping[str, str], chosen: str | None = None) -> Json:
    """`labels` maps each option's value to its text."""
    options = {value: _option(value, text) for value, text in labels.items()}
    first = without_empty(initial_option=options.get(chosen or ""))
    return _input(name, label, {"type": "static_select", **_menu(list(options.values())), **first}, False)


def multi_select(name: str, label: str, names: Sequence[str], chosen: Sequence[str], most: int) -> list[Json]:
    """Returns no block if there are no options, since Slack refuses an empty menu."""
    by_case = {each.casefold(): each for each in (*names, *chosen)}
    options = {key: _option(by_case[key], by_case[key]) for key in sorted(by_case)}
    element = {
        "type": "multi_static_select",
        "max_selected_items": max(most, len(chosen)),
        **_menu(list(options.values())),
        **without_empty(initial_options=[options[each.casefold()] for each in chosen]),
    }
    return [_input(name, label, element, True)] if options else []


def issue_choice(name: str, label: str, matches: Sequence[RankedIssue], otherwise: str) -> list[Json]:
    """`otherwise` is the default option, since only a person can tell that two reports are the same."""
    if not matches:
        return []
    none = _option(NONE, otherwise)
    options = [none, *map(_issue_option, matches)]
    links = ", ".join(f"<{each.issue.html_url}|#{each.issue.number}>" for each in matches)
    return [
        _input(name, label, {"type": "radio_buttons", "options": options, "initial_option": none}, False),
        {"type": "context", "elements": [mrkdwn(f"On GitHub: {links}")]},
    ]


def _issue_option(match: RankedIssue) -> Json:
    issue = match.issue
    facts = ("Open" if issue.is_open else "Closed") + ", and likely the same" * match.likely
    return _option(str(issue.number), f"#{issue.number} {issue.title}".strip()) | {
        "description": plain(facts)
    }


def _input(name: str, label: str, element: Json, optional: bool) -> Json:
    return {
        "type": "input",
        "block_id": name,
        "label": plain(label),
        "optional": optional,
        "element": {"action_id": name, **element},
    }


def _option(value: str, text: str) -> Json:
    return {"value": value, "text": plain(text, _LONGEST_OPTION)}


def _menu(options: list[Json]) -> Json:
    if len(options) <= _MOST_OPTIONS:
        return {"options": options}
    groups = (options[at : at + _MOST_OPTIONS] for at in range(0, len(options), _MOST_OPTIONS))
    return {"option_groups": [{"label": group[0]["text"], "options": group} for group in groups]}


def without_empty(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value}
