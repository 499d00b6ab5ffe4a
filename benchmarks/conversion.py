"""The driver beside xDSL's own rewriting: 12 patterns take arith on index to llvm on i64."""

import gc
import random
import time

from xdsl.dialects import arith, func, llvm
from xdsl.dialects.builtin import IndexType, ModuleOp, i64
from xdsl.ir import Block, Region
from xdsl.pattern_rewriter import (
    GreedyRewritePatternApplier,
    PatternRewriteWalker,
    RewritePattern,
    TypeConversionPattern,
    attr_type_rewrite_pattern,
)

from benchmarks.measure import best_of, duration, ratio, table
from toycomp import conversion
from toycomp.conversion import ConversionPattern, ConversionTarget, TypeConverter

LOWERINGS = {
    arith.AddiOp: llvm.AddOp,
    arith.SubiOp: llvm.SubOp,
    arith.MuliOp: llvm.MulOp,
    arith.DivSIOp: llvm.SDivOp,
    arith.DivUIOp: llvm.UDivOp,
    arith.RemSIOp: llvm.SRemOp,
    arith.RemUIOp: llvm.URemOp,
    arith.AndIOp: llvm.AndOp,
    arith.OrIOp: llvm.OrOp,
    arith.XOrIOp: llvm.XOrOp,
    arith.ShLIOp: llvm.ShlOp,
    arith.ShRSIOp: llvm.AShrOp,
}


def program(size, per_function):
    dice, functions = random.Random(size), []
    for number in range(size // per_function):
        block = Block(arg_types=[IndexType(), IndexType()])
        values = list(block.args)
        for _ in range(per_function):
            op = dice.choice(list(LOWERINGS))(values[-1], dice.choice(values[-20:]), IndexType())
            block.add_op(op)
            values.append(op.result)
        block.add_op(func.ReturnOp(values[-1]))
        functions.append(func.FuncOp(f"f{number}", (block.arg_types, [IndexType()]), Region(block)))
    return ModuleOp(functions)


def build(kind, operands):
    return kind.create(operands=operands, result_types=[i64])


class Lower(ConversionPattern):
    def __init__(self, converter, root, new, benefit=1):
        super().__init__(converter, benefit)
        self.root, self.new = root, new

    def match_and_rewrite(self, op, adaptor, rewriter):
        rewriter.replace_op(op, rewriter.insert(build(self.new, adaptor.operands)).results)


def with_toycomp(module, rollbacks=False):
    converter = TypeConverter()
    converter.add_conversion(lambda type: i64 if type == IndexType() else type)
    target = ConversionTarget()
    target.add_legal_dialect("llvm")
    target.add_illegal_dialect("arith")
    target.add_dynamically_legal_op(
        func.FuncOp, lambda op: converter.is_signature_legal(op.function_type)
    )
    target.add_dynamically_legal_op(func.ReturnOp, converter.is_legal)
    patterns = [Lower(converter, old, new) for old, new in LOWERINGS.items()]
    if rollbacks:  # Each op first meets a pattern that leads nowhere.
        patterns += [Lower(converter, old, arith.MinSIOp, benefit=2) for old in LOWERINGS]
    conversion.populate_function_op_interface_type_conversion_pattern(patterns, converter)
    conversion.populate_return_op_type_conversion_pattern(patterns, converter)
    assert conversion.apply_partial_conversion(module, target, patterns).success


class XdslLower(RewritePattern):
    def __init__(self, root, new):
        self.root, self.new = root, new

    def match_and_rewrite(self, op, rewriter):
        if isinstance(op, self.root):
            rewriter.replace(op, build(self.new, op.operands))


class IndexToI64(TypeConversionPattern):
    @attr_type_rewrite_pattern
    def convert_type(self, typ: IndexType):
        return i64


def with_xdsl(module):
    patterns = [IndexToI64(recursive=True), *(XdslLower(*pair) for pair in LOWERINGS.items())]
    PatternRewriteWalker(GreedyRewritePatternApplier(patterns)).rewrite_module(module)


def per_op(lower, size, per_function):
    def work(module):
        lower(module)
        gc.collect(0)  # Garbage that was put off counts too.

    repeat = {1000: 7, 10_000: 3}.get(size, 1)
    seconds = best_of(
        work, setup=lambda: program(size, per_function), repeat=repeat, clock=time.process_time
    )
    return seconds / size


def main():
    ours, theirs = program(200, 100), program(200, 100)
    with_toycomp(ours)
    with_xdsl(theirs)
    assert str(ours) == str(theirs), "the two must do the same job"

    rows = []
    for size in (1000, 10_000, 100_000):
        xdsl, toycomp = per_op(with_xdsl, size, 100), per_op(with_toycomp, size, 100)
        one_block = per_op(with_toycomp, size, size)
        rollbacks = per_op(lambda module: with_toycomp(module, rollbacks=True), size, 100)
        times = map(duration, (xdsl, toycomp, one_block, rollbacks))
        rows.append([f"{size:,}", *times, ratio(xdsl, toycomp)])
    header = ["ops", "xDSL", "toycomp", "in one block", "with a rollback per op", "xDSL / toycomp"]
    table("Conversion, CPU time per op (goal: 5x or more; 100k within 2x of 1k)", header, rows)


if __name__ == "__main__":
    main()
