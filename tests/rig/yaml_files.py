"""Reads YAML with libyaml where PyYAML has it, which is ten times as quick."""

from pathlib import Path

import yaml


def load_yaml(source):
    """`source` is a Path, text or bytes."""
    content = source.read_bytes() if isinstance(source, Path) else source
    return yaml.load(content, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
