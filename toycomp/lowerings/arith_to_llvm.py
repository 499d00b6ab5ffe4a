"""Each scalar op of `arith` has a twin in llvm. Only `index` changes, to an integer."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from xdsl.dialects import arith, llvm
from xdsl.ir import Operation

from toycomp.lowerings.to_llvm import (
    LLVMPass,
    LLVMTypeConverter,
    OneToOne,
    constant,
    resize,
    same_operands,
)


def _to_type(twin: Callable[..., Operation]) -> Callable[..., Operation]:
    return lambda op, type, value: twin(value, type)


def _compare(twin: Callable[..., Operation]) -> Callable[..., Operation]:
    # Both dialects number their predicates alike.
    return lambda op, type, lhs, rhs: twin(lhs, rhs, op.predicate)


def _intrinsic(name: str) -> Callable[..., Operation]:
    return lambda op, type, *operands: llvm.CallIntrinsicOp(name, operands, [type])


_TWINS: dict[type[Operation], Callable[..., Any]] = {
    arith.ConstantOp: constant,
    arith.AddiOp: same_operands(llvm.AddOp),
    arith.SubiOp: same_operands(llvm.SubOp),
    arith.MuliOp: same_operands(llvm.MulOp),
    arith.DivSIOp: same_operands(llvm.SDivOp),
    arith.DivUIOp: same_operands(llvm.UDivOp),
    arith.RemSIOp: same_operands(llvm.SRemOp),
    arith.RemUIOp: same_operands(llvm.URemOp),
    arith.AndIOp: same_operands(llvm.AndOp),
    arith.OrIOp: same_operands(llvm.OrOp),
    arith.XOrIOp: same_operands(llvm.XOrOp),
    arith.AddfOp: same_operands(llvm.FAddOp),
    arith.SubfOp: same_operands(llvm.FSubOp),
    arith.MulfOp: same_operands(llvm.FMulOp),
    arith.DivfOp: same_operands(llvm.FDivOp),
    arith.NegfOp: same_operands(llvm.FNegOp),
    arith.SelectOp: same_operands(llvm.SelectOp),
    arith.MaximumfOp: _intrinsic("llvm.maximum"),
    arith.MinimumfOp: _intrinsic("llvm.minimum"),
    arith.CmpiOp: _compare(llvm.ICmpOp),
    arith.CmpfOp: _compare(llvm.FCmpOp),
    arith.IndexCastOp: resize,
    arith.ExtSIOp: resize,
    arith.TruncIOp: resize,
    arith.ExtUIOp: _to_type(llvm.ZExtOp),
    arith.SIToFPOp: _to_type(llvm.SIToFPOp),
    arith.ExtFOp: _to_type(llvm.FPExtOp),
    arith.TruncFOp: _to_type(llvm.FPTruncOp),
}


@dataclass(frozen=True)
class ArithToLLVM(LLVMPass):
    """Turns scalar `arith` ops into llvm."""

    name = "convert-arith-to-llvm"

    def patterns(self, converter: LLVMTypeConverter) -> list[OneToOne]:
        return [OneToOne(converter, root, build) for root, build in _TWINS.items()]
