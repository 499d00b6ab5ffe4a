"""The loop's argument becomes an `i32`, but `index.add` in its body still wants an `index`."""

from xdsl.dialects import arith, scf
from xdsl.dialects.builtin import IntegerAttr, IntegerType
from xdsl.rewriter import BlockInsertPoint, InsertPoint

from toycomp.conversion import (
    Adaptor,
    ConversionPattern,
    ConversionPatternRewriter,
    SignatureConversion,
)
from toycomp.dialects import spirv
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
    %from = arith.constant 0 : index
    %to = arith.constant 3 : index
    %step = arith.constant 1 : index
    scf.for %i = %from to %to step %step {
      %twice = index.add %i, %i
      printf.print_format "{}\n", %twice : index
    }
    return
  }
}
"""


class ConstantToSpirv(ConversionPattern):
    """An integer `arith.constant` becomes a `spirv.Constant` of the converted type."""

    root = arith.ConstantOp

    def match_and_rewrite(
        self, op: arith.ConstantOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        type = self.type_converter and self.type_converter.convert_type(op.result.type)
        if not isinstance(type, IntegerType) or not isinstance(op.value, IntegerAttr):
            return rewriter.notify_match_failure(op, f"'{type}' is not an integer type of SPIR-V")
        rewriter.replace_op_with_new_op(op, spirv.ConstantOp(IntegerAttr(op.value.value, type)))


class ForToSpirv(ConversionPattern):
    """The loop's blocks are entry, header, the old body, continue and merge."""

    root = scf.ForOp
    passes_converter_on = True

    def match_and_rewrite(
        self, op: scf.ForOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        if op.iter_args:
            return rewriter.notify_match_failure(op, "the loop carries values")
        if not isinstance(adaptor.lb.type, IntegerType):
            return rewriter.notify_match_failure(op, f"SPIR-V has no '{adaptor.lb.type}' type")
        loop = rewriter.insert(spirv.LoopOp())
        entry, header, latch, merge = (
            rewriter.create_block(BlockInsertPoint.at_end(loop.body), types)
            for types in ([], [adaptor.lb.type], [], [])
        )
        counter = header.args[0]

        signature = SignatureConversion(1)
        signature.remap_input(0, counter)
        converter = self.type_converter if self.passes_converter_on else None
        body = rewriter.apply_signature_conversion(op.body.block, signature, converter)
        rewriter.inline_region_before(op.body, latch)
        assert body.last_op is not None
        rewriter.erase_op(body.last_op)

        more, following = (
            spirv.SLessThanOp(counter, adaptor.ub),
            spirv.IAddOp(counter, adaptor.step),
        )
        for block, ops in {
            entry: [spirv.BranchOp(header, adaptor.lb)],
            header: [more, spirv.BranchConditionalOp(more, body, [], merge, [])],
            body: [spirv.BranchOp(latch)],
            latch: [following, spirv.BranchOp(header, following)],
            merge: [spirv.MergeOp()],
        }.items():
            rewriter.insert(ops, InsertPoint.at_end(block))
        rewriter.erase_op(op)


class ForToSpirvWithoutConverter(ForToSpirv):
    passes_converter_on = False


scenario = Scenario(
    "loop_to_spirv",
    "A loop to SPIR-V: a converted block argument with a live user",
    PROGRAM,
    legal=["builtin.module", "func", "spirv", "printf"],
    switches=[
        type_rule("index to i32", parts.index_to_i32),
        materialization("source", parts.CALLBACKS),
        materialization("target", parts.CALLBACKS),
        legality("scf", "illegal"),
        legality("arith.constant", "dynamically legal"),
        legality("index.add", "legal"),
        pattern(ConstantToSpirv),
        pattern_variants(
            "signature conversion",
            {"with converter": ForToSpirv, "without converter": ForToSpirvWithoutConverter},
            "with converter",
        ),
    ],
    mended={"source materialization": "arith.index_cast"},
    presets={
        "target materialization only": {"target materialization": "unrealized cast"},
        "cast as source materialization": {"source materialization": "unrealized cast"},
        "no converter": {
            "source materialization": "unrealized cast",
            "signature conversion": "without converter",
        },
    },
    goal=Goal(without=["scf"], becomes={"scf.for": "spirv.mlir.loop", "index.add": "index.add"}),
)
