"""Work that rightly needs nothing."""

from pydantic import BaseModel, ConfigDict


class Skip(BaseModel):
    model_config = ConfigDict(frozen=True)

    code: str
    # Ids and settings only: this reaches logs and step summaries.
    detail: str
    key: str | None = None
