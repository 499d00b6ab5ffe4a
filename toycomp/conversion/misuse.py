"""Catch a pattern's mistakes while they can still be named. MLIR would assert, or crash."""

from collections.abc import Collection, Iterable, Sized
from types import TracebackType
from typing import Any, NoReturn

from xdsl.ir import BlockArgument, Operation, OpResult

from toycomp.conversion.errors import ConversionError, PatternError
from toycomp.conversion.names import describe, name_of_op, takes
from toycomp.conversion.pattern import ConversionPattern, OpInterface
from toycomp.conversion.trace import Attempt
from toycomp.conversion.type_converter import TypeConverter
from toycomp.ir import op_name, position


def check_is_op(op: object) -> None:
    if not isinstance(op, Operation):
        raise ConversionError(f"expected an op, but got {describe(op)}")


def check_new_op(op: Any) -> Operation:
    check_is_op(op)
    if op.parent is not None:
        raise ConversionError(
            f"'{op_name(op)}' is in the IR already; to move it, use rewriter.move_op_before"
        )
    return op


def check_values(
    values: Iterable[object], user: Operation | None = None, through: str = "rewriter"
) -> None:
    for value in values:
        if type(value) is OpResult:
            if value.op.parent is None:
                subject = f"'{op_name(user)}' uses" if user else "this is"
                raise ConversionError(
                    f"{subject} a result of '{op_name(value.op)}', which is not in the IR. "
                    f"A new op must go through {through}.insert before its results are used"
                )
        elif type(value) is not BlockArgument:
            hint = "; take its .results" if isinstance(value, Operation) else ""
            raise ConversionError(f"expected a value, but got {describe(value)}{hint}")


def check_count(op: Operation, replacements: Sized) -> None:
    if len(replacements) != len(op.results):
        advice = ""
        if len(replacements) > len(op.results) > 0:
            advice = ". For one value that becomes several, use replace_op_with_multiple"
        elif not op.results or not replacements:
            advice = ". To remove an op without replacing it, use erase_op"
        raise ConversionError(
            f"'{op_name(op)}' has {len(op.results)} result(s), but is replaced with "
            f"{len(replacements)} value(s){advice}"
        )


def check_group_count(op: Operation, groups: Sized) -> None:
    if len(groups) != len(op.results):
        raise ConversionError(
            f"'{op_name(op)}' has {len(op.results)} result(s), but is replaced with "
            f"{len(groups)} group(s). Give a list for each result: [[a, b]] turns one result "
            "into two values, and [[]] into none"
        )


def check_pattern(pattern: Any) -> None:
    if isinstance(pattern, type) and issubclass(pattern, ConversionPattern):
        raise ConversionError(
            f"{pattern.__name__} is a class: put an instance in the list of patterns, "
            f"such as {pattern.__name__}(converter) or {pattern.__name__}()"
        )
    if not isinstance(pattern, ConversionPattern):
        raise ConversionError(f"expected a ConversionPattern, but got {describe(pattern)}")
    if not hasattr(pattern, "root"):
        raise ConversionError(
            f"pattern '{pattern.name}' has no root: say which op it runs on, "
            "as in `root = arith.AddiOp`"
        )
    try:
        if not isinstance(pattern.root, OpInterface):
            name_of_op(pattern.root)
    except ConversionError as error:
        raise ConversionError(f"the root of pattern '{pattern.name}': {error}") from None
    if isinstance(pattern.generates, str) or not isinstance(pattern.generates, Collection):
        raise ConversionError(
            f"pattern '{pattern.name}' must give the ops that it generates, as a list, "
            f"but gave {describe(pattern.generates)}"
        )
    if not isinstance(pattern.benefit, int):
        raise ConversionError(
            f"the benefit of pattern '{pattern.name}' must be a whole number, "
            f"but is {describe(pattern.benefit)}"
        )
    if not isinstance(pattern.type_converter, TypeConverter | None):
        raise ConversionError(
            f"pattern '{pattern.name}' expected a TypeConverter, "
            f"but got {describe(pattern.type_converter)}"
        )


def blame(attempt: Attempt, error: Exception) -> NoReturn:
    """Raise `error` again under the pattern's name, with its traceback into the pattern."""
    traceback = error.__traceback__
    if isinstance(error, ConversionError):
        raise PatternError(_accuse(attempt, str(error))).with_traceback(traceback) from None
    message = _accuse(attempt, f"it raised {type(error).__name__}: {error}")
    if attempt.pattern and (cause := _likely_cause(attempt.pattern, error)):
        message = f"{message.rstrip('.')}. {cause}"
    raise PatternError(message).with_traceback(traceback) from error.with_traceback(None)


def blame_afterwards(attempt: Attempt, mistake: str) -> NoReturn:
    """For a mistake that shows only once the pattern has returned."""
    raise PatternError(_accuse(attempt, mistake)).with_traceback(_pointing_at(attempt))


def _likely_cause(pattern: ConversionPattern, error: Exception) -> str | None:
    if not takes(pattern.match_and_rewrite, 3):
        return "Write `def match_and_rewrite(self, op, adaptor, rewriter)`"
    if "None" not in str(error):
        return None
    if pattern.type_converter is None:
        if isinstance(error, AttributeError) and hasattr(TypeConverter, error.name or ""):
            return (
                f"It has no type converter: make it with {type(pattern).__name__}(converter), "
                "and have any __init__ of yours call super().__init__(converter)"
            )
    elif refused := pattern.type_converter.refused_types():
        return f"No rule of its converter gives a type for '{refused[-1]}'. Does one lack a return?"
    return None


def _accuse(attempt: Attempt, mistake: str) -> str:
    place = position(attempt.op)
    where = f" at {place}" if place else ""
    return f"pattern '{attempt.name}' on '{op_name(attempt.op)}'{where}: {mistake}"


def _pointing_at(attempt: Attempt) -> TracebackType | None:
    """The pattern's frame is gone, so make one that shows the line where it is defined."""
    code = getattr(getattr(attempt.pattern, "match_and_rewrite", None), "__code__", None)
    if code is None:
        return None
    stub = compile("\n" * (code.co_firstlineno - 1) + "raise LookupError", code.co_filename, "exec")
    try:
        exec(stub.replace(co_name=code.co_name), {})
    except LookupError as error:
        return error.__traceback__ and error.__traceback__.tb_next
