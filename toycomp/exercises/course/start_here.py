"""The quiz and the exercise of "Start here"."""

from functools import partial

from toycomp.exercises import Case, Exercise, Quiz, right, wrong
from toycomp.exercises.answers import PASSES
from toycomp.exercises.cases import in_main
from toycomp.scenarios import Goal, record_pipeline

quiz = Quiz(
    "A lowering gives a value a new type, but one of its users still expects the old one. "
    "What does MLIR do?",
    wrong(
        "It hands that user the new value all the same.",
        "An ordinary rewrite would, and the user might no longer verify. A conversion never "
        "changes an operand's type behind the back of its op.",
    ),
    right(
        "It puts a cast between them, and fails unless it can make that cast real.",
        "The cast is a placeholder that nobody wrote, which is why the error is so puzzling. "
        "The next cell lets you see it.",
    ),
    wrong(
        "It undoes the lowering of that value, and carries on without a word.",
        "It does undo work in silence, but for another reason: when a pattern creates an op "
        "that is not allowed to stay. That is lesson 3.",
    ),
)

no_more_toy = Exercise(
    title="no more toy",
    takes=[PASSES],
    cases=[
        Case(
            "a square",
            in_main("""
                %a = toy.constant dense<[1.0, 2.0, 3.0]> : tensor<3xf64>
                %square = toy.mul %a, %a : tensor<3xf64>
                toy.print %square : tensor<3xf64>
            """),
        ),
        Case(
            "a transpose",
            in_main("""
                %row = toy.constant dense<[[4.0, 5.0]]> : tensor<1x2xf64>
                %column = toy.transpose(%row : tensor<1x2xf64>) to tensor<2x1xf64>
                toy.print %column : tensor<2x1xf64>
            """),
        ),
    ],
    run=partial(record_pipeline, goal=Goal(without=["toy"])),
    hints=[
        "Which op is left? `convert-toy-to-loops` changes its operand, but lets it stay.",
        "The pass for that op is `convert-toy-print`. It expects the memref, so it goes second.",
    ],
    solved='passes = ["convert-toy-to-loops", "convert-toy-print"]',
    why="The first pass moves the numbers into memrefs. The second turns each `toy.print` into "
    "loops that print one number at a time. A compiler is a row of such small conversions.",
)
