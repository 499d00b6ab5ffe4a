"""MLIR's dialect conversion, on xDSL. It knows nothing of toy: any xDSL project can use it.

To see how it works, read `driver`, `legalizer`, `replacements`, `deferred` and `finish`.
"""

from toycomp.conversion.adaptor import Adaptor
from toycomp.conversion.config import ConversionConfig
from toycomp.conversion.diagnostics import Diagnostic, Note
from toycomp.conversion.driver import (
    ConversionResult,
    Mode,
    apply_analysis_conversion,
    apply_full_conversion,
    apply_partial_conversion,
)
from toycomp.conversion.errors import ConversionError, PatternError
from toycomp.conversion.pattern import ANY_OP, ConversionPattern, OpInterface
from toycomp.conversion.reconcile import reconcile_unrealized_casts
from toycomp.conversion.rewriter import ConversionPatternRewriter
from toycomp.conversion.signature import SignatureConversion
from toycomp.conversion.stock.branches import (
    BranchConversion,
    BranchOperandsConversion,
    ConditionalBranchConversion,
    SwitchConversion,
    populate_branch_op_interface_type_conversion_pattern,
    populate_cf_structural_type_conversions,
)
from toycomp.conversion.stock.functions import (
    CallConversion,
    FunctionSignatureConversion,
    ReturnConversion,
    populate_call_op_type_conversion_pattern,
    populate_function_op_interface_type_conversion_pattern,
    populate_return_op_type_conversion_pattern,
)
from toycomp.conversion.stock.structured import (
    ConditionConversion,
    ForConversion,
    IfConversion,
    IndexSwitchConversion,
    WhileConversion,
    YieldConversion,
    populate_scf_structural_type_conversion_target,
    populate_scf_structural_type_conversions,
)
from toycomp.conversion.target import ConversionTarget, Legality, Rule, Ruling
from toycomp.conversion.trace import (
    Attempt,
    Cast,
    CastKind,
    Change,
    Edit,
    Fate,
    Moment,
    Outcome,
    Trace,
    Visit,
)
from toycomp.conversion.type_converter import CANNOT_CONVERT, TypeConverter

__all__ = [
    "ANY_OP",
    "CANNOT_CONVERT",
    "Adaptor",
    "Attempt",
    "BranchConversion",
    "BranchOperandsConversion",
    "CallConversion",
    "Cast",
    "CastKind",
    "Change",
    "ConditionConversion",
    "ConditionalBranchConversion",
    "ConversionConfig",
    "ConversionError",
    "ConversionPattern",
    "ConversionPatternRewriter",
    "ConversionResult",
    "ConversionTarget",
    "Diagnostic",
    "Edit",
    "Fate",
    "ForConversion",
    "FunctionSignatureConversion",
    "IfConversion",
    "IndexSwitchConversion",
    "Legality",
    "Mode",
    "Moment",
    "Note",
    "OpInterface",
    "Outcome",
    "PatternError",
    "ReturnConversion",
    "Rule",
    "Ruling",
    "SignatureConversion",
    "SwitchConversion",
    "Trace",
    "TypeConverter",
    "Visit",
    "WhileConversion",
    "YieldConversion",
    "apply_analysis_conversion",
    "apply_full_conversion",
    "apply_partial_conversion",
    "populate_branch_op_interface_type_conversion_pattern",
    "populate_call_op_type_conversion_pattern",
    "populate_cf_structural_type_conversions",
    "populate_function_op_interface_type_conversion_pattern",
    "populate_return_op_type_conversion_pattern",
    "populate_scf_structural_type_conversion_target",
    "populate_scf_structural_type_conversions",
    "reconcile_unrealized_casts",
]
