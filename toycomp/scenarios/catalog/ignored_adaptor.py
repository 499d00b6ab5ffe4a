"""A pattern builds its new op on `op`'s own operands, which are the old values."""

from xdsl.dialects import arith
from xdsl.dialects.builtin import IndexType

from toycomp.conversion import Adaptor, ConversionPattern, ConversionPatternRewriter
from toycomp.dialects import index
from toycomp.scenarios import (
    Goal,
    Scenario,
    legality,
    materialization,
    pattern,
    pattern_variants,
    type_rule,
)
from toycomp.scenarios.catalog import parts

PROGRAM = r"""
builtin.module {
  func.func @main() {
    %half = index.constant 21
    %sum = index.add %half, %half
    printf.print_format "{}\n", %sum : index
    return
  }
}
"""


class CarelessAddLowering(ConversionPattern):
    root = index.AddOp

    def match_and_rewrite(
        self, op: index.AddOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        rewriter.replace_op_with_new_op(op, arith.AddiOp(op.lhs, op.rhs))


scenario = Scenario(
    "ignored_adaptor",
    "A pattern that ignores its adaptor",
    PROGRAM,
    legal=["builtin.module", "func"],
    switches=[
        type_rule("index to i32", parts.index_to_i32),
        materialization("source", parts.CALLBACKS),
        materialization("target", parts.CALLBACKS),
        legality("index", "illegal"),
        legality("arith", "legal"),
        legality("printf", "dynamically legal"),
        pattern(parts.IndexConstantLowering),
        pattern_variants(
            "add pattern",
            {"original operands": CarelessAddLowering, "adaptor": parts.IndexAddLowering},
            "original operands",
        ),
        pattern(parts.PrintfLowering),
    ],
    mended={"add pattern": "adaptor"},
    goal=Goal(without=["index"], without_types=[IndexType]),
)
