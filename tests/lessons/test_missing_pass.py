"""What lesson 9 claims, beyond its saved outputs."""

import pytest

from tests.lessons.reading import worked
from toycomp.scenarios import record_pipeline, transpose_left_behind

LESSON = "09_missing_pass"
TRANSPOSE = "convert-tosa-transpose-to-loops"


@pytest.fixture
def names():
    return worked(LESSON).names


def test_the_workbench_starts_from_the_notebooks_own_run(names):
    assert str(transpose_left_behind.run()) == str(names["stuck"])


@pytest.mark.parametrize("again", ["finalize-memref-to-llvm", "reconcile-unrealized-casts"])
def test_the_quizs_wrong_repairs_change_nothing(names, again):
    run = record_pipeline(names["PROGRAM"], [*names["PIPELINE"], again])
    assert run.listing.text == names["stuck"].listing.text


def test_the_missing_pass_helps_only_at_the_front(names):
    passes = names["PIPELINE"]
    orders = [[*passes[:at], TRANSPOSE, *passes[at:]] for at in range(len(passes) + 1)]
    runs = [transpose_left_behind.run({"passes": order}) for order in orders]
    assert [run.goal_met for run in runs] == [True] + [False] * len(passes)
    assert {"scf", "arith", "memref"} <= {op.dialect_name() for op in runs[-1].leftovers}


def test_the_healthy_pipeline_ends_clean(names):
    assert record_pipeline(names["TWICE"], names["HEALTHY"], names["ONLY_LLVM"]).goal_met


def test_the_guard_may_allow_whole_dialects():
    guard = """
        def final_target():
            target = ConversionTarget()
            target.add_legal_dialect("llvm", "builtin")
            target.add_legal_op(*LINKS)
            return target
    """
    assert worked(LESSON).tasks["guard"].attempt(guard).passed
