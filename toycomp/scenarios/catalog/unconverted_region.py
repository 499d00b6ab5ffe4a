"""The new loop has `i32` bounds, but the body that moved into it still has an `index` argument."""

from xdsl.dialects import scf
from xdsl.dialects.builtin import IndexType
from xdsl.ir import Region

from toycomp.conversion import Adaptor, ConversionPattern, ConversionPatternRewriter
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
    %from = index.constant 0
    %to = index.constant 3
    %step = index.constant 1
    scf.for %i = %from to %to step %step {
      printf.print_format "{}\n", %i : index
    }
    return
  }
}
"""


class MovingForLowering(ConversionPattern):
    root = scf.ForOp

    def match_and_rewrite(
        self, op: scf.ForOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        loop = scf.ForOp(adaptor.lb, adaptor.ub, adaptor.step, adaptor.iter_args, Region())
        rewriter.insert(loop)
        rewriter.inline_region_before(op.body, loop.body)
        self.convert(loop.body, rewriter)
        rewriter.replace_op(op, loop.results)

    def convert(self, body: Region, rewriter: ConversionPatternRewriter) -> None:
        """Forgotten."""


class ConvertingForLowering(MovingForLowering):
    def convert(self, body: Region, rewriter: ConversionPatternRewriter) -> None:
        assert self.type_converter is not None
        rewriter.convert_region_types(body, self.type_converter)


scenario = Scenario(
    "unconverted_region",
    "A region that is moved but not converted",
    PROGRAM,
    legal=["builtin.module", "func", "arith", "scf.yield"],
    switches=[
        type_rule("index to i32", parts.index_to_i32),
        materialization("target", parts.CALLBACKS),
        legality("index", "illegal"),
        legality("scf.for", "dynamically legal"),
        legality("printf", "dynamically legal"),
        pattern(parts.IndexConstantLowering),
        pattern_variants(
            "loop pattern",
            {"moves the region": MovingForLowering, "converts it too": ConvertingForLowering},
            "moves the region",
        ),
        pattern(parts.PrintfLowering),
    ],
    mended={"loop pattern": "converts it too"},
    goal=Goal(without_types=[IndexType]),
)
