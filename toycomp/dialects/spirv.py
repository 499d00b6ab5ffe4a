"""Enough of MLIR's spirv dialect to write a counted loop. SPIR-V has no `index` type."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar, Self

from xdsl.dialects.builtin import (
    AnyFloatConstr,
    FloatAttr,
    IntegerAttr,
    IntegerType,
    StringAttr,
    i1,
)
from xdsl.ir import Attribute, Block, Dialect, Operation, ParametrizedAttribute, Region, SSAValue
from xdsl.irdl import (
    AnyAttr,
    AttrSizedOperandSegments,
    IRDLOperation,
    ParamAttrConstraint,
    VarConstraint,
    base,
    irdl_attr_definition,
    irdl_op_definition,
    operand_def,
    prop_def,
    region_def,
    result_def,
    successor_def,
    traits_def,
    var_operand_def,
)
from xdsl.parser import AttrParser, Parser
from xdsl.printer import Printer
from xdsl.traits import HasParent, IsTerminator, Pure
from xdsl.utils.exceptions import VerifyException

_Value = SSAValue | Operation


@irdl_op_definition
class ConstantOp(IRDLOperation):
    """`%0 = spirv.Constant 1 : i32`"""

    name = "spirv.Constant"
    T: ClassVar = VarConstraint("T", base(IntegerType) | AnyFloatConstr)
    value = prop_def(
        ParamAttrConstraint(IntegerAttr, (AnyAttr(), T))
        | ParamAttrConstraint(FloatAttr, (AnyAttr(), T))
    )
    result = result_def(T)
    traits = traits_def(Pure())
    assembly_format = "$value attr-dict"

    def __init__(self, value: IntegerAttr | FloatAttr):
        super().__init__(properties={"value": value}, result_types=[value.type])


class _IntegerOp(IRDLOperation):
    """`%2 = spirv.IAdd %0, %1 : i32`"""

    T: ClassVar = VarConstraint("T", base(IntegerType))
    lhs = operand_def(T)
    rhs = operand_def(T)
    traits = traits_def(Pure())
    assembly_format = "$lhs `,` $rhs attr-dict `:` type($lhs)"


class _ArithmeticOp(_IntegerOp):
    result = result_def(_IntegerOp.T)

    def __init__(self, lhs: _Value, rhs: _Value):
        super().__init__(operands=[lhs, rhs], result_types=[SSAValue.get(lhs).type])


@irdl_op_definition
class IAddOp(_ArithmeticOp):
    name = "spirv.IAdd"


@irdl_op_definition
class ISubOp(_ArithmeticOp):
    name = "spirv.ISub"


@irdl_op_definition
class IMulOp(_ArithmeticOp):
    name = "spirv.IMul"


@irdl_op_definition
class SLessThanOp(_IntegerOp):
    name = "spirv.SLessThan"
    result = result_def(i1)

    def __init__(self, lhs: _Value, rhs: _Value):
        super().__init__(operands=[lhs, rhs], result_types=[i1])


@irdl_op_definition
class BranchOp(IRDLOperation):
    """`spirv.Branch ^header(%0 : i32)`"""

    name = "spirv.Branch"
    arguments = var_operand_def()
    successor = successor_def()
    traits = traits_def(IsTerminator())
    assembly_format = "$successor (`(` $arguments^ `:` type($arguments) `)`)? attr-dict"

    def __init__(self, successor: Block, *arguments: _Value):
        super().__init__(operands=[arguments], successors=[successor])


@irdl_op_definition
class BranchConditionalOp(IRDLOperation):
    """`spirv.BranchConditional %0, ^body, ^merge`"""

    name = "spirv.BranchConditional"
    cond = operand_def(i1)
    then_arguments = var_operand_def()
    else_arguments = var_operand_def()
    then_block = successor_def()
    else_block = successor_def()
    traits = traits_def(IsTerminator())
    irdl_options = (AttrSizedOperandSegments(as_property=True),)
    assembly_format = (
        "$cond `,` $then_block (`(` $then_arguments^ `:` type($then_arguments) `)`)?"
        " `,` $else_block (`(` $else_arguments^ `:` type($else_arguments) `)`)? attr-dict"
    )

    def __init__(
        self,
        cond: _Value,
        then_block: Block,
        then_arguments: Sequence[_Value],
        else_block: Block,
        else_arguments: Sequence[_Value],
    ):
        operands = [cond, then_arguments, else_arguments]
        super().__init__(operands=operands, successors=[then_block, else_block])


@irdl_attr_definition
class LoopControlAttr(ParametrizedAttribute):
    """`#spirv.loop_control<None>`"""

    name = "spirv.loop_control"
    hint: StringAttr

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        with parser.in_angle_brackets():
            return [StringAttr(parser.parse_identifier())]

    def print_parameters(self, printer: Printer) -> None:
        printer.print_string(f"<{self.hint.data}>")


@irdl_op_definition
class LoopOp(IRDLOperation):
    """`spirv.mlir.loop { ... }`, whose blocks are entry, header, ..., continue, merge."""

    name = "spirv.mlir.loop"
    loop_control = prop_def(LoopControlAttr)
    body = region_def()

    def __init__(self, body: Region | None = None, control: str = "None"):
        properties = {"loop_control": LoopControlAttr(StringAttr(control))}
        super().__init__(properties=properties, regions=[Region() if body is None else body])

    def verify_(self) -> None:
        blocks = list(self.body.blocks)
        if not blocks:
            return
        if len(blocks) < 4:
            raise VerifyException("must have an entry, a header, a continue and a merge block")
        entry, header, *inner, latch, merge = blocks
        if not isinstance(merge.first_op, MergeOp):
            raise VerifyException("last block must hold only a 'spirv.mlir.merge'")
        if not isinstance(entry.first_op, BranchOp) or entry.first_op.successor is not header:
            raise VerifyException("entry block must hold only a 'spirv.Branch' to the second block")
        for block in (*inner, latch):
            if (block.last_op is not None and header in block.last_op.successors) != (
                block is latch
            ):
                raise VerifyException("second to last block, and no other, must loop to the header")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        control = "None"
        if parser.parse_optional_keyword("control"):
            with parser.in_parens():
                control = parser.parse_identifier()
        return cls(parser.parse_region(), control)

    def print(self, printer: Printer) -> None:
        control = self.loop_control.hint.data
        printer.print_string(" " if control == "None" else f" control({control}) ")
        printer.print_region(self.body)


@irdl_op_definition
class MergeOp(IRDLOperation):
    name = "spirv.mlir.merge"
    traits = traits_def(IsTerminator(), HasParent(LoopOp))
    assembly_format = "attr-dict"

    def __init__(self):
        super().__init__()


@irdl_op_definition
class ReturnOp(IRDLOperation):
    name = "spirv.Return"
    traits = traits_def(IsTerminator())
    assembly_format = "attr-dict"

    def __init__(self):
        super().__init__()


SPIRV = Dialect(
    "spirv",
    [
        *(ConstantOp, IAddOp, ISubOp, IMulOp, SLessThanOp),
        *(LoopOp, MergeOp, BranchOp, BranchConditionalOp, ReturnOp),
    ],
    [LoopControlAttr],
)
