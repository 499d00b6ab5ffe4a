"""Replacements with rollback on, the default: note them now, carry them out at the end.

A replaced op stays in the IR with all its uses, so to undo a replacement is to forget it.
That is why a pattern must take its operands from the adaptor: `op.operands` are the old ones.
"""

from collections.abc import Sequence
from typing import NamedTuple

from xdsl.ir import Block, Operation, SSAValue

from toycomp.conversion import surgery
from toycomp.conversion.adaptor import Values
from toycomp.conversion.casts import Casts
from toycomp.conversion.errors import ConversionError
from toycomp.conversion.replacements import Replacements, last_of_types
from toycomp.conversion.state import State
from toycomp.conversion.trace import Attempt
from toycomp.conversion.type_converter import TypeConverter


class _Pending(NamedTuple):
    old: Operation | SSAValue
    cause: Attempt
    converter: TypeConverter | None


class DeferredReplacements(Replacements):
    def __init__(self, state: State, casts: Casts) -> None:
        super().__init__(state, casts)
        self._notes: dict[Values, Values] = {}
        """Old values, and what they are to become."""
        self._stood_in: set[SSAValue] = set()
        """Values that others were noted to become: they may gain users at the end."""
        self._pending: list[_Pending] = []

    def leads_to(self, entry: Values) -> Values | None:
        return self._notes.get(entry)

    def share(self, inputs: Values, cast: Values) -> None:
        self._note(inputs, cast)
        self.state.journal.on_undo(self._notes.pop, inputs, None)

    def replace_op(
        self, op: Operation, groups: Sequence[Values], converter: TypeConverter | None
    ) -> None:
        self._pending.append(_Pending(op, self.state.attempt, converter))
        self.state.journal.on_undo(self._forget, op.results)
        self._mark_gone(list(op.walk()) if op.regions else [op])
        for old in op.results:
            self._note_replacement(old, groups[old.index])

    def replace_value(self, old: SSAValue, new: Values, converter: TypeConverter | None) -> None:
        self._pending.append(_Pending(old, self.state.attempt, converter))
        self.state.journal.on_undo(self._forget, (old,))
        self._note_replacement(old, new)

    def erase_block(self, block: Block) -> None:
        self._mark_gone(list(block.walk()))

    def commit(self) -> None:
        for old, cause, converter in self._pending:
            if isinstance(old, Operation):
                for result in old.results:
                    if new := self._final_value(result, cause, converter):
                        surgery.replace_uses(result, new)
            elif new := self._final_value(old, cause, converter):
                surgery.replace_uses(old, new, spared=surgery.users_ahead_of(new, old))
        for op in self.state.gone:
            surgery.remove(op)

    def _final_value(
        self, old: SSAValue, cause: Attempt, converter: TypeConverter | None
    ) -> SSAValue | None:
        """What the remaining users of `old` get. They still expect its type."""
        gone = self.state.gone
        if old not in self._stood_in and all(map(gone.__contains__, surgery.users(old))):
            return None
        later = self.chain(old)[1:]
        if found := last_of_types(later, (old.type,)):
            return found[0]
        inputs = later[-1] if later else ()
        cast = self.casts.to_original(old, inputs, cause, converter)
        if inputs:
            self._note(inputs, cast)
        return cast[0]

    def _note_replacement(self, old: SSAValue, new: Values) -> None:
        """An erased value is noted to become nothing, whatever it led to before."""
        for value in new:
            following = self._notes.get((value,))
            if value is old or (following and any(old in entry for entry in self.chain(value))):
                raise ConversionError("a value cannot be replaced with itself")
            # Skip a step that changes no type, or a run of no-ops would make one long chain.
            if following and len(new) == len(following) == 1 and following[0].type == value.type:
                new = following
        self._note((old,), new)

    def _note(self, old: Values, new: Values) -> None:
        self._notes[old] = new
        self._stood_in.update(new)

    def _forget(self, values: Sequence[SSAValue]) -> None:
        self._pending.pop()
        for value in values:
            self._notes.pop((value,), None)

    def _mark_gone(self, ops: list[Operation]) -> None:
        gone, journal = self.state.gone, self.state.journal
        for op in ops:
            if op not in gone:
                gone[op] = self.state.attempt
                journal.on_undo(gone.popitem)
