"""One op of MLIR's shape dialect."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from xdsl.dialects.builtin import DenseIntOrFPElementsAttr, IndexType, TensorType
from xdsl.ir import Attribute, Dialect
from xdsl.irdl import IRDLOperation, irdl_op_definition, prop_def, result_def, traits_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import Pure
from xdsl.utils.exceptions import VerifyException


@irdl_op_definition
class ConstShapeOp(IRDLOperation):
    """`%0 = shape.const_shape [1, 2, 3] : tensor<3xindex>`"""

    name = "shape.const_shape"
    shape = prop_def(DenseIntOrFPElementsAttr[IndexType])
    result = result_def()
    traits = traits_def(Pure())

    def __init__(self, extents: Sequence[int], type: Attribute | None = None):
        tensor = TensorType(IndexType(), [len(extents)])
        shape = DenseIntOrFPElementsAttr.from_list(tensor, extents)
        super().__init__(properties={"shape": shape}, result_types=[type or tensor])

    @property
    def extents(self) -> tuple[int, ...]:
        return self.shape.get_values()

    def verify_(self) -> None:
        if self.result.type != self.shape.type:
            raise VerifyException(f"must give '{self.shape.type}', but gives '{self.result.type}'")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        attributes = parser.parse_optional_attr_dict()
        extents = parser.parse_comma_separated_list(parser.Delimiter.SQUARE, parser.parse_integer)
        parser.parse_punctuation(":")
        op = cls(extents, parser.parse_type())
        op.attributes |= attributes
        return op

    def print(self, printer: Printer) -> None:
        printer.print_op_attributes(self.attributes)
        printer.print_string(f" {list(self.extents)} : {self.result.type}")


Shape = Dialect("shape", [ConstShapeOp])
