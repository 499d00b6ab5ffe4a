"""The toy dialect, the few MLIR ops that xDSL lacks, and an interpreter for all of them."""

from toycomp.dialects.context import new_context, parse
from toycomp.dialects.interpreter import interpret
from toycomp.dialects.tensors import Tensor

__all__ = ["Tensor", "interpret", "new_context", "parse"]
