"""The loops and conditionals of `scf`."""

from collections.abc import Sequence
from typing import ClassVar

from xdsl.dialects import scf
from xdsl.ir import Operation, Region, SSAValue

from toycomp.conversion.adaptor import Adaptor
from toycomp.conversion.pattern import ConversionPattern
from toycomp.conversion.rewriter import ConversionPatternRewriter
from toycomp.conversion.stock.retyping import RetypingPattern
from toycomp.conversion.target import ConversionTarget
from toycomp.conversion.type_converter import TypeConverter


class _RegionOpConversion(RetypingPattern):
    """Builds the same op with new types, and moves the converted regions into it."""

    control_operands: ClassVar[int] = 0
    """How many operands come first that steer the op, and so must stay one value each."""
    keeps_attributes: ClassVar[bool] = True
    """MLIR's patterns differ in this."""

    def match_and_rewrite(
        self, op: Operation, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ) -> bool | None:
        types = self.converter.convert_types(op.result_types)
        if types is None:
            return rewriter.notify_match_failure(op, "a result type cannot be converted")
        if any(len(group) != 1 for group in adaptor.groups[: self.control_operands]):
            return rewriter.notify_match_failure(op, "a bound or condition is not one value")
        blocks = [block for region in op.regions for block in region.blocks]
        if any(self.converter.convert_block_signature(block) is None for block in blocks):
            return rewriter.notify_match_failure(op, "a block argument cannot be converted")

        new = op.create(
            operands=self.new_operands(op, adaptor),
            result_types=types,
            properties=op.properties,
            attributes=op.attributes if self.keeps_attributes else {},
            regions=[Region() for _ in op.regions],
        )
        rewriter.insert(new)
        for region, new_region in zip(op.regions, new.regions, strict=True):
            rewriter.convert_region_types(region, self.converter)
            rewriter.inline_region_before(region, new_region)
        self.replace_results(op, new, rewriter)

    def new_operands(self, op: Operation, adaptor: Adaptor) -> Sequence[SSAValue]:
        return adaptor.operands


class ForConversion(_RegionOpConversion):
    root = scf.ForOp
    control_operands = 3


class IfConversion(_RegionOpConversion):
    root = scf.IfOp
    control_operands = 1


class WhileConversion(_RegionOpConversion):
    root = scf.WhileOp
    keeps_attributes = False


class IndexSwitchConversion(_RegionOpConversion):
    root = scf.IndexSwitchOp
    keeps_attributes = False

    def new_operands(self, op: Operation, adaptor: Adaptor) -> Sequence[SSAValue]:
        """It can only switch on an `index`, whatever that type converts to."""
        return op.operands


class YieldConversion(RetypingPattern):
    root = scf.YieldOp

    def match_and_rewrite(
        self, op: scf.YieldOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ) -> None:
        rewriter.replace_op_with_new_op(op, scf.YieldOp(*adaptor.operands))


class ConditionConversion(RetypingPattern):
    root = scf.ConditionOp

    def match_and_rewrite(
        self, op: scf.ConditionOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ) -> None:
        with rewriter.modify_op_in_place(op):
            op.operands = adaptor.operands


def populate_scf_structural_type_conversions(
    patterns: list[ConversionPattern], converter: TypeConverter, benefit: int = 1
) -> None:
    kinds = (
        *(ForConversion, IfConversion, YieldConversion),
        *(WhileConversion, ConditionConversion, IndexSwitchConversion),
    )
    patterns += [kind(converter, benefit) for kind in kinds]


def populate_scf_structural_type_conversion_target(
    converter: TypeConverter, target: ConversionTarget
) -> None:
    """Note that `scf.for` is judged by its results alone, not by its induction variable."""

    def has_legal_results(op: Operation) -> bool:
        return converter.is_legal(op.result_types)

    def yields_legal_values(op: Operation) -> bool:
        handled = isinstance(op.parent_op(), scf.ForOp | scf.IfOp | scf.WhileOp | scf.IndexSwitchOp)
        return not handled or converter.is_legal(op)

    target.add_dynamically_legal_op([scf.ForOp, scf.IfOp, scf.IndexSwitchOp], has_legal_results)
    target.add_dynamically_legal_op(scf.YieldOp, yields_legal_values)
    target.add_dynamically_legal_op([scf.WhileOp, scf.ConditionOp], converter.is_legal)
