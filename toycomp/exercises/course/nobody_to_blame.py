"""The quiz and exercises of "What if no pass is missing?"."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from xdsl.dialects import llvm
from xdsl.dialects.builtin import IntegerType

from toycomp.exercises import Case, Exercise, Quiz, right, wrong
from toycomp.exercises.answers import FUNCTION, PASSES
from toycomp.exercises.cases import in_main
from toycomp.exercises.course.missing_pass import ONLY_LLVM, PRINT_A_SUM
from toycomp.report.findings import listed
from toycomp.scenarios import Run, record_pipeline
from toycomp.scenarios.catalog import index_width, transpose_left_behind, wrong_order
from toycomp.scenarios.program import parsed

quiz = Quiz(
    "`convert-arith-to-llvm` ran. Why are two `arith` ops left?",
    right(
        "They did not exist yet when it ran.",
        "Look for `arith.cmpi` in the input: there is none. The `arith.addi` that was there has "
        "become `llvm.add`, and this is another one.",
    ),
    wrong(
        "It has no patterns for `arith` ops on `index`.",
        "A pass that lacks a pattern does leave its op in silence. But the input's own "
        "`arith.addi` was on `index` too, and it is now `llvm.add`.",
    ),
    wrong(
        "They were inside the `scf.for`, where the pass does not look.",
        "A conversion walks into every region, whether or not it converts the op around it. "
        "`%next` was in the loop, and it was lowered.",
    ),
    wrong(
        "Their operands are casts, and a pass cannot see through a cast.",
        "Converting ops that stand between casts is what these passes do all the time. The "
        "casts are there because the ops were left, not the other way round.",
    ),
)


def _for_its_target(program: str, pipeline_for: Callable[[int], Iterable[str]]) -> Run:
    bits = str(parsed(program).attributes["target.index"]).removeprefix("i")
    return record_pipeline(program, pipeline_for(int(bits)), ONLY_LLVM)


def _has_that_width(run: Run) -> Iterator[str]:
    yield from run.misses
    wanted = run.input.module.attributes["target.index"]
    functions = (op for op in run.module.walk() if isinstance(op, llvm.FuncOp))
    for type in {type for op in functions for type in op.function_type.inputs}:
        if isinstance(type, IntegerType) and type != wanted:
            yield f"`index` became `{type}`, but should be `{wanted}`"


def _on_target(bits: int, title: str, program: str) -> Case:
    module = f"builtin.module attributes {{target.index = i{bits}}}"
    return Case(f"{title}, {bits} bits", program.replace("builtin.module", module), _has_that_width)


_LOAD = """
    builtin.module {
      func.func @element(%buffer: memref<8xf64>, %i: index) -> f64 {
        %x = memref.load %buffer[%i] : memref<8xf64>
        func.return %x : f64
      }
    }
"""

one_width = Exercise(
    title="one width",
    takes=[FUNCTION],
    cases=[
        _on_target(64, "a loop", wrong_order.PROGRAM),
        _on_target(32, "a loop", wrong_order.PROGRAM),
        _on_target(16, "a load", _LOAD),
    ],
    run=_for_its_target,
    panes=("verdict", "graph"),
    hints=[
        "Look at the two ends of a chain of casts. Which passes made the ops there?",
        "A branch passes `index` values too, and a memref's descriptor holds its sizes as `index`.",
    ],
    solved="""
        def pipeline_for(bits):
            to_llvm = [
                "convert-arith-to-llvm",
                "finalize-memref-to-llvm",
                "convert-func-to-llvm",
                "convert-cf-to-llvm",
            ]
            return [
                "convert-scf-to-cf",
                *(f"{name}{{index-bitwidth={bits}}}" for name in to_llvm),
                "reconcile-unrealized-casts",
            ]
    """,
    why="Each of the four passes turns `index` into an integer on its own. Once they choose the "
    "same one, every chain of casts ends in the type that it began with, and cancels.",
)

untangle = Exercise(
    title="untangle",
    takes=[PASSES],
    cases=[Case("a loop", wrong_order.PROGRAM), PRINT_A_SUM],
    run=partial(record_pipeline, goal=ONLY_LLVM),
    panes=("verdict", "steps"),
    hints=[
        "Read the steps. Which pass finds nothing to do, although its ops are there? Which "
        "creates ops that no later pass lowers?",
        "One pass is nested under an op that is gone by then, one creates loops after the loops "
        "were lowered, and one makes casts after the casts were reconciled.",
    ],
    solved="""
        passes = [
            "convert-toy-to-loops",
            "convert-toy-print",
            "convert-scf-to-cf",
            "convert-printf-to-llvm",
            "finalize-memref-to-llvm",
            OnEachFunction("convert-arith-to-llvm"),
            "convert-func-to-llvm",
            "convert-cf-to-llvm",
            "reconcile-unrealized-casts",
        ]
    """,
    why="Each pass now follows all that create its ops, and the nested one runs while there still "
    "is a `func.func` to run on. Among the passes that create only `llvm` ops, the order is free.",
)


def _planned(program: str, passes_for: Callable[[set[str]], Iterable[str]]) -> Run:
    dialects = {op.name.partition(".")[0] for op in parsed(program).walk()}
    # The bridges go with the transpose between them.
    return record_pipeline(program, passes_for(dialects - {"builtin", "bufferization"}), ONLY_LLVM)


def _lowers_only(*dialects: str) -> Callable[[Run], Iterator[str]]:
    """A pass has its dialect's name as the second word of its own."""

    def judge(run: Run) -> Iterator[str]:
        yield from run.misses
        names = dict.fromkeys(stage.name for stage in run.stages)
        needed = {*dialects, "unrealized"}
        if needless := [name for name in names if not needed & set(name.split("-")[1:2])]:
            yield f"it has no need of {listed(needless)}"

    return judge


plan = Exercise(
    title="work out the pipeline",
    takes=[FUNCTION],
    cases=[
        Case(
            "one constant", in_main("%x = arith.constant 1.0 : f64"), _lowers_only("func", "arith")
        ),
        Case("`index` arithmetic", index_width.PROGRAM, _lowers_only("func", "index")),
        Case("a loop", wrong_order.PROGRAM, _lowers_only("func", "arith", "scf", "cf")),
        Case(
            "a transpose",
            transpose_left_behind.PROGRAM,
            _lowers_only("func", "tosa", "arith", "memref", "scf", "cf"),
        ),
    ],
    run=_planned,
    panes=("verdict", "steps"),
    hints=[
        "Keep track of the dialects that are in the IR at each point. A pass takes one away, and "
        "may add others.",
        "Go on until none is left, even if that repeats a pass. Then one more pass is needed, "
        "which is not in the table.",
    ],
    solved="""
        def passes_for(dialects):
            passes, left = [], set(dialects)
            while left:
                dialect = max(sorted(left), key=lambda each: len(LOWERINGS[each][1]))
                name, created = LOWERINGS[dialect]
                passes.append(name)
                left = left - {dialect} | set(created)
            return [*passes, "reconcile-unrealized-casts"]
    """,
    why="The set follows the IR, so a dialect that comes back is lowered again. Any choice of the "
    "next dialect would end, since no lowering leads back up. Taking first the one that creates "
    "most saves the repeats here.",
)
