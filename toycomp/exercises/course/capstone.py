"""The quiz of the capstone, and its exercises on adding an op. The rest are in `clinic`."""

from collections.abc import Callable, Iterable, Iterator

from xdsl.ir import Operation
from xdsl.irdl import IRDLOperation, irdl_op_definition, operand_def, result_def
from xdsl.passes import ModulePass

from toycomp.conversion import ConversionPattern, ConversionTarget
from toycomp.conversion.names import describe
from toycomp.dialects import Tensor, parse
from toycomp.exercises import Case, Exercise, Quiz, right, wrong
from toycomp.exercises.answers import FUNCTION, OP_CLASS, PASSES, PATTERN_CLASS
from toycomp.exercises.cases import in_main
from toycomp.lowerings.converters import bufferizing_converter
from toycomp.lowerings.toy_to_loops import ToyToLoops
from toycomp.scenarios import Goal, Run, record, record_pipeline

quiz = Quiz(
    "No pass has a pattern for `toy.neg`. What does `toy-to-llvm` do with this program?",
    wrong(
        "It succeeds, and leaves `toy.neg` between two casts.",
        "That is the fate of an op that no target has a rule for, as in lesson 9. But a rule "
        "for a dialect also covers the ops that join the dialect later.",
    ),
    wrong(
        "It fails, with a value that remained live after conversion.",
        "That error comes last, once the walk is over, and is about an op that was allowed to "
        "stay. This run does not get so far.",
    ),
    right(
        "It fails to legalize `toy.neg`.",
        "`convert-toy-to-loops` marks the whole `toy` dialect illegal. So a new op that nobody "
        "lowers is caught at once, and by name.",
    ),
    wrong(
        "It lowers the op from its meaning, which we have just given.",
        "The meaning is for the interpreter only. The driver sees names and types, and has no "
        "idea what an op computes.",
    ),
)


@irdl_op_definition
class _OuterOp(IRDLOperation):
    name = "toy.outer"
    lhs = operand_def()
    rhs = operand_def()
    result = result_def()
    assembly_format = "$lhs `,` $rhs attr-dict `:` type($lhs) `,` type($rhs) `->` type($result)"


def _outer(_: Operation, lhs: Tensor, rhs: Tensor) -> Tensor:
    return Tensor((*lhs.shape, *rhs.shape), [x * y for x in lhs.data for y in rhs.data])


def _flip(_: Operation, tensor: Tensor) -> Tensor:
    width = tensor.shape[-1]
    rows = (tensor.data[start : start + width] for start in range(0, len(tensor.data), width))
    return Tensor(tensor.shape, [number for row in rows for number in reversed(row)])


_OUTER_PROGRAMS = {
    "two by three": in_main("""
        %a = toy.constant dense<[1.0, 2.0]> : tensor<2xf64>
        %b = toy.constant dense<[3.0, 4.0, 5.0]> : tensor<3xf64>
        %table = toy.outer %a, %b : tensor<2xf64>, tensor<3xf64> -> tensor<2x3xf64>
        toy.print %table : tensor<2x3xf64>
    """),
    "a square, used again": in_main("""
        %a = toy.constant dense<[2.0, -1.0]> : tensor<2xf64>
        %b = toy.constant dense<[0.5, 7.0]> : tensor<2xf64>
        %table = toy.outer %a, %b : tensor<2xf64>, tensor<2xf64> -> tensor<2x2xf64>
        %twice = toy.add %table, %table : tensor<2x2xf64>
        toy.print %twice : tensor<2x2xf64>
    """),
    "one column": in_main("""
        %a = toy.constant dense<[1.0, 2.0, 3.0]> : tensor<3xf64>
        %b = toy.constant dense<[10.0]> : tensor<1xf64>
        %table = toy.outer %a, %b : tensor<3xf64>, tensor<1xf64> -> tensor<3x1xf64>
        toy.print %table : tensor<3x1xf64>
    """),
}


def _interpret(program: str, op: type[Operation], meaning: Callable[..., Tensor]) -> Run:
    module = parse(program, ops=[op])

    def checked(*arguments: object) -> Tensor:
        tensor = meaning(*arguments)
        if not isinstance(tensor, Tensor):
            raise TypeError(f"return a `Tensor(shape, data)`, not {describe(tensor)}")
        if not all(isinstance(number, int | float) for number in tensor.data):
            raise TypeError("a tensor's `data` is one flat list of numbers")
        return tensor

    return record(module, ConversionTarget(), [], functions={"toy.outer": checked})


def _prints_the_outer_product(run: Run) -> Iterator[str]:
    expected = record(run.module, ConversionTarget(), [], functions={"toy.outer": _outer}).output
    if not isinstance(run.execution, str):
        yield f"it cannot be run: {run.execution.cause}"
    elif run.output != expected:
        yield f"it prints {_rows(run.execution)}, but should print {_rows(expected or '')}"


def _rows(printed: str) -> str:
    return f"`{[[float(word) for word in line.split()] for line in printed.splitlines()]}`"


define = Exercise(
    title="define an op",
    takes=[OP_CLASS, FUNCTION],
    cases=[Case(*each, _prints_the_outer_product) for each in _OUTER_PROGRAMS.items()],
    run=_interpret,
    panes=["before"],
    says_why=False,
    hints=[
        "The format lists what is written after the op's name, in order. The starter's reads "
        "one operand and one operand type, and the op has two of each.",
        "`data` is flat, and goes row by row: first `lhs.data[0]` times every number of `rhs`, "
        "then `lhs.data[1]` times every number.",
    ],
    solved="""
        @irdl_op_definition
        class OuterOp(IRDLOperation):
            name = "toy.outer"
            lhs = operand_def()
            rhs = operand_def()
            result = result_def()
            assembly_format = (
                "$lhs `,` $rhs attr-dict `:` type($lhs) `,` type($rhs) `->` type($result)"
            )


        def outer(op, lhs, rhs):
            return Tensor((*lhs.shape, *rhs.shape), [x * y for x in lhs.data for y in rhs.data])
    """,
    why="The format names every operand and every type, so the parser can build the op from it. "
    "In the meaning, the inner loop is over `rhs`, since a row is stored in one piece.",
)


def _lower_outer(program: str, pattern: Callable[..., ConversionPattern]) -> Run:
    loops = ToyToLoops().conversion()
    return record(
        parse(program, ops=[_OuterOp]),
        loops.target,
        [*loops.patterns, pattern(bufferizing_converter())],
        goal=Goal(without=["toy.outer"]),
        functions={"toy.outer": _outer},
    )


lower_it = Exercise(
    title="lower it",
    takes=[PATTERN_CLASS],
    cases=[Case(*each) for each in _OUTER_PROGRAMS.items()],
    run=_lower_outer,
    hints=[
        "The buffer has two dimensions, so `indices` is a pair. Each operand has one dimension, "
        "so each `load` takes a list of one index.",
        "`NegLowering` borrowed its operand's type, but no operand has the shape of this result. "
        "The pattern has a `self.type_converter`: ask it what `op.result.type` becomes.",
    ],
    solved="""
        class OuterLowering(ConversionPattern):
            root = "toy.outer"

            def match_and_rewrite(self, op, adaptor, rewriter):
                def element(builder, indices):
                    i, j = indices
                    x, y = load(builder, adaptor.lhs, [i]), load(builder, adaptor.rhs, [j])
                    return builder.insert(arith.MulfOp(x, y)).result

                type = self.type_converter.convert_type(op.result.type)
                rewriter.replace_op(op, [new_buffer(rewriter, type, element)])
    """,
    why="The adaptor supplies converted operands, and the converter supplies converted result "
    "types. All that the pattern creates is `arith`, `memref` and `scf`, which the pass's target "
    "calls legal, so the work stands.",
)


def _compile(program: str, op: type[Operation], passes: Iterable[ModulePass | str]) -> Run:
    module = parse(program, ops=[op])
    return record_pipeline(module, passes, Goal(only=["llvm"]), {"toy.flip": _flip})


def _reaches_llvm_and_flips(run: Run) -> Iterator[str]:
    """`llvm` cannot be interpreted, so the program is run just after `toy.flip` has gone."""
    yield from run.misses
    if not run.goal_met:
        return
    gone = next(n for n, stage in enumerate(run.stages, 1) if not stage.counts["toy.flip"])
    lowered, name = Run(run.input, run.plan[:gone], Goal()), run.stages[gone - 1].name
    if lowered.prints_differently:
        yield f"after `{name}`, the program prints something else"
    elif lowered.output is None:
        yield f"after `{name}`, it cannot be interpreted: lower `toy.flip` before going to `llvm`"


all_the_way = Exercise(
    title="all the way",
    takes=[OP_CLASS, PASSES],
    cases=[
        Case(
            "a row",
            in_main("""
                %a = toy.constant dense<[1.0, 2.0, 3.0]> : tensor<3xf64>
                %b = "toy.flip"(%a) : (tensor<3xf64>) -> tensor<3xf64>
                toy.print %b : tensor<3xf64>
            """),
            _reaches_llvm_and_flips,
        ),
        Case(
            "a matrix that is passed to a function",
            in_main(
                """
                %a = toy.constant dense<[[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]> : tensor<3x2xf64>
                func.call @mirror(%a) : (tensor<3x2xf64>) -> ()
                """,
                """
                func.func @mirror(%a: tensor<3x2xf64>) {
                  %b = "toy.flip"(%a) : (tensor<3x2xf64>) -> tensor<3x2xf64>
                  toy.print %b : tensor<3x2xf64>
                  func.return
                }
                """,
            ),
            _reaches_llvm_and_flips,
        ),
    ],
    run=_compile,
    panes=["verdict", "graph"],
    hints=[
        "You need what `toy.neg` needed: a pattern, a pass, and a place in the list. Which of "
        "toy's passes does not tolerate a toy op that it has never heard of?",
        "If the last dimension has `n` elements, element `[..., j]` of the result is element "
        "`[..., n - 1 - j]` of the input.",
        "`n` is a Python number, but `j` is a value of the program. So `n - 1` becomes an "
        "`arith.constant`, and the subtraction an op in the loop's body.",
    ],
    solved="""
        @irdl_op_definition
        class FlipOp(IRDLOperation):
            name = "toy.flip"
            input = operand_def()
            result = result_def()


        class FlipLowering(ConversionPattern):
            root = FlipOp

            def match_and_rewrite(self, op, adaptor, rewriter):
                width = op.input.type.get_shape()[-1]
                last = rewriter.insert(arith.ConstantOp.from_int_and_width(width - 1, IndexType()))

                def element(builder, indices):
                    mirrored = builder.insert(arith.SubiOp(last, indices[-1])).result
                    return load(builder, adaptor.input, [*indices[:-1], mirrored])

                rewriter.replace_op(op, [new_buffer(rewriter, adaptor.input.type, element)])


        class FlipToLoops(ConversionPass):
            name = "convert-flip-to-loops"

            def conversion(self):
                target = ConversionTarget()
                target.add_legal_dialect("arith", "memref", "scf")
                target.add_illegal_op(FlipOp)
                return Conversion(target, [FlipLowering(bufferizing_converter())])


        passes = [FlipToLoops(), "toy-to-llvm"]
    """,
    why="The new pass goes first, as `convert-toy-to-loops` would fail on the op. It leaves "
    "`arith`, `memref` and `scf`, which the later passes lower already, and casts, which cancel "
    "once its neighbours are converted too.",
)
