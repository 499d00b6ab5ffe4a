"""The quiz and exercises of "Writing a pattern"."""

from collections.abc import Iterator, Sequence
from functools import partial

from xdsl.dialects import arith

from toycomp.conversion import ConversionPattern, ConversionTarget
from toycomp.conversion.trace import Outcome
from toycomp.exercises import Case, Exercise, Quiz, right, wrong
from toycomp.exercises.answers import PATTERN, PATTERNS, TARGET
from toycomp.exercises.cases import in_main
from toycomp.exercises.exercise import Judge, headlines
from toycomp.report.findings import counted
from toycomp.scenarios import Goal, Run, record

two_steps = Quiz(
    "What does one conversion do with the patterns `[IndexAddLowering(), SubToAdd()]`?",
    wrong(
        "It fails: a pattern may create only legal ops.",
        "What a pattern creates has to end up legal, but it need not start out so.",
    ),
    right(
        "It succeeds, and ends with `arith.addi`.",
        "The new `index.add` gets a turn of its own, straight away. Run the next cell to see when.",
    ),
    wrong(
        "It fails: `IndexAddLowering` has had its turn by the time there is an add.",
        "Patterns are not passes, and do not run down the list. The driver goes from op to op, "
        "and picks for each the patterns that have it as their root.",
    ),
    wrong(
        "It succeeds, but leaves `index.add` for a second run.",
        "The walk does cover only the ops that were there at the start. But new ops are dealt "
        "with too, and a conversion does not succeed by leaving an illegal op behind.",
    ),
)


def _lower(program: str, patterns: Sequence[ConversionPattern] | ConversionPattern) -> Run:
    target = ConversionTarget()
    target.add_legal_dialect("builtin", "func", "arith", "scf", "printf")
    target.add_illegal_dialect("index")
    target.add_illegal_op(arith.RemSIOp)
    listed = [patterns] if isinstance(patterns, ConversionPattern) else patterns
    return record(program, target, listed, goal=Goal(without=["index"]))


def _of_constants(name: str, a: int, b: int) -> str:
    return in_main(f"""
        %a = arith.constant {a} : index
        %b = arith.constant {b} : index
        %result = {name} %a, %b
        printf.print_format "{{}}", %result : index
    """)


def _in_a_loop(*lines: str) -> str:
    """The lines compute `%result` from `%i`, `%two` and `%nine`."""
    body = "\n          ".join(lines)
    return in_main(f"""
        %two = arith.constant 2 : index
        %nine = arith.constant 9 : index
        scf.for %i = %two to %nine step %two {{
          {body}
          printf.print_format "{{}} ", %result : index
        }}
    """)


remainder = Exercise(
    title="a remainder",
    takes=[PATTERN],
    cases=[
        Case("50 and 8", _of_constants("index.rems", 50, 8)),
        Case("a negative number", _of_constants("index.rems", -7, 3)),
        Case(
            "squares in a loop",
            _in_a_loop("%n = arith.muli %i, %i : index", "%result = index.rems %n, %nine"),
        ),
    ],
    run=_lower,
    hints=[
        "`SubLowering` has the right shape. You need three new ops in place of its one.",
        "Every new op has to go through `rewriter.insert` before another can use it. Then replace "
        "`op` with the last one's result.",
    ],
    solved="""
        class RemLowering(ConversionPattern):
            root = index.RemSOp

            def match_and_rewrite(self, op, adaptor, rewriter):
                quotient = rewriter.insert(arith.DivSIOp(adaptor.lhs, adaptor.rhs))
                product = rewriter.insert(arith.MuliOp(quotient, adaptor.rhs))
                rewriter.replace_op_with_new_op(op, arith.SubiOp(adaptor.lhs, product))
    """,
    why="Each op is inserted just before the root, so they stand in the order in which they were "
    "made, and each value is defined before it is used. The replacement hands the root's users "
    "over to the subtraction.",
)


def _multiplies(times: int) -> Judge:
    def judge(run: Run) -> Iterator[str]:
        yield from run.misses
        found = sum(isinstance(op, arith.MuliOp) for op in run.module.walk())
        if run.success and found != times:
            yield f"it has {counted(found, '`arith.muli` op')}, but should have {times}"

    return judge


def _turns(run: Run) -> Iterator[str]:
    """A right result may still come from the wrong pattern, so say who had a turn."""
    yield from headlines(run)
    attempts = run.trace.all_attempts() if run.trace and run.goal_met else ()
    turns = (
        f"`{each.name}` declined ({each.reason})"
        if each.outcome is Outcome.NO_MATCH
        else f"`{each.name}` was {each.outcome.replace('_', ' ')}"
        for each in attempts
        if each.op.name == "index.mul"
    )
    if story := ", then ".join(dict.fromkeys(turns)):
        yield f"{story}, and no other pattern had a turn"


doubling = Exercise(
    title="a special case",
    takes=[PATTERNS],
    cases=[
        Case("21 times 2", _of_constants("index.mul", 21, 2), _multiplies(0)),
        Case("14 times 3", _of_constants("index.mul", 14, 3), _multiplies(1)),
        Case("5 times 4", _of_constants("index.mul", 5, 4), _multiplies(1)),
        Case(
            "a loop's counter times 2",
            _in_a_loop("%result = index.mul %i, %two"),
            _multiplies(0),
        ),
        Case(
            "times a block argument, and times a result",
            _in_a_loop("%some = index.mul %nine, %i", "%result = index.mul %i, %some"),
            _multiplies(2),
        ),
    ],
    run=_lower,
    panes=("verdict", "ir", "trace"),
    reasons=_turns,
    hints=[
        'The cell under "Ops in Python" goes from an operand to a Python int. The owner may be '
        "any op, or a block, so test it with `isinstance` first.",
        "Open the trace. Is `Doubling` tried at all? `MulLowering` never declines, so whatever "
        "comes after it gets no turn.",
    ],
    solved="""
        class MulLowering(ConversionPattern):
            root = index.MulOp

            def match_and_rewrite(self, op, adaptor, rewriter):
                rewriter.replace_op_with_new_op(op, arith.MuliOp(adaptor.lhs, adaptor.rhs))


        class Doubling(ConversionPattern):
            root = index.MulOp
            benefit = 2

            def match_and_rewrite(self, op, adaptor, rewriter):
                factor = adaptor.rhs.owner
                if not isinstance(factor, arith.ConstantOp) or factor.value.value.data != 2:
                    return rewriter.notify_match_failure(op, "the factor is not the constant 2")
                rewriter.replace_op_with_new_op(op, arith.AddiOp(adaptor.lhs, adaptor.lhs))
    """,
    why="The special case has the higher benefit, so it goes first wherever it stands in the "
    "list. `Doubling(benefit=2)` does the same. It declines before it changes anything, and the "
    "driver moves on to the general pattern.",
)


def _sum_of(*numbers: int) -> str:
    constants = [f"%n{i} = arith.constant {n} : index" for i, n in enumerate(numbers)]
    operands = ", ".join(f"%n{i}" for i in range(len(numbers)))
    types = ", ".join(["index"] * len(numbers))
    total = f'%total = "my.sum"({operands}) : ({types}) -> index'
    return in_main("\n".join([*constants, total, 'printf.print_format "{}", %total : index']))


any_number = Exercise(
    title="any number of operands",
    takes=[TARGET, PATTERNS],
    cases=[
        Case("two operands", _sum_of(40, 2)),
        Case("five operands", _sum_of(1, 20, 300, -4000, 50000)),
        Case("one operand", _sum_of(7)),
        Case("no operands", _sum_of()),
        Case(
            "a sum of sums, in a loop",
            _in_a_loop(
                '%some = "my.sum"(%i, %i, %nine) : (index, index, index) -> index',
                '%result = "my.sum"(%some, %i) : (index, index) -> index',
            ),
        ),
    ],
    run=partial(
        record,
        goal=Goal(without=["my", "index"]),
        functions={"my.sum": lambda op, *numbers: sum(numbers)},
    ),
    hints=[
        'One pattern with `root = "my.sum"` will do. Remember to put it in `sum_patterns`.',
        "Keep a running total in a Python loop. If it starts as the constant 0, one operand and "
        "no operands need no code of their own.",
        "A pattern that makes a shorter `my.sum` is stopped by the cycle guard.",
    ],
    solved="""
        class SumLowering(ConversionPattern):
            root = "my.sum"

            def match_and_rewrite(self, op, adaptor, rewriter):
                total = rewriter.insert(arith.ConstantOp(IntegerAttr(0, IndexType())))
                for operand in adaptor.operands:
                    total = rewriter.insert(index.AddOp(total, operand))
                rewriter.replace_op(op, total.result)


        sum_patterns = [IndexAddLowering(), SumLowering()]
    """,
    why="The Python loop runs at compile time, and leaves a chain of additions. They are "
    "`index.add` ops, which `IndexAddLowering` takes the rest of the way; `arith.AddiOp` would do "
    "as well. Adding 0 is wasteful, but tidying up is the canonicalizer's job.",
)
