"""Quizzes and checks themselves, apart from any lesson."""

import pytest

from toycomp.conversion import ConversionTarget
from toycomp.exercises import Case, Exercise, Quiz, right, wrong
from toycomp.exercises.answers import FUNCTION
from toycomp.scenarios import Goal, record

EXERCISE = Exercise(
    title="Allow it",
    takes=[FUNCTION],
    cases=[Case("one", '"a.op"() : () -> ()'), Case("<two>", '"b.op"() : () -> ()')],
    run=lambda program, make: record(program, make(), [], goal=Goal()),
    hints=["Look at the target.", "Nothing need be illegal."],
    solved="make = ConversionTarget",
    why="An unknown op may stay.",
)


def test_a_miss_names_the_program_the_op_and_the_rule_but_no_advice():
    def forbid_b():
        target = ConversionTarget()
        target.add_illegal_dialect("b")
        return target

    feedback = EXERCISE.check(forbid_b)
    heading, *lines = repr(feedback).splitlines()
    assert heading == "Not yet: Allow it (1 of 2 programs)"
    assert lines[:2] == ["✓ one", "✗ <two>: it fails"]
    assert "`b.op`" in lines[-1]
    html = feedback._repr_html_()
    assert "<two>" not in html
    assert html.index("Hint 1 of 2") < html.index("Hint 2 of 2")


def test_an_error_shows_the_learners_own_line():
    def unfinished():
        return ConversionTarget().add_legal_op("nodot")

    text = repr(EXERCISE.check(unfinished))
    assert 'return ConversionTarget().add_legal_op("nodot")' in text
    assert "ConversionError: expected an op class" in text


def test_a_pass_offers_no_hints_and_the_solution_says_why():
    feedback = EXERCISE.check(ConversionTarget)
    assert feedback.passed
    assert "Hint" not in feedback._repr_html_()
    assert repr(EXERCISE.solution()) == "make = ConversionTarget\n\nAn unknown op may stay."


def test_a_quiz_folds_each_explanation_away():
    quiz = Quiz("Which?", wrong("This", "It is legal."), right("That", "It is not."))
    assert repr(quiz) == "Predict: Which?\nA. This\nB. That"
    assert quiz._repr_html_().count("<details>") == 2
    with pytest.raises(ValueError, match="exactly one right option"):
        Quiz("Which?", wrong("This", "No."))
