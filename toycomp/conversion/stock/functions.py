"""Functions, calls and returns. A change of signature needs all three."""

from typing import Any

from xdsl.dialects import func
from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, FunctionType
from xdsl.ir import Operation

from toycomp.conversion.adaptor import Adaptor
from toycomp.conversion.names import OpKind
from toycomp.conversion.pattern import ConversionPattern
from toycomp.conversion.rewriter import ConversionPatternRewriter
from toycomp.conversion.stock.retyping import RetypingPattern
from toycomp.conversion.type_converter import TypeConverter


class FunctionSignatureConversion(RetypingPattern):
    """Converts `function_type` and the entry block, but no other block."""

    root = func.FuncOp

    def match_and_rewrite(
        self, op: Any, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ) -> bool | None:
        fields = op.properties if "function_type" in op.properties else op.attributes
        old: FunctionType = fields["function_type"]
        signature = self.converter.convert_signature_args(old.inputs.data)
        outputs = self.converter.convert_types(old.outputs.data)
        if signature is None or outputs is None:
            return rewriter.notify_match_failure(op, f"a type in '{old}' cannot be converted")
        if entry := op.regions[0].first_block:
            rewriter.apply_signature_conversion(entry, signature, self.converter)
        with rewriter.modify_op_in_place(op):
            fields["function_type"] = FunctionType.from_lists(signature.converted_types, outputs)
            _fit_attributes(op, "arg_attrs", len(signature.converted_types))
            _fit_attributes(op, "res_attrs", len(outputs))


class CallConversion(RetypingPattern):
    root = func.CallOp

    def match_and_rewrite(
        self, op: func.CallOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ) -> bool | None:
        types = self.converter.convert_types(op.result_types)
        if types is None:
            return rewriter.notify_match_failure(op, "a result type cannot be converted")
        call = rewriter.insert(func.CallOp(op.callee, adaptor.operands, types))
        self.replace_results(op, call, rewriter)


class ReturnConversion(RetypingPattern):
    root = func.ReturnOp

    def match_and_rewrite(
        self, op: func.ReturnOp, adaptor: Adaptor, rewriter: ConversionPatternRewriter
    ) -> None:
        rewriter.replace_op_with_new_op(op, func.ReturnOp(*adaptor.operands))


def populate_function_op_interface_type_conversion_pattern(
    patterns: list[ConversionPattern],
    converter: TypeConverter,
    benefit: int = 1,
    op: OpKind = func.FuncOp,
) -> None:
    """`op` can be any op with a `function_type` and a body."""
    pattern = FunctionSignatureConversion(converter, benefit)
    pattern.root = op
    patterns.append(pattern)


def populate_call_op_type_conversion_pattern(
    patterns: list[ConversionPattern], converter: TypeConverter, benefit: int = 1
) -> None:
    patterns.append(CallConversion(converter, benefit))


def populate_return_op_type_conversion_pattern(
    patterns: list[ConversionPattern], converter: TypeConverter, benefit: int = 1
) -> None:
    patterns.append(ReturnConversion(converter, benefit))


def _fit_attributes(op: Operation, name: str, count: int) -> None:
    """As MLIR does, pad or cut the list at its end, wherever the arguments changed."""
    old = op.properties.pop(name, None)
    if isinstance(old, ArrayAttr):
        fitted = [*old.data, *[DictionaryAttr({})] * count][:count]
        if any(entry != DictionaryAttr({}) for entry in fitted):
            op.properties[name] = ArrayAttr(fitted)
