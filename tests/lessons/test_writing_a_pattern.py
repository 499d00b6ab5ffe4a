"""What lesson 2 claims, beyond its saved outputs."""

import pytest

from tests.lessons.reading import worked
from toycomp.conversion import ANY_OP, ConversionPattern
from toycomp.scenarios import pattern_cycle

LESSON = "02_writing_a_pattern"


@pytest.fixture
def names():
    return worked(LESSON).names


def outcomes(run):
    return [(attempt.name, attempt.outcome) for attempt in run.trace.all_attempts()]


def test_two_patterns_join_up_and_keep_the_meaning(names):
    run = names["chained"]
    assert run.goal_met and "arith.addi" in run.after.text
    assert run.output == "42"


def test_the_workbench_runs_the_notebooks_own_cycle(names):
    own = names["circle"]
    assert own.message == pattern_cycle.run().message
    assert outcomes(own) == outcomes(pattern_cycle.run())


def test_with_a_way_out_the_driver_enters_the_circle_and_backs_out():
    run = pattern_cycle.run({"IndexAddLowering": True})
    assert run.goal_met
    assert outcomes(run) == [
        ("SubToAdd", "applied"),
        ("AddToSub", "rolled_back"),
        ("SubToAdd", "skipped"),
        ("IndexAddLowering", "applied"),
    ]


def test_a_pattern_without_a_root_flips_ties(names):
    class Anything(ConversionPattern):
        root = ANY_OP

        def match_and_rewrite(self, op, adaptor, rewriter):
            return False

    patterns = names["SubLowering"](), names["SubToAdd"](), Anything()
    assert names["first_tried"](*patterns) == "SubLowering"


def test_a_shorter_declared_way_beats_benefit(names):
    direct, roundabout = names["SubLowering"](), names["SubToAdd"](benefit=9)
    roundabout.generates = ["index.add"]
    assert names["first_tried"](direct, roundabout) == "SubLowering"


def test_a_pattern_that_makes_a_shorter_sum_needs_bounded_recursion():
    task = worked(LESSON).tasks["any_number"]
    peeling = """
        class Peel(SumLowering):
            def match_and_rewrite(self, op, adaptor, rewriter):
                if not adaptor.operands:
                    return super().match_and_rewrite(op, adaptor, rewriter)
                first, *rest = adaptor.operands
                shorter = op.clone()
                shorter.operands = rest
                rewriter.replace_op(op, index.AddOp(first, rewriter.insert(shorter)))

        sum_patterns = [IndexAddLowering(), Peel()]
    """
    assert not task.attempt(task.exercise.solved, peeling).passed
    bounded = "Peel.has_bounded_rewrite_recursion = True"
    assert task.attempt(task.exercise.solved, peeling, bounded).passed


def test_doubling_may_go_through_index_add():
    task = worked(LESSON).tasks["doubling"]
    assert task.attempt(task.exercise.solved.replace("arith.AddiOp", "index.AddOp")).passed


def test_a_wrong_result_is_shown_next_to_the_right_one():
    task = worked(LESSON).tasks["remainder"]
    backwards = task.exercise.solved.replace("(adaptor.lhs, product)", "(product, adaptor.lhs)")
    assert "Why: where the input prints `2`, it prints `-2`." in repr(task.attempt(backwards))


def test_a_special_case_that_comes_too_late_is_told_from_one_that_declines():
    task = worked(LESSON).tasks["doubling"]
    late = task.attempt(task.exercise.solved, "Doubling.benefit = 1")
    assert "Why: `MulLowering` was applied, and no other pattern had a turn." in repr(late)
    choosy = task.attempt(task.starter, "Doubling.benefit = 2")
    assert "`Doubling` declined (it is not written yet), then `MulLowering`" in repr(choosy)
