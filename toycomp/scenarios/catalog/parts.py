"""Type rules, callbacks and patterns that several scenarios share."""

from collections.abc import Sequence
from typing import Any

from xdsl.builder import Builder
from xdsl.dialects import arith
from xdsl.dialects.builtin import (
    IndexType,
    IntegerAttr,
    IntegerType,
    UnrealizedConversionCastOp,
    i32,
)
from xdsl.ir import Attribute, SSAValue

from toycomp.conversion import Adaptor, ConversionPattern, ConversionPatternRewriter
from toycomp.dialects import index


def index_to_i32(type: Attribute) -> Attribute | None:
    """`index` becomes `i32`."""
    return i32 if isinstance(type, IndexType) else None


def build_index_cast(builder: Builder, type: Any, inputs: Sequence[SSAValue]) -> SSAValue | None:
    if len(inputs) != 1 or {type.name, inputs[0].type.name} != {IndexType.name, IntegerType.name}:
        return None
    return builder.insert(arith.IndexCastOp(inputs[0], type)).result


def build_unrealized_cast(builder: Builder, type: Any, inputs: Sequence[SSAValue]) -> SSAValue:
    return builder.insert(UnrealizedConversionCastOp.get(inputs, [type])).results[0]


CALLBACKS = {"unrealized cast": build_unrealized_cast, "arith.index_cast": build_index_cast}


class IndexConstantLowering(ConversionPattern):
    """`index.constant` becomes `arith.constant` of the converted type."""

    root = index.ConstantOp

    def match_and_rewrite(
        self, op: index.ConstantOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        type: Any = self.type_converter and self.type_converter.convert_type(op.result.type)
        rewriter.replace_op_with_new_op(op, arith.ConstantOp(IntegerAttr(op.value.value, type)))


class IndexAddLowering(ConversionPattern):
    """`index.add` becomes `arith.addi`."""

    root = index.AddOp

    def match_and_rewrite(
        self, op: index.AddOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        rewriter.replace_op_with_new_op(op, arith.AddiOp(adaptor.lhs, adaptor.rhs))


class PrintfLowering(ConversionPattern):
    """`printf.print_format` takes any number, so it only needs the new operands."""

    root = "printf.print_format"

    def match_and_rewrite(self, op: Any, adaptor: Adaptor, rewriter: ConversionPatternRewriter):
        with rewriter.modify_op_in_place(op):
            op.operands = adaptor.operands
