from safe_outputs.templates.base import SlackTemplate


class DenialNotice(SlackTemplate):
    """Shown only to the person whose request was not taken up."""

    name = "denial_notice"

    code: str
