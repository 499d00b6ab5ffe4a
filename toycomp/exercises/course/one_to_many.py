"""The quiz and exercises of "One value becomes many, or none"."""

from collections.abc import Sequence
from typing import Any

from xdsl.dialects import func
from xdsl.ir import Operation

from toycomp.conversion import (
    Adaptor,
    CallConversion,
    ConversionPattern,
    ConversionPatternRewriter,
    ConversionTarget,
    FunctionSignatureConversion,
    ReturnConversion,
    TypeConverter,
)
from toycomp.conversion.type_converter import Callback
from toycomp.exercises import Case, Exercise, Quiz, right, wrong
from toycomp.exercises.answers import FUNCTION, PATTERN_CLASS
from toycomp.exercises.cases import in_main
from toycomp.scenarios import Goal, Run, record
from toycomp.scenarios.catalog.one_to_many import (
    AddLowering,
    CreateLowering,
    RealPartLowering,
    complex_to_pair,
)

quiz = Quiz(
    "The driver reaches `complex.add`. What does `FlatAddLowering` get?",
    wrong(
        "Four floats, as it expects.",
        "Nothing in a flat list says where one operand ends and the next begins. A pattern that "
        "took `operands[1]` for the right-hand side would silently get an imaginary part.",
    ),
    wrong(
        "Two complex numbers, each put together again by a cast.",
        "Old versions of MLIR did so for block arguments. Today such a cast is for users that "
        "stay unconverted. A pattern with a converter is owed the converted types.",
    ),
    wrong(
        "Two floats: the first value of each pair.",
        "That would lose the imaginary parts without a word. The driver never drops a value "
        "unless a rule or a pattern says so.",
    ),
    right(
        "Nothing: it is never called.",
        "The driver will not guess how a pattern wants two values in the place of one.",
    ),
)

_MEANINGS = {
    "complex.create": lambda _, real, imaginary: complex(real, imaginary),
    "complex.add": lambda _, a, b: a + b,
    "complex.mul": lambda _, a, b: a * b,
    "complex.div": lambda _, a, b: a / b,
    "complex.conj": lambda _, z: z.conjugate(),
    "complex.re": lambda _, z: z.real,
    "complex.im": lambda _, z: z.imag,
    "io.start": lambda _: "token",
    "io.wait": lambda _, token, value: (value, token),
}


class _ImaginaryPartLowering(ConversionPattern):
    root = "complex.im"
    one_to_n = True

    def match_and_rewrite(
        self, op: Operation, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        rewriter.replace_op(op, adaptor.groups[0][1:])


def _convert(
    program: str,
    extra: Sequence[type[ConversionPattern]] = (),
    callbacks: tuple[Callback, Callback] | None = None,
) -> Run:
    converter = TypeConverter()
    converter.add_conversion(lambda type: [] if str(type) == "!io.token" else type)
    converter.add_conversion(complex_to_pair)
    if callbacks:
        converter.add_source_materialization(callbacks[0])
        converter.add_target_materialization(callbacks[1], one_to_n=True)

    target = ConversionTarget()
    target.mark_unknown_op_dynamically_legal(converter.is_legal)
    target.add_legal_op("complex.conj", "complex.div")
    target.add_illegal_dialect("complex", "io")
    target.add_dynamically_legal_op(
        func.FuncOp, lambda op: converter.is_signature_legal(op.function_type)
    )
    classes: list[Any] = [
        *(CreateLowering, AddLowering, RealPartLowering, _ImaginaryPartLowering),
        *(FunctionSignatureConversion, CallConversion, ReturnConversion, *extra),
    ]
    patterns = [each(converter) for each in classes]
    return record(program, target, patterns, goal=Goal(), functions=_MEANINGS)


def _prints_z(title: str, *ops: str, type: str = "f64", functions: str = "") -> Case:
    """`ops` compute `%z` from `%p`, which is 2 + 3i, and `%q`, which is 7 - 5i."""
    body = [
        f"%a = arith.constant 2.0 : {type}",
        f"%b = arith.constant 3.0 : {type}",
        f"%c = arith.constant 7.0 : {type}",
        f"%d = arith.constant -5.0 : {type}",
        f"%p = complex.create %a, %b : complex<{type}>",
        f"%q = complex.create %c, %d : complex<{type}>",
        *ops,
        f"%real = complex.re %z : complex<{type}>",
        f"%imaginary = complex.im %z : complex<{type}>",
        f'printf.print_format "{{}} {{}}", %real : {type}, %imaginary : {type}',
    ]
    return Case(title, in_main("\n".join(body), functions))


multiply = Exercise(
    title="multiplication",
    takes=[PATTERN_CLASS],
    cases=[
        _prints_z("one product", "%z = complex.mul %p, %q : complex<f64>"),
        _prints_z(
            "a sum, squared, in `f32`",
            "%sum = complex.add %p, %q : complex<f32>",
            "%z = complex.mul %sum, %sum : complex<f32>",
            type="f32",
        ),
    ],
    run=lambda program, pattern: _convert(program, [pattern]),
    hints=[
        "If your code seems never to run, compare the top of your class with `AddLowering`.",
        "Unpack `adaptor.groups` into two pairs, and insert four products, a difference and a sum.",
        "The op has one result, so `replace_op_with_multiple` takes a list with one pair in it.",
    ],
    solved="""
        class MulLowering(ConversionPattern):
            root = complex.MulOp
            one_to_n = True

            def match_and_rewrite(self, op, adaptor, rewriter):
                (a, b), (c, d) = adaptor.groups
                ac, bd, ad, bc = (
                    rewriter.insert(arith.MulfOp(x, y)) for x, y in [(a, c), (b, d), (a, d), (b, c)]
                )
                real = rewriter.insert(arith.SubfOp(ac, bd)).result
                imaginary = rewriter.insert(arith.AddfOp(ad, bc)).result
                rewriter.replace_op_with_multiple(op, [[real, imaginary]])
    """,
    why="`one_to_n` gets the pattern called at all. It takes pairs and gives a pair, so the next "
    "pattern finds a pair in its adaptor too, and no complex value is ever needed.",
)

boundary = Exercise(
    title="both ways across",
    takes=[FUNCTION, FUNCTION],
    cases=[
        _prints_z("a conjugate", "%z = complex.conj %p : complex<f64>"),
        _prints_z(
            "a quotient between two sums, in `f32`",
            "%sum = complex.add %p, %q : complex<f32>",
            "%quotient = complex.div %sum, %p : complex<f32>",
            "%z = complex.add %quotient, %q : complex<f32>",
            type="f32",
        ),
    ],
    run=lambda program, join, split: _convert(program, callbacks=(join, split)),
    hints=[
        "The error names the types of the cast that could not be built. Two floats to a complex "
        "number is `join`; the other way is `split`.",
        "Keep the order that `CreateLowering` chose: the real part, then the imaginary part.",
    ],
    solved="""
        def join(builder, type, inputs):
            real, imaginary = inputs
            return builder.insert(complex.CreateOp(real, imaginary, type)).results[0]


        def split(builder, types, inputs):
            [z] = inputs
            return [builder.insert(part(z)).results[0] for part in (complex.ReOp, complex.ImOp)]
    """,
    why="The two callbacks undo each other, so it makes no difference how often a value crosses. "
    "Whole numbers now exist only around the ops that need them.",
)

_START = '%t = "io.start"() : () -> !io.token'

tokens = Exercise(
    title="no more tokens",
    takes=[PATTERN_CLASS, PATTERN_CLASS],
    cases=[
        Case(
            "waiting for a float",
            in_main(f"""
                %x = arith.constant 2.5 : f64
                {_START}
                %same, %next = "io.wait"(%t, %x) : (!io.token, f64) -> (f64, !io.token)
                printf.print_format "{{}}", %same : f64
            """),
        ),
        Case(
            "a token that is handed to a function",
            in_main(
                f"""
                %n = arith.constant 8 : i32
                {_START}
                %same, %next = "io.wait"(%t, %n) : (!io.token, i32) -> (i32, !io.token)
                func.call @show(%next, %same) : (!io.token, i32) -> ()
                """,
                """
                func.func @show(%t: !io.token, %n: i32) {
                  printf.print_format "{}", %n : i32
                  func.return
                }
                """,
            ),
        ),
        _prints_z(
            "waiting for a complex number",
            _START,
            '%z, %u = "io.wait"(%t, %q) : (!io.token, complex<f64>) -> (complex<f64>, !io.token)',
        ),
    ],
    run=lambda program, *patterns: _convert(program, patterns),
    hints=[
        "For each op, ask how many values each operand has become, and how many each result "
        "should become.",
        "An operand with no values needs `one_to_n` as much as one with two.",
        "Give `replace_op_with_multiple` an empty group for a token, and for the value the very "
        "group that came in.",
    ],
    solved="""
        class StartLowering(ConversionPattern):
            root = "io.start"

            def match_and_rewrite(self, op, adaptor, rewriter):
                rewriter.replace_op_with_multiple(op, [[]])


        class WaitLowering(ConversionPattern):
            root = "io.wait"
            one_to_n = True

            def match_and_rewrite(self, op, adaptor, rewriter):
                _, value = adaptor.groups
                rewriter.replace_op_with_multiple(op, [value, []])
    """,
    why="Every token gives way to an empty group, and every user of one is converted, so nothing "
    "misses it. Handing on a whole group works however many values it holds. For `io.start`, "
    "`erase_op` does as well.",
)
