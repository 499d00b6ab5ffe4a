"""`toy.func` and `toy.return` become their twins in `func`. No type changes."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.dialects import func
from xdsl.ir import Region

from toycomp.conversion import (
    Adaptor,
    ConversionPattern,
    ConversionPatternRewriter,
    ConversionTarget,
)
from toycomp.dialects import toy
from toycomp.lowerings.conversion_pass import Conversion, ConversionPass


class FuncLowering(ConversionPattern):
    root = toy.FuncOp

    def match_and_rewrite(
        self, op: toy.FuncOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        function = func.FuncOp(op.sym_name.data, op.function_type, Region(), op.sym_visibility)
        function.attributes |= op.attributes
        rewriter.insert(function)
        rewriter.inline_region_before(op.body, function.body)
        rewriter.erase_op(op)


class ReturnLowering(ConversionPattern):
    root = toy.ReturnOp

    def match_and_rewrite(
        self, op: toy.ReturnOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        rewriter.replace_op_with_new_op(op, func.ReturnOp(*adaptor.operands))


@dataclass(frozen=True)
class ToyToFunc(ConversionPass):
    """Turns toy's functions into ordinary ones."""

    name = "convert-toy-to-func"

    def conversion(self) -> Conversion:
        target = ConversionTarget()
        target.add_legal_dialect("func")
        target.add_illegal_op(toy.FuncOp, toy.ReturnOp)
        return Conversion(target, [FuncLowering(), ReturnLowering()])
