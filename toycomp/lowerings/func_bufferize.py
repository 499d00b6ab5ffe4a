"""Wherever a tensor is only handed on, a memref is handed on instead.

That is in signatures, calls, returns, branches and scf's ops. The stock patterns do all of it.
"""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.dialects import func

from toycomp.conversion import (
    ConversionPattern,
    ConversionTarget,
    populate_call_op_type_conversion_pattern,
    populate_cf_structural_type_conversions,
    populate_function_op_interface_type_conversion_pattern,
    populate_return_op_type_conversion_pattern,
    populate_scf_structural_type_conversion_target,
    populate_scf_structural_type_conversions,
)
from toycomp.lowerings.conversion_pass import Conversion, ConversionPass
from toycomp.lowerings.converters import bufferizing_converter


@dataclass(frozen=True)
class FuncBufferize(ConversionPass):
    """Makes functions, calls and control flow pass memrefs in place of tensors."""

    name = "func-bufferize"

    def conversion(self) -> Conversion:
        converter = bufferizing_converter()

        patterns: list[ConversionPattern] = []
        populate_function_op_interface_type_conversion_pattern(patterns, converter)
        populate_call_op_type_conversion_pattern(patterns, converter)
        populate_return_op_type_conversion_pattern(patterns, converter)
        populate_cf_structural_type_conversions(patterns, converter)
        populate_scf_structural_type_conversions(patterns, converter)

        target = ConversionTarget()
        target.add_dynamically_legal_op(
            func.FuncOp, lambda op: converter.is_signature_legal(op.function_type)
        )
        target.add_dynamically_legal_op(
            [func.CallOp, func.ReturnOp, "cf.br", "cf.cond_br", "cf.switch"], converter.is_legal
        )
        populate_scf_structural_type_conversion_target(converter, target)
        return Conversion(target, patterns)
