"""The types of output. A module here that defines an `Output` with a `type` adds that type."""

import pkgutil
from functools import cache
from importlib import import_module
from typing import get_args

from safe_outputs.outputs.base import Output


@cache
def output_types() -> dict[str, type[Output]]:
    """The types that an agent or a file can ask for, by name and by alias."""
    types = {}
    for found in pkgutil.iter_modules(__path__):
        module = import_module(f"{__name__}.{found.name}")
        for kind in vars(module).values():
            if isinstance(kind, type) and issubclass(kind, Output) and not kind.only_for_rules:
                types.update(dict.fromkeys(get_args(kind.model_fields["type"].annotation), kind))
    return dict(sorted(types.items()))
