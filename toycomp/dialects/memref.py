"""xDSL's memref dialect, with MLIR's custom syntax for the ops that our passes print."""

from __future__ import annotations

from typing import Self

from xdsl.dialects import memref
from xdsl.dialects.builtin import (
    DenseIntOrFPElementsAttr,
    IntegerAttr,
    MemRefType,
    StringAttr,
    TensorType,
    UnitAttr,
    UnrankedMemRefType,
)
from xdsl.ir import Attribute, Dialect, SSAValue
from xdsl.irdl import (
    IRDLOperation,
    irdl_op_definition,
    operand_def,
    opt_prop_def,
    prop_def,
    result_def,
    traits_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import NoMemoryEffect, SymbolOpInterface
from xdsl.utils.exceptions import VerifyException

from toycomp.ir.printing import dense_text


@irdl_op_definition
class GlobalOp(IRDLOperation):
    """`memref.global "private" constant @table : memref<2xf64> = dense<[1.0, 2.0]>`"""

    name = "memref.global"
    sym_name = prop_def(StringAttr)
    sym_visibility = opt_prop_def(StringAttr)
    type = prop_def(MemRefType)
    initial_value = opt_prop_def(UnitAttr | DenseIntOrFPElementsAttr)
    constant = opt_prop_def(UnitAttr)
    alignment = opt_prop_def(IntegerAttr)
    traits = traits_def(SymbolOpInterface())

    @classmethod
    def private_constant(cls, name: str, type: Attribute, value: Attribute) -> Self:
        named = {"sym_name": StringAttr(name), "sym_visibility": StringAttr("private")}
        return cls(
            properties={**named, "type": type, "initial_value": value, "constant": UnitAttr()}
        )

    def verify_(self) -> None:
        expected = TensorType(self.type.element_type, self.type.shape)
        dense = self.initial_value
        if isinstance(dense, DenseIntOrFPElementsAttr) and dense.type != expected:
            raise VerifyException(f"needs an initial value of type '{expected}'")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        properties: dict[str, Attribute | None] = {}
        if (visibility := parser.parse_optional_str_literal()) is not None:
            properties["sym_visibility"] = StringAttr(visibility)
        if parser.parse_optional_keyword("constant"):
            properties["constant"] = UnitAttr()
        properties["sym_name"] = parser.parse_symbol_name()
        parser.parse_punctuation(":")
        properties["type"] = type = parser.parse_type()
        if not isinstance(type, MemRefType) or not type.has_static_shape():
            parser.raise_error("a global must be a memref of static shape")
        if parser.parse_optional_punctuation("="):
            properties["initial_value"] = UnitAttr()
            if not parser.parse_optional_keyword("uninitialized"):
                parser.parse_keyword("dense")
                tensor = TensorType(type.element_type, type.shape)
                properties["initial_value"] = parser.parse_dense_int_or_fp_elements_attr(tensor)
        attributes = parser.parse_optional_attr_dict()
        properties["alignment"] = attributes.pop("alignment", None)
        return cls(properties=properties, attributes=attributes)

    def print(self, printer: Printer) -> None:
        if self.sym_visibility:
            printer.print_string(f" {self.sym_visibility}")
        printer.print_string(" constant " if self.constant else " ")
        printer.print_symbol_name(self.sym_name)
        printer.print_string(f" : {self.type}")
        if isinstance(self.initial_value, DenseIntOrFPElementsAttr):
            printer.print_string(f" = {dense_text(self.initial_value)}")
        elif self.initial_value:
            printer.print_string(" = uninitialized")
        alignment = {} if self.alignment is None else {"alignment": self.alignment}
        printer.print_op_attributes(self.attributes | alignment)


@irdl_op_definition
class CastOp(IRDLOperation):
    """`%1 = memref.cast %0 : memref<2xf64> to memref<?xf64>`"""

    name = "memref.cast"
    source = operand_def(MemRefType | UnrankedMemRefType)
    dest = result_def(MemRefType | UnrankedMemRefType)
    traits = traits_def(NoMemoryEffect())
    assembly_format = "$source attr-dict `:` type($source) `to` type($dest)"

    def __init__(self, source: SSAValue, type: Attribute):
        super().__init__(operands=[source], result_types=[type])


_OURS = {op.name: op for op in (GlobalOp, CastOp)}

MemRef = Dialect(
    "memref",
    [_OURS.get(op.name, op) for op in memref.MemRef.operations],
    list(memref.MemRef.attributes),
)
