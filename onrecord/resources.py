"""The data folders that ship with the package."""

from pathlib import Path
from typing import Literal


def shipped(folder: Literal["fixtures", "workflows"]) -> Path:
    package = Path(__file__).parent
    in_wheel = package / "data" / folder
    return in_wheel if in_wheel.is_dir() else package.parent / folder
