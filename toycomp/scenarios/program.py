"""The program that runs start from. It is never changed, so they all share it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from xdsl.dialects.builtin import ModuleOp

from toycomp import dialects
from toycomp.ir import IRError, Listing

INPUT_STEPS = 20_000
"""An input that runs longer counts as one that cannot be run, so that no toggle hangs."""

OUTPUT_STEPS = 50 * INPUT_STEPS
"""Lowered, a program takes more steps. Past this many, it is taken to be in an endless loop."""

Functions = Mapping[Any, Callable[..., Any]]
"""What ops of one's own compute, as for `interpret`."""


@dataclass(frozen=True, eq=False)
class Input:
    module: ModuleOp
    text: str | None
    """What the module's locations point into, if that is known."""
    functions: Functions | None

    @cached_property
    def listing(self) -> Listing:
        return Listing(self.module, verified=self.text is not None)

    @cached_property
    def size(self) -> int:
        return sum(1 for _ in self.module.walk())

    @cached_property
    def output(self) -> str | None:
        """What it prints, or None if it cannot be run."""
        printed = self.execute(self.module, INPUT_STEPS)
        return printed if isinstance(printed, str) else None

    def execute(self, module: ModuleOp, max_steps: int = OUTPUT_STEPS) -> str | IRError:
        try:
            return dialects.interpret(module, self.functions, max_steps)
        except IRError as error:
            return error


@lru_cache(maxsize=4)
def parsed(text: str, ops: tuple[type, ...] = ()) -> ModuleOp:
    return dialects.parse(text, ops=ops)
