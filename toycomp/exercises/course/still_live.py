"""The quiz and exercises of "Why is this value still live?"."""

from functools import partial

from xdsl.dialects.builtin import TensorType

from toycomp.dialects import Tensor
from toycomp.exercises import Case, Exercise, Quiz, right, wrong
from toycomp.exercises.answers import PATTERNS, TARGET
from toycomp.exercises.cases import in_main, unbuilt_cast
from toycomp.scenarios import Goal, record

culprit = Quiz(
    "Where is the mistake?",
    wrong(
        "In `ConstantLowering`: the error points at the constant, which became another type.",
        "The error is located at the value that was replaced, so that is where most people look. "
        "But a conversion pattern may replace a value with one of another type. This one is fine.",
    ),
    wrong(
        "In `PrintLowering`: it fails to swap the operand.",
        "The print does keep its old operand, so this is close. But you could put anything in "
        "the body of this pattern, even `raise`, and get the very same error.",
    ),
    right(
        "In the target's rule for `toy.print`.",
        "The last note names the op that keeps the value alive, and the rule says that this op "
        "needs no work. The next cells show how that ends in a cast.",
    ),
    wrong(
        "In the target: it has no rule for `builtin.unrealized_conversion_cast` itself.",
        '"Failed to legalize" suggests it, but the target is never asked about the casts that '
        "the driver makes. Besides, all of `builtin` is legal here already.",
    ),
    wrong(
        "A materialization is missing, as the error says.",
        "One could silence the error, by turning the memref back into a tensor. But the plan was "
        "to be rid of the tensor. First ask why anything still wants it.",
    ),
)

_ONE_PRINT = Case(
    "one print",
    in_main("""
        %answer = toy.constant dense<42.0> : tensor<f64>
        toy.print %answer : tensor<f64>
    """),
)
_THREE_PRINTS = Case(
    "two constants, three prints",
    in_main("""
        %a = toy.constant dense<1.5> : tensor<f64>
        %b = toy.constant dense<-2.0> : tensor<f64>
        toy.print %b : tensor<f64>
        toy.print %a : tensor<f64>
        toy.print %b : tensor<f64>
    """),
)
_PRINTS_STAY = {"toy.print": "toy.print"}

repair = Exercise(
    title="mend the target",
    takes=[TARGET, PATTERNS],
    cases=[
        _ONE_PRINT,
        _THREE_PRINTS,
        Case(
            "a print that takes a memref already",
            in_main("""
                %seven = arith.constant 7.0 : f64
                %buffer = memref.alloca() : memref<f64>
                memref.store %seven, %buffer[] : memref<f64>
                toy.print %buffer : memref<f64>
                %eight = toy.constant dense<8.0> : tensor<f64>
                toy.print %eight : tensor<f64>
            """),
        ),
    ],
    run=partial(record, goal=Goal(without_types=[TensorType], becomes=_PRINTS_STAY)),
    hints=[
        "The predicate is asked twice about each print: before `PrintLowering` and after it. "
        "What is different about the op the second time?",
        "It has to say no while an operand is a tensor, and yes once none is.",
        "Of two rules for one op, the later one counts. Is the plain rule still there?",
    ],
    solved="""
        mended = ConversionTarget()
        mended.add_legal_dialect("builtin", "func", "arith", "memref")
        mended.add_illegal_op(toy.ConstantOp)
        mended.add_dynamically_legal_op(
            toy.PrintOp, lambda op: not any(isinstance(t, TensorType) for t in op.operand_types)
        )
    """,
    why="A print of a tensor is now illegal, so `PrintLowering` runs and gives it the memref. "
    "The driver asks again, the predicate says yes, and the change stands. When the old constant "
    "goes, nothing uses it, so no cast is needed.",
)

_LIBRARY = """
    func.func @library(%t: tensor<f64>) {
      toy.print %t : tensor<f64>
      func.return
    }
"""

keep_the_user = Exercise(
    title="when the user has to stay",
    takes=[TARGET, PATTERNS],
    cases=[
        Case(
            "a call that takes a tensor",
            in_main(
                """
                %answer = toy.constant dense<42.0> : tensor<f64>
                func.call @library(%answer) : (tensor<f64>) -> ()
                """,
                _LIBRARY,
            ),
        ),
        Case(
            "a function that returns a tensor",
            in_main(
                """
                %made = func.call @make() : () -> tensor<f64>
                toy.print %made : tensor<f64>
                """,
                """
                func.func @make() -> tensor<f64> {
                  %half = toy.constant dense<0.5> : tensor<f64>
                  func.return %half : tensor<f64>
                }
                """,
            ),
        ),
        _THREE_PRINTS,
    ],
    run=partial(
        record,
        goal=Goal(without=["toy.constant"], becomes=_PRINTS_STAY),
        functions={"tensor.from_elements": lambda op, number: Tensor((), [number])},
    ),
    reasons=unbuilt_cast,
    hints=[
        "`inputs[0]` is the new `f64`. Put a `print` in your callback: is it called at all?",
        "The driver has no converter of its own. For each cast, it asks the converter of the "
        "pattern that caused the cast. Which pattern is that, and what was it given?",
    ],
    solved="""
        class ScalarLowering(ConversionPattern):
            root = toy.ConstantOp

            def match_and_rewrite(self, op, adaptor, rewriter):
                number = FloatAttr(op.value.get_values()[0], f64)
                rewriter.replace_op_with_new_op(op, arith.ConstantOp(number))


        def back_to_tensor(builder, type, inputs):
            return builder.insert(tensor.FromElementsOp(inputs[0], result_type=type)).result


        converter = TypeConverter()
        converter.add_source_materialization(back_to_tensor)
        bridging = [ScalarLowering(converter)]
    """,
    why="`ScalarLowering` replaced the value, so the driver asks that pattern's converter to "
    "build the cast. A callback in a converter that the pattern was not given is never called. "
    "What the callback builds is not checked against the target, so `tensor` needs no rule.",
)

once_more = Exercise(
    title="the same error again",
    takes=[TARGET, PATTERNS],
    cases=[
        Case(
            "one number",
            in_main("""
                %answer = toy.constant dense<42.0> : tensor<f64>
                %number = tensor.extract %answer[] : tensor<f64>
                printf.print_format "{}", %number : f64
            """),
        ),
        Case(
            "a difference of two",
            in_main("""
                %a = toy.constant dense<5.0> : tensor<f64>
                %b = toy.constant dense<1.5> : tensor<f64>
                %y = tensor.extract %b[] : tensor<f64>
                %x = tensor.extract %a[] : tensor<f64>
                %difference = arith.subf %x, %y : f64
                printf.print_format "{}", %difference : f64
            """),
        ),
        Case(
            "one tensor, read twice",
            in_main("""
                %a = toy.constant dense<3.0> : tensor<f64>
                %x = tensor.extract %a[] : tensor<f64>
                %y = tensor.extract %a[] : tensor<f64>
                printf.print_format "{} {}", %x : f64, %y : f64
            """),
        ),
    ],
    run=partial(record, goal=Goal(without=["toy", "tensor"], without_types=[TensorType])),
    says_why=False,
    hints=[
        "Run `attempt.steps` in a new cell. What does the predicate say about the cast's user, "
        "and what does it look at to decide?",
        "Once the predicate looks at operands too, the error changes: `tensor.extract` is "
        "illegal, and has no pattern yet.",
        "In that pattern, `adaptor.operands` holds the memref, followed by the indices. If it "
        "holds a tensor, the constant was not lowered: the predicate has to look at results too.",
    ],
    solved="""
        buffers = TypeConverter()
        buffers.add_conversion(lambda t: MemRefType(f64, []) if isinstance(t, TensorType) else t)


        def is_converted(op):
            return buffers.is_legal(op)


        class ExtractLowering(ConversionPattern):
            root = "tensor.extract"

            def match_and_rewrite(self, op, adaptor, rewriter):
                buffer, *indices = adaptor.operands
                rewriter.replace_op_with_new_op(op, memref.LoadOp.get(buffer, indices))


        no_tensors = ConversionTarget()
        no_tensors.add_legal_dialect("builtin", "func", "arith", "memref", "printf")
        no_tensors.add_dynamically_legal_dialect([toy.Toy, tensor.Tensor], is_converted)
        lowerings = [ConstantLowering(), ExtractLowering()]
    """,
    why="The predicate looked only at results, and `tensor.extract` gives a plain `f64`. So it "
    "passed for legal while it took a tensor, and that hid the second fault: nobody had written "
    "its pattern. A predicate about types has to look at operands and results alike, as "
    "`is_legal` does when it is given the op.",
)
