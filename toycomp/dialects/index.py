"""A few ops of MLIR's index dialect: arithmetic on integers whose width is not chosen yet."""

from __future__ import annotations

from xdsl.dialects.builtin import IndexType, IntegerAttr, IntegerType
from xdsl.ir import Attribute, Dialect, Operation, SSAValue
from xdsl.irdl import (
    IRDLOperation,
    irdl_op_definition,
    operand_def,
    prop_def,
    result_def,
    traits_def,
)
from xdsl.traits import NoMemoryEffect
from xdsl.utils.exceptions import VerifyException


@irdl_op_definition
class ConstantOp(IRDLOperation):
    """`%0 = index.constant 3`"""

    name = "index.constant"
    value = prop_def(IntegerAttr[IndexType])
    result = result_def(IndexType())
    traits = traits_def(NoMemoryEffect())
    assembly_format = "attr-dict $value"

    def __init__(self, value: int):
        properties = {"value": IntegerAttr(value, IndexType())}
        super().__init__(properties=properties, result_types=[IndexType()])


class BinaryOp(IRDLOperation):
    """`%2 = index.add %0, %1`"""

    lhs = operand_def(IndexType())
    rhs = operand_def(IndexType())
    result = result_def(IndexType())
    traits = traits_def(NoMemoryEffect())
    assembly_format = "$lhs `,` $rhs attr-dict"

    def __init__(self, lhs: SSAValue | Operation, rhs: SSAValue | Operation):
        super().__init__(operands=[lhs, rhs], result_types=[IndexType()])


@irdl_op_definition
class AddOp(BinaryOp):
    name = "index.add"


@irdl_op_definition
class SubOp(BinaryOp):
    name = "index.sub"


@irdl_op_definition
class MulOp(BinaryOp):
    name = "index.mul"


@irdl_op_definition
class DivSOp(BinaryOp):
    name = "index.divs"


@irdl_op_definition
class RemSOp(BinaryOp):
    name = "index.rems"


@irdl_op_definition
class CastSOp(IRDLOperation):
    """`%1 = index.casts %0 : index to i32`, or the other way."""

    name = "index.casts"
    input = operand_def(IndexType | IntegerType)
    output = result_def(IndexType | IntegerType)
    traits = traits_def(NoMemoryEffect())
    assembly_format = "$input attr-dict `:` type($input) `to` type($output)"

    def __init__(self, input: SSAValue | Operation, type: Attribute):
        super().__init__(operands=[input], result_types=[type])

    def verify_(self) -> None:
        if isinstance(self.input.type, IndexType) == isinstance(self.output.type, IndexType):
            raise VerifyException("must cast between index and an integer type")


Index = Dialect("index", [ConstantOp, AddOp, SubOp, MulOp, DivSOp, RemSOp, CastSOp])
