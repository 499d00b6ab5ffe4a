"""Structured control flow becomes blocks and branches. No type changes, so no casts appear.

Each pattern cuts the op's block in two, moves the op's regions in between, and joins them up.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from xdsl.dialects import arith, cf, scf
from xdsl.ir import Block, Operation, Region
from xdsl.rewriter import BlockInsertPoint, InsertPoint

from toycomp.conversion import (
    Adaptor,
    ConversionPattern,
    ConversionPatternRewriter,
    ConversionTarget,
)
from toycomp.lowerings.conversion_pass import Conversion, ConversionPass

_PIECE = 250
"""A much longer block is first cut into pieces of this many ops."""


def _ops_from(op: Operation | None) -> Iterator[Operation]:
    while op is not None:
        yield op
        op = op.next_op


def _cut_at(op: Operation, rewriter: ConversionPatternRewriter) -> tuple[Block, Block]:
    """The block that ends before `op`, and the one that goes on from there."""
    before = op.parent
    assert before is not None
    # A cut moves all the ops after it, so many loops in one long block would take quadratic time.
    if any(islice(_ops_from(op), 2 * _PIECE, None)):
        for start in reversed(list(_ops_from(op))[_PIECE::_PIECE]):
            piece = rewriter.split_block(before, start)
            rewriter.insert(cf.BranchOp(piece), InsertPoint.at_end(before))
    return before, rewriter.split_block(before, op)


def _move(
    region: Region, before: Block, rewriter: ConversionPatternRewriter
) -> tuple[Block, Operation]:
    """Move a region's blocks out of their op. Returns the first block and the terminator."""
    first, last = region.first_block, region.last_block
    assert first and last and last.last_op
    rewriter.inline_region_before(region, before)
    return first, last.last_op


def _swap(terminator: Operation, ops: list[Operation], rewriter: ConversionPatternRewriter):
    rewriter.insert(ops, InsertPoint.before(terminator))
    rewriter.erase_op(terminator)


class ForLowering(ConversionPattern):
    """before ─▶ header(i, carried...) ─▶ after, with the body leading back to the header."""

    root = scf.ForOp

    def match_and_rewrite(
        self, op: scf.ForOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        before, after = _cut_at(op, rewriter)
        header, end = _move(op.body, after, rewriter)
        assert header.first_op is not None
        body = rewriter.split_block(header, header.first_op)
        index, *carried = header.args

        enter = cf.BranchOp(header, adaptor.lb, *adaptor.iter_args)
        rewriter.insert(enter, InsertPoint.at_end(before))

        more = arith.CmpiOp(index, adaptor.ub, "slt")
        test = cf.ConditionalBranchOp(more, body, [], after, [])
        rewriter.insert([more, test], InsertPoint.at_end(header))

        following = arith.AddiOp(index, adaptor.step)
        _swap(end, [following, cf.BranchOp(header, following, *end.operands)], rewriter)
        rewriter.replace_op(op, carried)


class IfLowering(ConversionPattern):
    """before ─▶ then or else ─▶ join(results...) ─▶ after"""

    root = scf.IfOp

    def match_and_rewrite(
        self, op: scf.IfOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        before, after = _cut_at(op, rewriter)
        join = after
        if op.results:
            join = rewriter.create_block(BlockInsertPoint.before(after), op.result_types)
            rewriter.insert(cf.BranchOp(after), InsertPoint.at_end(join))

        def arm(region: Region) -> Block:
            if region.first_block is None:
                return join
            first, end = _move(region, join, rewriter)
            _swap(end, [cf.BranchOp(join, *end.operands)], rewriter)
            return first

        test = cf.ConditionalBranchOp(
            adaptor.cond, arm(op.true_region), [], arm(op.false_region), []
        )
        rewriter.insert(test, InsertPoint.at_end(before))
        rewriter.replace_op(op, join.args)


class WhileLowering(ConversionPattern):
    """before ─▶ header(carried...) ─▶ after, with the body leading back to the header."""

    root = scf.WhileOp

    def match_and_rewrite(
        self, op: scf.WhileOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        before, after = _cut_at(op, rewriter)
        header, condition = _move(op.before_region, after, rewriter)
        body, end = _move(op.after_region, after, rewriter)
        again, *results = condition.operands

        rewriter.insert(cf.BranchOp(header, *adaptor.operands), InsertPoint.at_end(before))
        _swap(condition, [cf.ConditionalBranchOp(again, body, results, after, [])], rewriter)
        _swap(end, [cf.BranchOp(header, *end.operands)], rewriter)
        rewriter.replace_op(op, results)


@dataclass(frozen=True)
class SCFToCF(ConversionPass):
    """Turns `scf.for`, `scf.if` and `scf.while` into branches."""

    name = "convert-scf-to-cf"

    def conversion(self) -> Conversion:
        target = ConversionTarget()
        target.add_illegal_op(scf.ForOp, scf.IfOp, scf.WhileOp)
        target.mark_unknown_op_dynamically_legal(lambda op: True)
        return Conversion(target, [ForLowering(), IfLowering(), WhileLowering()])
