"""Building loops over the elements of a memref."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from xdsl.builder import Builder
from xdsl.dialects import arith, memref, scf
from xdsl.dialects.builtin import IndexType, IntegerAttr, MemRefType, ShapedType, TensorType
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.rewriter import InsertPoint

_Op = TypeVar("_Op", bound=Operation)


class Inserter(Protocol):
    """A rewriter, or the builder of a new loop's body."""

    def insert(self, op: _Op, /) -> _Op: ...


Indices = tuple[SSAValue, ...]


def shape_of(value: SSAValue) -> tuple[int, ...]:
    assert isinstance(value.type, ShapedType)
    return value.type.get_shape()


def load(builder: Inserter, buffer: SSAValue, indices: Sequence[SSAValue]) -> SSAValue:
    if isinstance(getattr(buffer, "type", None), TensorType):
        raise TypeError(f"load needs a memref, such as an adaptor's operand, not '{buffer.type}'")
    return builder.insert(memref.LoadOp.get(buffer, indices)).res


def loop_nest(
    builder: Inserter, shape: Sequence[int], body: Callable[[Inserter, Indices], object]
) -> None:
    """One `scf.for` for each dimension, around what `body(builder, indices)` inserts."""
    bounds = {n: _index(builder, n) for n in sorted({0, 1, *shape})} if shape else {}

    def nest(outer: Inserter, indices: Indices) -> None:
        if len(indices) == len(shape):
            body(outer, indices)
            return
        block = Block([end := scf.YieldOp()], arg_types=[IndexType()])
        block.args[0].name_hint = "ijklmn"[len(indices) % 6]
        nest(Builder(InsertPoint.before(end)), (*indices, block.args[0]))
        outer.insert(scf.ForOp(bounds[0], bounds[shape[len(indices)]], bounds[1], [], block))

    nest(builder, ())


def new_buffer(
    builder: Inserter, type: Attribute | None, element: Callable[[Inserter, Indices], SSAValue]
) -> SSAValue:
    """Allocate a memref, and store `element(builder, indices)` at each position.

    It goes on the heap, as a function may return it. Nothing ever frees it.
    """
    if not (isinstance(type, MemRefType) and type.has_static_shape()):
        advice = (
            ". A pattern's converter says what a tensor becomes"
            if isinstance(type, TensorType)
            else ""
        )
        raise TypeError(f"new_buffer needs a memref type of static shape, but got '{type}'{advice}")
    buffer = builder.insert(memref.AllocOp([], [], type)).memref
    buffer.name_hint = "alloc"

    def store(inner: Inserter, indices: Indices) -> None:
        value = element(inner, indices)
        if not isinstance(value, SSAValue | Operation):
            raise TypeError(f"`element` must return the value to store, but returned {value!r}")
        inner.insert(memref.StoreOp.get(value, buffer, indices))

    loop_nest(builder, type.get_shape(), store)
    return buffer


def _index(builder: Inserter, number: int) -> SSAValue:
    value = builder.insert(arith.ConstantOp(IntegerAttr(number, IndexType()))).result
    value.name_hint = f"c{number}"
    return value
