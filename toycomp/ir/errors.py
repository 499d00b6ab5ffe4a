"""How to name an op, say where it stands, and complain about it."""

from __future__ import annotations

from typing import NamedTuple

from xdsl.dialects.builtin import FileLineColLoc, UnregisteredOp
from xdsl.ir import Attribute, BlockArgument, Operation, OpResult, SSAValue
from xdsl.utils.exceptions import DiagnosticException

_EXCERPT_WIDTH = 160


def op_name(op: Operation) -> str:
    """The op's name. xDSL calls every unregistered op `builtin.unregistered`."""
    if op.name == UnregisteredOp.name and isinstance(op, UnregisteredOp):
        return op.op_name.data
    return op.name


class Position(NamedTuple):
    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    def excerpt(self, source: str) -> list[str]:
        """This line of `source`, and a caret under this column."""
        lines = source.split("\n")
        if not source or not 0 < self.line <= len(lines):
            return []
        # A constant can make a line megabytes long.
        start = 0 if self.column <= _EXCERPT_WIDTH else self.column - _EXCERPT_WIDTH // 2
        shown = lines[self.line - 1][start : start + _EXCERPT_WIDTH].rstrip().replace("\t", " ")
        return [shown, " " * (self.column - 1 - start) + "^"]


def position(subject: Operation | SSAValue | Attribute) -> Position | None:
    """Where an op, a value or a location points in the source, if anywhere."""
    match subject:
        case FileLineColLoc():
            return Position(subject.filename.data, subject.line.data, subject.column.data)
        case Operation() | BlockArgument():
            return position(subject.location)
        case OpResult():
            return position(subject.op.location)
        case _:
            return None


class IRError(DiagnosticException):
    """IR that cannot be parsed, verified, lowered or run. It prints as MLIR's errors do."""

    def __init__(self, cause: str, where: Position | None = None, op: Operation | None = None):
        super().__init__(cause)
        self.cause = cause
        self.file, self.line, self.column = where or ("", 0, 0)
        self.op = op
        self.source: str | None = None
        """The text that was parsed. Whoever has it sets it, so that the line can be shown."""

    @classmethod
    def at(cls, op: Operation, cause: str) -> IRError:
        """An error about `op`. An op that was built without a location borrows its parent's."""
        located: Operation | None = op
        while located is not None and position(located) is None:
            located = located.parent_op()
        return cls(f"'{op_name(op)}' op {cause}", located and position(located), op)

    def __str__(self) -> str:
        if not self.file:
            return f"error: {self.cause}"
        where = Position(self.file, self.line, self.column)
        return "\n".join([f"{where}: error: {self.cause}", *where.excerpt(self.source or "")])
