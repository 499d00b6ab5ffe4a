"""The slips that learners make. Each has to end in words that say what to do."""

import re

import pytest

from tests.lessons.reading import LESSONS, execute, exercise_names, worked
from toycomp.views.tracebacks import OUR_ERRORS

TYPES, CAPSTONE = "04_changing_types", "11_capstone"
SET_UP = """
from toycomp.dialects import interpret, parse
from toycomp.explain import explain
from toycomp.scenarios import Goal, Scenario, legality, record_pipeline
from toycomp.views import stepper

def run_with(method=IndexAddLowering.match_and_rewrite, **members):
    members = {"root": index.AddOp, "match_and_rewrite": method, **members}
    record(program, target, [*others, type("Mine", (ConversionPattern,), members)(converter)])

class NoSuper(IndexConstantLowering):
    def __init__(self, converter):
        self.converter = converter

silent = TypeConverter()
silent.add_conversion(lambda type: None)
uncalled = ConversionTarget()
uncalled.mark_unknown_op_dynamically_legal(lambda op: converter.is_legal)
"""
SIGNATURE = "def match_and_rewrite(self, op, adaptor, rewriter)"
SLIPS = {
    "run_with(lambda op, adaptor, rewriter: None)": SIGNATURE,
    "run_with(lambda self, op, rewriter: None)": SIGNATURE,
    "run_with(ConversionPattern.match_and_rewrite)": SIGNATURE,
    "run_with(lambda self, op, _, rewriter: rewriter.replace_op(op, None))": "lack a return?",
    "record(program, target, [NoSuper(converter)])": "super().__init__(converter)",
    "record(program, target, [IndexConstantLowering()])": "IndexConstantLowering(converter)",
    "record(program, target, [IndexConstantLowering(silent)])": "gives a type for 'index'",
    "record(program, uncalled, [])": "returned a function",
    "record(program, target, [], goal=Goal)": "a Goal(...), not the class Goal",
    "record_pipeline(program, None)": "Expected a pass or its name, but got None",
    "record_pipeline(program, others)": "A pattern goes in a ConversionPass",
    "TypeConverter().add_conversion(lambda: i32)": "of (type), but this one takes ()",
    "TypeConverter().add_conversion(IndexType)": "of (type), but got the class IndexType",
    "TypeConverter().add_source_materialization(lambda a, b: a)": "of (builder, type, inputs)",
    "ConversionTarget().mark_unknown_op_dynamically_legal(TypeConverter.is_legal)": "of (op)",
    "ConversionTarget().add_legal_dialect('arith, func')": "expected a dialect",
    "converter.is_legal(IndexType)": "expected a type to convert",
    "converter.is_signature_legal(parse(function).ops.first)": "such as op.function_type",
    "explain('stuck.mlir')": "it should be the text of IR",
    "explain(program, target=['llvm'])": "a dialect's name, such as llvm",
    "parse(parse(program))": "takes the text of a program",
    "interpret(program)": "such as parse(text)",
    "show(run, ['verdict', 'graph'])": "one by one",
    "show(Scenario)": "not the class Scenario",
    "stepper(program)": "stepper() takes a run",
    "workbench(Scenario)": "not the class Scenario",
    "Scenario('a', 'b', program, [IndexAddLowering], {}, Goal())": "class IndexAddLowering does",
    "Scenario('a', 'b', program, legality('a', 'legal'), {}, Goal())": "must be a list",
    "Scenario('a', 'b', parse(program), [], {}, Goal())": "must be text",
}


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_says_what_to_do(slip):
    names = dict(worked(TYPES).names)
    execute(SET_UP, names)
    refusals = (*OUR_ERRORS, TypeError, ValueError)
    with pytest.raises(refusals, match=re.escape(SLIPS[slip])):
        execute(slip, names)


@pytest.mark.parametrize(
    ("name", "old", "new", "reply"),
    [
        ("define", "Tensor((*lhs.shape, *rhs.shape), ", "(", "return a `Tensor(shape, data)`"),
        ("define", "x * y for", "[x * y] for", "one flat list"),
        ("lower_it", "adaptor.lhs", "op.lhs", "such as an adaptor's operand"),
        ("lower_it", "return builder", "builder", "must return the value to store"),
        ("lower_it", "builder.insert", "rewriter.insert", "does not dominate this use"),
        ("lower_it", "load(", "fetch(", "If a cell above defines that name, run it"),
        ("all_the_way", "[FlipToLoops(),", "[FlipToLoops,", "Write FlipToLoops()"),
        ("all_the_way", "return Conversion", "Conversion", "must return Conversion(target"),
        ("all_the_way", "(bufferizing_converter())", "()", "A pattern's converter"),
        ("all_the_way", 'name = "convert-flip-to-loops"', "", "Solved"),
    ],
)
def test_a_slip_in_the_capstone(name, old, new, reply):
    task = worked(CAPSTONE).tasks[name]
    assert old in task.exercise.solved
    assert reply in repr(task.attempt(task.exercise.solved.replace(old, new)))


@pytest.mark.parametrize("lesson", [lesson for lesson in LESSONS if exercise_names(lesson)])
def test_a_wrong_call_of_check_is_told_what_to_pass(lesson):
    for task in worked(lesson).tasks.values():
        count = len(task.exercise.takes)
        for answer in [], [None] * count, [[]] * (count + 1):
            feedback = task.exercise.check(*answer)
            assert not feedback.passed
            assert f"`check` takes {task.exercise.takes[0].phrase}" in repr(feedback)
            assert "Not checked" in feedback._repr_html_()


def test_check_tells_a_class_from_an_instance():
    names = worked(CAPSTONE).names
    assert repr(names["lower_it"].check(names["OuterLowering"]())).endswith(
        "with no `()` after its name. It was given an object of type OuterLowering."
    )


@pytest.mark.parametrize("lesson", [lesson for lesson in LESSONS if exercise_names(lesson)])
def test_an_exercise_can_be_solved_after_the_cells_below_it_have_run(lesson):
    for task in worked(lesson).tasks.values():
        late = task._replace(names=worked(lesson).names)
        assert late.attempt(task.starter, task.exercise.solved).passed
