"""The input to all wording."""

from pydantic import BaseModel, ConfigDict


class Said(BaseModel):
    """One message, as `onrecord.markup.from_slack` renders it."""

    model_config = ConfigDict(frozen=True)

    ts: str
    author: str
    markdown: str
    plain: str
    permalink: str
    is_bot: bool = False
    file_names: tuple[str, ...] = ()
