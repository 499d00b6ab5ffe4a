"""What the ops on tensors and memrefs compute. One class stands for both kinds of value."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

from xdsl.dialects.builtin import DYNAMIC_INDEX

from toycomp.ir import MAX_ELEMENTS


@dataclass(slots=True)
class Tensor:
    shape: tuple[int, ...]
    data: list[Any]
    """The elements, row by row. In a memref, None where nothing has been stored yet."""

    @classmethod
    def of(cls, dense: Any) -> Tensor:
        """The value of a `dense<...>` attribute."""
        return cls(dense.get_shape(), list(dense.get_values()))

    def map(self, function: Callable[..., Any], *others: Tensor) -> Tensor:
        """Apply `function` element by element, as in `a.map(operator.add, b)`."""
        return Tensor(self.shape, list(map(function, self.data, *(each.data for each in others))))

    def transposed(self, axes: Sequence[int]) -> Tensor:
        strides = row_major_strides(self.shape)
        offsets = [0] if self.data else []
        for axis in axes:
            offsets = [at + i * strides[axis] for at in offsets for i in range(self.shape[axis])]
        return Tensor(tuple(self.shape[axis] for axis in axes), [self.data[at] for at in offsets])

    def offset_of(self, indices: Sequence[int]) -> int:
        offset = 0
        for index, size in zip(indices, self.shape, strict=True):
            if not 0 <= index < size:
                raise ValueError(f"{list(indices)} is out of bounds for shape {list(self.shape)}")
            offset = offset * size + index
        return offset


def row_major_strides(shape: Sequence[int]) -> list[int]:
    return [prod(shape[axis + 1 :]) for axis in range(len(shape))]


def spell(number: float) -> str:
    """As C's printf does with `%f` or `%d`."""
    return f"{number:f}" if isinstance(number, float) else str(number)


def _print(_: Any, tensor: Tensor) -> str:
    if None in tensor.data:
        raise ValueError("an element was never written")
    *outer, width = tensor.shape or (1,)
    if prod(outer) > MAX_ELEMENTS:
        raise ValueError(f"there are more than {MAX_ELEMENTS:,} rows, which is the limit")
    rows = (tensor.data[row * width : (row + 1) * width] for row in range(prod(outer)))
    return "".join("".join(f"{spell(number)} " for number in row) + "\n" for row in rows)


def _allocate(op: Any, *dynamic_sizes: int) -> Tensor:
    sizes = iter(dynamic_sizes)
    shape = tuple(next(sizes) if n == DYNAMIC_INDEX else n for n in op.memref.type.get_shape())
    if min(shape, default=0) < 0:
        raise ValueError(f"it has the negative size {min(shape)}")
    if prod(shape) > MAX_ELEMENTS:
        raise ValueError(f"it holds more than {MAX_ELEMENTS:,} elements, which is the limit")
    return Tensor(shape, [None] * prod(shape))


def _load(_: Any, memref: Tensor, *indices: int) -> Any:
    element = memref.data[memref.offset_of(indices)]
    if element is None:
        raise ValueError(f"element {list(indices)} was never written, or has been freed")
    return element


def _store(_: Any, value: Any, memref: Tensor, *indices: int) -> None:
    memref.data[memref.offset_of(indices)] = value


def _copy(_: Any, source: Tensor, destination: Tensor) -> None:
    destination.data[:] = source.data


def _free(_: Any, memref: Tensor) -> None:
    memref.data[:] = [None] * len(memref.data)


def _view(op: Any, source: Tensor, *dynamic: int) -> Tensor:
    shape = op.result.type.get_shape()
    plain = op.static_offsets.get_values() == (0,) and not dynamic
    if not plain or list(op.static_strides.get_values()) != row_major_strides(shape):
        raise ValueError("only a static, row-major view at offset 0 can be interpreted")
    if prod(shape) != len(source.data):
        raise ValueError("only a view of the whole buffer can be interpreted")
    return Tensor(shape, source.data)


TENSOR_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "toy.constant": lambda op: Tensor.of(op.value),
    "toy.add": lambda _, a, b: a.map(operator.add, b),
    "toy.mul": lambda _, a, b: a.map(operator.mul, b),
    "toy.transpose": lambda _, a: a.transposed(range(len(a.shape))[::-1]),
    "toy.reshape": lambda op, a: Tensor(op.result.type.get_shape(), a.data),
    "toy.print": _print,
    "shape.const_shape": lambda op: Tensor.of(op.shape),
    "tosa.const": lambda op: Tensor.of(op.values),
    "tosa.transpose": lambda op, a: a.transposed(op.perms.get_values()),
    "tensor.extract": _load,
    "bufferization.to_tensor": lambda _, a: Tensor(a.shape, a.data.copy()),
    "bufferization.to_buffer": lambda _, a: Tensor(a.shape, a.data.copy()),
    "memref.alloc": _allocate,
    "memref.alloca": _allocate,
    "memref.dealloc": _free,
    "memref.load": _load,
    "memref.store": _store,
    "memref.copy": _copy,
    "memref.cast": lambda _, a: a,
    "memref.dim": lambda _, a, axis: a.shape[axis],
    "memref.reinterpret_cast": _view,
}
