"""No pass lowers `tosa.transpose`, so the casts around it have nothing to cancel against."""

from toycomp.lowerings.arith_to_llvm import ArithToLLVM
from toycomp.lowerings.cf_to_llvm import CFToLLVM
from toycomp.lowerings.func_to_llvm import FuncToLLVM
from toycomp.lowerings.memref_to_llvm import MemRefToLLVM
from toycomp.lowerings.reconcile import ReconcileUnrealizedCasts
from toycomp.lowerings.scf_to_cf import SCFToCF
from toycomp.lowerings.tosa_transpose import TosaTransposeToLoops
from toycomp.scenarios import Goal, Scenario, passes

PROGRAM = """
builtin.module {
  func.func @transpose(%in: memref<2x3xf64>) -> memref<3x2xf64> {
    %a = bufferization.to_tensor %in restrict : memref<2x3xf64> to tensor<2x3xf64>
    %b = tosa.transpose %a {perms = array<i32: 1, 0>} : (tensor<2x3xf64>) -> tensor<3x2xf64>
    %out = bufferization.to_buffer %b : tensor<3x2xf64> to memref<3x2xf64>
    return %out : memref<3x2xf64>
  }
}
"""

PIPELINE = SCFToCF, ArithToLLVM, MemRefToLLVM, FuncToLLVM, CFToLLVM, ReconcileUnrealizedCasts

scenario = Scenario(
    "transpose_left_behind",
    "A transpose left behind: which pass is missing?",
    PROGRAM,
    switches=[passes(*PIPELINE, spare=[TosaTransposeToLoops])],
    mended={"passes": [each.name for each in (TosaTransposeToLoops, *PIPELINE)]},
    goal=Goal(only=["llvm"], becomes={"func.func": "llvm.func"}),
)
