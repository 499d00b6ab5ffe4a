"""Folding: an op that is not legal may turn out to be a value that exists, or a constant."""

from collections.abc import Sequence
from functools import cache

from xdsl.dialect_interfaces.constant_materialization import ConstantMaterializationInterface
from xdsl.dialects import get_all_dialects
from xdsl.dialects.arith import SignlessIntegerBinaryOperation
from xdsl.dialects.builtin import UnrealizedConversionCastOp
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.traits import ConstantLike, HasFolder


def fold(op: Operation) -> Sequence[SSAValue | Operation] | None:
    """What can take the place of each result: a value, or a constant op yet to be inserted."""
    kind = type(op)
    if kind is UnrealizedConversionCastOp:
        return _fold_cast(op)
    folder = _folder_of(kind)
    if folder is None or (_folds_only_constants(kind) and not _uses_a_constant(op)):
        return None
    folded = folder.fold(op)
    if not folded:
        return None
    replacements = [
        _constant(op, value, result.type) if isinstance(value, Attribute) else value
        for value, result in zip(folded, op.results, strict=True)
    ]
    found = [replacement for replacement in replacements if replacement is not None]
    return found if len(found) == len(replacements) else None


def _fold_cast(cast: Operation) -> Sequence[SSAValue] | None:
    """A cast that changes nothing, or that undoes the cast that feeds it."""
    if not cast.operands or not cast.results:
        return None
    if cast.operand_types == cast.result_types:
        inputs = list(cast.operands)
    else:
        feeder = cast.operands[0].owner
        if not (
            isinstance(feeder, UnrealizedConversionCastOp)
            and list(feeder.results) == list(cast.operands)
            and feeder.operand_types == cast.result_types
        ):
            return None
        inputs = list(feeder.operands)
    return None if any(value.owner is cast for value in inputs) else inputs


@cache
def _folder_of(kind: type[Operation]) -> HasFolder | None:
    """A constant is not folded: it would only become itself."""
    return None if _is_constant(kind) else kind.get_trait(HasFolder)


@cache
def _folds_only_constants(kind: type[Operation]) -> bool:
    """xDSL's folder for these is so slow to say no that it would set the pace of a lowering."""
    return getattr(kind, "fold", None) is SignlessIntegerBinaryOperation.fold


def _uses_a_constant(op: Operation) -> bool:
    return any(_is_constant(type(operand.owner)) for operand in op._operands)


@cache
def _is_constant(kind: type) -> bool:
    return issubclass(kind, Operation) and kind.get_trait(ConstantLike) is not None


def _constant(folded: Operation, value: Attribute, type: Attribute) -> Operation | None:
    load_dialect = get_all_dialects().get(folded.dialect_name())
    maker = load_dialect and load_dialect().get_interface(ConstantMaterializationInterface)
    return maker.materialize_constant(value, type) if maker else None
