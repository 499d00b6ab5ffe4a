"""What the passes to llvm share: one type converter, one target, and a few ways to build ops.

Each pass converts its own dialect and leaves casts where it meets another. As in MLIR, an op that
a pass has no pattern for simply stays. If all passes agree on the types, the casts cancel.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from xdsl.builder import Builder
from xdsl.dialects import llvm
from xdsl.dialects.builtin import (
    AffineMapAttr,
    IndexType,
    IntegerAttr,
    IntegerType,
    MemRefType,
    NoneAttr,
    UnrealizedConversionCastOp,
)
from xdsl.ir import Attribute, Operation, SSAValue

from toycomp.conversion import (
    Adaptor,
    ConversionPattern,
    ConversionPatternRewriter,
    ConversionTarget,
    TypeConverter,
)
from toycomp.ir import IRError
from toycomp.lowerings.conversion_pass import Conversion, ConversionPass
from toycomp.lowerings.converters import cast_to
from toycomp.lowerings.descriptor import descriptor_type, pack
from toycomp.lowerings.loops import Inserter
from toycomp.lowerings.module_symbols import ModuleSymbols


class LLVMTypeConverter(TypeConverter):
    """`index` becomes an integer, and a memref its descriptor. A tensor has no conversion."""

    def __init__(self, index_bitwidth: int = 64):
        super().__init__()
        self.index = IntegerType(index_bitwidth)
        self.add_conversion(lambda type: type if llvm.is_compatible_type(type) else None)
        self.add_conversion(self.index_to_integer)
        self.add_conversion(self.memref_to_descriptor)
        self.add_source_materialization(self.pack_and_cast)
        self.add_target_materialization(self.pack_and_cast)

    def index_to_integer(self, type: Attribute) -> Attribute | None:
        return self.index if isinstance(type, IndexType) else None

    def memref_to_descriptor(self, type: Attribute) -> Attribute | None:
        if not isinstance(type, MemRefType) or self.convert_type(type.element_type) is None:
            return None
        if isinstance(type.layout, AffineMapAttr) or not isinstance(type.memory_space, NoneAttr):
            return None
        return descriptor_type(type.get_num_dims(), self.index)

    def pack_and_cast(
        self, builder: Builder, type: Attribute, inputs: Sequence[SSAValue]
    ) -> SSAValue | None:
        """A function receives a descriptor field by field. Those are put together first."""
        if len(inputs) > 1:
            if (descriptor := self.convert_type(type)) is None:
                return None
            inputs = [pack(builder, descriptor, inputs)]
        return inputs[0] if inputs[0].type == type else cast_to(builder, type, inputs)


class LLVMPattern(ConversionPattern):
    def __init__(self, converter: LLVMTypeConverter):
        super().__init__(converter)
        self.converter = converter
        self.symbols = ModuleSymbols()

    def call_c(
        self,
        rewriter: ConversionPatternRewriter,
        user: Operation,
        name: str,
        type: llvm.LLVMFunctionType,
        *arguments: SSAValue,
    ) -> llvm.CallOp:
        """Call a function of the C library, and declare it if the module has not."""
        declared = self.symbols.define(
            rewriter, user, name, lambda: llvm.FuncOp(name, type, llvm.LinkageAttr("external"))
        )
        if declared.properties.get("function_type") != type:
            raise IRError.at(declared, f"takes the name of C's {name}, which is needed; rename it")
        returned = None if isinstance(type.output, llvm.LLVMVoidType) else type.output
        variadic = type if type.is_variadic else None
        call = llvm.CallOp(name, *arguments, return_type=returned, var_callee_type=variadic)
        return rewriter.insert(call)


class OneToOne(LLVMPattern):
    """For an op that llvm has too: `build(op, result_type, *operands)` makes the twin."""

    def __init__(
        self,
        converter: LLVMTypeConverter,
        root: type[Operation],
        build: Callable[..., Operation | SSAValue],
    ):
        super().__init__(converter)
        self.root, self.build = root, build
        self.name = f"{root.__name__.removesuffix('Op')}Lowering"

    def match_and_rewrite(
        self, op: Operation, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        type = self.converter.convert_type(op.results[0].type)
        if type is None or type.name == "vector":
            return rewriter.notify_match_failure(op, "its result is not a scalar that llvm has")
        twin = self.build(op, type, *adaptor.operands)
        if isinstance(twin, Operation):
            rewriter.replace_op_with_new_op(op, twin)
        else:
            rewriter.replace_op(op, [twin])


def same_operands(twin: Callable[..., Operation]) -> Callable[..., Operation]:
    return lambda op, type, *operands: twin(*operands)


def constant(op: Operation, type: Attribute) -> Operation:
    value = op.properties["value"]
    if isinstance(value, IntegerAttr) and isinstance(type, IntegerType):
        value = _integer_attribute(value.value.data, type)
    return llvm.ConstantOp(value, type)


def resize(op: Operation | None, type: IntegerType, value: SSAValue) -> Operation | SSAValue:
    """A cast between `index` and an integer may turn out to be no cast at all."""
    assert isinstance(value.type, IntegerType)
    if value.type == type:
        return value
    return (llvm.SExtOp if value.type.bitwidth < type.bitwidth else llvm.TruncOp)(value, type)


def integer(builder: Inserter, number: int, type: IntegerType) -> SSAValue:
    return builder.insert(llvm.ConstantOp(_integer_attribute(number, type), type)).result


@lru_cache(maxsize=256)
def _integer_attribute(number: int, type: IntegerType) -> IntegerAttr:
    return IntegerAttr(number, type, truncate_bits=True)


@dataclass(frozen=True)
class LLVMPass(ConversionPass):
    index_bitwidth: int = 64

    def __post_init__(self) -> None:
        if self.index_bitwidth not in (16, 32, 64):
            raise ValueError(f"index-bitwidth must be 16, 32 or 64, not {self.index_bitwidth}")

    @abstractmethod
    def patterns(self, converter: LLVMTypeConverter) -> Sequence[ConversionPattern]: ...

    def conversion(self) -> Conversion:
        target = ConversionTarget()
        target.add_legal_dialect("llvm")
        target.add_legal_op(UnrealizedConversionCastOp)
        return Conversion(target, self.patterns(LLVMTypeConverter(self.index_bitwidth)))
