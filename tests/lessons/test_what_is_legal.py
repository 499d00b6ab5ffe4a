"""What lesson 1 claims, beyond its saved outputs."""

import pytest

from tests.lessons.reading import worked
from toycomp.conversion import ConversionError

LESSON = "01_what_is_legal"


@pytest.fixture
def names():
    return worked(LESSON).names


@pytest.fixture
def scenario(names):
    return names["knobs"](names["program"], names["AddLowering"])


@pytest.mark.parametrize(
    ("legality", "partial", "full", "listed"),
    [
        ("legal", True, True, True),
        ("dynamically legal", True, True, True),
        ("unknown", True, False, False),
        ("illegal", False, False, False),
    ],
)
def test_the_table_of_modes(scenario, legality, partial, full, listed):
    def run(mode):
        return scenario.run({"index": "unknown", "index.mul": legality, "mode": mode})

    assert (run("partial").success, run("full").success) == (partial, full)
    found = run("analysis").stages[0].result.legalizable_ops
    assert ("index.mul" in [op.name for op in found]) == listed


def test_only_a_partial_conversion_says_explicitly_marked(scenario):
    assert "explicitly marked illegal" in scenario.run().message
    full = scenario.run({"mode": "full"}).message
    assert "failed to legalize operation 'index.mul'\n" in full


def test_a_failure_undoes_the_work_on_the_add(scenario):
    assert "index.add" in scenario.run().after.text


def test_both_ops_get_through_when_their_dialect_is_legal(scenario):
    run = scenario.run({"index": "legal"})
    assert run.success and "index.add" in run.after.text


def test_a_dialects_rule_is_not_enough_for_recursive_legality(names):
    with pytest.raises(ConversionError):
        names["strict"].copy().mark_op_recursively_legal("func.func")


@pytest.mark.parametrize(
    ("exercise", "answer"),
    [
        (
            "no_others",
            'gate.mark_unknown_op_dynamically_legal(lambda op: False); mode = "partial"',
        ),
        (
            "hands_off",
            """
            def in_kernel(op):
                return op is not None and ("kernel" in op.attributes or in_kernel(op.parent_op()))

            host_only = target.copy()
            host_only.add_dynamically_legal_dialect("index", in_kernel)
            """,
        ),
    ],
)
def test_other_right_answers_pass(exercise, answer):
    task = worked(LESSON).tasks[exercise]
    assert task.attempt(task.exercise.solved, answer).passed


def test_an_op_that_slips_through_is_counted_and_no_other_is_blamed():
    task = worked(LESSON).tasks["no_index"]
    feedback = task.attempt(task.exercise.solved, 'thorough.add_legal_op("index.castu")')
    assert "it lets 1 of these 5 stay" in repr(feedback)
    assert "Why" not in repr(feedback)
