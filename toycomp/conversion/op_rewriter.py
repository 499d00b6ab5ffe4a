"""The rewriter's edits to ops and values. Each is recorded, with the way to undo it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from xdsl.dialects.builtin import UnknownLoc
from xdsl.ir import Block, Operation, SSAValue
from xdsl.rewriter import InsertPoint

from toycomp.conversion import misuse, surgery
from toycomp.conversion.adaptor import Values
from toycomp.conversion.casts import location_of
from toycomp.conversion.errors import ConversionError
from toycomp.conversion.replacements import Replacements
from toycomp.conversion.state import State
from toycomp.conversion.trace import Attempt, Change, Edit
from toycomp.conversion.type_converter import TypeConverter
from toycomp.ir import op_name

Ops = TypeVar("Ops", bound=Operation | Sequence[Operation])
AnyOp = TypeVar("AnyOp", bound=Operation)
Replacement = SSAValue | Sequence[SSAValue] | None


class OpRewriter:
    def __init__(self, state: State, replacements: Replacements) -> None:
        self._state = state
        self._replacements = replacements
        self._converter: TypeConverter | None = None
        self._block: Block | None = None
        self._before: Operation | None = None

    def begin(self, attempt: Attempt) -> None:
        """For the driver: what follows belongs to `attempt`."""
        self._state.attempt = attempt
        self._converter = attempt.pattern.type_converter if attempt.pattern else None
        self._block, self._before = attempt.op.parent, attempt.op

    @property
    def insertion_point(self) -> InsertPoint:
        """Where `insert` puts ops. It starts just before the pattern's op."""
        return InsertPoint(*self._place(None))

    @insertion_point.setter
    def insertion_point(self, point: InsertPoint) -> None:
        self._block, self._before = self._place(point)

    def notify_match_failure(self, op: Operation, why: str) -> bool:
        """Return this from a pattern to decline. The trace keeps the reason."""
        self._state.attempt.reason = why
        return False

    def insert(self, ops: Ops, at: InsertPoint | None = None) -> Ops:
        """Put a new op, or several, into the IR. They take the location of the pattern's op."""
        block, before = self._place(at)
        attempt = self._state.attempt
        for op in ops if isinstance(ops, (list, tuple)) else (ops,):
            op = misuse.check_new_op(op)
            surgery.place(op, block, before)
            self._state.journal.on_undo(surgery.remove, op)
            for created in op.walk() if op.regions else (op,):
                misuse.check_values(created._operands, created)
                if type(created.location) is UnknownLoc:
                    created.location = attempt.op.location
                attempt.changes.append(Change(Edit.CREATED, created))
        return ops

    def replace_op(
        self, op: Operation, new: Operation | SSAValue | Sequence[SSAValue | None]
    ) -> None:
        """Each result of `op` gives way to one value, of any type, and `op` goes."""
        if isinstance(new, Operation):
            new = (new if new.parent else self.insert(new)).results
        elif not isinstance(new, (tuple, list)):
            if new is None:
                raise ConversionError(
                    "replace_op was given None. Does a function of yours lack a return?"
                )
            new = list(new) if isinstance(new, Iterable) else [new]
        self._check_present(op)
        misuse.check_count(op, new)
        self._replace(op, new)

    def replace_op_with_new_op(self, op: Operation, new: AnyOp) -> AnyOp:
        self.replace_op(op, self.insert(new).results)
        return new

    def replace_op_with_multiple(self, op: Operation, groups: Sequence[Replacement]) -> None:
        """Each result of `op` gives way to a group of values: 1:N, or 1:0 for an empty group."""
        self._check_present(op)
        misuse.check_group_count(op, groups)
        self._replace(op, groups)

    def erase_op(self, op: Operation) -> None:
        """If a result still has a user at the end, it gets a cast from nothing."""
        self._check_present(op)
        self._remove(op, [()] * len(op.results), Edit.ERASED)

    def replace_all_uses_with(self, old: SSAValue, new: SSAValue | Sequence[SSAValue]) -> None:
        """Like any replacement, this is put off while rollback is on."""
        misuse.check_values([old])
        self._replacements.replace_value(old, _as_group(new), self._converter)
        holder = old.owner.parent_op() if isinstance(old.owner, Block) else old.owner
        self._note(Edit.REPLACED_VALUE, holder)

    @contextmanager
    def modify_op_in_place(self, op: Operation) -> Iterator[None]:
        """Change the operands, attributes or successors of `op` inside this `with` block.

        Afterwards the driver checks that `op` has become legal.
        """
        self._check_present(op)
        kept = {
            "operands": tuple(op.operands),
            "successors": tuple(op.successors),
            "attributes": dict(op.attributes),
            "properties": dict(op.properties),
            "location": op.location,
        }
        self._state.journal.on_undo(_restore, op, kept)
        yield
        misuse.check_values(op.operands, op)
        self._note(Edit.UPDATED, op)

    def move_op_before(self, op: Operation, other: Operation | InsertPoint) -> None:
        self._check_present(op)
        block, before = self._place(other)
        if op.is_ancestor(block):
            raise ConversionError(f"'{op_name(op)}' cannot be moved into itself")
        if before is not op:
            self._move_ops(op, op, block, before)
            self._note(Edit.MOVED, op)

    def get_remapped_values(self, values: Sequence[SSAValue]) -> list[Values] | None:
        """What an adaptor would give for `values`; None if a type cannot be converted."""
        groups: list[Values] = []
        for value in values:
            group = self._replacements.remap(value, self._converter, location_of(value))
            if group is None:
                return None
            groups.append(group)
        return groups

    def get_remapped_value(self, value: SSAValue) -> SSAValue | None:
        """The same for a single value, which must become exactly one."""
        groups = self.get_remapped_values([value])
        return groups[0][0] if groups and len(groups[0]) == 1 else None

    def _replace(self, op: Operation, groups: Sequence[Replacement]) -> None:
        checked = [_as_group(group) for group in groups]
        for old in op.results:
            if old._name:
                self._hand_down_name(old, checked[old.index])
        self._remove(op, checked, Edit.REPLACED)

    def _remove(self, op: Operation, groups: Sequence[Values], edit: Edit) -> None:
        if op.parent is None:
            raise ConversionError(f"'{op_name(op)}' is the outermost op, so it cannot be {edit}")
        if op is self._before and not self._state.config.allow_pattern_rollback:
            self._block, self._before = op.parent, op.next_op
        self._state.attempt.changes.append(Change(edit, op))
        self._replacements.replace_op(op, groups, self._converter)

    def _move_ops(
        self, first: Operation, last: Operation, block: Block, before: Operation | None
    ) -> None:
        self._state.journal.on_undo(surgery.move_ops, first, last, first.parent, last.next_op)
        surgery.move_ops(first, last, block, before)

    def _hand_down_name(self, old: SSAValue, new: Values) -> None:
        """A replacement that keeps the old name makes before and after easy to compare."""
        for value in new:
            if value.name_hint is None:
                value._name = old.name_hint
                self._state.journal.on_undo(setattr, value, "_name", None)

    def _place(self, at: Operation | InsertPoint | None) -> tuple[Block, Operation | None]:
        if at is None:
            block, before = self._block, self._before
        elif isinstance(at, Operation):
            block, before = at.parent, at
        else:
            block, before = at.block, at.insert_before
        block = before.parent if before else block
        if block is None:
            raise ConversionError(
                "the insertion point is not inside a block: set rewriter.insertion_point"
            )
        return block, before

    def _check_present(self, op: Operation) -> None:
        misuse.check_is_op(op)
        if op in self._state.gone:
            raise ConversionError(f"'{op_name(op)}' has been replaced or erased already")

    def _note(self, edit: Edit, op: Operation | None) -> None:
        attempt = self._state.attempt
        attempt.changes.append(Change(edit, op or attempt.op))


def _as_group(replacement: Any) -> Values:
    if replacement is None:
        return ()
    group = tuple(replacement) if hasattr(replacement, "__iter__") else (replacement,)
    misuse.check_values(group)
    return group


def _restore(op: Operation, kept: dict[str, Any]) -> None:
    for field, value in kept.items():
        setattr(op, field, value)
