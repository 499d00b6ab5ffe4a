"""The quiz and exercises of "Why is this block argument still live?"."""

from collections.abc import Callable, Iterable, Sequence

from xdsl.builder import Builder
from xdsl.dialects import arith, func
from xdsl.dialects.builtin import IndexType
from xdsl.ir import Attribute, SSAValue

from toycomp.conversion import (
    ConditionConversion,
    ConversionPattern,
    ConversionTarget,
    FunctionSignatureConversion,
    TypeConverter,
    YieldConversion,
)
from toycomp.exercises import Case, Exercise, Quiz, right, wrong
from toycomp.exercises.answers import FUNCTION, PATTERN_CLASS
from toycomp.exercises.cases import in_main
from toycomp.scenarios import Goal, Run, record
from toycomp.scenarios.catalog import parts
from toycomp.scenarios.catalog.loop_to_spirv import ConstantToSpirv, ForToSpirv

quiz = Quiz(
    "Why did the callbacks not help?",
    wrong(
        "A block argument needs a third kind of callback, an argument materialization.",
        "Older versions of MLIR had that kind, and much advice still mentions it. MLIR 22 has "
        "only source and target materializations, and one of ours is the right one.",
    ),
    right(
        "The driver never finds them.",
        "Neither is called even once. The next cells show which of the two is needed, and where "
        "the driver looks for it.",
    ),
    wrong(
        "They build `arith.index_cast`, which the target does not call legal.",
        "That would undo a pattern. But the driver does not legalize what a callback builds.",
    ),
    wrong(
        "`index.add` is unknown to the target, and has to be marked legal first.",
        "In a partial conversion, an unknown op stays just as a legal one does. Either way it "
        "needs an `index`, and the error is the same.",
    ),
)

_GOAL = Goal(without_types=[IndexType], becomes={"printf.print_format": "printf.print_format"})


def _converter() -> TypeConverter:
    converter = TypeConverter()
    converter.add_conversion(lambda type: type)
    converter.add_conversion(parts.index_to_i32)
    return converter


def _to_spirv(program: str, convert_users: Callable[..., object]) -> Run:
    converter, target = _converter(), ConversionTarget()
    target.add_legal_dialect("spirv", "index")
    target.add_illegal_dialect("scf", "arith")
    target.add_dynamically_legal_dialect("printf", converter.is_legal)
    patterns = [each(converter) for each in (ConstantToSpirv, ForToSpirv, parts.PrintfLowering)]
    convert_users(target, patterns, converter)
    return record(program, target, patterns, goal=_GOAL)


users = Exercise(
    title="need no cast",
    takes=[FUNCTION],
    cases=[
        Case(
            "the counter is doubled",
            in_main("""
                %one = arith.constant 1 : index
                %four = arith.constant 4 : index
                scf.for %i = %one to %four step %one {
                  %twice = index.add %i, %i
                  printf.print_format "{} ", %twice : index
                }
            """),
        ),
        Case(
            "two counters meet",
            in_main("""
                %two = arith.constant 2 : index
                %five = arith.constant 5 : index
                scf.for %i = %two to %five step %two {
                  scf.for %j = %i to %five step %two {
                    %row = index.mul %i, %five
                    %offset = index.add %row, %j
                    printf.print_format "{} ", %offset : index
                  }
                }
            """),
        ),
    ],
    run=_to_spirv,
    hints=[
        "It takes two things to convert an op: a pattern, and a target that is not content "
        "with the op as it is.",
        "`op.operands` still holds the old counter. The new one is in `adaptor.operands`.",
    ],
    solved="""
        class AddToSpirv(ConversionPattern):
            root = "index.add"

            def match_and_rewrite(self, op, adaptor, rewriter):
                rewriter.replace_op_with_new_op(op, spirv.IAddOp(*adaptor.operands))


        class MulToSpirv(ConversionPattern):
            root = "index.mul"

            def match_and_rewrite(self, op, adaptor, rewriter):
                rewriter.replace_op_with_new_op(op, spirv.IMulOp(*adaptor.operands))


        def convert_users(target, patterns, converter):
            target.add_illegal_dialect("index")
            patterns += [AddToSpirv(converter), MulToSpirv(converter)]
    """,
    why="Each user takes the new counter from its adaptor. At the end nothing uses the old "
    "argument, so there is no cast, and it no longer matters who could have built one.",
)


class _CompareLowering(parts.PrintfLowering):
    """A comparison, too, only needs the new operands."""

    root = "arith.cmpi"


def _index_cast(builder: Builder, type: Attribute, inputs: Sequence[SSAValue]) -> SSAValue:
    return builder.insert(arith.IndexCastOp(inputs[0], type)).result


def _to_i32(program: str, pattern: type[ConversionPattern]) -> Run:
    converter, target = _converter(), ConversionTarget()
    converter.add_source_materialization(_index_cast)
    target.add_legal_op("index.casts")
    target.mark_unknown_op_dynamically_legal(converter.is_legal)
    target.add_dynamically_legal_op(
        func.FuncOp, lambda op: converter.is_signature_legal(op.function_type)
    )
    patterns = [
        *(parts.IndexConstantLowering, parts.IndexAddLowering, parts.PrintfLowering),
        *(_CompareLowering, ConditionConversion, YieldConversion, FunctionSignatureConversion),
        pattern,
    ]
    return record(program, target, [each(converter) for each in patterns], goal=_GOAL)


while_loop = Exercise(
    title="a loop with two regions",
    takes=[PATTERN_CLASS],
    cases=[
        Case(
            "doubling up to ten",
            in_main("""
                %one = index.constant 1
                %ten = index.constant 10
                %last = scf.while (%i = %one) : (index) -> index {
                  %more = arith.cmpi slt, %i, %ten : index
                  scf.condition(%more) %i : index
                } do {
                ^bb0(%j: index):
                  %next = index.add %j, %j
                  scf.yield %next : index
                }
                printf.print_format "{}", %last : index
            """),
        ),
        Case(
            "one value goes in, and two come out",
            in_main("""
                %three = index.constant 3
                %seven = index.constant 7
                %half = arith.constant 0.5 : f64
                %x, %last = scf.while (%i = %three) : (index) -> (f64, index) {
                  %more = arith.cmpi slt, %i, %seven : index
                  scf.condition(%more) %half, %i : f64, index
                } do {
                ^bb0(%y: f64, %j: index):
                  %next = index.add %j, %three
                  scf.yield %next : index
                }
                printf.print_format "{} {}", %x : f64, %last : index
            """),
        ),
    ],
    run=_to_i32,
    hints=[
        "Start from `MovingForLowering`: build the op with empty regions, insert it, move the "
        "blocks, replace the old op.",
        "Each of the two regions has a block with arguments, so each has to be converted.",
    ],
    solved="""
        class WhileLowering(ConversionPattern):
            root = scf.WhileOp

            def match_and_rewrite(self, op, adaptor, rewriter):
                converter = self.type_converter
                types = converter.convert_types(op.result_types)
                loop = rewriter.insert(scf.WhileOp(adaptor.operands, types, Region(), Region()))
                for old, new in zip(op.regions, loop.regions, strict=True):
                    rewriter.inline_region_before(old, new)
                    rewriter.convert_region_types(new, converter)
                rewriter.replace_op(op, loop.results)
    """,
    why="The pattern changes what the loop owns: its operands, its results and the arguments of "
    "its blocks. The ops inside wait for their own turn, and find the new arguments in their "
    "adaptors.",
)


def _may_keep_index(run: Run) -> Iterable[str]:
    return () if run.success and run.output == run.input.output else run.misses


branches = Exercise(
    title="the blocks after the first",
    takes=[PATTERN_CLASS],
    cases=[
        Case(
            "one branch",
            in_main("""
                  %six = index.constant 6
                  cf.br ^next(%six : index)
                ^next(%n: index):
                  printf.print_format "{}", %n : index
            """),
        ),
        Case(
            "a loop: two branches to one block",
            in_main("""
                  %one = index.constant 1
                  %nine = index.constant 9
                  %half = arith.constant 0.5 : f64
                  cf.br ^head(%half, %one : f64, index)
                ^head(%x: f64, %i: index):
                  %more = arith.cmpi slt, %i, %nine : index
                  cf.cond_br %more, ^body, ^done
                ^body:
                  %next = index.add %i, %i
                  cf.br ^head(%x, %next : f64, index)
                ^done:
                  printf.print_format "{} {}", %x : f64, %i : index
            """),
        ),
        Case(
            "a user that keeps `index`",
            in_main("""
                  %six = index.constant 6
                  cf.br ^next(%six : index)
                ^next(%n: index):
                  %wide = index.casts %n : index to i64
                  printf.print_format "{}", %wide : i64
            """),
            _may_keep_index,
        ),
    ],
    run=_to_i32,
    hints=[
        "The branch now passes an `i32`. What does the block that it leads to expect?",
        "Apply a signature conversion to the successor. The rewriter points every branch at the "
        "new block for you.",
        "The last program needs the source callback. Where does the driver look for it?",
    ],
    solved="""
        class BranchLowering(ConversionPattern):
            root = cf.BranchOp

            def match_and_rewrite(self, op, adaptor, rewriter):
                with rewriter.modify_op_in_place(op):
                    op.operands = adaptor.operands
                signature = self.type_converter.convert_block_signature(op.successor)
                rewriter.apply_signature_conversion(op.successor, signature, self.type_converter)
    """,
    why="The first branch to a block converts it. For a later one the types are right already, "
    "so the signature conversion leaves the block alone, and only the operands change. Passing "
    "the converter lets the driver find the callback for a user that keeps `index`.",
)
