"""Arithmetic on tensors becomes loops over memrefs.

    %1 = toy.mul %0, %0 : tensor<2xf64>     %alloc = memref.alloc() : memref<2xf64>
                                            scf.for %i = %c0 to %c2 step %c1 { load, mulf, store }

Functions keep their signatures, so a cast stands at each tensor argument, call and return until
`func-bufferize` has made its opposite. No buffer is written twice, so buffers may be shared.
"""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.dialects import arith, memref
from xdsl.ir import SSAValue

from toycomp.conversion import (
    Adaptor,
    ConversionPattern,
    ConversionPatternRewriter,
    ConversionTarget,
    TypeConverter,
)
from toycomp.dialects import toy
from toycomp.dialects.memref import GlobalOp
from toycomp.dialects.tensors import row_major_strides
from toycomp.lowerings.conversion_pass import Conversion, ConversionPass
from toycomp.lowerings.converters import bufferizing_converter, tensor_to_memref
from toycomp.lowerings.loops import Indices, Inserter, load, new_buffer, shape_of
from toycomp.lowerings.module_symbols import ModuleSymbols


class ConstantLowering(ConversionPattern):
    """The numbers move to a global, so that a constant of any size costs two ops."""

    root = toy.ConstantOp

    def __init__(self, type_converter: TypeConverter | None = None):
        super().__init__(type_converter)
        self.symbols = ModuleSymbols()

    def match_and_rewrite(
        self, op: toy.ConstantOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        type = tensor_to_memref(op.result.type)
        assert type is not None
        name = self.symbols.name_for(op, "constant", op)
        storage = GlobalOp.private_constant(name, type, op.value)
        self.symbols.define(rewriter, op, name, lambda: storage)
        rewriter.replace_op_with_new_op(op, memref.GetGlobalOp(name, type))


class _BinaryLowering(ConversionPattern):
    scalar_op: type[arith.AddfOp | arith.MulfOp]

    def match_and_rewrite(
        self, op: toy.BinaryOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        def element(builder: Inserter, indices: Indices) -> SSAValue:
            lhs, rhs = (load(builder, operand, indices) for operand in adaptor.operands)
            return builder.insert(self.scalar_op(lhs, rhs)).result

        rewriter.replace_op(op, [new_buffer(rewriter, tensor_to_memref(op.result.type), element)])


class AddLowering(_BinaryLowering):
    root = toy.AddOp
    scalar_op = arith.AddfOp


class MulLowering(_BinaryLowering):
    root = toy.MulOp
    scalar_op = arith.MulfOp


class TransposeLowering(ConversionPattern):
    root = toy.TransposeOp

    def match_and_rewrite(
        self, op: toy.TransposeOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        def element(builder: Inserter, indices: Indices) -> SSAValue:
            return load(builder, adaptor.input, indices[::-1])

        rewriter.replace_op(op, [new_buffer(rewriter, tensor_to_memref(op.result.type), element)])


class ReshapeLowering(ConversionPattern):
    """The elements keep their order, so the result is another view of the same buffer."""

    root = toy.ReshapeOp

    def match_and_rewrite(
        self, op: toy.ReshapeOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        shape, type = shape_of(op.result), tensor_to_memref(op.result.type)
        assert type is not None
        strides = row_major_strides(shape)
        view = memref.ReinterpretCastOp.from_dynamic(adaptor.input, [0], shape, strides, type)
        rewriter.replace_op_with_new_op(op, view)


class PrintUpdate(ConversionPattern):
    """`toy.print` stays, and takes the memref in place of the tensor."""

    root = toy.PrintOp

    def match_and_rewrite(
        self, op: toy.PrintOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        with rewriter.modify_op_in_place(op):
            op.operands = adaptor.operands


@dataclass(frozen=True)
class ToyToLoops(ConversionPass):
    """Turns toy's arithmetic into loops over memrefs."""

    name = "convert-toy-to-loops"

    def conversion(self) -> Conversion:
        converter = bufferizing_converter()
        target = ConversionTarget()
        target.add_legal_dialect("arith", "memref", "scf")
        target.add_illegal_dialect("toy")
        target.add_legal_op(toy.FuncOp, toy.ReturnOp)
        target.add_dynamically_legal_op(toy.PrintOp, converter.is_legal)
        patterns = [
            ConstantLowering(converter),
            AddLowering(converter),
            MulLowering(converter),
            TransposeLowering(converter),
            ReshapeLowering(converter),
            PrintUpdate(converter),
        ]
        return Conversion(target, patterns)
