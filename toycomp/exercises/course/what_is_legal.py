"""The quiz, switches and exercises of "What is legal?"."""

from collections.abc import Iterator
from functools import partial

from xdsl.dialects.builtin import ModuleOp

from toycomp.conversion import ConversionPattern
from toycomp.exercises import Case, Exercise, Quiz, right, wrong
from toycomp.exercises.answers import MODE, PATTERNS, TARGET
from toycomp.exercises.cases import fails_on, in_main, refuses_each
from toycomp.report.graph import CAST
from toycomp.scenarios import Goal, Run, Scenario, legality, pattern, record

two_ops = Quiz(
    "The target does not mention `index`. What does a partial conversion, the usual kind, do?",
    wrong(
        "It fails on `index.mul`, which is not legal and has no pattern.",
        "A full conversion would not let it through. But between legal and illegal there is a "
        "third answer, and a partial conversion can live with it.",
    ),
    wrong(
        "It changes nothing, since no op is marked illegal.",
        "Patterns are tried on every op that is not legal, and that takes in more than the "
        "illegal ones. `index.add` is not marked legal, so it gets its turn.",
    ),
    right(
        "It lowers `index.add`, keeps `index.mul`, and succeeds.",
        "The driver converts what it can, and was never told that the rest has to go.",
    ),
    wrong(
        "It gets stuck on `index.mul`, undoes its work on `index.add`, and succeeds.",
        "Only a conversion that fails is undone as a whole. One that succeeds keeps the work of "
        "every pattern that succeeded.",
    ),
)


def knobs(program: str, lowering: type[ConversionPattern]) -> Scenario:
    """The lesson's own program and pattern, with a switch for each rule that it discusses."""
    return Scenario(
        "what_is_legal",
        "Rules and modes",
        program,
        legal=["func", "arith", "printf"],
        switches=[
            legality("builtin.module", "legal"),
            legality("index", "illegal"),
            legality("index.mul", "unknown"),
            pattern(lowering, converter=False),
        ],
        mended={"index.mul": "legal"},
        goal=Goal(without=["index.add"]),
    )


def _after_an_add(op: str) -> str:
    """A program that computes `%sum` with an `index.add`, and prints what `op` gives."""
    return in_main(f"""
        %three = arith.constant 3 : index
        %sum = index.add %three, %three
        %result = {op}
        printf.print_format "{{}}", %result : index
    """)


_ONLY_ADDS = Case("only adds", _after_an_add("index.add %sum, %three"))
_A_MUL = Case(
    "a mul, which has no pattern", _after_an_add("index.mul %sum, %three"), fails_on("index.mul")
)
_LOOP = in_main("""
    %one = arith.constant 1 : index
    %four = arith.constant 4 : index
    scf.for %i = %one to %four step %one {
      %twice = index.add %i, %i
      printf.print_format "{} ", %twice : index
    }
""")
_STRANGER = _after_an_add('"my.leftover"(%sum) : (index) -> index')
_RARE_OPS = refuses_each(
    "rarer `index` ops", "index.sizeof", "index.castu", "index.maxs", "index.shl", "index.xor"
)
_NO_ADDS = Goal(without=["index.add", CAST])

no_index = Exercise(
    title="leave nothing behind",
    takes=[TARGET, PATTERNS],
    cases=[
        _A_MUL,
        Case("a remainder", _after_an_add("index.rems %sum, %three"), fails_on("index.rems")),
        _RARE_OPS,
        _ONLY_ADDS,
        Case(
            "an `index.casts`",
            in_main("""
                %small = arith.constant 21 : i32
                %half = index.casts %small : i32 to index
                %sum = index.add %half, %half
                printf.print_format "{}", %sum : index
            """),
        ),
        Case("an op of another dialect", _STRANGER),
    ],
    run=partial(record, goal=_NO_ADDS),
    hints=[
        "The starter leaves all of `index` unknown. Which answer makes a leftover an error?",
        "One rule can cover a whole dialect, and a rule for a single op beats it.",
    ],
    solved="""
        thorough = ConversionTarget()
        thorough.add_legal_dialect("func", "arith", "printf")
        thorough.add_illegal_dialect("index")
        thorough.add_legal_op("index.casts")
    """,
    why="The dialect's rule covers every `index` op, also those that are added next year. "
    "`index.casts` has a rule of its own, so the dialect's is never consulted for it. Other "
    "dialects stay unknown, which a partial conversion tolerates.",
)

no_others = Exercise(
    title="nothing unknown",
    takes=[TARGET, PATTERNS, MODE],
    cases=[
        Case("an op that nobody expected", _STRANGER, fails_on("my.leftover")),
        Case(
            "a buffer",
            in_main("%buffer = memref.alloca() : memref<f64>"),
            fails_on("memref.alloca"),
        ),
        Case(
            "a cast left by an earlier pass",
            in_main("""
                %small = arith.constant 21 : i32
                %wide = builtin.unrealized_conversion_cast %small : i32 to index
            """),
            fails_on("builtin.unrealized_conversion_cast"),
        ),
        Case(
            "a division", _after_an_add("arith.divsi %sum, %three : index"), fails_on("arith.divsi")
        ),
        refuses_each("ops of yet other dialects", "tosa.erf", "nvvm.barrier0", "your.own"),
        _A_MUL,
        _ONLY_ADDS,
        Case("a loop", _LOOP),
    ],
    run=lambda program, target, patterns, mode: record(
        program, target, patterns, mode=mode, goal=_NO_ADDS
    ),
    hints=[
        "You cannot list every op that is unwelcome. Which mode refuses all that is not legal?",
        "In that mode the module needs a rule too. Its dialect, `builtin`, also holds the cast op.",
    ],
    solved="""
        gate = ConversionTarget()
        gate.add_legal_dialect("func", "arith", "printf", "scf")
        gate.add_legal_op("builtin.module")
        gate.add_illegal_op("arith.divsi")
        mode = "full"
    """,
    why="A full conversion turns the target into a list of all that is allowed. The module is "
    "named as an op, because making `builtin` legal would let leftover casts through as well. "
    "The rule for `arith.divsi` beats the one for its dialect.",
)


def _kernels(module: ModuleOp) -> list[str]:
    return [str(function) for function in module.ops if "kernel" in function.attributes]


def _spares_kernels(run: Run) -> Iterator[str]:
    if _kernels(run.module) != _kernels(run.input.module):
        yield "it changes a kernel"
    host = (function for function in run.module.ops if "kernel" not in function.attributes)
    left = any(op.name == "index.add" for function in host for op in function.walk())
    yield from run.misses or (["it leaves `index.add` in `@main`"] if left else [])


_CALL = """
    %three = arith.constant 3 : index
    %sum = index.add %three, %three
    %result = func.call @{}(%sum) : (index) -> index
    printf.print_format "{{}}", %result : index
"""

hands_off = Exercise(
    title="hands off",
    takes=[TARGET, PATTERNS],
    cases=[
        Case(
            "a kernel that adds and multiplies",
            in_main(
                _CALL.format("poly"),
                """
                func.func @poly(%x: index) -> index attributes {kernel} {
                  %square = index.mul %x, %x
                  %sum = index.add %square, %x
                  func.return %sum : index
                }
                """,
            ),
            _spares_kernels,
        ),
        Case(
            "a kernel with a loop",
            in_main(
                _CALL.format("total"),
                """
                func.func @total(%n: index) -> index attributes {kernel} {
                  %one = arith.constant 1 : index
                  %sum = scf.for %i = %one to %n step %one iter_args(%so_far = %n) -> (index) {
                    %next = index.add %so_far, %i
                    scf.yield %next : index
                  }
                  func.return %sum : index
                }
                """,
            ),
            _spares_kernels,
        ),
        Case(
            "a mul in an ordinary function",
            in_main(
                _CALL.format("square"),
                """
                func.func @square(%x: index) -> index {
                  %square = index.mul %x, %x
                  func.return %square : index
                }
                """,
            ),
            fails_on("index.mul"),
        ),
        _RARE_OPS,
    ],
    run=record,
    hints=[
        "Begin as `strict` does, with `index` illegal. Which programs pass then?",
        "`func.func` needs a legal rule of its own before it can be recursively legal. Your "
        'function then only has to say whether `"kernel"` is among the op\'s attributes.',
    ],
    solved="""
        host_only = ConversionTarget()
        host_only.add_legal_dialect("func", "arith", "printf")
        host_only.add_illegal_dialect("index")
        host_only.add_legal_op("func.func")
        host_only.mark_op_recursively_legal("func.func", lambda op: "kernel" in op.attributes)
    """,
    why="Every function is legal, but only a kernel takes its contents with it, however deeply "
    "they are nested. The driver never asks about those ops, so neither the rule for `index` nor "
    "`AddLowering` reaches them.",
)
