"""What the ops on numbers compute. An integer is held signed, so a true `i1` is -1."""

from __future__ import annotations

import math
import operator
import struct
from collections.abc import Callable
from typing import Any

from xdsl.dialects.builtin import DenseIntOrFPElementsAttr, Float64Type, IntegerType
from xdsl.ir import Attribute

from toycomp.dialects.tensors import Tensor, spell

Function = Callable[..., Any]


def _bits(type: Attribute) -> int:
    return type.width.data if isinstance(type, IntegerType) else 64


def _unsigned(number: int, type: Attribute) -> int:
    return number % (1 << _bits(type))


def _integer(function: Function, signed: bool = True) -> Function:
    """An op whose result wraps around at the width of its type."""

    def run(op: Any, *numbers: Any) -> int:
        if not signed:
            numbers = tuple(_unsigned(number, op.operands[0].type) for number in numbers)
        half = 1 << (_bits(op.results[0].type) - 1)
        return (function(*numbers) + half) % (2 * half) - half

    return run


def _float(function: Function) -> Function:
    """An op whose result is rounded to its type."""

    def run(op: Any, *numbers: Any) -> float:
        result, type = function(*numbers), op.results[0].type
        if isinstance(type, Float64Type):
            return result
        try:
            return type.unpack(type.pack([result]), 1)[0]
        except (OverflowError, struct.error):
            return math.copysign(math.inf, result)

    return run


def _quotient(a: int, b: int) -> int:
    """Rounded towards zero, as in C."""
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def _divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def _extreme(choose: Function) -> Function:
    """`max` or `min` as IEEE 754 has them: NaN wins, and -0.0 is below 0.0."""
    return lambda a, b: (
        math.nan if a != a or b != b else choose(a, b, key=lambda x: (x, math.copysign(1, x)))
    )


def _constant(op: Any) -> Any:
    dense = isinstance(op.value, DenseIntOrFPElementsAttr)
    return Tensor.of(op.value) if dense else op.value.value.data


def _compare_integers(op: Any, a: int, b: int) -> int:
    # MLIR numbers them eq, ne, then lt, le, gt, ge signed, then those four unsigned.
    predicate = op.predicate.value.data
    if predicate >= 6:
        a, b, predicate = _unsigned(a, op.lhs.type), _unsigned(b, op.lhs.type), predicate - 4
    return -(a == b, a != b, a < b, a <= b, a > b, a >= b)[predicate]


def _compare_floats(op: Any, a: float, b: float) -> int:
    # MLIR numbers them false, six ordered ones, ord, the six unordered, uno, true.
    predicate = op.predicate.value.data
    if a != a or b != b:
        return -(predicate >= 8)
    relations = (a == b, a > b, a >= b, a < b, a <= b, a != b)
    return -(False, *relations, True, *relations, False, True)[predicate]


def _print_format(op: Any, *numbers: Any) -> str:
    first, *pieces = op.format_str.data.split("{}")
    return first + "".join(spell(n) + piece for n, piece in zip(numbers, pieces, strict=True))


_SPELLINGS: list[tuple[str, Function]] = [
    ("arith.constant index.constant spirv.Constant", _constant),
    ("arith.addi index.add spirv.IAdd", _integer(operator.add)),
    ("arith.subi index.sub spirv.ISub", _integer(operator.sub)),
    ("arith.muli index.mul spirv.IMul", _integer(operator.mul)),
    ("arith.divsi index.divs", _integer(_quotient)),
    ("arith.remsi index.rems", _integer(lambda a, b: a - b * _quotient(a, b))),
    ("arith.divui", _integer(operator.floordiv, signed=False)),
    ("arith.remui", _integer(operator.mod, signed=False)),
    ("arith.andi", _integer(operator.and_)),
    ("arith.ori", _integer(operator.or_)),
    ("arith.xori", _integer(operator.xor)),
    ("arith.index_cast index.casts arith.extsi arith.trunci arith.fptosi", _integer(int)),
    ("arith.extui", _integer(int, signed=False)),
    ("arith.cmpi", _compare_integers),
    ("spirv.SLessThan", _integer(operator.lt)),
    ("arith.addf", _float(operator.add)),
    ("arith.subf", _float(operator.sub)),
    ("arith.mulf", _float(operator.mul)),
    ("arith.divf", _float(_divide)),
    ("arith.negf", _float(operator.neg)),
    ("arith.maximumf", _float(_extreme(max))),
    ("arith.minimumf", _float(_extreme(min))),
    ("arith.sitofp arith.extf arith.truncf", _float(float)),
    ("arith.cmpf", _compare_floats),
    ("arith.select", lambda _, condition, a, b: a if condition else b),
    ("printf.print_format", _print_format),
]

SCALAR_FUNCTIONS = {name: function for names, function in _SPELLINGS for name in names.split()}
