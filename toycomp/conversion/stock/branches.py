"""Branches, and the blocks that they lead to."""

from collections.abc import Sequence

from xdsl.dialects import cf
from xdsl.ir import Block, Operation, SSAValue

from toycomp.conversion.adaptor import Adaptor, Values
from toycomp.conversion.pattern import ConversionPattern, OpInterface
from toycomp.conversion.rewriter import ConversionPatternRewriter
from toycomp.conversion.stock.retyping import RetypingPattern
from toycomp.conversion.type_converter import TypeConverter


class BranchOperandsConversion(RetypingPattern):
    """Updates what a branch passes on, and converts no block: something else must do that."""

    root = OpInterface("branch", (cf.BranchOp, cf.ConditionalBranchOp, cf.SwitchOp))
    one_to_n = False

    def match_and_rewrite(
        self, op: Operation, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ) -> None:
        # MLIR counts the successors of the block's last op, which may be a replaced terminator.
        terminator = op.parent.last_op if op.parent else None
        passed = _passed_on(op)[: len(terminator.successors) if terminator else 0]
        start = 0 if isinstance(op, cf.BranchOp) else 1  # The condition is not passed on.
        end = start + sum(map(len, passed))
        with rewriter.modify_op_in_place(op):
            op.operands = [*op.operands[:start], *adaptor.operands[start:end], *op.operands[end:]]


class _StructuralBranchConversion(RetypingPattern):
    """Builds the branch again, and converts each successor to the types that it now passes."""

    def successors(
        self,
        op: Operation,
        passed: Sequence[Sequence[SSAValue]],
        rewriter: ConversionPatternRewriter,
    ) -> list[Block] | None:
        """The converted successors, or None once it has been noted why not."""
        for index, values in enumerate(passed):
            block, types = op.successors[index], [value.type for value in values]
            if list(block.arg_types) == types:
                continue
            signature = self.converter.convert_block_signature(block)
            if signature is None or signature.converted_types != types:
                why = f"successor #{index} does not convert to the types that it would be passed"
                rewriter.notify_match_failure(op, why)
                return None
            rewriter.apply_signature_conversion(block, signature, self.converter)
        return list(op.successors)


class BranchConversion(_StructuralBranchConversion):
    root = cf.BranchOp

    def match_and_rewrite(
        self, op: cf.BranchOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ) -> bool | None:
        blocks = self.successors(op, [adaptor.operands], rewriter)
        if blocks is None:
            return False
        rewriter.replace_op_with_new_op(op, cf.BranchOp(blocks[0], *adaptor.operands))


class ConditionalBranchConversion(_StructuralBranchConversion):
    root = cf.ConditionalBranchOp

    def match_and_rewrite(
        self, op: cf.ConditionalBranchOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ) -> bool | None:
        if len(adaptor.cond) != 1:
            return rewriter.notify_match_failure(op, "the condition is not one value")
        passed = [_flat(adaptor.then_arguments), _flat(adaptor.else_arguments)]
        blocks = self.successors(op, passed, rewriter)
        if blocks is None:
            return False
        branch = cf.ConditionalBranchOp(adaptor.cond[0], blocks[0], passed[0], blocks[1], passed[1])
        rewriter.replace_op_with_new_op(op, branch)


class SwitchConversion(_StructuralBranchConversion):
    root = cf.SwitchOp
    one_to_n = False

    def match_and_rewrite(
        self, op: cf.SwitchOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ) -> bool | None:
        operands = iter(adaptor.case_operands)
        cases = [[next(operands) for _ in case] for case in op.case_operand]
        default = adaptor.default_operands
        blocks = self.successors(op, [default, *cases], rewriter)
        if blocks is None:
            return False
        switch = cf.SwitchOp(adaptor.flag, blocks[0], default, op.case_values, blocks[1:], cases)
        rewriter.replace_op_with_new_op(op, switch)


def populate_branch_op_interface_type_conversion_pattern(
    patterns: list[ConversionPattern], converter: TypeConverter, benefit: int = 1
) -> None:
    patterns.append(BranchOperandsConversion(converter, benefit))


def populate_cf_structural_type_conversions(
    patterns: list[ConversionPattern], converter: TypeConverter, benefit: int = 1
) -> None:
    kinds = (BranchConversion, ConditionalBranchConversion, SwitchConversion)
    patterns += [kind(converter, benefit) for kind in kinds]


def _passed_on(branch: Operation) -> list[Sequence[SSAValue]]:
    """For each successor, the operands that go to it."""
    if isinstance(branch, cf.ConditionalBranchOp):
        return [branch.then_arguments, branch.else_arguments]
    if isinstance(branch, cf.SwitchOp):
        return [branch.default_operands, *branch.case_operand]
    return [branch.operands]


def _flat(groups: Sequence[Values]) -> list[SSAValue]:
    return [value for group in groups for value in group]
