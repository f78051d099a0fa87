"""Many callers, one flush to disk."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass
class _Group(Generic[T]):
    items: list[T] = field(default_factory=list)
    written: threading.Event = field(default_factory=threading.Event)
    error: Exception | None = None


class GroupCommit(Generic[T]):
    """Whoever arrives during a write joins the next one, which the first of them carries out."""

    def __init__(self, write: Callable[[list[T]], None]) -> None:
        self._write = write
        self._next: _Group[T] = _Group()
        self._joining = threading.Lock()
        self._writing = threading.Lock()

    def submit(self, item: T) -> None:
        """Returns once the item is written, or raises what the write raised."""
        with self._joining:
            group = self._next
            group.items.append(item)
            is_first = len(group.items) == 1
        if is_first:
            self._lead(group)
        group.written.wait()
        if group.error:
            raise group.error

    def _lead(self, group: _Group[T]) -> None:
        with self._writing:
            with self._joining:
                self._next = _Group()
            try:
                self._write(group.items)
            except Exception as error:
                group.error = error
        group.written.set()
