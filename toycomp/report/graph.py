"""A def-use graph that knows no dialect. A run and a pasted listing both become one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

CAST = "builtin.unrealized_conversion_cast"


@dataclass(slots=True, eq=False, repr=False)
class Op:
    name: str
    line: int
    """Where it starts in the program's text, counted from 1."""
    operands: list[Value] = field(default_factory=list)
    results: list[Value] = field(default_factory=list)
    parent: Op | None = None

    @property
    def dialect(self) -> str:
        return self.name.partition(".")[0]

    def use(self, value: Value) -> None:
        """Make `value` the next operand."""
        self.operands.append(value)
        value.users.append(self)

    def __repr__(self) -> str:
        return f"<{self.name} on line {self.line}>"


@dataclass(slots=True, eq=False)
class Block:
    label: str
    line: int
    branches: list[Op] = field(default_factory=list)
    """The ops that jump here. An entry block has none."""
    is_entry: bool = True


@dataclass(slots=True, eq=False, repr=False)
class Value:
    name: str
    """As the text spells it: `%0`, `%arg1`, `%3#1`."""
    type: str = ""
    """Empty where the text does not tell."""
    owner: Op | None = None
    """The op that gives it, or whose region it is an argument of. None if the text lacks it."""
    users: list[Op] = field(default_factory=list)
    """One entry for each use."""
    block: Block | None = None
    """Set for a block argument."""

    @property
    def defining_op(self) -> Op | None:
        return None if self.block else self.owner

    @property
    def suppliers(self) -> Sequence[Op]:
        """The ops that decide its type: its owner or, past the entry block, the branches."""
        if self.block and not self.block.is_entry:
            return self.block.branches
        return (self.owner,) if self.owner else ()

    def __repr__(self) -> str:
        return f"<{self.name}: {self.type}>"


@dataclass(eq=False, repr=False)
class Program:
    text: str
    ops: list[Op]
    """Every op, nested ones included, in the order of the text."""

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")
