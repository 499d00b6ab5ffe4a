"""The type converter of the passes that trade tensors for memrefs."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.builder import Builder
from xdsl.dialects.builtin import MemRefType, TensorType, UnrealizedConversionCastOp
from xdsl.ir import Attribute, SSAValue

from toycomp.conversion import TypeConverter


def cast_to(builder: Builder, type: Attribute, inputs: Sequence[SSAValue]) -> SSAValue:
    """A materialization that leaves the matter to a later pass.

    Without it, a pass would fail wherever a converted op meets one that another pass converts.
    """
    return builder.insert(UnrealizedConversionCastOp.get(inputs, [type])).results[0]


def tensor_to_memref(type: Attribute) -> Attribute | None:
    return MemRefType(type.element_type, type.shape) if isinstance(type, TensorType) else None


def bufferizing_converter() -> TypeConverter:
    converter = TypeConverter()
    converter.add_conversion(lambda type: type)
    converter.add_conversion(tensor_to_memref)
    converter.add_source_materialization(cast_to)
    converter.add_target_materialization(cast_to)
    return converter
