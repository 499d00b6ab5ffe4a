"""The function keeps its `index` argument, and nothing turns that into the `i32` for the add."""

from toycomp.scenarios import Goal, Scenario, legality, materialization, pattern
from toycomp.scenarios.catalog import parts

PROGRAM = r"""
builtin.module {
  func.func @twice(%n: index) -> index {
    %sum = index.add %n, %n
    return %sum : index
  }
  func.func @main() {
    %half = arith.constant 21 : index
    %answer = func.call @twice(%half) : (index) -> index
    printf.print_format "{}\n", %answer : index
    return
  }
}
"""

scenario = Scenario(
    "missing_target_materialization",
    "A missing target materialization",
    PROGRAM,
    legal=["builtin.module", "func", "printf"],
    prepare=lambda setup: setup.converter.add_conversion(parts.index_to_i32),
    switches=[
        materialization("source", parts.CALLBACKS, "arith.index_cast"),
        materialization("target", parts.CALLBACKS),
        legality("index", "illegal"),
        legality("arith", "legal"),
        pattern(parts.IndexAddLowering),
    ],
    mended={"target materialization": "arith.index_cast"},
    goal=Goal(without=["index"]),
)
