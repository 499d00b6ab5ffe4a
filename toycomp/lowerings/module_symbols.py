"""Adding to the module what a pattern's new ops refer to: a constant, or a C function."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count

from xdsl.ir import Operation
from xdsl.rewriter import InsertPoint

from toycomp.conversion import ConversionPatternRewriter
from toycomp.ir.symbols import Symbols, top_level


class ModuleSymbols:
    def __init__(self) -> None:
        self._symbols = Symbols()
        self._numbers = count()

    def find(self, user: Operation, name: str) -> Operation | None:
        found = self._symbols.seen_from(user).get(name)
        # A rollback may have taken it away again.
        return found if found is not None and found.parent is not None else None

    def unused_name(self, user: Operation, stem: str) -> str:
        names = (f"{stem}_{number}" for number in self._numbers)
        return next(name for name in names if self.find(user, name) is None)

    def define(
        self,
        rewriter: ConversionPatternRewriter,
        user: Operation,
        name: str,
        build: Callable[[], Operation],
    ) -> Operation:
        """The symbol of this name. If there is none, it is built before the user's function."""
        symbol = self.find(user, name)
        if symbol is None:
            symbol = rewriter.insert(build(), InsertPoint.before(top_level(user)))
            self._symbols.seen_from(user)[name] = symbol
        return symbol
