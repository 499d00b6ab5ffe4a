"""The pattern creates `memref.alloc`, for which the target has no rule: it is silently undone."""

from xdsl.dialects import arith, memref
from xdsl.ir import Operation

from toycomp.conversion import Adaptor, ConversionPattern, ConversionPatternRewriter
from toycomp.scenarios import Goal, Scenario, legality, pattern

PROGRAM = """
builtin.module {
  func.func @main() {
    %half = arith.constant 21.0 : f64
    %in = memref.alloc() : memref<f64>
    memref.store %half, %in[] : memref<f64>
    %out = "standalone.MyOp"(%in) : (memref<f64>) -> memref<f64>
    toy.print %out : memref<f64>
    return
  }
}
"""


class MyOpLowering(ConversionPattern):
    """`standalone.MyOp` doubles a number, into a new `memref.alloc`."""

    root = "standalone.MyOp"

    def match_and_rewrite(
        self, op: Operation, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        result = rewriter.insert(memref.AllocOp([], [], op.results[0].type))
        number = rewriter.insert(memref.LoadOp.get(adaptor.operands[0], []))
        twice = rewriter.insert(arith.AddfOp(number, number))
        rewriter.insert(memref.StoreOp.get(twice, result, []))
        rewriter.replace_op(op, result.results)


scenario = Scenario(
    "silent_rollback",
    "The silent rollback: why did nothing happen?",
    PROGRAM,
    functions={"standalone.MyOp": lambda op, numbers: numbers.map(lambda each: 2 * each)},
    legal=["builtin.module", "func", "toy.print"],
    switches=[
        legality("memref", "unknown"),
        legality("arith", "legal"),
        legality("standalone", "unknown"),
        pattern(MyOpLowering, converter=False),
    ],
    mended={"memref": "legal"},
    goal=Goal(without=["standalone"]),
)
