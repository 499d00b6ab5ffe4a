"""The quiz and exercises of "How do I change a function's signature?"."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from xdsl.context import Context
from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp, TensorType
from xdsl.passes import ModulePass

from toycomp.conversion import (
    CallConversion,
    ConversionPattern,
    ConversionTarget,
    FunctionSignatureConversion,
    ReturnConversion,
    TypeConverter,
)
from toycomp.exercises import Case, Exercise, Quiz, right, wrong
from toycomp.exercises.answers import FUNCTION, PATTERN_CLASS
from toycomp.exercises.cases import in_main
from toycomp.report.findings import counted
from toycomp.scenarios import Goal, Run, record, record_pipeline
from toycomp.scenarios.catalog.parts import PrintfLowering
from toycomp.scenarios.catalog.return_type import ShapeLowering, tensor_to_i32

quiz = Quiz(
    "We give this converter to `ShapeLowering`, and change nothing else. What happens?",
    wrong(
        "The function returns an `i32`: the driver applies the rule to every tensor it finds.",
        "The driver never goes looking for types. It uses a converter to prepare the operands "
        "of the pattern that holds it, and no pattern here is about the function.",
    ),
    wrong(
        "The return takes the `i32`, but the signature is left behind.",
        "That is what replacing all uses would do in a plain pass. The conversion driver never "
        "hands an op a value of another type unless a pattern for that op asks for it.",
    ),
    right(
        "The same error.",
        "The return is not touched, so it still needs a tensor. A type rule does not say how to "
        "get one back from an `i32`.",
    ),
    wrong(
        "It fails on `func.func`, whose type is now illegal.",
        "Legality is up to the target, and the target has not heard of the converter. To it, "
        "`func.func` is unknown, which a partial conversion lets pass.",
    ),
)

_PRINTS_STAY = {"printf.print_format": "printf.print_format"}


def _convert(
    program: str,
    function: type[ConversionPattern] = FunctionSignatureConversion,
    call: type[ConversionPattern] = CallConversion,
) -> Run:
    converter = TypeConverter()
    converter.add_conversion(lambda type: type)
    converter.add_conversion(tensor_to_i32)
    target = ConversionTarget()
    target.mark_unknown_op_dynamically_legal(converter.is_legal)
    target.add_dynamically_legal_op(
        func.FuncOp, lambda op: converter.is_signature_legal(op.function_type)
    )
    patterns = [ShapeLowering, PrintfLowering, ReturnConversion, function, call]
    return record(
        program,
        target,
        [pattern(converter) for pattern in patterns],
        goal=Goal(without_types=[TensorType], becomes=_PRINTS_STAY | {"func.call": "func.call"}),
        # A shape stands for its sum from the start, so that before and after print the same.
        functions={"shape.const_shape": lambda op: sum(op.extents)},
    )


_SHAPES = [
    Case(
        "a shape is returned",
        in_main(
            """
            %shape = func.call @make() : () -> tensor<2xindex>
            printf.print_format "{}", %shape : tensor<2xindex>
            """,
            """
            func.func @make() -> tensor<2xindex> {
              %shape = shape.const_shape [4, 5] : tensor<2xindex>
              func.return %shape : tensor<2xindex>
            }
            """,
        ),
    ),
    Case(
        "a shape and a float go in and come out",
        in_main(
            """
            %shape = shape.const_shape [7] : tensor<1xindex>
            %half = arith.constant 0.5 : f64
            %a, %b = func.call @swap(%shape, %half)
                : (tensor<1xindex>, f64) -> (f64, tensor<1xindex>)
            printf.print_format "{} {}", %a : f64, %b : tensor<1xindex>
            """,
            """
            func.func @swap(%shape: tensor<1xindex>, %x: f64) -> (f64, tensor<1xindex>) {
              func.return %x, %shape : f64, tensor<1xindex>
            }
            """,
        ),
    ),
    Case(
        "a function that is only declared",
        """
        builtin.module {
          func.func private @reserve(tensor<2xindex>)
          func.func @prepare(%shape: tensor<2xindex>) {
            func.call @reserve(%shape) : (tensor<2xindex>) -> ()
            func.return
          }
        }
        """,
    ),
]

calls = Exercise(
    title="the callers",
    takes=[PATTERN_CLASS],
    cases=_SHAPES,
    run=lambda program, pattern: _convert(program, call=pattern),
    hints=[
        "A call has old types in two places: its operands and its results.",
        "The converted operands are in the adaptor. The result types you convert yourself.",
        "`rewriter.replace_op_with_new_op(op, new)` inserts the new call and hands its results "
        "to the old call's users.",
    ],
    solved="""
        class CallLowering(ConversionPattern):
            root = func.CallOp

            def match_and_rewrite(self, op, adaptor, rewriter):
                types = self.type_converter.convert_types(op.result_types)
                call = func.CallOp(op.callee, adaptor.operands, types)
                rewriter.replace_op_with_new_op(op, call)
    """,
    why="The pattern never looks at the callee, which may not even be converted yet. Call and "
    "function agree in the end because both ask the same converter.",
)

entry_block = Exercise(
    title="the function",
    takes=[PATTERN_CLASS],
    cases=_SHAPES,
    run=_convert,
    hints=[
        "Compare the function's type with the types of its arguments in the result. The first "
        "program passes because it has no arguments.",
        "Convert the entry block if there is one. A declaration needs only its new type.",
    ],
    solved="""
        class FunctionLowering(ConversionPattern):
            root = func.FuncOp

            def match_and_rewrite(self, op, adaptor, rewriter):
                converter = self.type_converter
                inputs = converter.convert_types(op.function_type.inputs)
                outputs = converter.convert_types(op.function_type.outputs)
                with rewriter.modify_op_in_place(op):
                    op.function_type = FunctionType.from_lists(inputs, outputs)
                if entry := op.body.first_block:
                    plan = converter.convert_block_signature(entry)
                    rewriter.apply_signature_conversion(entry, plan, converter)
    """,
    why="The signature conversion swaps in a block with `i32` arguments, and notes that each "
    "replaces an old one. The patterns for the body then find them in their adaptors.",
)


@dataclass(frozen=True)
class _PlainPass(ModulePass):
    name = "your-pass"
    change: Callable[[ModuleOp], object]

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        self.change(op)


def _has_arguments(expected: dict[str, int], run: Run) -> Iterator[str]:
    yield from run.misses
    found = {
        op.sym_name.data: len(op.function_type.inputs)
        for op in run.module.walk()
        if isinstance(op, func.FuncOp)
    }
    for name, count in expected.items():
        if name not in found:
            yield f"`@{name}` is gone"
        elif found[name] != count:
            yield f"`@{name}` has {counted(found[name], 'argument')}, but should have {count}"


unused_arguments = Exercise(
    title="arguments that nobody reads",
    takes=[FUNCTION],
    cases=[
        Case(
            "the first of two is unused",
            in_main(
                """
                %one = arith.constant 1 : i32
                %two = arith.constant 2 : i32
                func.call @show(%one, %two) : (i32, i32) -> ()
                """,
                """
                func.func @show(%unused: i32, %x: i32) {
                  printf.print_format "{}", %x : i32
                  func.return
                }
                """,
            ),
            partial(_has_arguments, {"show": 1}),
        ),
        Case(
            "two of four are unused, and the callers come first",
            """
            builtin.module {
              func.func @main() {
                %a = arith.constant 9 : i32
                %b = arith.constant 4 : i32
                %c = func.call @minus(%a, %b, %b, %b) : (i32, i32, i32, i32) -> i32
                %d = func.call @minus(%c, %a, %a, %b) : (i32, i32, i32, i32) -> i32
                printf.print_format "{} {}", %c : i32, %d : i32
                func.return
              }
              func.func @minus(%w: i32, %x: i32, %y: i32, %z: i32) -> i32 {
                %difference = arith.subi %w, %z : i32
                func.return %difference : i32
              }
            }
            """,
            partial(_has_arguments, {"minus": 2}),
        ),
        Case(
            "a function that is only declared",
            """
            builtin.module {
              func.func private @log(f64)
              func.func @report(%x: f64, %verbose: i1) {
                func.call @log(%x) : (f64) -> ()
                func.return
              }
            }
            """,
            partial(_has_arguments, {"log": 1, "report": 1}),
        ),
    ],
    run=lambda program, change: record_pipeline(
        program, [_PlainPass(change)], Goal(becomes=_PRINTS_STAY)
    ),
    hints=[
        "Go through the four places. Three of them mention arguments.",
        "A call may come before its function. Walk once over the functions, noting which "
        "positions each keeps, and once more over the calls.",
        "Erasing an argument renumbers those after it, so note the positions first.",
    ],
    solved="""
        def drop_unused_arguments(module):
            kept = {}
            for op in module.walk():
                if isinstance(op, func.FuncOp) and op.body.first_block:
                    kept[op.sym_name.data] = [each.index for each in op.args if each.uses]
                    for argument in op.args:
                        if not argument.uses:
                            op.body.first_block.erase_arg(argument)
                    inputs = [argument.type for argument in op.args]
                    op.function_type = FunctionType.from_lists(inputs, op.function_type.outputs)
            for op in module.walk():
                if isinstance(op, func.CallOp) and op.callee.string_value() in kept:
                    op.operands = [op.operands[i] for i in kept[op.callee.string_value()]]
    """,
    why="One `i32` goes and another stays, so no type rule could say this. What a call needs "
    "depends on its callee's body, which is why the functions are walked first.",
)
