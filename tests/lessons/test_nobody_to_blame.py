"""What lesson 10 claims, beyond its saved outputs."""

import pytest

from tests.lessons.reading import worked
from toycomp.scenarios import record_pipeline, wrong_order

LESSON = "10_nobody_to_blame"


@pytest.fixture
def names():
    return worked(LESSON).names


def test_the_workbench_starts_from_the_notebooks_own_run(names):
    assert str(wrong_order.run()) == str(names["early"])


def test_arith_goes_and_comes_back(names):
    assert [names["early"].steps[at].counts.get("arith", 0) for at in range(3)] == [3, 0, 2]


def test_the_swap_mends_it_until_reconciling_moves_up(names):
    arith, scf, func, cf, reconcile = names["PIPELINE"]
    assert wrong_order.run({"passes": [scf, arith, func, cf, reconcile]}).goal_met
    early = wrong_order.run({"passes": [scf, arith, func, reconcile, cf]})
    assert early.casts.cancelling
    assert not early.leftovers


def test_both_ways_to_mend_the_nested_pass(names):
    func, nested, reconcile = names["nested"]
    for passes in [nested, func, reconcile], [func, nested.inner, reconcile]:
        assert record_pipeline(names["SQUARE"], passes, names["ONLY_LLVM"]).goal_met


def test_the_order_of_the_passes_to_llvm_is_free():
    task = worked(LESSON).tasks["untangle"]
    backwards = 'passes[5] = "convert-arith-to-llvm"\npasses[3:8] = passes[7:2:-1]'
    assert task.attempt(task.exercise.solved, backwards).passed


@pytest.mark.parametrize("choose", ["min", "max"])
def test_a_plan_may_take_the_dialects_in_any_order(choose):
    plan = f"""
        def passes_for(dialects):
            if not dialects:
                return ["reconcile-unrealized-casts"]
            name, created = LOWERINGS[{choose}(dialects)]
            return [name, *passes_for(dialects - {{{choose}(dialects)}} | set(created))]
    """
    assert worked(LESSON).tasks["plan"].attempt(plan).passed
