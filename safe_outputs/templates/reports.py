"""Templates for reports, their summaries in Slack, and notices to the maintainers."""

from safe_outputs.templates.base import Fields, FreeText, GitHubTemplate, Link, SlackTemplate


class Line(Fields):
    link: Link
    title: str = ""
    note: str = ""
    # It needs attention now, and did not in the last report.
    is_new: bool = False


class Section(Fields):
    heading: str
    lines: list[Line]
    # How many lines were left out.
    more: int = 0


class Changes(Fields):
    previous: Link | None
    sentences: list[str]
    # What needed attention in the last report, and no longer does.
    cleared: list[Link | str]
    more_cleared: int


class ReportPage(GitHubTemplate):
    name = "report_page"

    headline: str
    # A model's words, if any.
    summary: FreeText
    body: FreeText
    notice: str
    attention: Section
    changes: Changes
    sections: list[Section]
    covers: str
    terms: str


class Summary(SlackTemplate):
    quotes_the_repository = True

    title: str

    @property
    def has_free_text(self) -> bool:
        """Anyone who can open an issue chooses a title's words."""
        return True


class ReportSummary(Summary):
    name = "report_summary"

    headline: str
    summary: FreeText
    notice: str
    attention: Section
    sections: list[Section] = []
    changes: Changes


class ReportBack(Summary):
    name = "report_back"

    opening: FreeText


class ReportFailed(SlackTemplate):
    name = "report_failed"

    report: str
    codes: list[str]
    is_written: bool
    run: Link | None


class ReportMissed(SlackTemplate):
    name = "report_missed"

    report: str
    day: str
    runs: Link
