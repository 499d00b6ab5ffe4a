"""The driver's casts: placeholders for a change of type that nobody has built yet."""

from xdsl.dialects.builtin import (
    LocationAttr,
    StringAttr,
    UnitAttr,
    UnrealizedConversionCastOp,
)
from xdsl.ir import Attribute, Block, BlockArgument, Operation, SSAValue

from toycomp.conversion import surgery
from toycomp.conversion.adaptor import Values
from toycomp.conversion.state import State
from toycomp.conversion.trace import Attempt, Cast, CastKind, Fate
from toycomp.conversion.type_converter import TypeConverter


class Casts:
    def __init__(self, state: State) -> None:
        self._state = state
        self.by_op: dict[Operation, Cast] = {}
        """The casts that are in the IR, oldest first."""
        self._stand_ins: set[Operation] = set()

    def to_converted(
        self,
        operand: SSAValue,
        inputs: Values,
        types: tuple[Attribute, ...],
        converter: TypeConverter,
        location: LocationAttr,
    ) -> Values:
        """A target cast. It follows its inputs' definition, not its user, so it can be shared."""
        op = UnrealizedConversionCastOp.create(
            operands=inputs, result_types=types, location=location
        )
        surgery.place(op, *surgery.after_definition(inputs))
        return self._record(op, CastKind.TARGET, self._state.attempt, operand, converter)

    def to_original(
        self, old: SSAValue, inputs: Values, cause: Attempt, converter: TypeConverter | None
    ) -> Values:
        """A source cast. Without inputs it makes a value out of nothing, where `old` stands."""
        op = _cast_like(old, inputs)
        surgery.place(op, *surgery.after_definition(inputs or (old,)))
        return self._record(op, CastKind.SOURCE, cause, old, converter)

    def for_dropped_argument(
        self, old: SSAValue, block: Block, converter: TypeConverter | None
    ) -> Values:
        """A source cast without inputs that counts as the argument's real replacement."""
        op = _cast_like(old, ())
        surgery.place(op, block, block.first_op)
        self._stand_ins.add(op)
        return self._record(op, CastKind.SOURCE, self._state.attempt, old, converter)

    def only_adjust_types(self, values: Values) -> bool:
        """Whether `values` come from a cast of ours, and so are other values in disguise."""
        owner = values[0].owner
        return (
            owner in self.by_op
            and owner not in self._stand_ins
            and all(value.owner is owner for value in values)
        )

    def erase(self, op: Operation, fate: Fate) -> None:
        if cast := self.by_op.pop(op, None):
            cast.fate = fate
            surgery.remove(op)

    def leave_unfinished(self) -> None:
        """MLIR tells its casts by an attribute, which shows when it stops halfway."""
        for op in self.by_op.keys() - self._stand_ins:
            op.attributes["__pure_type_conversion__"] = UnitAttr()

    def _record(
        self,
        op: Operation,
        kind: CastKind,
        cause: Attempt,
        original: SSAValue,
        converter: TypeConverter | None,
    ) -> Values:
        if self._state.config.attach_debug_materialization_kind:
            op.attributes["__kind__"] = StringAttr(kind.value)
        inputs, outputs = tuple(op.operand_types), tuple(op.result_types)
        self.by_op[op] = cast = Cast(op, kind, inputs, outputs, cause, original, converter)
        self._state.trace.casts.append(cast)
        self._state.journal.on_undo(self.erase, op, Fate.UNDONE)
        return tuple(op.results)


def _cast_like(old: SSAValue, inputs: Values) -> Operation:
    return UnrealizedConversionCastOp.create(
        operands=inputs, result_types=[old.type], location=location_of(old)
    )


def location_of(value: SSAValue) -> LocationAttr:
    source = value if isinstance(value, BlockArgument) else value.owner
    assert not isinstance(source, Block)
    return source.location
