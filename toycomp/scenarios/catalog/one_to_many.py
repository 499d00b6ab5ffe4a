"""A complex number becomes two floats, and one pattern still expects one value for each operand."""

from typing import Any

from xdsl.dialects import arith
from xdsl.dialects.builtin import ComplexType
from xdsl.ir import Attribute, Operation

from toycomp.conversion import Adaptor, ConversionPattern, ConversionPatternRewriter
from toycomp.scenarios import Goal, Scenario, legality, pattern, pattern_variants, type_rule

PROGRAM = r"""
builtin.module {
  func.func @main() {
    %x = arith.constant 1.5 : f64
    %y = arith.constant 2.0 : f64
    %z = complex.create %x, %y : complex<f64>
    %sum = complex.add %z, %z : complex<f64>
    %real = complex.re %sum : complex<f64>
    printf.print_format "{}\n", %real : f64
    return
  }
}
"""


def complex_to_pair(type: Any) -> list[Attribute] | None:
    """A complex number becomes its real and its imaginary part."""
    return [type.element_type] * 2 if isinstance(type, ComplexType) else None


class CreateLowering(ConversionPattern):
    """`complex.create` gives way to its two operands."""

    root = "complex.create"

    def match_and_rewrite(
        self, op: Operation, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        rewriter.replace_op_with_multiple(op, [adaptor.operands])


class AddLowering(ConversionPattern):
    root = "complex.add"
    one_to_n = True

    def match_and_rewrite(
        self, op: Operation, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        if any(len(group) != 2 for group in adaptor.groups):
            return rewriter.notify_match_failure(op, "its operands have not become pairs")
        sums = [rewriter.insert(arith.AddfOp(a, b)) for a, b in zip(*adaptor.groups, strict=True)]
        rewriter.replace_op_with_multiple(op, [[each.result for each in sums]])


class OneToOneAddLowering(AddLowering):
    one_to_n = False


class RealPartLowering(ConversionPattern):
    """`complex.re` gives way to the first value of its operand."""

    root = "complex.re"
    one_to_n = True

    def match_and_rewrite(
        self, op: Operation, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        if len(adaptor.groups[0]) != 2:
            return rewriter.notify_match_failure(op, "its operand has not become a pair")
        rewriter.replace_op(op, adaptor.groups[0][:1])


scenario = Scenario(
    "one_to_many",
    "One value becomes two",
    PROGRAM,
    functions={
        "complex.create": lambda op, real, imaginary: complex(real, imaginary),
        "complex.add": lambda op, a, b: a + b,
        "complex.re": lambda op, number: number.real,
    },
    legal=["builtin.module", "func", "printf"],
    switches=[
        type_rule("complex to two floats", complex_to_pair),
        legality("complex", "illegal"),
        legality("arith", "legal"),
        pattern(CreateLowering),
        pattern_variants("add pattern", {"1:1": OneToOneAddLowering, "1:N": AddLowering}, "1:1"),
        pattern(RealPartLowering),
    ],
    mended={"add pattern": "1:N"},
    goal=Goal(without=["complex"]),
)
