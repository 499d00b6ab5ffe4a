"""Lowering the loop creates `arith` ops, but the pass for those has already run."""

from toycomp.lowerings.arith_to_llvm import ArithToLLVM
from toycomp.lowerings.cf_to_llvm import CFToLLVM
from toycomp.lowerings.func_to_llvm import FuncToLLVM
from toycomp.lowerings.reconcile import ReconcileUnrealizedCasts
from toycomp.lowerings.scf_to_cf import SCFToCF
from toycomp.scenarios import Goal, Scenario, passes

PROGRAM = """
builtin.module {
  func.func @sum_below(%n: index) -> index {
    %zero = arith.constant 0 : index
    %one = arith.constant 1 : index
    %sum = scf.for %i = %zero to %n step %one iter_args(%so_far = %zero) -> (index) {
      %next = arith.addi %so_far, %i : index
      scf.yield %next : index
    }
    return %sum : index
  }
}
"""

REST = FuncToLLVM, CFToLLVM, ReconcileUnrealizedCasts

scenario = Scenario(
    "wrong_order",
    "Passes in the wrong order",
    PROGRAM,
    switches=[passes(ArithToLLVM, SCFToCF, *REST)],
    mended={"passes": [each.name for each in (SCFToCF, ArithToLLVM, *REST)]},
    goal=Goal(only=["llvm"], becomes={"func.func": "llvm.func"}),
)
