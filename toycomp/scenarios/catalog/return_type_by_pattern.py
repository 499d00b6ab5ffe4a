"""Second way: the return takes the new value, and a pattern makes the function agree with it.

The function is legal only while its signature matches what it returns. No type rule is needed.
"""

from xdsl.dialects import func
from xdsl.dialects.builtin import FunctionType, TensorType
from xdsl.ir import Attribute, Operation

from toycomp.conversion import Adaptor, ConversionPattern, ConversionPatternRewriter, TypeConverter
from toycomp.scenarios import Scenario, legality, pattern
from toycomp.scenarios.catalog.return_type import GOAL, PROGRAM, ShapeLowering


def returned_types(function: func.FuncOp) -> tuple[Attribute, ...]:
    end = function.get_return_op()
    return tuple(end.operand_types) if end else function.function_type.outputs.data


class ReturnLowering(ConversionPattern):
    """`func.return` takes the new values."""

    root = func.ReturnOp

    def match_and_rewrite(
        self, op: func.ReturnOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        with rewriter.modify_op_in_place(op):
            op.operands = adaptor.operands
        # The walk has passed the function already. Reporting it as changed has it judged again.
        function = op.parent_op()
        assert function is not None
        with rewriter.modify_op_in_place(function):
            pass


class FunctionLowering(ConversionPattern):
    """The signature of `func.func` follows its return."""

    root = func.FuncOp

    def match_and_rewrite(
        self, op: func.FuncOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        with rewriter.modify_op_in_place(op):
            op.function_type = FunctionType.from_lists(
                op.function_type.inputs.data, returned_types(op)
            )


def matches_its_return(_: TypeConverter, op: Operation) -> bool:
    """Legal while its signature has the types that it returns."""
    return not isinstance(op, func.FuncOp) or returned_types(op) == op.function_type.outputs.data


def returns_no_tensor(_: TypeConverter, op: Operation) -> bool:
    """Legal once it returns no tensor."""
    return not any(isinstance(type, TensorType) for type in op.operand_types)


scenario = Scenario(
    "return_type_by_pattern",
    "Changing a function's return type, with a pattern on func.func",
    PROGRAM,
    legal=["builtin.module", "arith"],
    switches=[
        legality("func.func", "legal", when=matches_its_return),
        legality("func.return", "legal", when=returns_no_tensor),
        pattern(ShapeLowering, converter=False),
        pattern(ReturnLowering, converter=False),
        pattern(FunctionLowering, converter=False),
    ],
    mended={"func.func": "dynamically legal", "func.return": "dynamically legal"},
    goal=GOAL,
)
