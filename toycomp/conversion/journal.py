"""The journal: how to undo each thing that has been done, newest last."""

from collections.abc import Callable
from typing import Any


class Journal:
    def __init__(self) -> None:
        self._entries: list[tuple[Any, ...]] = []

    def on_undo(self, undo: Callable[..., object], *arguments: object) -> None:
        self._entries.append((undo, arguments))

    def mark(self) -> int:
        """The present, to come back to."""
        return len(self._entries)

    def undo_to(self, mark: int) -> None:
        while len(self._entries) > mark:
            undo, arguments = self._entries.pop()
            undo(*arguments)
