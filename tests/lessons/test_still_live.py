"""What lesson 5 claims, beyond its saved outputs."""

import pytest

from tests.lessons.reading import worked
from toycomp.conversion import ConversionConfig
from toycomp.scenarios import Verdict, record, still_live

LESSON = "05_still_live"
LIVE = "that remained live after conversion"


@pytest.fixture
def names():
    return worked(LESSON).names


def switched(names, changes):
    return still_live.run(changes, names["program"])


def test_the_workbench_starts_from_the_notebooks_own_run(names):
    assert str(switched(names, {})) == str(names["run"])


def test_the_flag_changes_the_verdict_and_not_the_ir(names):
    off = switched(names, {"buildMaterializations": False})
    assert off.verdict is Verdict.CASTS_LEFT
    assert off.after.text == names["run"].after.text == names["evidence"].after.text


@pytest.mark.parametrize(
    ("legality", "error"),
    [("illegal", "failed to legalize operation 'toy.print'"), ("unknown", LIVE)],
)
def test_a_print_that_cannot_become_legal_has_its_pattern_undone(names, legality, error):
    run = switched(names, {"toy.print": legality})
    assert error in run.message
    assert "PrintLowering: rolled back" in str(run.trace)


def test_dynamic_legality_mends_it_or_points_at_the_print(names):
    dynamic = {"toy.print": "dynamically legal"}
    assert switched(names, dynamic).goal_met
    without = switched(names, dynamic | {"PrintLowering": False})
    assert "failed to legalize operation 'toy.print'" in without.message


def test_the_steps_that_the_prose_numbers(names):
    steps = names["run"].steps.sentences
    assert "replaces `toy.constant`" in steps[4]
    assert "`PrintLowering` is never tried" in steps[6]
    assert "source cast" in steps[8]


def test_the_quizs_wrong_repairs_change_nothing(names):
    class Raising(names["PrintLowering"]):
        def match_and_rewrite(self, op, adaptor, rewriter):
            raise AssertionError

    target = names["target"].copy()
    target.add_legal_op("builtin.unrealized_conversion_cast")
    run = record(names["program"], target, [names["ConstantLowering"](), Raising()])
    assert run.message == names["run"].message


def test_the_last_exercise_starts_with_the_same_error(names):
    assert LIVE in names["attempt"].message


def test_the_debug_flag_labels_the_cast(names):
    config = ConversionConfig(build_materializations=False, attach_debug_materialization_kind=True)
    run = record(names["program"], names["target"], names["patterns"], config)
    assert '__kind__ = "source"' in run.after.text


def test_the_last_exercise_accepts_a_plainly_illegal_dialect():
    task = worked(LESSON).tasks["once_more"]
    assert task.attempt(task.exercise.solved, 'no_tensors.add_illegal_dialect("tensor")').passed


def test_the_check_tells_a_missing_converter_from_a_declining_callback():
    task = worked(LESSON).tasks["keep_the_user"]
    assert "was given no type converter" in repr(task.attempt(task.starter))
    given = task.attempt(task.starter, "bridging = [ScalarLowering(converter)]")
    assert "Why: every source materialization callback declined" in repr(given)
