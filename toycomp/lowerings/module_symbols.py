"""Adding to the module what a pattern's new ops refer to: a constant, or a C function."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from itertools import count

from xdsl.ir import Operation
from xdsl.rewriter import InsertPoint

from toycomp.conversion import ConversionPatternRewriter
from toycomp.ir.symbols import Symbols, outermost, top_level


class ModuleSymbols:
    """A pattern may run on many programs, so this starts afresh with each."""

    def __init__(self) -> None:
        self._begin(None)

    def name_for(self, user: Operation, stem: str, content: Hashable) -> str:
        """A name that the user's module had free. The same content gets the same name."""
        key = top_level(user).parent_op(), content
        self._follow(user)
        if key not in self._names:
            names = (f"{stem}_{number}" for number in self._numbers)
            self._names[key] = next(name for name in names if self._find(user, name) is None)
        return self._names[key]

    def define(
        self,
        rewriter: ConversionPatternRewriter,
        user: Operation,
        name: str,
        build: Callable[[], Operation],
    ) -> Operation:
        """The symbol of this name. If there is none, it is built before the user's function."""
        self._follow(user)
        symbol = self._find(user, name)
        if symbol is None:
            symbol = rewriter.insert(build(), InsertPoint.before(top_level(user)))
            self._symbols.seen_from(user)[name] = symbol
        return symbol

    def _find(self, user: Operation, name: str) -> Operation | None:
        found = self._symbols.seen_from(user).get(name)
        # A rollback may have taken it away again.
        return found if found is not None and found.parent is not None else None

    def _follow(self, user: Operation) -> None:
        if (program := outermost(user)) is not self._program:
            self._begin(program)

    def _begin(self, program: Operation | None) -> None:
        self._program = program
        self._symbols = Symbols()
        self._numbers = count()
        self._names: dict[Hashable, str] = {}
