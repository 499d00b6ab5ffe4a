"""The capstone's clinic: broken conversions that do not say which lesson they belong to."""

from collections.abc import Iterator
from functools import partial

from xdsl.dialects.builtin import IndexType, TensorType

from toycomp.exercises import Case, Exercise
from toycomp.exercises.answers import PATTERNS, TARGET
from toycomp.exercises.cases import in_main
from toycomp.scenarios import Goal, Run, record

first = Exercise(
    title="the first patient",
    takes=[TARGET, PATTERNS],
    cases=[
        Case(
            "one mean",
            in_main("""
                %a = arith.constant 1.0 : f64
                %b = arith.constant 4.0 : f64
                %mean = "stats.mean"(%a, %b) : (f64, f64) -> f64
                printf.print_format "{}", %mean : f64
            """),
        ),
        Case(
            "a mean of three, in a function",
            in_main(
                """
                %a = arith.constant 3.0 : f64
                %b = arith.constant -9.0 : f64
                %weighted = func.call @weigh(%a, %b) : (f64, f64) -> f64
                printf.print_format "{}", %weighted : f64
                """,
                """
                func.func @weigh(%a: f64, %b: f64) -> f64 {
                  %mean = "stats.mean"(%a, %a, %b) : (f64, f64, f64) -> f64
                  func.return %mean : f64
                }
                """,
            ),
        ),
    ],
    run=partial(
        record,
        goal=Goal(without=["stats"]),
        functions={"stats.mean": lambda op, *numbers: sum(numbers) / len(numbers)},
    ),
    panes=["verdict", "trace"],
    says_why=False,
    hints=[
        "The error names `stats.mean`. Was its pattern tried? The trace shows how far it got.",
        "List the ops that the pattern creates, and ask the target about each. That such an op "
        "is tolerated in the input proves nothing. This is lesson 3.",
    ],
    solved="""
        class MeanLowering(ConversionPattern):
            root = "stats.mean"

            def match_and_rewrite(self, op, adaptor, rewriter):
                total, *rest = adaptor.operands
                for number in rest:
                    total = rewriter.insert(arith.AddfOp(total, number))
                count = rewriter.insert(arith.ConstantOp(FloatAttr(len(rest) + 1, f64)))
                rewriter.replace_op_with_new_op(op, arith.DivfOp(total, count))


        target = ConversionTarget()
        target.add_legal_op(arith.AddfOp, arith.DivfOp, arith.ConstantOp)
        target.add_illegal_dialect("stats")
    """,
    why="The pattern creates an `arith.constant`, for which the target had no rule. The input's "
    "constants may stay unknown, but a new op has to be legal, so the pattern was rolled back. "
    "The error could only name the op that was left.",
)

_BUFFERIZED = Goal(without_types=[TensorType], becomes={"func.call": "func.call"})

second = Exercise(
    title="the second patient",
    takes=[TARGET, PATTERNS],
    cases=[
        Case(
            "a tensor goes in",
            in_main(
                """
                %a = toy.constant dense<[1.0, 2.0]> : tensor<2xf64>
                func.call @report(%a) : (tensor<2xf64>) -> ()
                """,
                """
                func.func @report(%a: tensor<2xf64>) {
                  toy.print %a : tensor<2xf64>
                  func.return
                }
                """,
            ),
        ),
        Case(
            "a tensor comes out",
            in_main(
                """
                %a = func.call @make() : () -> tensor<1x2xf64>
                toy.print %a : tensor<1x2xf64>
                """,
                """
                func.func @make() -> tensor<1x2xf64> {
                  %a = toy.constant dense<[[3.0, 4.0]]> : tensor<1x2xf64>
                  func.return %a : tensor<1x2xf64>
                }
                """,
            ),
        ),
    ],
    run=partial(record, goal=_BUFFERIZED),
    says_why=False,
    hints=[
        "Compare the IR before and after. Which op kept its tensor, and does the target think "
        "that it needs any work?",
        "`is_legal(op)` looks at an op's operands and results. A `func.func` has neither: its "
        "types are in `op.function_type`. This is lesson 6.",
    ],
    solved="""
        converter = bufferizing_converter()
        patterns = list(ToyToLoops().conversion().patterns)
        populate_function_op_interface_type_conversion_pattern(patterns, converter)
        populate_call_op_type_conversion_pattern(patterns, converter)
        populate_return_op_type_conversion_pattern(patterns, converter)

        target = ConversionTarget()
        target.add_legal_dialect("arith", "memref", "scf")
        target.add_dynamically_legal_dialect(["toy", "func"], converter.is_legal)
        target.add_dynamically_legal_op(
            "func.func", lambda op: converter.is_signature_legal(op.function_type)
        )
    """,
    why="A function has no operands or results, so `is_legal` passed every one, and its pattern "
    "never ran. Calls and returns were converted, and no longer matched the signatures. The "
    "op's own rule, which outranks its dialect's, now looks at the signature.",
)


def _computes_in_i32(run: Run) -> Iterator[str]:
    yield from run.misses
    types = {str(type) for op in run.module.walk() for type in op.result_types}
    if run.goal_met and types != {"i32"}:
        yield "it has values that are not `i32`"


third = Exercise(
    title="the third patient",
    takes=[TARGET, PATTERNS],
    cases=[
        Case(
            "a difference",
            in_main("""
                %a = index.constant 7
                %b = index.constant 2
                %c = index.sub %a, %b
                printf.print_format "{}", %c : index
            """),
            _computes_in_i32,
        ),
        Case(
            "a difference of differences",
            in_main("""
                %a = index.constant 30
                %b = index.constant 4
                %c = index.sub %a, %b
                %d = index.sub %c, %b
                printf.print_format "{} {}", %c : index, %d : index
            """),
            _computes_in_i32,
        ),
    ],
    run=partial(record, goal=Goal(without=["index"], without_types=[IndexType])),
    panes=["verdict", "ir", "trace"],
    says_why=False,
    hints=[
        "No pattern is tried, so the target finds every op legal. It only asks the converter. "
        "What is `converter.convert_type(IndexType())`?",
        "The rule that was added last is asked first, and the first answer counts.",
        "Then a second fault shows. Of which type are the operands that `SubLowering` builds "
        "on? Both faults are from lesson 4.",
    ],
    solved="""
        class SubLowering(ConversionPattern):
            root = "index.sub"

            def match_and_rewrite(self, op, adaptor, rewriter):
                rewriter.replace_op_with_new_op(op, arith.SubiOp(adaptor.lhs, adaptor.rhs))


        class ConstantLowering(ConversionPattern):
            root = "index.constant"

            def match_and_rewrite(self, op, adaptor, rewriter):
                number = arith.ConstantOp.from_int_and_width(op.value.value.data, i32)
                rewriter.replace_op_with_new_op(op, number)


        class PrintUpdate(ConversionPattern):
            root = "printf.print_format"

            def match_and_rewrite(self, op, adaptor, rewriter):
                with rewriter.modify_op_in_place(op):
                    op.operands = adaptor.operands


        converter = TypeConverter()
        converter.add_conversion(lambda type: type)
        converter.add_conversion(lambda type: i32 if type == IndexType() else None)
        target = ConversionTarget()
        target.mark_unknown_op_dynamically_legal(converter.is_legal)
        patterns = [SubLowering(converter), ConstantLowering(converter), PrintUpdate(converter)]
    """,
    why="The rule that keeps every type was the newest, so it hid the rule for `index`, and all "
    "was legal. That in turn hid the second fault: `op.lhs` is the old `index` value, and only "
    "the adaptor has the `i32`.",
)
