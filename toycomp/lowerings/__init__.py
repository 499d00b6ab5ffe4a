"""The toy compiler: small passes, each a dialect conversion, from toy down to llvm."""

from toycomp.lowerings.conversion_pass import Conversion, ConversionPass, PassFailure
from toycomp.lowerings.pipeline import PASSES, PipelineError, ToyToLLVM, lower, parse_pipeline

__all__ = [
    "PASSES",
    "Conversion",
    "ConversionPass",
    "PassFailure",
    "PipelineError",
    "ToyToLLVM",
    "lower",
    "parse_pipeline",
]
