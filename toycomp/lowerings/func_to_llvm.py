"""Functions, calls and returns, by MLIR's calling convention.

A memref argument is passed as the fields of its descriptor, one by one: a 1:N conversion. A memref
result is the descriptor itself, and several results travel in one struct.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.dialects import func, llvm
from xdsl.dialects.builtin import MemRefType
from xdsl.ir import Attribute, Region, SSAValue

from toycomp.conversion import Adaptor, ConversionPatternRewriter, SignatureConversion
from toycomp.lowerings.descriptor import extract, fields, insert, unpack
from toycomp.lowerings.to_llvm import LLVMPass, LLVMPattern, LLVMTypeConverter


def _one_type(results: Sequence[Attribute]) -> Attribute | None:
    """An llvm function returns at most one value."""
    if len(results) > 1:
        return llvm.LLVMStructType.from_type_list(results)
    return results[0] if results else None


class FuncLowering(LLVMPattern):
    root = func.FuncOp

    def match_and_rewrite(
        self, op: func.FuncOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        inputs = self.converter.convert_types(op.function_type.inputs.data)
        results = self.converter.convert_types(op.function_type.outputs.data)
        if inputs is None or results is None:
            return rewriter.notify_match_failure(op, "its signature has a type that llvm lacks")

        signature = SignatureConversion(len(inputs))
        for index, (old, new) in enumerate(zip(op.function_type.inputs, inputs, strict=True)):
            spread = list(fields(new).values()) if isinstance(old, MemRefType) else [new]
            signature.add_inputs(index, spread)

        type = llvm.LLVMFunctionType(signature.converted_types, _one_type(results))
        function = llvm.FuncOp(op.sym_name, type, llvm.LinkageAttr("external"), body=Region())
        rewriter.insert(function)
        rewriter.inline_region_before(op.body, function.body)
        if entry := function.body.first_block:
            # The other blocks are converted with the branches that lead to them.
            rewriter.apply_signature_conversion(entry, signature, self.converter)
        rewriter.erase_op(op)


class CallLowering(LLVMPattern):
    root = func.CallOp

    def match_and_rewrite(
        self, op: func.CallOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        types = self.converter.convert_types(op.result_types)
        if types is None:
            return rewriter.notify_match_failure(op, "a result has a type that llvm lacks")
        arguments: list[SSAValue] = []
        for old, new in zip(op.operands, adaptor.operands, strict=True):
            arguments += unpack(rewriter, new) if isinstance(old.type, MemRefType) else [new]
        call = rewriter.insert(llvm.CallOp(op.callee, *arguments, return_type=_one_type(types)))
        results = call.results
        if len(types) > 1:
            results = [extract(rewriter, results[0], index) for index in range(len(types))]
        rewriter.replace_op(op, results)


class ReturnLowering(LLVMPattern):
    root = func.ReturnOp

    def match_and_rewrite(
        self, op: func.ReturnOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ):
        if isinstance(op.parent_op(), func.FuncOp):
            return rewriter.notify_match_failure(op, "its function was not converted")
        values = adaptor.operands
        if len(values) > 1:
            type = llvm.LLVMStructType.from_type_list([value.type for value in values])
            struct = rewriter.insert(llvm.UndefOp(type)).res
            for index, value in enumerate(values):
                struct = insert(rewriter, struct, value, index)
            values = [struct]
        rewriter.replace_op_with_new_op(op, llvm.ReturnOp(*values))


@dataclass(frozen=True)
class FuncToLLVM(LLVMPass):
    """Turns `func` ops into llvm."""

    name = "convert-func-to-llvm"

    def patterns(self, converter: LLVMTypeConverter) -> list[LLVMPattern]:
        return [FuncLowering(converter), CallLowering(converter), ReturnLowering(converter)]
