"""For the worker and the relay, which start anew for each turn and spend most of their time on imports."""

import gc

from pydantic import BaseModel


def make_imports_quick() -> None:
    gc.set_threshold(100_000)  # They make a great many objects, and little garbage.
    BaseModel.model_config["defer_build"] = True  # MCP has hundreds of types, and a turn uses a few.
