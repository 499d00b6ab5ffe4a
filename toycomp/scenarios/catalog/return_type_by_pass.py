"""Third way: a plain pass, with no target, no patterns and no casts.

It fits when a signature changes by convention. Nothing warns of what it forgets but the verifier.
"""

from dataclasses import dataclass

from xdsl.builder import Builder
from xdsl.context import Context
from xdsl.dialects import func
from xdsl.dialects.builtin import FunctionType, ModuleOp
from xdsl.passes import ModulePass
from xdsl.rewriter import InsertPoint, Rewriter

from toycomp.dialects import shape
from toycomp.scenarios import Scenario, pass_option, passes
from toycomp.scenarios.catalog.return_type import GOAL, PROGRAM, sum_of_extents
from toycomp.scenarios.catalog.return_type_by_pattern import returned_types


@dataclass(frozen=True)
class SumShapes(ModulePass):
    name = "sum-shapes"

    update_signatures: bool = False

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for old in [each for each in op.walk() if isinstance(each, shape.ConstShapeOp)]:
            total = sum_of_extents(old, Builder(InsertPoint.before(old)).insert)
            Rewriter.replace_op(old, [], [total])
        for function in op.walk():
            if self.update_signatures and isinstance(function, func.FuncOp):
                inputs = function.function_type.inputs.data
                function.function_type = FunctionType.from_lists(inputs, returned_types(function))


scenario = Scenario(
    "return_type_by_pass",
    "Changing a function's return type, with a plain pass",
    PROGRAM,
    switches=[passes(SumShapes), pass_option(SumShapes, "update_signatures", False, True)],
    mended={"sum-shapes update-signatures": True},
    goal=GOAL,
)
