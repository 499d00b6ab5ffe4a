"""The constant becomes a memref, but `toy.print` is plainly legal, so it keeps the tensor."""

from itertools import product
from typing import Any

from xdsl.dialects import arith, memref
from xdsl.dialects.builtin import FloatAttr, IndexType, IntegerAttr, TensorType, f64
from xdsl.ir import Operation

from toycomp.conversion import Adaptor, ConversionPattern, ConversionPatternRewriter, TypeConverter
from toycomp.dialects import toy
from toycomp.scenarios import Goal, Scenario, Setup, legality, pattern

PROGRAM = """
builtin.module {
  func.func @main() {
    %0 = toy.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf64>
    toy.print %0 : tensor<2x2xf64>
    return
  }
}
"""


class ConstantLowering(ConversionPattern):
    """`toy.constant` becomes `memref.alloca`, and a store for each element."""

    root = toy.ConstantOp

    def match_and_rewrite(
        self, op: toy.ConstantOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        if len(op.value) > 1000:
            return rewriter.notify_match_failure(op, "it has over 1000 elements to store")
        shape = op.value.get_shape()
        indices = [
            rewriter.insert(arith.ConstantOp(IntegerAttr(i, IndexType())))
            for i in range(max(shape, default=0))
        ]
        buffer = rewriter.insert(memref.AllocaOp.get(f64, shape=shape))
        numbers: Any = op.value.get_values()
        for at, number in zip(product(*map(range, shape)), numbers, strict=True):
            element = rewriter.insert(arith.ConstantOp(FloatAttr(number, f64)))
            rewriter.insert(memref.StoreOp.get(element, buffer, [indices[i] for i in at]))
        rewriter.replace_op(op, buffer.results)


class PrintLowering(ConversionPattern):
    """`toy.print` stays, and takes the memref in place of the tensor."""

    root = toy.PrintOp

    def match_and_rewrite(
        self, op: toy.PrintOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        with rewriter.modify_op_in_place(op):
            op.operands = adaptor.operands


def has_no_tensor_operand(_: TypeConverter, op: Operation) -> bool:
    """Legal once no operand is a tensor."""
    return not any(isinstance(type, TensorType) for type in op.operand_types)


def prepare(setup: Setup) -> None:
    setup.target.add_illegal_op(toy.ConstantOp)


scenario = Scenario(
    "still_live",
    "Constant and print: why is this value still live?",
    PROGRAM,
    legal=["builtin.module", "func", "arith", "memref"],
    prepare=prepare,
    switches=[
        legality("toy.print", "legal", when=has_no_tensor_operand),
        pattern(ConstantLowering, converter=False),
        pattern(PrintLowering, converter=False),
    ],
    mended={"toy.print": "dynamically legal"},
    goal=Goal(without=["toy.constant"], becomes={"toy.print": "toy.print"}),
)
