"""Titles, summaries and excerpts, with no model. Text that is not in English stays much as it was written."""

from onrecord.language.rendered_message import RenderedMessage
from onrecord.language.titles.subject import Talk
from onrecord.language.titles.summary import excerpt_for, summary_for
from onrecord.language.titles.title import title_for

__all__ = ["RenderedMessage", "Talk", "excerpt_for", "summary_for", "title_for"]
