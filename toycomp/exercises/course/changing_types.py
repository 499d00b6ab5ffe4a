"""The quiz and exercises of "Changing types"."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from xdsl.dialects import arith
from xdsl.dialects.builtin import IndexType, IntegerAttr, f32

from toycomp.conversion import (
    Adaptor,
    ConversionPattern,
    ConversionPatternRewriter,
    ConversionTarget,
    TypeConverter,
)
from toycomp.exercises import Case, Exercise, Quiz, right, wrong
from toycomp.exercises.answers import CONVERTER, PATTERNS, TARGET
from toycomp.exercises.cases import in_main, unbuilt_cast
from toycomp.scenarios import Goal, Run, record
from toycomp.scenarios.catalog.parts import PrintfLowering

two_views = Quiz(
    "When the add's pattern runs, the constant has been replaced. What type has `op.lhs`?",
    right(
        "`index`, from the old constant.",
        "The replacement has been noted, but not carried out. Only `adaptor.lhs` is the new `i32`.",
    ),
    wrong(
        "`i32`, since replacing an op updates its users.",
        "So it does in an ordinary rewrite pattern. Here that would leave an `index.add` with "
        "`i32` operands, which is not valid IR.",
    ),
    wrong(
        "`i32`, since the converter has retyped every `index` value.",
        "A converter only answers questions about types. It never touches the IR, and no value "
        "changes its type: values are replaced by other values.",
    ),
    wrong(
        "`index`, from a cast of the new constant.",
        "That is what you get with `allowPatternRollback` off. By default, the driver puts off "
        "such casts until the end, when it knows who still needs them.",
    ),
)


class IntegerConstantLowering(ConversionPattern):
    """The same number, in the converted type."""

    root = arith.ConstantOp

    def match_and_rewrite(self, op: Any, adaptor: Adaptor, rewriter: ConversionPatternRewriter):
        type: Any = self.type_converter and self.type_converter.convert_type(op.result.type)
        if type is None:
            return rewriter.notify_match_failure(op, f"no rule converts `{op.result.type}`")
        if self.type_converter and not self.type_converter.is_legal(type):
            why = f"`{op.result.type}` becomes `{type}`, but no rule keeps `{type}` as it is"
            return rewriter.notify_match_failure(op, why)
        if not isinstance(op.value, IntegerAttr):
            return rewriter.notify_match_failure(op, f"`{op.result.type}` should not change")
        value = IntegerAttr(op.value.value, type, truncate_bits=True)
        rewriter.replace_op_with_new_op(op, arith.ConstantOp(value))


def _convert_constants(program: str, converter: TypeConverter) -> Run:
    target = ConversionTarget()
    target.add_dynamically_legal_dialect(["arith", "printf"], converter.is_legal)
    return record(program, target, [IntegerConstantLowering(converter), PrintfLowering(converter)])


def _constants(title: str, *rows: tuple[str, str, str]) -> Case:
    """Each row is a constant to print, its type, and the type that it should end up with."""
    lines: list[str] = []
    for i, (literal, type, _) in enumerate(rows):
        lines.append(f"%c{i} = arith.constant {literal} : {type}")
        lines.append(f'printf.print_format "{{}} ", %c{i} : {type}')

    def judge(run: Run) -> Iterator[str]:
        if not run.success and run.trace:
            yield [attempt.reason for attempt in run.trace.all_attempts()][-1]
            return
        yield from run.misses
        found = [op.result.type for op in run.module.walk() if isinstance(op, arith.ConstantOp)]
        for (_, old, wanted), new in zip(rows, found, strict=False):
            if str(new) != wanted:
                yield f"`{old}` ends up as `{new}`, but should be `{wanted}`"

    # Findings would blame the target and the patterns, which are not the learner's.
    return Case(title, in_main("\n".join(lines)), judge, explained=False)


widen = Exercise(
    title="widen the small integers",
    takes=[CONVERTER],
    cases=[
        _constants("a byte", ("-5", "i8", "i32")),
        _constants("other widths", ("300", "i16", "i32"), ("1", "i2", "i32"), ("9", "i31", "i32")),
        _constants("wide enough", ("7", "i32", "i32"), ("5000000000", "i64", "i64")),
        _constants("a boolean", ("0", "i1", "i1")),
        _constants("not integer types", ("2.5", "f16", "f16"), ("3", "index", "index")),
    ],
    run=_convert_constants,
    hints=[
        "Even a type that is to stay needs a rule that says so.",
        "Add the rule that keeps every type first. Then add one that answers `i32` for the narrow "
        "integers, and `None` for all else.",
    ],
    solved="""
        def small_to_i32(type):
            return i32 if isinstance(type, IntegerType) and 1 < type.width.data < 32 else None


        widening = TypeConverter()
        widening.add_conversion(lambda type: type)
        widening.add_conversion(small_to_i32)
    """,
    why="The newer rule is asked first. It claims the narrow integers, and passes the rest on to "
    "the older rule, which keeps them. The other way round, that rule would claim every type, "
    "and nothing would change.",
)


def _multiplies_in_f32(run: Run) -> Iterator[str]:
    yield from run.misses
    if not run.success:
        return
    had = sum(isinstance(op, arith.MulfOp) for op in run.input.module.walk())
    products = [op.result for op in run.module.walk() if isinstance(op, arith.MulfOp)]
    if [product.type for product in products] != [f32] * had:
        yield "not every multiplication is done in `f32`"
    for op in run.module.walk():
        if isinstance(op, arith.ExtFOp) and op.result.type == f32:
            yield "`arith.extf` cannot narrow a float"
            return
        if isinstance(op, arith.TruncFOp) and op.input.type == f32:
            yield "`arith.truncf` cannot widen a float"
            return


def _calling(title: str, a: float, b: float, *lines: str) -> Case:
    """The lines compute `%result` from the arguments `%a` and `%b`."""
    body = "".join(f"  {line}\n" for line in [*lines, "func.return %result : f64"])
    main = f"""
        %a = arith.constant {a} : f64
        %b = arith.constant {b} : f64
        %result = func.call @f(%a, %b) : (f64, f64) -> f64
        printf.print_format "{{}}", %result : f64
    """
    function = f"func.func @f(%a: f64, %b: f64) -> f64 {{\n{body}}}"
    return Case(title, in_main(main, function), _multiplies_in_f32)


both_ways = Exercise(
    title="both ways",
    takes=[TARGET, PATTERNS],
    cases=[
        _calling("one product", 6.0, 7.0, "%result = arith.mulf %a, %b : f64"),
        _calling(
            "two products in a row",
            1.5,
            -2.0,
            "%square = arith.mulf %a, %a : f64",
            "%result = arith.mulf %square, %b : f64",
        ),
        _calling(
            "a product between two sums",
            0.25,
            3.0,
            "%sum = arith.addf %a, %b : f64",
            "%product = arith.mulf %sum, %b : f64",
            "%result = arith.addf %product, %a : f64",
        ),
    ],
    run=record,
    panes=("verdict", "after", "graph"),
    reasons=unbuilt_cast,
    hints=[
        "Unfold the result, and read the graph: which way does each kind of cast go?",
        "`f64` is the old type, and `f32` the converted one. A target materialization gives the "
        "converted type. This time the two callbacks build different ops.",
    ],
    solved="""
        class MulLowering(ConversionPattern):
            root = arith.MulfOp

            def match_and_rewrite(self, op, adaptor, rewriter):
                rewriter.replace_op_with_new_op(op, arith.MulfOp(adaptor.lhs, adaptor.rhs))


        def narrow(builder, type, inputs):
            return builder.insert(arith.TruncFOp(inputs[0], type)).result


        def extend(builder, type, inputs):
            return builder.insert(arith.ExtFOp(inputs[0], type)).result


        narrowing = TypeConverter()
        narrowing.add_conversion(lambda type: f32 if type == f64 else type)
        narrowing.add_target_materialization(narrow)
        narrowing.add_source_materialization(extend)

        fast = ConversionTarget()
        fast.add_legal_dialect("builtin", "func", "arith", "printf")
        fast.add_dynamically_legal_op(arith.MulfOp, narrowing.is_legal)
    """,
    why="An operand comes from unconverted code as `f64`, and the adaptor wants `f32`: a target "
    "materialization. The product goes back to unconverted users: a source materialization. "
    "Between two products in a row there is no cast at all, as the adaptor hands over the `f32`.",
)


def _through_index(number: int, start: str, end: str) -> str:
    return in_main(f"""
        %start = arith.constant {number} : {start}
        %index = index.casts %start : {start} to index
        %twice = index.add %index, %index
        %end = index.casts %twice : index to {end}
        printf.print_format "{{}} {{}}", %twice : index, %end : {end}
    """)


casts_of_its_own = Exercise(
    title="an op that is a cast itself",
    takes=[TARGET, PATTERNS],
    cases=[
        Case("`i8` to `index` to `i64`", _through_index(-100, "i8", "i64")),
        Case("`i64` to `index` to `i8`", _through_index(150, "i64", "i8")),
        Case("`i32` to `index` to `i32`", _through_index(21, "i32", "i32")),
    ],
    run=partial(record, goal=Goal(without=["index"], without_types=[IndexType])),
    hints=[
        "Work only with converted types. The adaptor gives you the operand's. For the result's, "
        "ask `self.type_converter`, as `IndexConstantLowering` does.",
        "Compare the two widths. There are three cases, and in one of them there is nothing to "
        "build: `rewriter.replace_op` takes any value.",
    ],
    solved="""
        class CastsLowering(ConversionPattern):
            root = index.CastSOp

            def match_and_rewrite(self, op, adaptor, rewriter):
                value = adaptor.input
                type = self.type_converter.convert_type(op.output.type)
                if type.width.data > value.type.width.data:
                    value = rewriter.insert(arith.ExtSIOp(value, type)).result
                elif type.width.data < value.type.width.data:
                    value = rewriter.insert(arith.TruncIOp(value, type)).result
                rewriter.replace_op(op, value)
    """,
    why="After conversion both sides are plain integers, so the direction of the cast no longer "
    "matters, only the widths. The pattern never mentions `index` or `i32`, and would work "
    "unchanged with a converter that chose 64 bits.",
)
