"""Lists the reports: the modules in `kinds`, the prompt files, and a team's instances of either."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from zoneinfo import ZoneInfo

from actions.reports import kinds, prompted
from actions.reports.findings import Findings, Reading
from actions.reports.periods import Period
from onrecord.core.errors import InputError
from onrecord.core.modules import load_module, module_names
from onrecord.settings import Settings
from onrecord.settings.reports import REPORT_NAME, ReportOptions, weekdays_in

_SHIPPED_PROMPTS = Path(__file__).parent / "prompts"


@dataclass(frozen=True)
class ScheduledReport:
    name: str
    options: ReportOptions
    weekdays: frozenset[int]
    find: Callable[[Reading], Findings]

    @property
    def title(self) -> str:
        return self.options.title or self.name.replace("-", " ").title()

    def period_at(self, now: datetime, settings: Settings) -> Period:
        return Period.at(now, self.weekdays, ZoneInfo(settings.report_timezone))


def report_names(settings: Settings) -> list[str]:
    return sorted({*module_names(kinds.__name__), *_prompts(settings), *settings.reports})


def scheduled(name: str, settings: Settings) -> ScheduledReport:
    options = settings.reports.get(name) or ReportOptions()
    kind, prompts = options.kind or name, _prompts(settings)
    if kind in prompts:
        days, find = prompted.DAYS, partial(prompted.find, prompts[kind])
    elif kind in module_names(kinds.__name__):
        module = load_module(kinds.__name__, kind)
        days, find = module.DAYS, module.find
    else:
        known = ", ".join(sorted({*module_names(kinds.__name__), *prompts}))
        raise InputError(
            f"ONRECORD_REPORTS names {kind}, which is no report. "
            f"Add {settings.report_prompts_dir / kind}.md, or use one of: {known}."
        )
    return ScheduledReport(name, options, options.days or weekdays_in(days), find)


def _prompts(settings: Settings) -> dict[str, Path]:
    """A team's file replaces a shipped report of its name."""
    files = (*_SHIPPED_PROMPTS.glob("*.md"), *sorted(settings.report_prompts_dir.glob("*.md")))
    return {file.stem: file for file in files if re.fullmatch(REPORT_NAME, file.stem)}
