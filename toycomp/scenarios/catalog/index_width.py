"""Every op is lowered, but `index` is `i32` to one pass and `i64` to another."""

from toycomp.lowerings.func_to_llvm import FuncToLLVM
from toycomp.lowerings.index_to_llvm import IndexToLLVM
from toycomp.lowerings.reconcile import ReconcileUnrealizedCasts
from toycomp.scenarios import Goal, Scenario, pass_option, passes

PROGRAM = """
builtin.module {
  func.func @twice(%n: index) -> index {
    %sum = index.add %n, %n
    return %sum : index
  }
}
"""

scenario = Scenario(
    "index_width",
    "Passes that disagree on the width of index",
    PROGRAM,
    switches=[
        passes(IndexToLLVM, FuncToLLVM, ReconcileUnrealizedCasts),
        pass_option(IndexToLLVM, "index_bitwidth", 32, 64),
        pass_option(FuncToLLVM, "index_bitwidth", 64, 32),
    ],
    mended={"convert-index-to-llvm index-bitwidth": 64},
    goal=Goal(only=["llvm"], becomes={"func.func": "llvm.func"}),
)
