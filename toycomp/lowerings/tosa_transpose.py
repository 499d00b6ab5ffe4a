"""`tosa.transpose`, in a program that is otherwise bufferized, becomes loops.

    %t = bufferization.to_tensor %in ─▶ tosa.transpose %t ─▶ bufferization.to_buffer

All three ops go. MLIR has no such pass: it goes by way of linalg and bufferizes afterwards.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.builder import Builder
from xdsl.dialects import bufferization
from xdsl.dialects.builtin import MemRefType, StridedLayoutAttr, TensorType
from xdsl.ir import Attribute, Operation, SSAValue

from toycomp.conversion import (
    Adaptor,
    ConversionPattern,
    ConversionPatternRewriter,
    ConversionTarget,
    TypeConverter,
)
from toycomp.dialects import tosa
from toycomp.dialects.memref import CastOp
from toycomp.lowerings.conversion_pass import Conversion, ConversionPass
from toycomp.lowerings.converters import tensor_to_memref
from toycomp.lowerings.loops import Indices, Inserter, load, new_buffer


def _any_layout(type: Attribute) -> Attribute | None:
    """A tensor does not tell how its buffer is laid out, so its memref must allow any layout."""
    if not isinstance(type, TensorType):
        return None
    layout = StridedLayoutAttr([None] * type.get_num_dims(), None)
    return MemRefType(type.element_type, type.shape, layout)


def _replace(op: Operation, buffer: SSAValue, rewriter: ConversionPatternRewriter) -> None:
    type = _any_layout(op.results[0].type) or op.results[0].type
    if buffer.type != type:
        buffer = rewriter.insert(CastOp(buffer, type)).dest
    rewriter.replace_op(op, [buffer])


class TransposeLowering(ConversionPattern):
    root = tosa.TransposeOp

    def match_and_rewrite(
        self, op: tosa.TransposeOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        if not op.output.type.has_static_shape():
            return rewriter.notify_match_failure(op, "the result's shape is not static")
        perms = op.perms.get_values()

        def element(builder: Inserter, indices: Indices) -> SSAValue:
            source = [indices[perms.index(axis)] for axis in range(len(perms))]
            return load(builder, adaptor.input1, source)

        _replace(op, new_buffer(rewriter, tensor_to_memref(op.output.type), element), rewriter)


class _BridgeRemoval(ConversionPattern):
    """With a memref on both sides, a bridge between tensor and memref has nothing left to do."""

    def match_and_rewrite(
        self, op: Operation, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        _replace(op, adaptor.operands[0], rewriter)


class ToTensorRemoval(_BridgeRemoval):
    root = bufferization.ToTensorOp


class ToBufferRemoval(_BridgeRemoval):
    root = bufferization.ToBufferOp


def _bridge(builder: Builder, type: Attribute, inputs: Sequence[SSAValue]) -> SSAValue:
    """Other ops on tensors keep their bridges."""
    op = bufferization.ToTensorOp if isinstance(type, TensorType) else bufferization.ToBufferOp
    return builder.insert(op.create(operands=inputs, result_types=[type])).results[0]


@dataclass(frozen=True)
class TosaTransposeToLoops(ConversionPass):
    """Turns `tosa.transpose` into loops over the memrefs around it."""

    name = "convert-tosa-transpose-to-loops"

    def conversion(self) -> Conversion:
        converter = TypeConverter()
        converter.add_conversion(lambda type: type)
        converter.add_conversion(_any_layout)
        converter.add_source_materialization(_bridge)
        converter.add_target_materialization(_bridge)
        target = ConversionTarget()
        target.add_legal_dialect("arith", "memref", "scf")
        target.add_illegal_op(tosa.TransposeOp, bufferization.ToTensorOp, bufferization.ToBufferOp)
        patterns = [TransposeLowering, ToTensorRemoval, ToBufferRemoval]
        return Conversion(target, [pattern(converter) for pattern in patterns])
