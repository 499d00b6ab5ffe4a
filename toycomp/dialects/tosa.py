"""xDSL's tosa dialect, with the transpose that it lacks."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.dialects.builtin import DYNAMIC_INDEX, DenseArrayBase, TensorType, i32
from xdsl.dialects.tosa import TOSA
from xdsl.ir import Attribute, Dialect, Operation, SSAValue
from xdsl.irdl import (
    IRDLOperation,
    ParsePropInAttrDict,
    irdl_op_definition,
    operand_def,
    prop_def,
    result_def,
    traits_def,
)
from xdsl.traits import Pure
from xdsl.utils.exceptions import VerifyException


@irdl_op_definition
class TransposeOp(IRDLOperation):
    """Dimension `i` of the output is dimension `perms[i]` of the input.

    `tosa.transpose %0 {perms = array<i32: 1, 0>} : (tensor<2x3xf64>) -> tensor<3x2xf64>`
    """

    name = "tosa.transpose"
    input1 = operand_def(TensorType)
    perms = prop_def(DenseArrayBase.constr(i32))
    output = result_def(TensorType)
    traits = traits_def(Pure())
    irdl_options = (ParsePropInAttrDict(),)
    assembly_format = "operands attr-dict `:` functional-type(operands, results)"

    def __init__(self, input: SSAValue | Operation, perms: Sequence[int], type: Attribute):
        properties = {"perms": DenseArrayBase.from_list(i32, perms)}
        super().__init__(operands=[input], properties=properties, result_types=[type])

    def verify_(self) -> None:
        input, output, perms = self.input1.type, self.output.type, self.perms.get_values()
        assert isinstance(input, TensorType)
        shape = input.get_shape()
        if sorted(perms) != list(range(len(shape))):
            raise VerifyException(f"needs perms that name each of {len(shape)} dimensions once")
        expected = TensorType(input.element_type, [shape[axis] for axis in perms])
        sizes = zip(expected.get_shape(), output.get_shape(), strict=False)
        if (
            output.element_type != input.element_type
            or output.get_num_dims() != len(shape)
            or any(a != b and DYNAMIC_INDEX not in (a, b) for a, b in sizes)
        ):
            raise VerifyException(f"must give '{expected}', but gives '{output}'")


Tosa = Dialect("tosa", [*TOSA.operations, TransposeOp], list(TOSA.attributes))
