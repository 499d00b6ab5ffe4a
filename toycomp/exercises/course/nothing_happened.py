"""The quiz and exercises of "Why did nothing happen?"."""

from functools import partial

from toycomp.dialects.tensors import spell
from toycomp.exercises import Case, Exercise, Quiz, right, wrong
from toycomp.exercises.answers import PATTERNS, TARGET
from toycomp.exercises.cases import fails_on, in_main, refuses_each
from toycomp.scenarios import Goal, record

what_went_on = Quiz(
    "Suppose that you put a `print` at the end of the pattern. What would you learn?",
    wrong(
        "It prints nothing: `standalone.MyOp` is not illegal, so no pattern is tried.",
        "Patterns are tried on every op that is not legal, unknown ops included. Marking this op "
        "illegal would change the verdict, but not the IR.",
    ),
    wrong(
        "It prints nothing: the pattern fails when it inserts an op that is not legal.",
        "The rewriter never asks the target, and takes any op. The questions come after the "
        "pattern has returned.",
    ),
    wrong(
        "It prints, but the pattern forgot to erase the old op.",
        "`replace_op` removes the old op too. And if that were all, the new ops would be in the "
        "output, next to the old one.",
    ),
    right(
        "It prints: the pattern does its work, and the work is thrown away.",
        "That is why a debugger is so baffling here. It shows a pattern that matches, builds the "
        "right ops and returns. The next cell shows what comes after.",
    ),
)

_record = partial(
    record,
    functions={
        "standalone.MyOp": lambda op, numbers: numbers.map(lambda x: 2 * x),
        "standalone.Triple": lambda op, numbers: numbers.map(lambda x: 3 * x),
        "standalone.Square": lambda op, x: x * x,
        "standalone.Negate": lambda op, x: -x,
        "standalone.Show": lambda op, x: f"{spell(x)} ",
    },
)


def _chain(number: float, *names: str) -> str:
    """A number in a buffer goes through these `standalone` ops. Then each buffer is printed."""
    lines = [
        f"%number = arith.constant {number} : f64",
        "%b0 = memref.alloca() : memref<f64>",
        "memref.store %number, %b0[] : memref<f64>",
    ]
    for i, name in enumerate(names):
        lines.append(f'%b{i + 1} = "standalone.{name}"(%b{i}) : (memref<f64>) -> memref<f64>')
    lines += [f"toy.print %b{i} : memref<f64>" for i in range(len(names) + 1)]
    return in_main("\n".join(lines))


repair = Exercise(
    title="make it stick",
    takes=[TARGET, PATTERNS],
    cases=[
        Case("one op", _chain(21.0, "MyOp")),
        Case("two in a row", _chain(-1.5, "MyOp", "MyOp")),
        Case("an op with no pattern", _chain(1.0, "MyOp", "Other"), fails_on("standalone.Other")),
        refuses_each("more ops with no pattern", "standalone.Halve", "standalone.Triple"),
    ],
    run=partial(_record, goal=Goal(without=["standalone"])),
    panes=("verdict", "trace"),
    hints=[
        "The trace names only the first op that is not legal. Which ops does the pattern create "
        "in all?",
        "You need one rule for what the pattern creates, and one for what has to go. Each can "
        "cover a whole dialect.",
    ],
    solved="""
        mended = ConversionTarget()
        mended.add_legal_op("builtin.module", "toy.print")
        mended.add_legal_dialect("func", "arith", "memref")
        mended.add_illegal_dialect("standalone")
    """,
    why="All four new ops are now legal, so the pattern's work stands. The second rule changes "
    "nothing on a good day. On a bad one, it turns a silent leftover into an error.",
)

no_heap = Exercise(
    title="when the target is right",
    takes=[TARGET, PATTERNS],
    cases=[
        Case("one op", _chain(14.0, "Triple")),
        Case("two in a row", _chain(-0.5, "Triple", "Triple")),
    ],
    run=partial(_record, goal=Goal(without=["standalone", "memref.alloc", "arith.mulf"])),
    panes=("verdict", "trace"),
    hints=[
        "The driver stops at the first new op that is not legal, so mending one rollback may "
        "uncover the next. Hold every op that the pattern creates against the target.",
        "The machine has no heap, and cannot multiply. It can add.",
    ],
    solved="""
        small_machine = ConversionTarget()
        small_machine.add_legal_op("builtin.module", "toy.print", "arith.constant", "arith.addf")
        small_machine.add_legal_op("memref.alloca", "memref.load", "memref.store")
        small_machine.add_legal_dialect("func")


        class TripleLowering(ConversionPattern):
            root = "standalone.Triple"

            def match_and_rewrite(self, op, adaptor, rewriter):
                result = rewriter.insert(memref.AllocaOp.get(f64, shape=[]))
                number = rewriter.insert(memref.LoadOp.get(adaptor.operands[0], []))
                twice = rewriter.insert(arith.AddfOp(number, number))
                tripled = rewriter.insert(arith.AddfOp(twice, number))
                rewriter.insert(memref.StoreOp.get(tripled, result, []))
                rewriter.replace_op(op, result)
    """,
    why="There were two culprits, `memref.alloc` and `arith.mulf`, and the first hid the second. "
    "Making them legal would have ended the rollback too, with a program that this machine "
    "cannot run.",
)

silences = Exercise(
    title="three silences",
    takes=[TARGET, PATTERNS],
    cases=[
        Case(
            "all three ops",
            in_main("""
                %x = arith.constant 1.5 : f64
                %square = "standalone.Square"(%x) : (f64) -> f64
                %negative = "standalone.Negate"(%square) : (f64) -> f64
                "standalone.Show"(%negative) : (f64) -> ()
            """),
        ),
        Case(
            "a fourth power in `f32`",
            in_main("""
                %x = arith.constant -3.0 : f32
                %square = "standalone.Square"(%x) : (f32) -> f32
                %fourth = "standalone.Square"(%square) : (f32) -> f32
                "standalone.Show"(%square) : (f32) -> ()
                "standalone.Show"(%fourth) : (f32) -> ()
            """),
        ),
        Case(
            "only a negation",
            in_main("""
                %x = arith.constant 8.0 : f64
                %negative = "standalone.Negate"(%x) : (f64) -> f64
                "standalone.Show"(%negative) : (f64) -> ()
            """),
        ),
    ],
    run=partial(_record, goal=Goal(without=["standalone"])),
    panes=("verdict", "trace"),
    says_why=False,
    hints=[
        "Find each of the three ops in `quiet.trace`, and look up what stands under it in the "
        "table above.",
        "One pattern is too choosy, one waits for an op that never comes, and one creates an op "
        "that the target has not heard of.",
    ],
    solved="""
        class SquareLowering(ConversionPattern):
            root = "standalone.Square"

            def match_and_rewrite(self, op, adaptor, rewriter):
                (x,) = adaptor.operands
                if x.type not in (f32, f64):
                    return rewriter.notify_match_failure(op, "it expects a float")
                rewriter.replace_op_with_new_op(op, arith.MulfOp(x, x))


        class NegateLowering(ConversionPattern):
            root = "standalone.Negate"

            def match_and_rewrite(self, op, adaptor, rewriter):
                rewriter.replace_op_with_new_op(op, arith.NegfOp(adaptor.operands[0]))


        class ShowLowering(ConversionPattern):
            root = "standalone.Show"

            def match_and_rewrite(self, op, adaptor, rewriter):
                show = printf.PrintFormatOp("{} ", adaptor.operands[0])
                rewriter.replace_op_with_new_op(op, show)


        scalars = ConversionTarget()
        scalars.add_legal_dialect("builtin", "func", "arith", "printf")
        lowerings = [SquareLowering(), NegateLowering(), ShowLowering()]
    """,
    why="`SquareLowering` declined every `f64`. `NegateLowering` was never tried, as its root had "
    "a small n. `ShowLowering` was rolled back, as `printf` had no rule. From outside, the three "
    "look exactly alike, which is why the trace is the place to start.",
)
