"""MLIR's memref descriptor: what a `memref<2x3xf64>` is in the llvm dialect.

!llvm.struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>
              │    │    │    └ sizes         └ strides
              │    │    └ offset of the first element
              │    └ aligned pointer, where the elements are
              └ allocated pointer, which `free` gets
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from xdsl.dialects import llvm
from xdsl.dialects.builtin import DenseArrayBase, i64
from xdsl.ir import Attribute, SSAValue

from toycomp.lowerings.loops import Inserter

POINTER = llvm.LLVMPointerType()
ALLOCATED, ALIGNED, OFFSET, SIZES, STRIDES = range(5)


@cache
def descriptor_type(rank: int, index: Attribute) -> llvm.LLVMStructType:
    arrays = [llvm.LLVMArrayType(rank, index)] * 2 if rank else []
    return llvm.LLVMStructType.from_type_list([POINTER, POINTER, index, *arrays])


def fields(type: Attribute) -> dict[tuple[int, ...], Attribute]:
    """The position and type of each member of a struct, with arrays spread out."""
    assert isinstance(type, llvm.LLVMStructType)
    found: dict[tuple[int, ...], Attribute] = {}
    for position, member in enumerate(type.types):
        if isinstance(member, llvm.LLVMArrayType):
            found |= {(position, axis): member.type for axis in range(member.size.data)}
        else:
            found[position,] = member
    return found


def pack(builder: Inserter, type: Attribute, values: Sequence[SSAValue]) -> SSAValue:
    """A struct made from a value for each of its fields."""
    struct = builder.insert(llvm.UndefOp(type)).res
    for position, value in zip(fields(type), values, strict=True):
        struct = insert(builder, struct, value, *position)
    return struct


def unpack(builder: Inserter, struct: SSAValue) -> list[SSAValue]:
    return [extract(builder, struct, *position) for position in fields(struct.type)]


def insert(builder: Inserter, struct: SSAValue, value: SSAValue, *position: int) -> SSAValue:
    return builder.insert(llvm.InsertValueOp(_position(*position), struct, value)).res


def extract(builder: Inserter, struct: SSAValue, *position: int) -> SSAValue:
    assert isinstance(struct.type, llvm.LLVMStructType)
    member = struct.type.types.data[position[0]]
    type = member.type if position[1:] and isinstance(member, llvm.LLVMArrayType) else member
    return builder.insert(llvm.ExtractValueOp(_position(*position), struct, type)).res


@cache
def _position(*indices: int) -> DenseArrayBase:
    return DenseArrayBase.from_list(i64, indices)
