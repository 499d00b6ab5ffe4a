"""A shape becomes an `i32`, but its function still returns a tensor. First way: a type converter.

It fits when every value of a type changes in the same way.
"""

from collections.abc import Callable
from functools import reduce
from typing import Any

from xdsl.dialects import arith
from xdsl.dialects.builtin import IntegerAttr, TensorType, i32
from xdsl.ir import Attribute, SSAValue

from toycomp.conversion import (
    Adaptor,
    ConversionPattern,
    ConversionPatternRewriter,
    FunctionSignatureConversion,
    ReturnConversion,
)
from toycomp.dialects import shape
from toycomp.scenarios import Goal, Scenario, legality, pattern, type_rule
from toycomp.scenarios.controls import has_legal_signature

PROGRAM = """
builtin.module {
  func.func @const_shape() -> tensor<3xindex> {
    %shape = shape.const_shape [1, 2, 3] : tensor<3xindex>
    return %shape : tensor<3xindex>
  }
}
"""

GOAL = Goal(without=["shape"], without_types=[TensorType])


def sum_of_extents(op: shape.ConstShapeOp, insert: Callable[[Any], Any]) -> SSAValue:
    extents = [insert(arith.ConstantOp(IntegerAttr(n, i32))).result for n in op.extents or [0]]
    return reduce(lambda a, b: insert(arith.AddiOp(a, b)).result, extents)


class ShapeLowering(ConversionPattern):
    """`shape.const_shape` becomes the sum of its extents, an `i32`."""

    root = shape.ConstShapeOp

    def match_and_rewrite(
        self, op: shape.ConstShapeOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        rewriter.replace_op(op, [sum_of_extents(op, rewriter.insert)])


def tensor_to_i32(type: Attribute) -> Attribute | None:
    """Every tensor becomes an `i32`."""
    return i32 if isinstance(type, TensorType) else None


scenario = Scenario(
    "return_type",
    "Changing a function's return type, with a type converter",
    PROGRAM,
    legal=["builtin.module", "arith"],
    switches=[
        type_rule("tensor to i32", tensor_to_i32, on=False),
        legality("func.func", "unknown", when=has_legal_signature),
        legality("func.return", "unknown"),
        pattern(ShapeLowering),
        pattern(FunctionSignatureConversion, on=False),
        pattern(ReturnConversion, on=False),
    ],
    mended={
        "tensor to i32": True,
        "func.func": "dynamically legal",
        "func.return": "dynamically legal",
        "FunctionSignatureConversion": True,
        "ReturnConversion": True,
    },
    goal=GOAL,
)
