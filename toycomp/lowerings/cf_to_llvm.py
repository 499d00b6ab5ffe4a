"""Branches, and with them the arguments of the blocks that they lead to."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.dialects import cf, llvm
from xdsl.ir import Block

from toycomp.conversion import Adaptor, ConversionPatternRewriter
from toycomp.lowerings.to_llvm import LLVMPass, LLVMPattern, LLVMTypeConverter


class _BranchPattern(LLVMPattern):
    def converted(self, block: Block, rewriter: ConversionPatternRewriter) -> Block:
        """The first branch to reach a block converts it. The others find it done."""
        if self.converter.is_legal(block.arg_types):
            return block
        signature = self.converter.convert_block_signature(block)
        assert signature is not None, "the adaptor has converted operands of these very types"
        return rewriter.apply_signature_conversion(block, signature, self.converter)


class BranchLowering(_BranchPattern):
    root = cf.BranchOp

    def match_and_rewrite(
        self, op: cf.BranchOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        successor = self.converted(op.successor, rewriter)
        rewriter.replace_op_with_new_op(op, llvm.BrOp(successor, *adaptor.operands))


class ConditionalBranchLowering(_BranchPattern):
    root = cf.ConditionalBranchOp

    def match_and_rewrite(
        self, op: cf.ConditionalBranchOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        branch = llvm.CondBrOp(
            adaptor.cond,
            self.converted(op.then_block, rewriter),
            adaptor.then_arguments,
            self.converted(op.else_block, rewriter),
            adaptor.else_arguments,
        )
        rewriter.replace_op_with_new_op(op, branch)


@dataclass(frozen=True)
class CFToLLVM(LLVMPass):
    """Turns `cf.br` and `cf.cond_br` into llvm."""

    name = "convert-cf-to-llvm"

    def patterns(self, converter: LLVMTypeConverter) -> list[LLVMPattern]:
        return [BranchLowering(converter), ConditionalBranchLowering(converter)]
