"""One pattern turns `sub` into `add`, the other `add` into `sub`, and neither op is legal."""

from xdsl.dialects import arith
from xdsl.dialects.builtin import IndexType, IntegerAttr
from xdsl.ir import SSAValue

from toycomp.conversion import Adaptor, ConversionPattern, ConversionPatternRewriter
from toycomp.dialects import index
from toycomp.scenarios import Goal, Scenario, legality, pattern
from toycomp.scenarios.catalog.parts import IndexAddLowering

PROGRAM = r"""
builtin.module {
  func.func @main() {
    %a = arith.constant 50 : index
    %b = arith.constant 8 : index
    %difference = index.sub %a, %b
    printf.print_format "{}\n", %difference : index
    return
  }
}
"""


def negated(value: SSAValue, rewriter: ConversionPatternRewriter) -> SSAValue:
    minus_one = rewriter.insert(arith.ConstantOp(IntegerAttr(-1, IndexType())))
    return rewriter.insert(arith.MuliOp(value, minus_one)).result


class SubToAdd(ConversionPattern):
    """a - b becomes a + (-b)."""

    root = index.SubOp

    def match_and_rewrite(
        self, op: index.SubOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        add = index.AddOp(adaptor.lhs, negated(adaptor.rhs, rewriter))
        rewriter.replace_op_with_new_op(op, add)


class AddToSub(ConversionPattern):
    """a + b becomes a - (-b)."""

    root = index.AddOp

    def match_and_rewrite(
        self, op: index.AddOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        sub = index.SubOp(adaptor.lhs, negated(adaptor.rhs, rewriter))
        rewriter.replace_op_with_new_op(op, sub)


scenario = Scenario(
    "pattern_cycle",
    "Two patterns in a cycle",
    PROGRAM,
    legal=["func", "arith", "printf"],
    switches=[
        legality("builtin.module", "legal"),
        legality("index", "illegal"),
        legality("index.add", "unknown"),
        pattern(IndexAddLowering, on=False),
        pattern(SubToAdd),
        pattern(AddToSub),
    ],
    mended={"IndexAddLowering": True},
    goal=Goal(without=["index"]),
)
