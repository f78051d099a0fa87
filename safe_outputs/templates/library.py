"""Loads templates, with a team's overrides, into Jinja's sandbox."""

from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, DictLoader, FileSystemLoader, StrictUndefined, TemplateSyntaxError, meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from onrecord.core.decoding import decode
from onrecord.core.errors import InputError
from safe_outputs.refusals import Refusal
from safe_outputs.templates.base import all_templates
from safe_outputs.templates.escaping import FILTERS, finalize

SUFFIX = ".md.j2"
_BUILT_IN = Path(__file__).parent / "files"


class Library:
    def __init__(self, overrides_folder: Path | None) -> None:
        """Raises a refusal if any override is bad, whether or not this job would use it."""
        files = sorted(overrides_folder.iterdir()) if overrides_folder and overrides_folder.is_dir() else ()
        overrides = {file.name: _read_override(file) for file in files if not file.name.startswith(".")}
        self._names = {*_built_in(), *overrides}
        self._environment = _sandbox(tuple(overrides.items()))

    def render(self, name: str, variant: str | None, values: Mapping[str, Any]) -> str:
        file_name = f"{name}.{variant}{SUFFIX}"
        if file_name not in self._names:
            file_name = f"{name}{SUFFIX}"
        try:
            return self._environment.get_template(file_name).render(values)
        except Refusal:
            raise
        except Exception as error:  # A template can raise whatever Python can.
            raise Refusal("bad-template", f"{file_name} failed: {_describe(error)}") from None

    def compile(self, *names: str) -> None:
        """Compiles these templates ahead of their first use."""
        for name in names:
            self._environment.get_template(f"{name}{SUFFIX}")

    def has_variant(self, variant: str) -> bool:
        return any(name.endswith(f".{variant}{SUFFIX}") for name in self._names)


class _Sandbox(ImmutableSandboxedEnvironment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        """Fields come as dicts. Jinja would first try for a method, which is slow and may hide a field."""
        is_field = isinstance(obj, dict) and attribute in obj
        return obj[attribute] if is_field else super().getattr(obj, attribute)


@cache
def _built_in() -> frozenset[str]:
    return frozenset(file.name for file in _BUILT_IN.iterdir())


@lru_cache(maxsize=8)  # It keeps the templates that it has compiled, and a process may have many gates.
def _sandbox(overrides: tuple[tuple[str, str], ...]) -> ImmutableSandboxedEnvironment:
    environment = _Sandbox(
        loader=ChoiceLoader([DictLoader(dict(overrides)), FileSystemLoader(_BUILT_IN)]),
        auto_reload=False,
        undefined=StrictUndefined,
        finalize=finalize,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(FILTERS)
    # A team that has reworded a part must go on seeing it, where the layout would leave it out.
    environment.globals["is_overridden"] = lambda *names: any(
        f"{each}{SUFFIX}" in dict(overrides) for each in names
    )
    return environment


def _read_override(file: Path) -> str:
    name = file.name.partition(".")[0]
    if not file.name.endswith(SUFFIX) or f"{name}{SUFFIX}" not in _built_in():
        known = ", ".join(sorted(_built_in()))
        raise Refusal("bad-template", f"{file} overrides no template. Name it after one of: {known}.")
    if file.is_symlink() or not file.is_file():
        raise Refusal("bad-template", f"{file} is a link or a folder. Put the template itself there.")
    try:
        source = decode(file.read_bytes(), file)
        used = meta.find_undeclared_variables(_sandbox(()).parse(source))
    except InputError as error:
        raise Refusal("bad-template", str(error)) from None
    except TemplateSyntaxError as error:
        raise Refusal("bad-template", f"{file}, line {error.lineno}: {error.message}") from None
    # A file whose name starts with _ is included by others, and sees their fields.
    template = all_templates().get(name)
    if template and (unknown := sorted(used - set(template.model_fields))):
        fields = ", ".join(template.model_fields)
        raise Refusal("bad-template", f"{file} uses {unknown[0]}, which is none of its fields: {fields}.")
    if not source.strip():
        raise Refusal("bad-template", f"{file} is empty. Write the template, or remove the file.")
    return source


def _describe(error: Exception) -> str:
    # Jinja's own errors name attributes. Python's may quote a value, which may be private.
    from_jinja = type(error).__module__.startswith("jinja2")
    return f"{error}." if from_jinja else f"{type(error).__name__}."
