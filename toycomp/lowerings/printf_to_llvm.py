"""`printf.print_format` becomes a call to C's `printf`, with the format in a global."""

from __future__ import annotations

import math
from dataclasses import dataclass

from xdsl.dialects import llvm
from xdsl.dialects.builtin import FloatAttr, IntegerType, StringAttr, f32, f64, i8, i32, i64
from xdsl.dialects.printf import PrintFormatOp
from xdsl.ir import Operation, SSAValue

from toycomp.conversion import Adaptor, ConversionPatternRewriter
from toycomp.lowerings.descriptor import POINTER
from toycomp.lowerings.to_llvm import LLVMPass, LLVMPattern, LLVMTypeConverter

_PRINTF = llvm.LLVMFunctionType([POINTER], i32, is_variadic=True)


class PrintFormatLowering(LLVMPattern):
    root = PrintFormatOp

    def match_and_rewrite(
        self, op: PrintFormatOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        text, *pieces = op.format_str.data.replace("%", "%%").split("{}")
        for value, piece in zip(adaptor.operands, pieces, strict=True):
            if isinstance(value.type, IntegerType) and value.type.bitwidth <= 64:
                text += "%lld" + piece
            elif value.type in (f32, f64):
                text += "%f" + piece
            else:
                return rewriter.notify_match_failure(op, f"printf cannot print '{value.type}'")
        numbers = [_widen(value, rewriter) for value in adaptor.operands]
        self.call_c(rewriter, op, "printf", _PRINTF, self.address_of(text, op, rewriter), *numbers)
        rewriter.erase_op(op)

    def address_of(self, text: str, op: Operation, rewriter: ConversionPatternRewriter) -> SSAValue:
        name = self.symbols.name_for(op, "format", text)

        def storage() -> Operation:
            type = llvm.LLVMArrayType(len(text.encode()) + 1, i8)
            return llvm.GlobalOp(
                type, name, "private", constant=True, value=StringAttr(text + "\0")
            )

        self.symbols.define(rewriter, op, name, storage)
        return rewriter.insert(llvm.AddressOfOp(name, POINTER)).result


def _widen(value: SSAValue, rewriter: ConversionPatternRewriter) -> SSAValue:
    if isinstance(value.type, IntegerType):
        return value if value.type == i64 else rewriter.insert(llvm.SExtOp(value, i64)).res
    if value.type != f64:
        value = rewriter.insert(llvm.FPExtOp(value, f64)).results[0]
    # The sign of a NaN depends on the machine, and printf would show it as `-nan`.
    is_nan = rewriter.insert(llvm.FCmpOp(value, value, "uno"))
    nan = rewriter.insert(llvm.ConstantOp(FloatAttr(math.nan, f64), f64))
    return rewriter.insert(llvm.SelectOp(is_nan, nan, value)).res


@dataclass(frozen=True)
class PrintfToLLVM(LLVMPass):
    """Turns `printf.print_format` into calls to C's `printf`."""

    name = "convert-printf-to-llvm"

    def patterns(self, converter: LLVMTypeConverter) -> list[LLVMPattern]:
        return [PrintFormatLowering(converter)]
