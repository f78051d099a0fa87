"""One-off questions to a model, which improve on the rules' result.

The model gets no tool but the one to answer with.
"""

from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict

from onrecord.keys.triggers import digest

Answer = TypeVar("Answer", bound=BaseModel)


class Question(BaseModel):
    model_config = ConfigDict(defer_build=True)

    instructions: str
    text: str
    answer_schema: dict[str, Any]

    @property
    def id(self) -> str:
        return digest(self.instructions, self.text)


class Model:
    """The base class, which stands for having no model."""

    is_set = False

    def ask(self, instructions: str, text: str, form: type[Answer]) -> Answer | None:
        """None means that the rules' result stands. An answer is untrusted: check it against `text`."""
        return None

    def recall(self, form: type[Answer]) -> list[Answer] | None:
        """Every answer from an earlier job, for a caller that needs no question to check one against.

        None where there was no such job, and the caller should ask.
        """
        return None

    @property
    def has_all_questions(self) -> bool:
        """A job that only gathers questions can stop here."""
        return False


NO_MODEL = Model()
