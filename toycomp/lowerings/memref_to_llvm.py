"""A memref becomes its descriptor, and each access becomes arithmetic on a pointer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

from xdsl.dialects import llvm, memref
from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    DenseIntOrFPElementsAttr,
    IntegerType,
    MemRefType,
    NoneAttr,
    StridedLayoutAttr,
    StringAttr,
    TensorType,
    i8,
    i64,
)
from xdsl.ir import Attribute, Operation, SSAValue

from toycomp.conversion import Adaptor, ConversionPatternRewriter
from toycomp.dialects.memref import CastOp, GlobalOp
from toycomp.lowerings.descriptor import (
    ALIGNED,
    ALLOCATED,
    OFFSET,
    POINTER,
    STRIDES,
    extract,
    pack,
)
from toycomp.lowerings.to_llvm import LLVMPass, LLVMPattern, LLVMTypeConverter, integer

Number = int | SSAValue
"""Known now, or only when the program runs."""


class _Arithmetic:
    """Computes on indices, and builds an op only where the answer is not known yet."""

    def __init__(self, rewriter: ConversionPatternRewriter, index: IntegerType):
        self.rewriter, self.index = rewriter, index
        self.constants: dict[int, SSAValue] = {}

    def value(self, number: Number) -> SSAValue:
        if not isinstance(number, int):
            return number
        if number not in self.constants:
            self.constants[number] = integer(self.rewriter, number, self.index)
        return self.constants[number]

    def add(self, a: Number, b: Number) -> Number:
        if a == 0 or b == 0:
            return b if a == 0 else a
        return self.rewriter.insert(llvm.AddOp(self.value(a), self.value(b))).res

    def multiply(self, a: Number, b: Number) -> Number:
        if isinstance(a, int) and isinstance(b, int):
            return a * b
        if a == 1 or b == 1:
            return b if a == 1 else a
        return self.rewriter.insert(llvm.MulOp(self.value(a), self.value(b))).res

    def advance(self, pointer: SSAValue, count: Number, element: Attribute) -> SSAValue:
        step = llvm.GEPOp.from_mixed_indices(pointer, [self.value(count)], element)
        return self.rewriter.insert(step).result


def _mixed(static: Sequence[int], dynamic: Sequence[SSAValue]) -> list[Number]:
    """The static numbers, with the next operand in place of each `?`."""
    operands = iter(dynamic)
    return [next(operands) if number == DYNAMIC_INDEX else number for number in static]


def _static_strides(type: MemRefType) -> Sequence[int | None]:
    if isinstance(type.layout, StridedLayoutAttr):
        return type.layout.get_strides()
    inner_sizes = [type.get_shape()[axis + 1 :] for axis in range(type.get_num_dims())]
    return [None if DYNAMIC_INDEX in sizes else prod(sizes) for sizes in inner_sizes]


class _MemRefPattern(LLVMPattern):
    def element_type(self, type: Attribute) -> Attribute:
        assert isinstance(type, MemRefType)
        return self.converter.convert_type(type.element_type) or type.element_type

    def describe(self, op: Operation, math: _Arithmetic, fields: Sequence[Number]) -> None:
        """Replace `op` with a new descriptor."""
        type = self.converter.convert_type(op.results[0].type)
        assert type is not None
        values = [math.value(field) for field in fields]
        math.rewriter.replace_op(op, [pack(math.rewriter, type, values)])

    def address(
        self,
        type: Attribute,
        descriptor: SSAValue,
        indices: Sequence[SSAValue],
        rewriter: ConversionPatternRewriter,
    ) -> SSAValue:
        """aligned + offset + Σ index · stride. What the type says needs no look-up."""
        math = _Arithmetic(rewriter, self.converter.index)
        assert isinstance(type, MemRefType)
        position = type.get_offset()
        if position is None:
            position = extract(rewriter, descriptor, OFFSET)
        for axis, stride in enumerate(_static_strides(type)):
            if stride is None:
                stride = extract(rewriter, descriptor, STRIDES, axis)
            position = math.add(position, math.multiply(indices[axis], stride))
        aligned = extract(rewriter, descriptor, ALIGNED)
        return math.advance(aligned, position, self.element_type(type))


class _NewBuffer(_MemRefPattern):
    """An op that gives a row-major buffer. The three differ only in where its memory is."""

    def match_and_rewrite(
        self, op: Operation, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        type = op.results[0].type
        assert isinstance(type, MemRefType)
        if self.converter.convert_type(type) is None or not isinstance(type.layout, NoneAttr):
            return rewriter.notify_match_failure(op, f"'{type}' is not a plain, row-major memref")
        math = _Arithmetic(rewriter, self.converter.index)
        sizes = _mixed(type.get_shape(), adaptor.operands)
        strides: list[Number] = []
        count: Number = 1
        for size in reversed(sizes):
            strides.insert(0, count)
            count = math.multiply(count, size)
        pointers = self.memory(op, count, self.element_type(type), math)
        self.describe(op, math, [*pointers, 0, *sizes, *strides])

    def memory(
        self, op: Any, count: Number, element: Attribute, math: _Arithmetic
    ) -> tuple[SSAValue, SSAValue]:
        """The allocated and the aligned pointer."""
        raise NotImplementedError


class AllocLowering(_NewBuffer):
    root = memref.AllocOp

    def memory(self, op: memref.AllocOp, count: Number, element: Attribute, math: _Arithmetic):
        rewriter = math.rewriter
        # Only the target machine knows an element's size: step from address zero, and look.
        null = rewriter.insert(llvm.ZeroOp.create(result_types=[POINTER])).res
        size = rewriter.insert(llvm.PtrToIntOp(math.advance(null, count, element), i64)).output
        slack = op.alignment.value.data - 1 if op.alignment else 0
        wide = _Arithmetic(rewriter, i64)  # malloc counts in 64 bits, whatever `index` does.
        malloc = llvm.LLVMFunctionType([i64], POINTER)
        call = self.call_c(rewriter, op, "malloc", malloc, wide.value(wide.add(size, slack)))
        allocated = call.results[0]
        if not slack:
            return allocated, allocated
        address = rewriter.insert(llvm.PtrToIntOp(allocated, i64)).output
        negated = rewriter.insert(llvm.SubOp(wide.value(0), address)).res
        padding = rewriter.insert(llvm.AndOp(negated, wide.value(slack))).res
        return allocated, wide.advance(allocated, padding, i8)


class AllocaLowering(_NewBuffer):
    root = memref.AllocaOp

    def memory(self, op: memref.AllocaOp, count: Number, element: Attribute, math: _Arithmetic):
        alignment = op.alignment.value.data if op.alignment else 16
        pointer = math.rewriter.insert(llvm.AllocaOp(math.value(count), element, alignment)).res
        return pointer, pointer


class GetGlobalLowering(_NewBuffer):
    root = memref.GetGlobalOp

    def memory(self, op: memref.GetGlobalOp, count: Number, element: Attribute, math: _Arithmetic):
        pointer = math.rewriter.insert(llvm.AddressOfOp(op.name_, POINTER)).result
        return pointer, pointer


class GlobalLowering(_MemRefPattern):
    root = GlobalOp

    def match_and_rewrite(
        self, op: GlobalOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        dense, element = op.initial_value, op.type.element_type
        if not isinstance(dense, DenseIntOrFPElementsAttr) or not llvm.is_compatible_type(element):
            return rewriter.notify_match_failure(op, "it has no initial value that llvm can hold")
        count = prod(op.type.get_shape())
        storage = llvm.GlobalOp(
            llvm.LLVMArrayType(count, element),
            op.sym_name,
            "private" if op.sym_visibility == StringAttr("private") else "external",
            constant=op.constant is not None,
            value=DenseIntOrFPElementsAttr(
                TensorType(dense.get_element_type(), [count]), dense.data
            ),
            alignment=op.alignment.value.data if op.alignment else None,
        )
        rewriter.replace_op_with_new_op(op, storage)


class DeallocLowering(_MemRefPattern):
    root = memref.DeallocOp

    def match_and_rewrite(
        self, op: memref.DeallocOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        allocated = extract(rewriter, adaptor.memref, ALLOCATED)
        self.call_c(rewriter, op, "free", llvm.LLVMFunctionType([POINTER]), allocated)
        rewriter.erase_op(op)


class LoadLowering(_MemRefPattern):
    root = memref.LoadOp

    def match_and_rewrite(
        self, op: memref.LoadOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        address = self.address(op.memref.type, adaptor.memref, adaptor.indices, rewriter)
        rewriter.replace_op_with_new_op(op, llvm.LoadOp(address, self.element_type(op.memref.type)))


class StoreLowering(_MemRefPattern):
    root = memref.StoreOp

    def match_and_rewrite(
        self, op: memref.StoreOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        address = self.address(op.memref.type, adaptor.memref, adaptor.indices, rewriter)
        rewriter.replace_op_with_new_op(op, llvm.StoreOp(adaptor.value, address))


class CastLowering(_MemRefPattern):
    """A descriptor always holds every size and stride, whether the type knows them or not."""

    root = CastOp

    def match_and_rewrite(self, op: CastOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter):
        if self.converter.convert_type(op.dest.type) != adaptor.source.type:
            return rewriter.notify_match_failure(op, "its two sides have different descriptors")
        rewriter.replace_op(op, adaptor.operands)


class ReinterpretCastLowering(_MemRefPattern):
    """The old pointers, with a new offset, sizes and strides."""

    root = memref.ReinterpretCastOp

    def match_and_rewrite(
        self, op: memref.ReinterpretCastOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        if self.converter.convert_type(op.result.type) is None:
            return rewriter.notify_match_failure(op, "its result has no descriptor")
        fields = [
            extract(rewriter, adaptor.source, ALLOCATED),
            extract(rewriter, adaptor.source, ALIGNED),
            *_mixed(op.static_offsets.get_values(), adaptor.offsets),
            *_mixed(op.static_sizes.get_values(), adaptor.sizes),
            *_mixed(op.static_strides.get_values(), adaptor.strides),
        ]
        self.describe(op, _Arithmetic(rewriter, self.converter.index), fields)


@dataclass(frozen=True)
class MemRefToLLVM(LLVMPass):
    """Turns memrefs into descriptors, and their ops into llvm."""

    name = "finalize-memref-to-llvm"

    def patterns(self, converter: LLVMTypeConverter) -> list[LLVMPattern]:
        patterns = [
            *(AllocLowering, AllocaLowering, DeallocLowering, GlobalLowering, GetGlobalLowering),
            *(LoadLowering, StoreLowering, CastLowering, ReinterpretCastLowering),
        ]
        return [pattern(converter) for pattern in patterns]
