"""Once `index` has a width, its ops are plain integer arithmetic."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.dialects import llvm

from toycomp.dialects import index
from toycomp.lowerings.to_llvm import (
    LLVMPass,
    LLVMTypeConverter,
    OneToOne,
    constant,
    resize,
    same_operands,
)


@dataclass(frozen=True)
class IndexToLLVM(LLVMPass):
    """Turns `index` ops into llvm."""

    name = "convert-index-to-llvm"

    def patterns(self, converter: LLVMTypeConverter) -> list[OneToOne]:
        return [
            OneToOne(converter, index.ConstantOp, constant),
            OneToOne(converter, index.AddOp, same_operands(llvm.AddOp)),
            OneToOne(converter, index.SubOp, same_operands(llvm.SubOp)),
            OneToOne(converter, index.MulOp, same_operands(llvm.MulOp)),
            OneToOne(converter, index.DivSOp, same_operands(llvm.SDivOp)),
            OneToOne(converter, index.RemSOp, same_operands(llvm.SRemOp)),
            OneToOne(converter, index.CastSOp, resize),
        ]
