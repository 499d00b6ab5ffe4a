"""The toy dialect: arithmetic on f64 tensors of known shape, in the syntax of MLIR's tutorial."""

from __future__ import annotations

from math import prod
from typing import Self

from xdsl.dialects.builtin import (
    DenseIntOrFPElementsAttr,
    FunctionType,
    MemRefType,
    StringAttr,
    SymbolRefAttr,
    TensorType,
    UnrankedTensorType,
    f64,
)
from xdsl.dialects.utils import parse_func_op_like, print_func_op_like
from xdsl.ir import Attribute, Dialect, Operation, Region, SSAValue
from xdsl.irdl import (
    IRDLOperation,
    irdl_op_definition,
    operand_def,
    opt_prop_def,
    prop_def,
    region_def,
    result_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import (
    CallableOpInterface,
    HasParent,
    IsolatedFromAbove,
    IsTerminator,
    Pure,
    SymbolOpInterface,
)
from xdsl.utils.exceptions import VerifyException

MAX_RANK = 32
"""Each dimension becomes a loop, and loops may nest only so deep."""

_INLINE_FIRST = "inline and infer shapes first, as the tutorial's `toyc -emit=mlir -opt` does"


def _refuse_unranked(type: Attribute) -> None:
    if isinstance(type, UnrankedTensorType):
        raise VerifyException(f"has the unranked type '{type}'; {_INLINE_FIRST}")


def _shape(value: SSAValue, or_memref: bool = False) -> tuple[int, ...]:
    """The shape of a value, which must be one that toy can compute with."""
    type = value.type
    _refuse_unranked(type)
    allowed = (TensorType, MemRefType) if or_memref else (TensorType,)
    if isinstance(type, allowed) and type.element_type == f64 and type.has_static_shape():
        if type.get_num_dims() > MAX_RANK:
            raise VerifyException(f"has a rank above {MAX_RANK}, which is the limit")
        return type.get_shape()
    kind = "tensor or memref" if or_memref else "tensor"
    raise VerifyException(f"needs a statically shaped {kind} of f64, but got '{type}'")


@irdl_op_definition
class ConstantOp(IRDLOperation):
    """`%0 = toy.constant dense<[1.0, 2.0]> : tensor<2xf64>`"""

    name = "toy.constant"
    value = prop_def(DenseIntOrFPElementsAttr)
    result = result_def()
    traits = traits_def(Pure())

    def __init__(self, value: Attribute):
        assert isinstance(value, DenseIntOrFPElementsAttr), "expected a dense<...> attribute"
        super().__init__(properties={"value": value}, result_types=[value.type])

    def verify_(self) -> None:
        _shape(self.result)
        if self.result.type != self.value.type:
            raise VerifyException(f"holds a '{self.value.type}', but gives '{self.result.type}'")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        attributes = parser.parse_optional_attr_dict()
        op = cls(parser.parse_attribute())
        op.attributes |= attributes
        return op

    def print(self, printer: Printer) -> None:
        printer.print_op_attributes(self.attributes)
        printer.print_string(" ")
        printer.print_attribute(self.value)


class BinaryOp(IRDLOperation):
    """Element by element: `%2 = toy.add %0, %1 : tensor<2xf64>`"""

    lhs = operand_def()
    rhs = operand_def()
    result = result_def()
    traits = traits_def(Pure())

    def __init__(self, lhs: SSAValue | Operation, rhs: SSAValue | Operation):
        super().__init__(operands=[lhs, rhs], result_types=[SSAValue.get(lhs).type])

    def verify_(self) -> None:
        if len({_shape(self.lhs), _shape(self.rhs), _shape(self.result)}) > 1:
            types = FunctionType.from_lists(self.operand_types, self.result_types)
            raise VerifyException(f"needs operands and a result of one shape, but got {types}")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        operands = parser.parse_comma_separated_list(
            parser.Delimiter.NONE, parser.parse_unresolved_operand
        )
        attributes = parser.parse_optional_attr_dict()
        parser.parse_punctuation(":")
        start, type = parser.pos, parser.parse_type()
        inputs, outputs = [type] * len(operands), [type]
        if isinstance(type, FunctionType):
            inputs, outputs = type.inputs.data, type.outputs.data
        values = parser.resolve_operands(operands, inputs, start)
        return cls.create(operands=values, result_types=outputs, attributes=attributes)

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_list(self.operands, printer.print_operand)
        printer.print_op_attributes(self.attributes)
        printer.print_string(" : ")
        printer.print_attribute(self.result.type)


@irdl_op_definition
class AddOp(BinaryOp):
    name = "toy.add"


@irdl_op_definition
class MulOp(BinaryOp):
    name = "toy.mul"


class _RearrangingOp(IRDLOperation):
    input = operand_def()
    result = result_def()
    traits = traits_def(Pure())
    assembly_format = "`(` $input `:` type($input) `)` attr-dict `to` type($result)"

    def __init__(self, input: SSAValue | Operation, result_type: Attribute):
        super().__init__(operands=[input], result_types=[result_type])


@irdl_op_definition
class TransposeOp(_RearrangingOp):
    """Reverses the dimensions: `toy.transpose(%0 : tensor<2x3xf64>) to tensor<3x2xf64>`"""

    name = "toy.transpose"

    def verify_(self) -> None:
        expected = _shape(self.input)[::-1]
        if _shape(self.result) != expected:
            wanted = TensorType(f64, expected)
            raise VerifyException(f"must give '{wanted}', but gives '{self.result.type}'")


@irdl_op_definition
class ReshapeOp(_RearrangingOp):
    """Keeps the order of the elements: `toy.reshape(%0 : tensor<6xf64>) to tensor<2x3xf64>`"""

    name = "toy.reshape"

    def verify_(self) -> None:
        before, after = prod(_shape(self.input)), prod(_shape(self.result))
        if before != after:
            raise VerifyException(f"cannot change the number of elements from {before} to {after}")


@irdl_op_definition
class PrintOp(IRDLOperation):
    """`toy.print %0 : tensor<2xf64>`. It takes a memref too, so it can outlive the tensors."""

    name = "toy.print"
    input = operand_def()
    assembly_format = "$input attr-dict `:` type($input)"

    def __init__(self, input: SSAValue | Operation):
        super().__init__(operands=[input])

    def verify_(self) -> None:
        _shape(self.input, or_memref=True)


class _Callable(CallableOpInterface):
    @classmethod
    def get_callable_region(cls, op: Operation) -> Region:
        return op.regions[0]

    @classmethod
    def get_argument_types(cls, op: Operation) -> tuple[Attribute, ...]:
        assert isinstance(op, FuncOp)
        return op.function_type.inputs.data

    @classmethod
    def get_result_types(cls, op: Operation) -> tuple[Attribute, ...]:
        assert isinstance(op, FuncOp)
        return op.function_type.outputs.data


@irdl_op_definition
class FuncOp(IRDLOperation):
    """`toy.func @main() { ... }`"""

    name = "toy.func"
    sym_name = prop_def(StringAttr)
    sym_visibility = opt_prop_def(StringAttr)
    function_type = prop_def(FunctionType)
    body = region_def()
    traits = traits_def(IsolatedFromAbove(), SymbolOpInterface(), _Callable())

    def __init__(
        self, name: str, type: FunctionType, body: Region, visibility: StringAttr | None = None
    ):
        properties = {"sym_name": StringAttr(name), "function_type": type}
        super().__init__(properties=properties | {"sym_visibility": visibility}, regions=[body])

    def verify_(self) -> None:
        for type in (*self.function_type.inputs, *self.function_type.outputs):
            _refuse_unranked(type)
        if (entry := self.body.first_block) is None:
            raise VerifyException("needs a body")
        if tuple(entry.arg_types) != self.function_type.inputs.data:
            raise VerifyException("has entry block arguments that differ from its signature")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        visibility = parser.parse_optional_visibility_keyword()
        name, inputs, outputs, body, attributes, *_ = parse_func_op_like(
            parser, reserved_attr_names=("sym_name", "function_type", "sym_visibility")
        )
        op = cls(name, FunctionType.from_lists(inputs, outputs), body, visibility)
        op.attributes |= attributes.data if attributes else {}
        return op

    def print(self, printer: Printer) -> None:
        if self.sym_visibility:
            printer.print_string(f" {self.sym_visibility.data}")
        signature = self.sym_name, self.function_type
        print_func_op_like(printer, *signature, self.body, self.attributes, reserved_attr_names=())


@irdl_op_definition
class ReturnOp(IRDLOperation):
    """`toy.return`, or `toy.return %0 : tensor<2xf64>`"""

    name = "toy.return"
    input = var_operand_def()
    traits = traits_def(HasParent(FuncOp), IsTerminator())
    assembly_format = "($input^ `:` type($input))? attr-dict"

    def __init__(self, *input: SSAValue | Operation):
        super().__init__(operands=[input])

    def verify_(self) -> None:
        function = self.parent_op()
        assert isinstance(function, FuncOp), "must be inside a toy.func"
        if tuple(self.operand_types) != function.function_type.outputs.data:
            returned = ", ".join(map(str, self.operand_types))
            raise VerifyException(f"returns ({returned}) from a {function.function_type}")


class _RefusedOp(IRDLOperation):
    """An op of the tutorial's early chapters. It parses only so that the refusal can advise."""

    inputs = var_operand_def()
    outputs = var_result_def()

    def verify_(self) -> None:
        raise VerifyException(f"is not supported; {_INLINE_FIRST}")


@irdl_op_definition
class GenericCallOp(_RefusedOp):
    name = "toy.generic_call"
    callee = prop_def(SymbolRefAttr)
    assembly_format = "$callee `(` $inputs `)` attr-dict `:` functional-type($inputs, $outputs)"


@irdl_op_definition
class CastOp(_RefusedOp):
    name = "toy.cast"
    assembly_format = "$inputs attr-dict `:` type($inputs) `to` type($outputs)"


Toy = Dialect(
    "toy",
    [
        *(ConstantOp, AddOp, MulOp, TransposeOp, ReshapeOp, PrintOp, FuncOp, ReturnOp),
        *(GenericCallOp, CastOp),
    ],
)
