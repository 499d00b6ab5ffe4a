"""Replacements with `allow_pattern_rollback=False`: at once, and for good.

Users of a replaced value get a source cast there and then. When they are converted in turn,
their adaptors look back through that cast.
"""

from collections.abc import Iterable, Sequence

from xdsl.ir import Block, Operation, SSAValue

from toycomp.conversion import surgery
from toycomp.conversion.adaptor import Values
from toycomp.conversion.errors import ConversionError
from toycomp.conversion.replacements import Replacements
from toycomp.conversion.trace import Fate
from toycomp.conversion.type_converter import TypeConverter


class ImmediateReplacements(Replacements):
    def leads_to(self, entry: Values) -> Values | None:
        cast = entry[0].owner
        if self.casts.only_adjust_types(entry) and isinstance(cast, Operation):
            return tuple(cast.operands) if cast.results == entry else None
        return None

    def share(self, inputs: Values, cast: Values) -> None:
        """Nothing is noted, so every use gets a cast of its own."""

    def replace_op(
        self, op: Operation, groups: Sequence[Values], converter: TypeConverter | None
    ) -> None:
        for old, new in zip(op.results, groups, strict=True):
            if replacement := self._of_old_type(old, new, converter):
                surgery.replace_uses(old, replacement)
        self._erase(op.walk())

    def replace_value(self, old: SSAValue, new: Values, converter: TypeConverter | None) -> None:
        if replacement := self._of_old_type(old, new, converter):
            surgery.replace_uses(old, replacement, surgery.users_ahead_of(replacement, old))

    def erase_block(self, block: Block) -> None:
        self._erase(block.walk())

    def commit(self) -> None:
        """Nothing was put off."""

    def _of_old_type(
        self, old: SSAValue, new: Values, converter: TypeConverter | None
    ) -> SSAValue | None:
        if old in new:
            raise ConversionError("a value cannot be replaced with itself")
        if not surgery.users(old):
            return None
        if len(new) == 1 and new[0].type == old.type:
            return new[0]
        return self.casts.to_original(old, new, self.state.attempt, converter)[0]

    def _erase(self, ops: Iterable[Operation]) -> None:
        for op in list(ops):
            self.state.gone[op] = self.state.attempt
            self.casts.erase(op, Fate.UNUSED)
            surgery.remove(op)
