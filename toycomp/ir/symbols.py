"""Finding symbols in constant time. xDSL searches the whole module for each."""

from __future__ import annotations

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Operation
from xdsl.traits import SymbolTable


class Symbols:
    """Reads each module once, so whoever adds a symbol later must add it to the table too."""

    def __init__(self) -> None:
        self._tables: dict[Operation, dict[str, Operation]] = {}

    def seen_from(self, user: Operation) -> dict[str, Operation]:
        """The symbols of the nearest module around `user`, by name."""
        module = top_level(user).parent_op()
        if module is None:
            return {}
        if module not in self._tables:
            self._tables[module] = symbols_of(module)
        return self._tables[module]


def symbols_of(module: Operation) -> dict[str, Operation]:
    return {
        name.data: op
        for op in module.regions[0].ops
        if isinstance(name := op.get_attr_or_prop("sym_name"), StringAttr)
    }


def outermost(op: Operation) -> Operation:
    while parent := op.parent_op():
        op = parent
    return op


def top_level(op: Operation) -> Operation:
    """The op that stands directly in the nearest module, and is `op` or holds it."""
    while (parent := op.parent_op()) is not None:
        if parent.has_trait(SymbolTable, value_if_unregistered=False):
            break
        op = parent
    return op
