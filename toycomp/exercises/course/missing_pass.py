"""The quiz and exercises of "Which pass am I missing?"."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from xdsl.ir import Operation

from toycomp.conversion import ConversionTarget
from toycomp.exercises import Case, Exercise, Quiz, right, wrong
from toycomp.exercises.answers import FUNCTION, PASSES
from toycomp.exercises.cases import fails_on, in_main
from toycomp.exercises.exercise import headlines
from toycomp.lowerings import parse_pipeline
from toycomp.report.findings import Findings, listed
from toycomp.report.graph import CAST
from toycomp.scenarios import Goal, Run, record, record_pipeline
from toycomp.scenarios.catalog import index_width, transpose_left_behind, wrong_order
from toycomp.scenarios.program import Input, parsed

quiz = Quiz(
    "Two casts are left. What does the pipeline need?",
    wrong(
        "`finalize-memref-to-llvm` once more, since the casts are to and from a memref.",
        "A pass lowers ops, not types, and there is no `memref` op here. The type on a cast "
        "says what some op still wants, not which dialect that op is in.",
    ),
    wrong(
        "`reconcile-unrealized-casts` once more, at the very end.",
        "It is at the very end already. It only removes casts that undo each other, and these "
        "two have three ops between them.",
    ),
    right(
        "A pass for `tosa.transpose`.",
        "It touches neither cast, and yet it is the reason for both. The rest of the lesson "
        "shows how to get from a cast to such an op.",
    ),
    wrong(
        "A pass for `bufferization.to_tensor`, the op that uses the first cast.",
        "Looking at the cast's user is the right move. But ask why that op is there: it cannot "
        "go while something needs the tensor that it makes.",
    ),
)

ONLY_LLVM = Goal(only=["llvm"], becomes={"func.func": "llvm.func"})

PRINT_A_SUM = Case(
    "print a sum",
    in_main("""
        %a = toy.constant dense<[1.0, 2.0]> : tensor<2xf64>
        %b = toy.add %a, %a : tensor<2xf64>
        toy.print %b : tensor<2xf64>
    """),
)

_ON_TENSORS = """
    builtin.module {
      func.func @same(%t: tensor<2xf64>) -> tensor<2xf64> {
        func.return %t : tensor<2xf64>
      }
    }
"""

complete = Exercise(
    title="complete a pipeline",
    takes=[PASSES],
    cases=[
        Case("a loop", wrong_order.PROGRAM),
        Case("a function on tensors", _ON_TENSORS),
        PRINT_A_SUM,
    ],
    run=partial(record_pipeline, goal=ONLY_LLVM),
    panes=("verdict", "graph", "steps"),
    hints=[
        "Take one program at a time. A cast of a block argument leads to the branches that "
        "supply it. A `func.func` that stays has a type that LLVM lacks.",
        "Put a new pass before the passes for whatever it creates, and after the passes that "
        "create what it lowers.",
    ],
    solved="""
        passes = [
            "convert-toy-to-loops",
            "func-bufferize",
            "convert-toy-print",
            "convert-scf-to-cf",
            "convert-printf-to-llvm",
            "convert-arith-to-llvm",
            "finalize-memref-to-llvm",
            "convert-func-to-llvm",
            "convert-cf-to-llvm",
            "reconcile-unrealized-casts",
        ]
    """,
    why="`convert-cf-to-llvm` lowers the branches that loops become. `convert-toy-print` makes "
    "loops, so it goes before `convert-scf-to-cf`. `convert-func-to-llvm` passes over a function "
    "with tensors in its signature, without a word, so `func-bufferize` has to come before it.",
)

_TO_LLVM = "convert-arith-to-llvm,convert-func-to-llvm,reconcile-unrealized-casts"


class _Followed(Run):
    """A stuck pipeline, and the names that the learner's function finds behind its first cast."""

    def __init__(self, program: str, users_behind: Callable[[Operation], Iterable[str]]):
        super().__init__(Input(parsed(program), program, None), parse_pipeline(_TO_LLVM), ONLY_LLVM)
        first = next(op for op in self.module.clone().walk() if op.name == CAST)
        self.names = set(users_behind(first))
        self.findings = Findings()  # They are about the pipeline, which is meant to be stuck.


def _finds(*expected: str) -> Callable[[Run], Iterator[str]]:
    def judge(run: Run) -> Iterator[str]:
        assert isinstance(run, _Followed)
        if missed := set(expected) - run.names:
            yield f"behind the first cast, it misses {listed(sorted(missed))}"
        if extra := run.names - set(expected):
            yield f"it should not name {listed(sorted(map(str, extra)))}"

    return judge


follow = Exercise(
    title="follow a cast by program",
    takes=[FUNCTION],
    cases=[
        Case("a direct user", index_width.PROGRAM, _finds("index.add")),
        Case("behind a bridge", transpose_left_behind.PROGRAM, _finds("tosa.transpose")),
        Case(
            "two users, one of them behind two bridges",
            """
            builtin.module {
              func.func @twice(%in: memref<f64>) -> f64 {
                %tensor = bufferization.to_tensor %in restrict : memref<f64> to tensor<f64>
                %buffer = bufferization.to_buffer %tensor : tensor<f64> to memref<f64>
                %x = memref.load %buffer[] : memref<f64>
                %y = tensor.extract %tensor[] : tensor<f64>
                %z = math.copysign %x, %y : f64
                func.return %z : f64
              }
            }
            """,
            _finds("memref.load", "tensor.extract"),
        ),
    ],
    run=_Followed,
    panes=("after", "graph"),
    hints=[
        "Loop over each use of each result. There are two kinds of user: those in `LINKS`, and "
        "the rest.",
        "A link's users are found in the same way as the cast's, so the function can call itself.",
    ],
    solved="""
        def users_behind(op):
            names = set()
            for result in op.results:
                for use in result.uses:
                    user = use.operation
                    names |= users_behind(user) if user.name in LINKS else {user.name}
            return names
    """,
    why="Casts and bridges only hand a value on, so the walk goes through them, and stops at the "
    "first op that does something with it. The cast graph is drawn by this walk, and by its "
    "mirror image towards the producers.",
)


def _guarded(program: str, final_target: Callable[[], ConversionTarget]) -> Run:
    lowered = record_pipeline(program, f"convert-scf-to-cf,{_TO_LLVM}")
    return record(lowered.listing.text, final_target(), [], mode="full")


guard = Exercise(
    title="an error that names the op",
    takes=[FUNCTION],
    cases=[
        Case("a finished module", in_main("%one = arith.constant 1 : index")),
        Case("an op between two casts", index_width.PROGRAM, fails_on("index.add")),
        Case("an op between bridges", transpose_left_behind.PROGRAM, fails_on("tosa.transpose")),
        Case("a branch", wrong_order.PROGRAM, fails_on("cf.br")),
        Case(
            "an op behind the other bridge",
            in_main("""
                %t = builtin.unrealized_conversion_cast to tensor<f64>
                %buffer = bufferization.to_buffer %t : tensor<f64> to memref<f64>
                %x = memref.load %buffer[] : memref<f64>
            """),
            fails_on("memref.load"),
        ),
        Case(
            "a `bufferization` op that is no bridge",
            in_main("%t = bufferization.alloc_tensor() : tensor<2xf64>"),
            fails_on("bufferization.alloc_tensor"),
        ),
        Case("a function on tensors", _ON_TENSORS, fails_on("func.func")),
        Case(
            "no cast, and a dialect of one's own",
            in_main('%x = "my.random"() : () -> f64'),
            fails_on("my.random"),
        ),
    ],
    run=_guarded,
    reasons=lambda run: () if run.success else headlines(run),
    panes=("verdict", "before"),
    hints=[
        "In a full conversion an unknown op is an error, so list only what may stay. The module "
        "is an op too.",
        "The driver stops at the first op that is not legal. To get past a cast or a bridge, it "
        "has to find that op legal.",
    ],
    solved="""
        def final_target():
            target = ConversionTarget()
            target.add_legal_dialect("llvm")
            target.add_legal_op("builtin.module", "builtin.unrealized_conversion_cast")
            target.add_legal_op("bufferization.to_tensor", "bufferization.to_buffer")
            return target
    """,
    why="Whatever is not listed fails, even an op of a dialect that you never thought of. Casts "
    "and bridges are let through, since they are symptoms. In a real pipeline, follow this with "
    "a second check that forbids them too: lesson 10 has casts with no op behind them.",
)
